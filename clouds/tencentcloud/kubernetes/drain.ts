/** The parts of `kubectl drain --ignore-daemonsets --delete-emptydir-data --force`, none of which waits. */
import * as z from 'zod';
import { inBatches } from '../../../model/batches.ts';
import { CloudError } from '../../../model/cloud.ts';
import { counted } from '../../../model/display/counted.ts';
import type { DrainState } from '../../../model/nodes.ts';
import { type Kubernetes, moreRemains } from './client.ts';
import { BUDGET, GONE, hasCode } from './failures.ts';
import { AT_ONCE, allOf, nodesOf, type Pod, podsToDrain } from './lists.ts';
import type { Request } from './transport.ts';

export const CORDON = 'CordonNode';
export const UNCORDON = 'UncordonNode';
export const EVICT = 'EvictPod';

/** In one send. */
const MOST_WRITES = 200;
const BUDGET_RETRY_SECONDS = 10;

const nameOf = ({ namespace, name }: Pod): string => `${namespace}/${name}`;

export async function inspect(kubernetes: Kubernetes, machines: string[]): Promise<DrainState> {
  const nodes = await nodesOf(kubernetes, machines);
  const pods = await allOf(podsToDrain(kubernetes, nodes));
  const those = (cordoned: boolean): string[] =>
    nodes.filter((node) => node.cordoned === cordoned).map(({ machine }) => machine);
  return {
    schedulable: those(false),
    cordoned: those(true),
    pods: pods.map((pod) => ({ name: nameOf(pod), node: pod.machine, terminating: pod.terminating })),
  };
}

/** Returns its failure, so that no write of a batch is still under way when a send ends. */
async function write(kubernetes: Kubernetes, request: Request): Promise<CloudError | undefined> {
  try {
    await kubernetes.call(request, z.unknown());
    return undefined;
  } catch (error) {
    if (!(error instanceof CloudError)) throw error;
    return error.failure.code === GONE ? undefined : error;
  }
}

/** An unknown outcome comes first, since any other failure says that nothing is still on its way. */
function throwWorst(failures: (CloudError | undefined)[]): void {
  const worst = failures.find((each) => each?.failure.class === 'unknown') ?? failures.find(Boolean);
  if (worst) throw worst;
}

export async function setCordon(kubernetes: Kubernetes, machines: string[], cordoned: boolean): Promise<void> {
  const action = cordoned ? CORDON : UNCORDON;
  const body = { spec: { unschedulable: cordoned || null } };
  const nodes = (await nodesOf(kubernetes, machines)).filter((node) => node.cordoned !== cordoned);
  for (const some of inBatches(nodes.slice(0, MOST_WRITES), AT_ONCE)) {
    const paths = some.map(({ name }) => `/api/v1/nodes/${encodeURIComponent(name)}`);
    throwWorst(await Promise.all(paths.map((path) => write(kubernetes, { action, method: 'PATCH', path, body }))));
  }
  if (nodes.length > MOST_WRITES) throw moreRemains(action);
}

async function evictPod(kubernetes: Kubernetes, pod: Pod): Promise<CloudError | undefined> {
  const { namespace, name, uid } = pod;
  const path = `/api/v1/namespaces/${encodeURIComponent(namespace)}/pods/${encodeURIComponent(name)}/eviction`;
  // A StatefulSet gives its next pod the same name, perhaps on another node.
  const deleteOptions = { preconditions: { uid } };
  const body = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { namespace, name }, deleteOptions };
  const error = await write(kubernetes, { action: EVICT, method: 'POST', path, body });
  return error && new CloudError({ ...error.failure, message: `pod ${nameOf(pod)}: ${error.failure.message}` });
}

/** Adds to `held` the evictions that have to wait, and goes on with the others. */
async function evictSome(kubernetes: Kubernetes, machines: string[], held: CloudError[]): Promise<void> {
  let left = MOST_WRITES;
  for await (const page of podsToDrain(kubernetes, await nodesOf(kubernetes, machines))) {
    const running = page.filter(({ terminating }) => !terminating);
    for (const some of inBatches(running.slice(0, left), AT_ONCE)) {
      const failures = await Promise.all(some.map((pod) => evictPod(kubernetes, pod)));
      const waits = (error?: CloudError): error is CloudError =>
        error?.failure.class === 'busy' && !['MoreRemains', 'OutOfTime'].includes(error.failure.code);
      held.push(...failures.filter(waits));
      throwWorst(failures.filter((error) => !waits(error)));
    }
    left -= running.length;
    if (left < 0) throw moreRemains(EVICT);
  }
}

export async function evict(kubernetes: Kubernetes, machines: string[]): Promise<void> {
  const held: CloudError[] = [];
  try {
    await evictSome(kubernetes, machines, held);
  } catch (error) {
    // What holds the drain up says more than that it is not finished.
    if (held.length === 0 || !hasCode(error, 'MoreRemains')) throw error;
  }
  const first = held.find(({ failure }) => failure.code === BUDGET) ?? held[0];
  if (!first) return;
  const others = held.length > 1 ? ` (and ${counted(held.length - 1, 'more pod')} must wait)` : '';
  const message = `${first.failure.message}${others}`;
  throw new CloudError({ ...first.failure, message, retryAfterSeconds: BUDGET_RETRY_SECONDS });
}
