import type { Observation, Partly, Problem } from '../../../model/kind.ts';
import type { GroupOutline } from '../emr/group-names.ts';
import type { ConfigReply, NodeReply, Reason } from './replies.ts';
import type { Spec } from './schema/cluster.ts';
import { canShrink, type Group } from './schema/groups.ts';

export interface GroupFacts {
  id: string;
  name: string;
  type: string;
  prepaid: boolean;
  /** Every node that is billed, those that are stopped or on their way included. */
  count: number;
  nodes: NodeReply[];
  /** What it is in the middle of, if anything. */
  activity: string | undefined;
  reason: Reason;
  /** It has a scaling policy of its own. */
  autoscaled: boolean;
  /** That policy, as EMR gave it. */
  policy: object | undefined;
  /** The cluster's managed scaling policy sets its size. */
  managed: boolean;
  /** YARN lets the tasks on a node finish before the node is removed. */
  graceful: boolean;
}

export interface ScriptFacts {
  id: string;
  name: string;
  declared: boolean;
  hasArguments: boolean;
}

export interface Facts {
  state: string;
  groups: GroupFacts[];
  /** The declared items that the cloud has, by their name in a field path. */
  configs: Map<string, ConfigReply>;
  /** In the order in which they run. */
  scripts: ScriptFacts[];
  /** The desired and applied specs that the read was made for. */
  declared: Partly<Spec>[];
  /** What else the cluster has and none of those declares. Looked for only before a delete. */
  undeclared: Problem[];
  /** Looked for only before a delete or a roll. */
  managedScaling?: 'on' | 'off' | 'denied';
  hasYarn?: boolean;
}

export type Observed = Observation<Spec, Facts>;

export function groupIn(spec: Partly<Spec>, name: string | undefined): Partly<Group> | undefined {
  return spec.node_groups?.find(({ node_group_name }) => node_group_name === name);
}

export function factsOf(observed: Observed | undefined, name: string | undefined): GroupFacts | undefined {
  return observed?.facts.groups.find((group) => group.name === name);
}

export function outlineOf({ node_group_name: name, node_group_type: type, node_count: count }: Group): GroupOutline {
  return { name, type, count, permanent: !canShrink(type) };
}

export function liveOutlines({ facts }: Observed): GroupOutline[] {
  return facts.groups.map(({ name, type, count }) => ({ name, type, count, permanent: !canShrink(type) }));
}
