import type { Application, Cluster } from '@azure/arm-hdinsight';
import {
  type Health,
  type Observation,
  OWNER_TAG,
  type Problem,
  type ReadPurpose,
  type Target,
} from '../../../model/kind.ts';
import { sameIgnoringCase } from '../../../model/spec/fields.ts';
import type { AzureClient } from '../client/client.ts';
import { addressOf, clusterAt, refusal } from './address.ts';
import { readChildren } from './children.ts';
import { CLUSTER_TYPES, type ClusterType, ROLES } from './cluster-types.ts';
import { glanceOf } from './glance.ts';
import { describeErrors, edgeHealthOf, hasFailed, healthOf, isDeleting } from './health.ts';
import { type ObservedSpec, readEdgeNode, readSpec, roleOf } from './read-spec.ts';
import { scales } from './roles-schema.ts';
import type { ClusterSpec } from './schema.ts';
import { isOpaqueAlias } from './spelling.ts';
import { lossesOfChildren, lossesOfCluster, otherApplications } from './undeclared.ts';

export interface ClusterFacts {
  deleting: boolean;
  workers: number;
  autoscaling: boolean;
  /** Undefined where there are no edge nodes, or none are declared. */
  edge: Health | undefined;
  /** Where declared edge nodes are missing, the applications that may be those nodes under another name. */
  otherApplications: string[];
  /** What a rebuild would lose, as no spec declares it. Complete only in a read for a delete. */
  losses: Problem[];
}

export type ClusterObservation = Observation<ClusterSpec, ClusterFacts>;

const OUTPUTS = {
  HTTPS: 'https_endpoint',
  SSH: 'ssh_endpoint',
  KafkaRestProxyPublicEndpoint: 'kafka_rest_proxy_endpoint',
};

export function typeOf({ properties }: Cluster): ClusterType | undefined {
  return CLUSTER_TYPES.find(({ armKind }) => sameIgnoringCase(armKind, properties?.clusterDefinition.kind));
}

export async function observe(
  type: ClusterType,
  client: AzureClient,
  target: Target,
  declared: ObservedSpec[],
  purpose?: ReadPurpose,
): Promise<ClusterObservation | undefined> {
  const cluster = await clusterAt(client, target);
  if (!cluster) return undefined;
  if (typeOf(cluster) !== type) {
    const kind = typeOf(cluster)?.name ?? `${cluster.properties?.clusterDefinition.kind}, which is not supported`;
    throw refusal('Clusters_Get', 'OtherKind', `${cluster.name} is not ${type.title}: its kind is ${kind}`);
  }
  const address = addressOf(client, target);
  const health = healthOf(cluster);
  // Child resources are not read for a failed or deleting cluster: they may fail, and so block its delete.
  const gone = health.state === 'broken' || isDeleting(cluster);
  const children = gone ? {} : await readChildren(type, client, address, declared);
  const { application, ...settings } = children;
  const edge = application && edgeHealthOf(application);
  const spec = { ...readSpec(type, address, cluster), ...settings };
  if (application && (edge?.state !== 'broken' || declared.length > 0)) {
    // Failed edge nodes count as none, so that the next plan builds them again or removes what is left.
    const failed = edge?.state === 'broken' && { target_instance_count: 0 };
    spec.roles = { ...spec.roles, edge_node: { ...readEdgeNode(application), ...failed } };
  }
  const { targetInstanceCount: workers = 0, autoscaleConfiguration: autoscale } = roleOf(cluster, 'workernode') ?? {};
  const lacksEdge = !gone && !application && declared.some(({ roles }) => roles?.edge_node);
  const facts = {
    deleting: isDeleting(cluster),
    workers,
    autoscaling: Boolean(autoscale?.capacity ?? autoscale?.recurrence),
    edge,
    otherApplications: lacksEdge ? await otherApplications(client, address) : [],
    losses: [
      ...lossesOfCluster(cluster, spec, declared),
      ...(purpose === 'delete' && health.state === 'ready' ? await lossesOfChildren(client, address, declared) : []),
    ],
  };
  const unmanagedAutoscale =
    facts.autoscaling && declared.length > 0 && !declared.some(({ roles }) => scales(roles?.worker_node?.autoscale));
  if (unmanagedAutoscale) delete spec.roles?.worker_node?.target_instance_count;
  forgetAliasedSizes(spec, declared);
  return {
    spec,
    facts,
    health: health.state === 'ready' && edge?.state === 'busy' ? edge : health,
    identity: cluster.properties?.clusterId,
    owner: cluster.tags?.[OWNER_TAG],
    outputs: outputsOf(cluster),
    nodes: nodesOf(cluster, application),
    notes: notesOn(cluster, edge, unmanagedAutoscale),
    // The list does not show edge nodes.
    glance: application || lacksEdge ? undefined : glanceOf(cluster),
  };
}

/** Drops the observed size where an alias is declared that cannot be resolved. The diff then uses the applied one. */
function forgetAliasedSizes(spec: ObservedSpec, declared: ObservedSpec[]): void {
  for (const role of [...ROLES.map(({ argument }) => argument), 'edge_node'] as const) {
    if (declared.some(({ roles }) => isOpaqueAlias(roles?.[role]?.vm_size))) delete spec.roles?.[role]?.vm_size;
  }
}

function outputsOf({ properties }: Cluster): Record<string, string> {
  const found = Object.entries(OUTPUTS).flatMap(([armName, output]) => {
    const endpoint = properties?.connectivityEndpoints?.find(({ name }) => sameIgnoringCase(name, armName));
    return endpoint?.location ? [[output, endpoint.location]] : [];
  });
  return Object.fromEntries(found);
}

function nodesOf(cluster: Cluster, application: Application | undefined): Record<string, number> {
  const counts = [
    ...ROLES.map(({ argument, armName }) => [argument, roleOf(cluster, armName)?.targetInstanceCount]),
    ['edge_node', application?.properties?.computeProfile?.roles?.[0]?.targetInstanceCount],
  ];
  return Object.fromEntries(counts.filter(([, count]) => count !== undefined));
}

function notesOn(cluster: Cluster, edge: Health | undefined, unmanagedAutoscale: boolean): string[] {
  const notes: string[] = [];
  if (hasFailed(cluster.properties?.provisioningState) && healthOf(cluster).state === 'ready') {
    notes.push(`The cluster runs, but its last operation failed (${describeErrors(cluster.properties?.errors)}).`);
  }
  if (edge?.state === 'broken') notes.push(`The cluster runs, but ${edge.reason}.`);
  if (unmanagedAutoscale) {
    notes.push('Autoscale is on in Azure and not in the manifest, so the number of workers is left to it.');
  }
  return notes;
}
