import { counted } from '../../../model/display/counted.ts';
import type { DeletePlan, Partly, Plan, PlanInput, PlannedStep } from '../../../model/kind.ts';
import { own, type Path } from '../../../model/spec/paths.ts';
import { PlanBuilder, type Runbook, UpdateBuilder } from '../../kit/plan-builder.ts';
import type { ClusterType } from './cluster-types.ts';
import { INTEGRATIONS, type Integration } from './monitoring.ts';
import type { ClusterFacts, ClusterObservation } from './observe.ts';
import type { Autoscale, EdgeNode } from './roles-schema.ts';
import { AUTOSCALE, WORKER_COUNT } from './rules.ts';
import type { ClusterSpec } from './schema.ts';
import type { Steps } from './steps.ts';

type Planned = PlannedStep<Steps>;
type ClusterUpdate = UpdateBuilder<ClusterSpec, ClusterFacts, Planned>;

const EDGE_NODE: Path = ['roles', 'edge_node'];
const INTEGRATION_FIELDS: Integration[] = ['monitor', 'extension'];

const RUNBOOK: Runbook<ClusterUpdate> = [
  setTags,
  // Before the resize, because Azure takes a worker count only while autoscale is off.
  setAutoscale,
  resize,
  replaceEdgeNodes,
  updateMonitoring,
  setGatewayPassword,
];

export function planUpdate(input: PlanInput<ClusterSpec, ClusterFacts>): Plan {
  const plan: ClusterUpdate = new UpdateBuilder(input);
  return plan.follow(RUNBOOK);
}

export function planCreate(type: ClusterType, desired: ClusterSpec): Plan {
  const { worker_node: worker, edge_node: edge } = desired.roles;
  const workers = counted(worker.target_instance_count, 'worker');
  const summary = `Create ${type.title} cluster ${desired.name} in ${desired.location} with ${workers}`;
  const plan = new PlanBuilder<Planned>();
  plan.add({ step: 'create', input: {}, summary, covers: [] });
  if (edge) addEdgeNodes(plan, edge);
  for (const field of INTEGRATION_FIELDS) {
    if (desired[field]) setIntegration(plan, field, desired);
  }
  return plan.build();
}

export function planDelete(type: ClusterType, desired: ClusterSpec, observed: ClusterObservation): DeletePlan {
  if (observed.facts.deleting) return { steps: [], wait: 'Azure is already deleting the cluster' };
  const { name, roles } = observed.spec;
  const summary = `Delete cluster ${name}; its storage accounts stay`;
  const plan = new PlanBuilder<Planned>();
  plan.add({ step: 'delete', input: {}, summary, covers: [], destructive: true });
  if (type.features.includes('brokers')) plan.warn("Every topic's data goes with the brokers' disks.");
  else if (!desired.metastores?.hive) plan.warn("Hive's table definitions go too, as there is no metastores.hive.");
  const tags = Object.keys(observed.spec.tags ?? {}).filter((tag) => own(desired.tags ?? {}, tag) === undefined);
  if (tags.length > 0) plan.warn(`Tags that the manifest does not have go with the cluster: ${tags.join(', ')}.`);
  if (roles?.head_node?.subnet_id) {
    plan.warn("The cluster's network interfaces can hold its subnet for a while after the cluster is gone.");
  }
  return plan.build();
}

function setTags(plan: ClusterUpdate): void {
  if (!plan.changes('tags')) return;
  const edits = plan.changesAt('tags').flatMap(({ path: [, name], to }) => (name ? [{ name, to }] : []));
  const set = Object.fromEntries(edits.filter(({ to }) => to !== undefined).map(({ name, to }) => [name, String(to)]));
  const remove = edits.filter(({ to }) => to === undefined).map(({ name }) => name);
  const summary = `Change tags: ${edits.map(({ name }) => name).join(', ')}`;
  plan.add({ step: 'setTags', input: { set, remove }, summary, covers: edits.map(({ name }) => ['tags', name]) });
}

function describeAutoscale({ capacity, recurrence }: Autoscale = {}): string {
  if (capacity)
    return `Scale with the load, from ${capacity.min_instance_count} to ${capacity.max_instance_count} workers`;
  return recurrence ? `Scale by a schedule of ${counted(recurrence.schedule.length, 'rule')}` : 'Switch autoscale off';
}

