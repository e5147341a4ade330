/** Finds the Nodes of some machines, and the pods on them. */
import * as z from 'zod';
import { inBatches } from '../../../model/batches.ts';
import type { Kubernetes } from './client.ts';

export interface KubernetesNode {
  machine: string;
  name: string;
  cordoned: boolean;
  /** Its kubelet has stopped reporting. */
  unreachable: boolean;
}

export interface Pod {
  namespace: string;
  name: string;
  uid: string;
  machine: string;
  terminating: boolean;
}

/** How many requests are under way at once. */
export const AT_ONCE = 10;

const PAGE_SIZE = 500;
/** For more nodes than this, the cluster's whole list is read in place of a selection. */
const MOST_SELECTED = 50;
const MACHINE_LABEL = 'cloud.tencent.com/node-instance-id';

const words = z.record(z.string(), z.string()).optional();

const nodeObject = z.object({
  metadata: z.object({ name: z.string(), labels: words }),
  spec: z.object({ providerID: z.string().optional(), unschedulable: z.boolean().optional() }),
  status: z.object({ conditions: z.array(z.object({ type: z.string(), status: z.string() })).optional() }),
});

const podObject = z.object({
  metadata: z.object({
    namespace: z.string(),
    name: z.string(),
    uid: z.string(),
    annotations: words,
    deletionTimestamp: z.string().optional(),
    ownerReferences: z.array(z.object({ kind: z.string(), controller: z.boolean().optional() })).optional(),
  }),
  spec: z.object({ nodeName: z.string().optional() }),
});

type PodObject = z.output<typeof podObject>;

interface Listing<Item> {
  action: string;
  path: string;
  page: z.ZodType<{ metadata: { continue?: string }; items: Item[] }>;
}

function listing<Item>(action: string, path: string, item: z.ZodType<Item>): Listing<Item> {
  const page = z.object({ metadata: z.object({ continue: z.string().optional() }), items: z.array(item) });
  return { action, path, page };
}

const NODES = listing('ListKubernetesNodes', '/api/v1/nodes', nodeObject);
const PODS = listing('ListKubernetesPods', '/api/v1/pods', podObject);

async function* pagesOf<Item>(
  kubernetes: Kubernetes,
  { action, path, page }: Listing<Item>,
  selectors: Record<string, string> = {},
): AsyncGenerator<Item[]> {
  let next: string | undefined;
  do {
    const query = new URLSearchParams({ ...selectors, limit: String(PAGE_SIZE), ...(next && { continue: next }) });
    const { metadata, items } = await kubernetes.call({ action, method: 'GET', path: `${path}?${query}` }, page);
    yield items;
    next = metadata.continue;
  } while (next);
}

export async function allOf<Item>(pages: AsyncIterable<Item[]>): Promise<Item[]> {
  const items: Item[] = [];
  for await (const page of pages) items.push(...page);
  return items;
}

function nodeOf({ metadata, spec, status }: z.output<typeof nodeObject>): KubernetesNode {
  return {
    // A provider id reads `qcloud:///ZONE/MACHINE`, and unlike a label it cannot be edited.
    machine: spec.providerID?.split('/').at(-1) || (metadata.labels?.[MACHINE_LABEL] ?? ''),
    name: metadata.name,
    cordoned: spec.unschedulable ?? false,
    unreachable: status.conditions?.some((each) => each.type === 'Ready' && each.status === 'Unknown') ?? false,
  };
}

/** A machine that has not joined has none. */
export async function nodesOf(kubernetes: Kubernetes, machines: string[]): Promise<KubernetesNode[]> {
  const wanted = new Set(machines);
  const find = async (selectors?: Record<string, string>): Promise<KubernetesNode[]> =>
    (await allOf(pagesOf(kubernetes, NODES, selectors))).map(nodeOf).filter(({ machine }) => wanted.has(machine));
  if (wanted.size === 0) return [];
  if (wanted.size > MOST_SELECTED) return find();
  const labelled = await find({ labelSelector: `${MACHINE_LABEL} in (${machines.join(',')})` });
  // A node that has lost its label must not pass for an empty one.
  return new Set(labelled.map(({ machine }) => machine)).size === wanted.size ? labelled : find();
}

/** A DaemonSet would put its pod straight back, and a mirror pod only shows what the kubelet runs from a file. */
function staysOnNode({ metadata: { annotations = {}, ownerReferences = [] } }: PodObject): boolean {
  const isDaemon = ownerReferences.some(({ kind, controller }) => controller && kind === 'DaemonSet');
  return isDaemon || 'kubernetes.io/config.mirror' in annotations;
}

async function* podPages(kubernetes: Kubernetes, nodes: KubernetesNode[]): AsyncGenerator<PodObject[]> {
  if (nodes.length > MOST_SELECTED) {
    yield* pagesOf(kubernetes, PODS);
    return;
  }
  // A field selector takes one node.
  for (const some of inBatches(nodes, AT_ONCE)) {
    const lists = some.map(({ name }) => allOf(pagesOf(kubernetes, PODS, { fieldSelector: `spec.nodeName=${name}` })));
    yield (await Promise.all(lists)).flat();
  }
}

/** The pods that a drain has to see gone, some at a time. */
export async function* podsToDrain(kubernetes: Kubernetes, nodes: KubernetesNode[]): AsyncGenerator<Pod[]> {
  const byName = new Map<string | undefined, KubernetesNode>(nodes.map((node) => [node.name, node]));
  for await (const page of podPages(kubernetes, nodes)) {
    yield page.flatMap((pod) => {
      const node = byName.get(pod.spec.nodeName);
      const { namespace, name, uid, deletionTimestamp } = pod.metadata;
      const terminating = deletionTimestamp !== undefined;
      // Only the kubelet can say that a pod has stopped, so on an unreachable node that wait would never end.
      if (!node || staysOnNode(pod) || (terminating && node.unreachable)) return [];
      return [{ namespace, name, uid, machine: node.machine, terminating }];
    });
  }
}
