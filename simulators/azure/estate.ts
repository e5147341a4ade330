import type { World } from '../cloud.ts';
import type { ApplicationBody, Autoscale, ClusterBody, Role } from './definitions.ts';
import { CREDENTIAL } from './identity.ts';

export interface ServiceError {
  code: string;
  message: string;
}

export interface Application {
  name: string;
  body: ApplicationBody;
  etag: string;
  createdAt: number;
  state: 'InProgress' | 'Succeeded' | 'Failed' | 'Deleting';
  error?: ServiceError;
}

/** What an operation does once its time is up. */
export type Effect =
  | { type: 'create' }
  | { type: 'delete' }
  | { type: 'resize'; workers: number }
  | { type: 'autoscale'; autoscale?: Autoscale }
  | { type: 'gateway'; settings: Record<string, string> }
  | { type: 'monitoring'; extension: string; workspace?: Workspace }
  | { type: 'add-application' | 'remove-application'; name: string };

export interface Operation {
  startedAt: number;
  endsAt: number;
  error?: ServiceError;
}

interface Workspace {
  workspaceId: string;
  primaryKey: string;
}

export interface Cluster {
  group: string;
  name: string;
  region: string;
  clusterId: string;
  etag: string;
  /** The create request, with later changes made to it. */
  body: ClusterBody;
  creation: Operation;
  running?: Operation & { effect: Effect; ignored?: boolean };
  extensions: Record<string, Workspace | undefined>;
  applications: Application[];
}

export interface AzureState {
  /** By DNS name, which is unique across Azure. */
  clusters: Record<string, Cluster>;
  operations: Record<string, Operation>;
}

export const PROVIDER = `/subscriptions/${CREDENTIAL.subscription_id}/providers/Microsoft.HDInsight`;

export function idOf({ group, name }: Pick<Cluster, 'group' | 'name'>): string {
  return `/subscriptions/${CREDENTIAL.subscription_id}/resourceGroups/${group}/providers/Microsoft.HDInsight/clusters/${name}`;
}

export const equalIgnoringCase = (one: string, other: string): boolean => one.toLowerCase() === other.toLowerCase();

export function roleIn({ properties }: ClusterBody, name: string): Role | undefined {
  return properties.computeProfile.roles.find((role) => equalIgnoringCase(role.name, name));
}

export function applicationIn({ applications }: Cluster, name: string): Application | undefined {
  return applications.find((application) => equalIgnoringCase(application.name, name));
}

const dnsName = (name: string): string => `${name.toLowerCase()}.azurehdinsight.net`;

/** The subscription's clusters. Each is brought up to the present whenever it is looked at. */
export class Estate {
  readonly state: AzureState;
  readonly world: World;

  constructor(state: AzureState, world: World) {
    this.state = state;
    this.world = world;
  }

  named(name: string): Cluster | undefined {
    const cluster = this.state.clusters[dnsName(name)];
    if (cluster?.running && cluster.running.endsAt <= this.world.now()) this.#finish(cluster, cluster.running);
    return this.state.clusters[dnsName(name)];
  }

  all(): Cluster[] {
    return Object.values(this.state.clusters).flatMap(({ name }) => this.named(name) ?? []);
  }

  add(cluster: Cluster): void {
    this.state.clusters[dnsName(cluster.name)] = cluster;
  }

  remove(name: string): void {
    delete this.state.clusters[dnsName(name)];
  }

  #finish(cluster: Cluster, { effect, error, ignored }: NonNullable<Cluster['running']>): void {
    delete cluster.running;
    if (effect.type === 'add-application' || (effect.type === 'remove-application' && (error || ignored))) {
      const application = applicationIn(cluster, effect.name);
      if (application) Object.assign(application, { state: error ? 'Failed' : 'Succeeded', error });
    }
    if (error || ignored) return;
    const worker = roleIn(cluster.body, 'workernode');
    if (effect.type === 'delete') this.remove(cluster.name);
    if (effect.type === 'resize' && worker) worker.targetInstanceCount = effect.workers;
    if (effect.type === 'autoscale' && worker) setAutoscale(worker, effect.autoscale);
    if (effect.type === 'gateway') cluster.body.properties.clusterDefinition.configurations.gateway = effect.settings;
    if (effect.type === 'monitoring') cluster.extensions[effect.extension] = effect.workspace;
    if (effect.type === 'remove-application') {
      cluster.applications = cluster.applications.filter(({ name }) => name !== effect.name);
    }
  }
}

/** The autoscaler's first act is to bring the count within its bounds. */
function setAutoscale(worker: Role, autoscale: Autoscale | undefined): void {
  worker.autoscale = autoscale?.capacity || autoscale?.recurrence ? autoscale : undefined;
  if (!autoscale?.capacity) return;
  const { minInstanceCount, maxInstanceCount } = autoscale.capacity;
  worker.targetInstanceCount = Math.min(maxInstanceCount, Math.max(minInstanceCount, worker.targetInstanceCount));
}
