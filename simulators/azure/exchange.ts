import type { WireReply, WireRequest } from '../cloud.ts';
import { type Cluster, type Estate, equalIgnoringCase } from './estate.ts';
import { badRequest, frontDoorError, serviceError } from './replies.ts';

/** One authenticated request, with the parts of its path. A part that its route lacks is empty. */
export interface Exchange {
  estate: Estate;
  request: WireRequest;
  group: string;
  name: string;
  location: string;
  child: string;
}

export type Handler = (exchange: Exchange) => WireReply;

export function requireGroup({ group }: Exchange): void {
  if (/^missing/i.test(group))
    throw frontDoorError(404, 'ResourceGroupNotFound', `Resource group '${group}' could not be found.`);
}

export function findCluster(exchange: Exchange): Cluster | undefined {
  requireGroup(exchange);
  const cluster = exchange.estate.named(exchange.name);
  return cluster && equalIgnoringCase(cluster.group, exchange.group) ? cluster : undefined;
}

export function requireCluster(exchange: Exchange): Cluster {
  const { estate, group, name } = exchange;
  const cluster = findCluster(exchange);
  if (cluster) return cluster;
  if (estate.world.setting('azure.missing_cluster') === 'flat')
    throw serviceError(404, 'NotFound', `Cluster with id '${name}' not found`);
  const message = `The Resource 'Microsoft.HDInsight/clusters/${name}' under resource group '${group}' was not found.`;
  throw frontDoorError(404, 'ResourceNotFound', message);
}

export function requireNoOperation({ name, running }: Cluster): void {
  if (running) throw serviceError(409, 'Conflict', `Another operation is in progress on cluster '${name}'.`);
}

/** A cluster that can take a change now. */
export function requireIdleCluster(exchange: Exchange): Cluster {
  const cluster = requireCluster(exchange);
  requireNoOperation(cluster);
  if (cluster.creation.error) throw badRequest(`Cluster '${cluster.name}' is in state Error, and can only be deleted.`);
  return cluster;
}

export function refuseAny(complaints: string[]): void {
  if (complaints.length > 0) throw badRequest(complaints.join(' '));
}

export function alreadyGone({ estate, name }: Exchange): WireReply {
  if (estate.world.setting('azure.delete_missing') === 204) return { status: 204 };
  throw serviceError(404, 'NotFound', `Nothing to delete was found for '${name}'.`);
}