/** The most workers that are left once these settings have had their turn, whatever the load. */
export function forcedCeiling({ capacity, recurrence }: Partly<Autoscale> = {}): number {
  const counts = [
    capacity?.max_instance_count,
    ...(recurrence?.schedule ?? []).map((each) => each.target_instance_count),
  ];
  return Math.min(...counts.filter((count) => count !== undefined));
}

function setAutoscale(plan: ClusterUpdate): void {
  if (!plan.changes(...AUTOSCALE)) return;
  const { autoscale } = plan.desired.roles.worker_node;
  const { workers } = plan.observed.facts;
  const ceiling = forcedCeiling(autoscale);
  // What the present schedule takes away in any case is not this step's doing.
  const present = autoscale?.recurrence && plan.observed.spec.roles?.worker_node?.autoscale;
  const destructive = ceiling < Math.min(workers, forcedCeiling(present));
  const loss = destructive ? `, which removes ${workers - ceiling} of the ${workers} workers` : '';
  const summary = describeAutoscale(autoscale) + loss;
  plan.add({ step: 'setAutoscale', input: { autoscale }, summary, covers: [AUTOSCALE], destructive });
}

function resize(plan: ClusterUpdate): void {
  if (!plan.changes(...WORKER_COUNT)) return;
  const { workers: present, autoscaling } = plan.observed.facts;
  if (autoscaling && !plan.changes(...AUTOSCALE)) {
    const message = 'autoscale is on in Azure and owns this number; declare autoscale here, or switch it off there';
    plan.refuse(WORKER_COUNT, message);
    return;
  }
  const workers = plan.desired.roles.worker_node.target_instance_count;
  const destructive = workers < present;
  const loss = destructive ? `, which removes ${present - workers} with all that is on their disks` : '';
  const summary = `Resize from ${present} to ${counted(workers, 'worker')}${loss}`;
  plan.add({ step: 'resize', input: { workers }, summary, covers: [WORKER_COUNT], destructive });
  if (workers > present && plan.desired.component_version.kafka) {
    plan.warn(`Growing to ${counted(workers, 'broker')} cannot be undone, since Azure never removes Kafka brokers.`);
  }
  if (destructive && workers < 3) {
    plan.warn('With fewer than 3 workers, HDFS may stay in safe mode until the cluster grows again.');
  }
}

function addEdgeNodes(plan: PlanBuilder<Planned>, edge: EdgeNode): void {
  const summary = `Add ${counted(edge.target_instance_count, 'edge node')}`;
  plan.add({ step: 'addEdgeNodes', input: edge, summary, covers: [EDGE_NODE] });
}

/** Azure cannot change edge nodes, only remove them and add others. */
function replaceEdgeNodes(plan: ClusterUpdate): void {
  if (!plan.changes(...EDGE_NODE)) return;
  const edge = plan.desired.roles.edge_node;
  if (!edge || plan.observed.facts.edge) {
    const count = plan.observed.nodes.edge_node;
    const summary = `Remove ${count ? counted(count, 'edge node') : 'the edge nodes'}, with all that is on their disks`;
    plan.add({ step: 'removeEdgeNodes', input: {}, summary, covers: edge ? [] : [EDGE_NODE], destructive: true });
  }
  if (edge) addEdgeNodes(plan, edge);
}

function updateMonitoring(plan: ClusterUpdate): void {
  for (const field of INTEGRATION_FIELDS) {
    if (plan.changes(field)) setIntegration(plan, field, plan.desired);
  }
}

function setIntegration(plan: PlanBuilder<Planned>, field: Integration, desired: ClusterSpec): void {
  const { title, enable, disable } = INTEGRATIONS[field];
  const covers = [[field]];
  const workspace = desired[field];
  if (!workspace) {
    plan.add({ step: disable.step, input: {}, summary: `Switch ${title} off`, covers });
    return;
  }
  const { log_analytics_workspace_id: workspaceId, primary_key: key } = workspace;
  if (!key) {
    plan.refuse([field], "needs primary_key, the workspace's key, for this change");
    return;
  }
  const summary = `Point ${title} at workspace ${workspaceId}`;
  plan.add({ step: enable.step, input: { workspaceId, key }, summary, covers });
}

function setGatewayPassword(plan: ClusterUpdate): void {
  if (!plan.changes('gateway')) return;
  const { username, password } = plan.desired.gateway ?? {};
  if (!username || !password) {
    plan.refuse(['gateway'], 'needs password for this change');
    return;
  }
  const summary = `Set the gateway password of ${username}`;
  plan.add({ step: 'setGateway', input: { username, password }, summary, covers: [['gateway']] });
}
