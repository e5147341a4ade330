import * as z from 'zod';
import { type Action, action } from '../api.ts';
import { flag, invalid, word } from '../parameters.ts';
import * as model from './models.ts';
import { renewalOf, submit } from './operations.ts';
import { denied, idleGroup, type Service } from './service.ts';
import { type Cluster, livingGroups } from './state.ts';

const conversion = z.strictObject({
  NodeGroupId: word,
  PaymentType: z.literal('Subscription'),
  PaymentDuration: model.duration,
  PaymentDurationUnit: model.durationUnit,
});

const order = z.strictObject({ ...model.inCluster, AutoPayOrder: flag.default(false), AutoRenew: flag.default(false) });

const renewRequest = z.strictObject({
  ...model.inCluster,
  ClusterAutoRenew: flag.default(false),
  ClusterAutoRenewDuration: model.duration.optional(),
  ClusterAutoRenewDurationUnit: model.durationUnit.optional(),
  AutoRenewInstances: z
    .array(
      z.strictObject({
        InstanceId: word,
        AutoRenew: flag.optional(),
        AutoRenewDuration: model.duration.optional(),
        AutoRenewDurationUnit: model.durationUnit.optional(),
      }),
    )
    .default([]),
});

function convertibleIds(cluster: Cluster, groups: { NodeGroupId: string }[]): string[] {
  return groups.map(({ NodeGroupId }) => {
    const { view } = idleGroup(cluster, NodeGroupId);
    if (view.PaymentType === 'Subscription') throw denied(`${NodeGroupId} is a subscription already.`);
    if (view.SpotStrategy !== 'NoSpot') throw denied(`${NodeGroupId} has spot instances.`);
    return NodeGroupId;
  });
}

function requireSubscription({ view }: Cluster): void {
  if (view.PaymentType !== 'Subscription') throw denied('The cluster is pay-as-you-go.');
}

export function billingActions(service: Service): Record<string, Action> {
  return {
    UpdateClusterPaymentType: action(order.extend({ NodeGroups: z.tuple([conversion], conversion) }), (request) => {
      const cluster = service.runningCluster(request);
      const groupIds = convertibleIds(cluster, request.NodeGroups);
      const needed = livingGroups(cluster).filter(({ view }) => ['MASTER', 'CORE'].includes(view.NodeGroupType));
      if (needed.some(({ view }) => !groupIds.includes(view.NodeGroupId))) {
        throw invalid('NodeGroups', 'every MASTER and CORE group must be converted with the cluster');
      }
      const [{ PaymentDuration, PaymentDurationUnit }] = request.NodeGroups;
      const terms = { PaymentDuration, PaymentDurationUnit, ...renewalOf(request) };
      const autoRenew = request.AutoRenew;
      submit(cluster, { type: 'CONVERT_PAYMENT', groupIds, terms, autoRenew }, service.world, request.AutoPayOrder);
      return {};
    }),

    UpdateNodeGroupPaymentType: action(order.extend({ NodeGroup: conversion }), (request) => {
      const cluster = service.runningCluster(request);
      requireSubscription(cluster);
      const groupIds = convertibleIds(cluster, [request.NodeGroup]);
      const autoRenew = request.AutoRenew;
      submit(cluster, { type: 'CONVERT_PAYMENT', groupIds, autoRenew }, service.world, request.AutoPayOrder);
      return {};
    }),

    UpdateClusterAutoRenew: action(renewRequest, (request) => {
      const cluster = service.runningCluster(request);
      requireSubscription(cluster);
      const prepaid = livingGroups(cluster).filter(({ view }) => view.PaymentType === 'Subscription');
      const nodes = new Map(prepaid.flatMap((group) => group.nodes).map((node) => [node.NodeId, node]));
      const stranger = request.AutoRenewInstances.find(({ InstanceId }) => !nodes.has(InstanceId));
      if (stranger) throw invalid('AutoRenewInstances', `${stranger.InstanceId} is not a subscription node`);
      for (const instance of request.AutoRenewInstances) {
        Object.assign(nodes.get(instance.InstanceId) ?? {}, renewalOf(instance));
      }
      const renewal = renewalOf({
        AutoRenew: request.ClusterAutoRenew,
        AutoRenewDuration: request.ClusterAutoRenewDuration,
        AutoRenewDurationUnit: request.ClusterAutoRenewDurationUnit,
      });
      Object.assign(cluster.view.SubscriptionConfig ?? {}, renewal);
      return {};
    }),
  };
}
