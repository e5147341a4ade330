import { counted } from '../../../../model/display/counted.ts';
import type { DeletePlan, Plan, Problem } from '../../../../model/kind.ts';
import { formatPath } from '../../../../model/spec/paths.ts';
import { PlanBuilder } from '../../../kit/plan-builder.ts';
import type { Observed } from '../facts.ts';
import { isPrepaid, startsPrepaid, termsOf } from '../payment.ts';
import { MOST_NODES_AT_CREATE } from '../requests.ts';
import { likelyFailures } from '../rules/likely-failures.ts';
import { groupIdUses } from '../rules/software.ts';
import type { Spec } from '../schema/cluster.ts';
import { activePolicy } from '../schema/groups.ts';
import { orderWarning } from './billing.ts';
import { asWarning, type EmrPlannedStep, unpublished } from './builder.ts';
import { ACK_WARNING } from './groups.ts';
import { growthSteps } from './sizes.ts';
import { configSteps } from './software.ts';

type Builder = PlanBuilder<EmrPlannedStep>;

export function planCreate(desired: Spec): Plan {
  const plan: Builder = new PlanBuilder();
  createCluster(plan, desired);
  describeConfigs(plan, desired);
  growLargeGroups(plan, desired);
  warnOfCreate(plan, desired);
  return plan.build();
}

function createCluster(plan: Builder, { cluster_type, cluster_name, node_groups }: Spec): void {
  const nodes = node_groups.reduce((sum, { node_count }) => sum + Math.min(node_count, MOST_NODES_AT_CREATE), 0);
  const summary = `Create the ${cluster_type} cluster ${cluster_name} with ${counted(nodes, 'node')}`;
  plan.add({ step: 'createCluster', input: {}, summary, covers: [] });
}

/** The create call has no place for a description, so the items that have one are set again. */
function describeConfigs(plan: Builder, { application_configs = [] }: Spec): void {
  const described = application_configs.filter((config) => config.config_description);
  for (const step of configSteps(described, () => true)) {
    plan.add({ ...step, covers: step.covers.map((path) => [...path, 'config_description']) });
  }
}

function growLargeGroups(plan: Builder, desired: Spec): void {
  for (const group of desired.node_groups) {
    if (activePolicy(group) || group.node_count <= MOST_NODES_AT_CREATE) continue;
    const terms = startsPrepaid(desired, group) ? termsOf(desired, group) : undefined;
    plan.add(...growthSteps(group, MOST_NODES_AT_CREATE, terms));
  }
}

function warnOfCreate(plan: Builder, spec: Spec): void {
  if (isPrepaid(spec) && spec.subscription_config) plan.warn(orderWarning(spec.subscription_config));
  if (spec.log_collect_strategy) plan.warn(unpublished('The parameter LogCollectStrategy'));
  if (spec.node_groups.some((group) => group.ack_config)) plan.warn(ACK_WARNING);
  for (const problem of likelyFailures(spec)) plan.warn(asWarning(problem));
  for (const path of groupIdUses(spec)) {
    plan.warn(`${formatPath(path)} gives an id, which a new cluster will not have; use the name.`);
  }
}

const PROTECTED: Problem = {
  path: ['deletion_protection'],
  message: 'is on, so EMR will not delete the cluster; apply deletion_protection: false first',
};

const PREPAID: Problem = {
  path: ['payment_type'],
  message: 'the cluster has prepaid nodes, which Drover never releases; unsubscribe in the Alibaba Cloud console first',
};

export function whyNotDisposable(spec: Spec): Problem | undefined {
  if (spec.deletion_protection) return PROTECTED;
  return isPrepaid(spec) ? PREPAID : undefined;
}

export function planDelete(_desired: Spec, { spec, facts, health }: Observed): DeletePlan {
  if (health.state === 'ended') return { steps: [] };
  if (facts.state === 'TERMINATING') return { steps: [], wait: 'the cluster is being released' };
  const nodes = facts.groups.reduce((sum, { count }) => sum + count, 0);
  const plan: Builder = new PlanBuilder();
  plan.add({
    step: 'deleteCluster',
    input: {},
    summary: `Delete the cluster ${spec.cluster_name}, its ${counted(nodes, 'node')} and their disks`,
    covers: [],
    destructive: true,
  });
  if (spec.deletion_protection) plan.refuse(PROTECTED.path, PROTECTED.message);
  if (facts.groups.some(({ prepaid, count }) => prepaid && count > 0)) plan.refuse(PREPAID.path, PREPAID.message);
  return plan.build();
}
