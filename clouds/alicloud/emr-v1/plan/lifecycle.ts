import { counted } from '../../../../model/display/counted.ts';
import type { DeletePlan, Plan, Problem } from '../../../../model/kind.ts';
import { PlanBuilder } from '../../../kit/plan-builder.ts';
import { unreadableParams } from '../config-items.ts';
import { hasPrepaidNodes, isPrepaid, type Observed } from '../facts.ts';
import { newClusterRules } from '../rules.ts';
import type { Spec } from '../schema/cluster.ts';
import type { EmrPlannedStep } from './builder.ts';
import { modificationStep } from './configs.ts';
import { PREPAID_WARNING } from './growth.ts';

export function planCreate(desired: Spec): Plan {
  const nodes = desired.host_group.reduce((sum, { node_count }) => sum + node_count, 0);
  const plan = new PlanBuilder<EmrPlannedStep>();
  plan.add({
    step: 'createCluster',
    input: {},
    summary: `Create the ${desired.cluster_type} cluster ${desired.name} with ${counted(nodes, 'node')}`,
    covers: [],
  });
  const modification = desired.modify_cluster_service_config;
  if (modification && unreadableParams(modification).length === 0) plan.add(modificationStep(modification));
  plan.refuseAll(newClusterRules(desired));
  plan.warn('Alibaba has deprecated this API and may refuse it to newer accounts; alicloud_emrv2_cluster succeeds it.');
  if (!desired.vswitch_id) {
    plan.warn('There is no vswitch_id, so the cluster goes into the classic network, outside any VPC.');
  }
  if (hasPrepaidNodes(desired)) plan.warn(PREPAID_WARNING);
  return plan.build();
}

const PREPAID: Problem = {
  path: ['charge_type'],
  message: 'the cluster has prepaid nodes, which Drover never releases; unsubscribe in the Alibaba Cloud console first',
};

export function whyNotDisposable(spec: Spec): Problem | undefined {
  return hasPrepaidNodes(spec) ? PREPAID : undefined;
}

export function planDelete(_desired: Spec, { spec, facts }: Observed): DeletePlan {
  if (facts.status === 'RELEASING') return { steps: [], wait: 'the cluster is being released' };
  const nodes = facts.groups.reduce((sum, { count }) => sum + count, 0);
  const plan = new PlanBuilder<EmrPlannedStep>();
  plan.add({
    step: 'releaseCluster',
    input: {},
    summary: `Release the cluster ${spec.name} by force, with its ${counted(nodes, 'node')} and their disks`,
    covers: [],
    destructive: true,
  });
  const isBought = facts.status !== 'WAIT_FOR_PAY';
  const prepaid = isBought && facts.groups.some(({ settings, count }) => count > 0 && isPrepaid(spec, settings));
  if (prepaid) plan.refuse(PREPAID.path, PREPAID.message);
  plan.warn('The release is forced: EMR waits neither for jobs nor for logs to be saved.');
  return plan.build();
}
