import {
  type Found,
  type Health,
  OWNER_TAG,
  type Partly,
  type ReadPurpose,
  type Target,
} from '../../../../model/kind.ts';
import type { AlicloudClient } from '../../client/client.ts';
import { isRefusal } from '../../client/errors.ts';
import { splitTags } from '../../client/tags.ts';
import { ClusterApi, describeReason, listClusters } from '../api.ts';
import type { Facts, GroupFacts, Observed } from '../facts.ts';
import { readAs } from '../naming.ts';
import { isPrepaid } from '../payment.ts';
import type { ClusterReply } from '../replies.ts';
import { clusterSchema, type Spec } from '../schema/cluster.ts';
import { glanceOf } from './glance.ts';
import { readGroups, type Scaling } from './groups.ts';
import { withInertAsDesired } from './inert.ts';
import { NO_SOFTWARE, readSoftware } from './software.ts';
import { readUndeclared } from './undeclared.ts';

const LIVING_STATES = ['STARTING', 'BOOTSTRAPPING', 'RUNNING', 'START_FAILED', 'TERMINATING', 'TERMINATE_FAILED'];

const ownFields = clusterSchema.omit({ tags: true });

function healthOf({ ClusterState: state, StateChangeReason }: ClusterReply, groups: GroupFacts[]): Health {
  const reason = `the cluster is ${describeReason(state, StateChangeReason)}`;
  if (state === 'TERMINATED_WITH_ERRORS') return { state: 'ended', reason };
  if (state === 'START_FAILED' || state === 'TERMINATE_FAILED') return { state: 'broken', reason };
  if (state !== 'RUNNING') return { state: 'busy', reason };
  const active = groups.find(({ activity }) => activity);
  return active ? { state: 'busy', reason: `node group ${active.name} is ${active.activity}` } : { state: 'ready' };
}

function settingsOf(cluster: ClusterReply, declared: Partly<Spec>[]): Partly<Spec> {
  const { subscription_config, ...settings } = readAs(ownFields, cluster);
  // An empty block lets its fields be compared one by one, even before the cluster is converted.
  const noTerms = declared.some((spec) => spec.subscription_config) ? {} : undefined;
  return {
    deletion_protection: false,
    ...settings,
    node_attributes: { data_disk_encrypted: false, system_disk_encrypted: false, ...settings.node_attributes },
    subscription_config: (isPrepaid(settings) ? subscription_config : undefined) ?? noTerms,
  };
}

function scalingOf(api: ClusterApi, state: string, inFull: boolean): Scaling {
  // A refusal must not fail a delete, or the end of a roll. Taking the sizes to be managed leaves them alone.
  const whenUnread = (error: unknown): boolean => {
    if (inFull && isRefusal(error)) return true;
    throw error;
  };
  return {
    everyPolicy: inFull,
    isManaged: async () => state === 'RUNNING' && api.hasManagedScaling().catch(whenUnread),
  };
}

async function managedScalingOf(api: ClusterApi): Promise<Facts['managedScaling']> {
  try {
    return (await api.hasManagedScaling()) ? 'on' : 'off';
  } catch (error) {
    if (isRefusal(error)) return 'denied';
    throw error;
  }
}

export async function observe(
  client: AlicloudClient,
  target: Target,
  declared: Partly<Spec>[],
  purpose?: ReadPurpose,
): Promise<Observed | undefined> {
  const api = new ClusterApi(client, target);
  const cluster = await api.cluster();
  if (!cluster) return undefined;
  const { tags, owner } = splitTags(cluster.Tags, OWNER_TAG);
  const state = cluster.ClusterState;
  const bare: Observed = {
    spec: { ...settingsOf(cluster, declared), tags },
    facts: { state, groups: [], configs: new Map(), scripts: [], declared, undeclared: [] },
    health: healthOf(cluster, []),
    owner,
    outputs: { cluster_id: cluster.ClusterId, cluster_state: state },
    nodes: {},
  };
  if (bare.health.state === 'ended') return bare;

  const inFull = purpose !== undefined && state === 'RUNNING';
  const mayRebuild = inFull && purpose === 'delete';
  const groups = await readGroups(api, declared, scalingOf(api, state, inFull));
  // Only a running cluster is compared with a spec. EMR may refuse these reads of another, and its delete must not fail on them.
  const hasSoftware = state === 'RUNNING' || declared.length === 0;
  const { applications, hasYarn, scripts, configs } = hasSoftware
    ? await readSoftware(api, declared, groups.facts)
    : NO_SOFTWARE;
  const undeclared = mayRebuild ? await readUndeclared(api, declared, groups.facts) : [];
  const masters = groups.facts.filter(({ type }) => type === 'MASTER').flatMap(({ nodes }) => nodes);
  const spec = {
    ...bare.spec,
    applications,
    node_groups: groups.spec,
    application_configs: configs.spec,
    bootstrap_scripts: scripts.spec,
  };
  // The lists count only the nodes that run.
  const listsAllNodes = groups.facts.every(({ count }, index) => count === groups.replies[index]?.RunningNodeCount);
  return {
    spec: withInertAsDesired(spec, declared),
    facts: {
      state,
      groups: groups.facts,
      configs: configs.items,
      scripts: scripts.facts,
      declared,
      undeclared,
      managedScaling: inFull ? await managedScalingOf(api) : undefined,
      hasYarn,
    },
    health: healthOf(cluster, groups.facts),
    owner,
    outputs: {
      ...bare.outputs,
      master_private_ips: masters.flatMap(({ PrivateIp }) => PrivateIp ?? []).join(','),
      ...Object.fromEntries(groups.facts.map(({ name, id }) => [`node_group_id.${name}`, id])),
    },
    nodes: Object.fromEntries(groups.facts.map(({ name, count }) => [name, count])),
    notes: [...groups.notes, ...configs.notes, ...scripts.notes],
    glance: listsAllNodes ? glanceOf(cluster, groups.replies) : undefined,
  };
}

/** Includes a cluster that ended with errors, so that a create whose reply was lost shows its failure. */
export async function find(client: AlicloudClient, owner: string): Promise<Target[]> {
  const clusters = await listClusters(client, { Tags: [{ Key: OWNER_TAG, Value: owner }] });
  return clusters
    .filter(({ ClusterState, Tags }) => ClusterState !== 'TERMINATED' && splitTags(Tags, OWNER_TAG).owner === owner)
    .map(({ ClusterId }) => ({ externalId: ClusterId }));
}

export async function list(client: AlicloudClient): Promise<Found[]> {
  const ClusterTypes = clusterSchema.shape.cluster_type.options;
  const clusters = await listClusters(client, { ClusterStates: LIVING_STATES, ClusterTypes });
  return clusters.map(({ ClusterId, ClusterName, Tags }) => ({
    externalId: ClusterId,
    name: ClusterName,
    owner: splitTags(Tags, OWNER_TAG).owner,
  }));
}
