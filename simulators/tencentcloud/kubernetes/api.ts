/** As much of the Kubernetes API as a drain uses. */
import * as z from 'zod';
import type { Call, WireReply, WireRequest, World } from '../../cloud.ts';
import type { State } from '../state.ts';
import { CLUSTER_PATH, roleOf } from './access.ts';
import { nodeNameOf, nodeObject, podObjects } from './objects.ts';
import { CREATED, failure, listOf, notFound } from './replies.ts';
import { type Cluster, evict, nodesOf, podsOf, schedule, whyNoEviction } from './workload.ts';

interface Route {
  action: string;
  /** As RBAC names them. */
  verb: 'list' | 'patch' | 'create';
  resource: string;
  run(cluster: Cluster): WireReply;
}

const PATCH_TYPES = ['application/merge-patch+json', 'application/strategic-merge-patch+json'];

const nodePatch = z.strictObject({ spec: z.strictObject({ unschedulable: z.boolean().nullable() }) });

const eviction = z.object({
  apiVersion: z.literal('policy/v1'),
  kind: z.literal('Eviction'),
  metadata: z.object({ name: z.string() }),
  deleteOptions: z.object({ preconditions: z.object({ uid: z.string() }).optional() }).optional(),
});

function parsed<Value>(schema: z.ZodType<Value>, body: string): Value | undefined {
  try {
    return schema.parse(JSON.parse(body));
  } catch {
    return undefined;
  }
}

function patchNode(cluster: Cluster, name: string, { headers, body }: WireRequest): WireReply {
  if (!PATCH_TYPES.includes(headers['content-type'] ?? '')) {
    return failure(415, 'UnsupportedMediaType', 'the body of the request was in an unknown format');
  }
  const machine = nodesOf(cluster).find((each) => nodeNameOf(each) === name);
  if (!machine) return notFound('nodes', name);
  const patch = parsed(nodePatch, body);
  if (!patch) return failure(400, 'BadRequest', 'The simulator patches only spec.unschedulable.');
  if (patch.spec.unschedulable) machine.cordoned = true;
  else delete machine.cordoned;
  schedule(cluster);
  return { status: 200, body: { kind: 'Node', apiVersion: 'v1', ...nodeObject(machine) } };
}

function evictPod(cluster: Cluster, namespace: string, name: string, body: string): WireReply {
  const { world } = cluster;
  const request = parsed(eviction, body);
  if (!request) return failure(400, 'BadRequest', 'The body is not a policy/v1 Eviction.');
  if (request.metadata.name !== name) {
    return failure(400, 'BadRequest', 'name in URL does not match name in Eviction object');
  }
  const nodes = nodesOf(cluster);
  const machine =
    nodes.find((each) => podsOf(each, world).some((pod) => pod.name === name)) ??
    nodes.find(({ id }) => name.endsWith(id.slice(4)));
  const shown = machine && podObjects(machine, world).find(({ metadata }) => metadata.name === name);
  if (!machine || shown?.metadata.namespace !== namespace) return notFound('pods', name);

  const pod = podsOf(machine, world).find((each) => each.name === name);
  const isRunning = pod !== undefined && pod.goneAt === undefined;
  const objection = isRunning && !pod.mirror && whyNoEviction(cluster);
  if (objection) {
    const causes = [{ reason: 'DisruptionBudget', message: objection }];
    const message = "Cannot evict pod as it would violate the pod's disruption budget.";
    return failure(429, 'TooManyRequests', message, { causes });
  }
  const { uid } = shown.metadata;
  const wanted = request.deleteOptions?.preconditions?.uid ?? uid;
  if (wanted !== uid) {
    const message = `Operation cannot be fulfilled on Pod "${name}": the UID in the precondition (${wanted}) does not match the UID in record (${uid}). The object might have been deleted and then recreated`;
    return failure(409, 'Conflict', message, { name, kind: 'Pod' });
  }
  // A DaemonSet's pod is put back at once, so it is left as it is.
  if (isRunning) evict(cluster, machine, pod);
  return CREATED;
}

function routeOf(path: string, request: WireRequest): Route | undefined {
  const { method, url, body } = request;
  if (method === 'GET' && path === '/api/v1/nodes') {
    const run: Route['run'] = (cluster) => listOf('NodeList', nodesOf(cluster).map(nodeObject), url.searchParams);
    return { action: 'ListKubernetesNodes', verb: 'list', resource: 'nodes', run };
  }
  if (method === 'GET' && path === '/api/v1/pods') {
    const run: Route['run'] = (cluster) => {
      const pods = nodesOf(cluster).flatMap((machine) => podObjects(machine, cluster.world));
      return listOf('PodList', pods, url.searchParams);
    };
    return { action: 'ListKubernetesPods', verb: 'list', resource: 'pods', run };
  }
  const [, node] = /^\/api\/v1\/nodes\/([^/]+)$/.exec(path) ?? [];
  if (method === 'PATCH' && node) {
    const action = parsed(nodePatch, body)?.spec.unschedulable ? 'CordonNode' : 'UncordonNode';
    return { action, verb: 'patch', resource: 'nodes', run: (cluster) => patchNode(cluster, node, request) };
  }
  const [, namespace, pod] = /^\/api\/v1\/namespaces\/([^/]+)\/pods\/([^/]+)\/eviction$/.exec(path) ?? [];
  if (method !== 'POST' || !namespace || !pod) return undefined;
  const run: Route['run'] = (cluster) => evictPod(cluster, namespace, pod, body);
  return { action: 'EvictPod', verb: 'create', resource: 'pods/eviction', run };
}

export function recogniseKubernetes(request: WireRequest, state: State, world: World): Call | undefined {
  const [, region = '', id = '', path = ''] = CLUSTER_PATH.exec(request.url.pathname) ?? [];
  const route = routeOf(path, request);
  if (!route) return undefined;
  const { action, verb, resource } = route;
  const write = verb !== 'list';
  return {
    action,
    write,
    run() {
      const role = roleOf(request.headers.authorization, region, id);
      if (!role) return failure(401, 'Unauthorized', 'Unauthorized');
      if ((role === 'reader' && write) || String(world.setting('tencentcloud.denied')).split(',').includes(action)) {
        const message = `${resource} is forbidden: User "${role}" cannot ${verb} resource "${resource}" in API group ""`;
        return failure(403, 'Forbidden', message, { kind: resource.split('/')[0] });
      }
      const cluster = { state, world, region, id };
      schedule(cluster);
      return route.run(cluster);
    },
    fail(fault) {
      if (fault === 'error')
        return failure(500, 'InternalError', 'Internal error occurred: etcdserver: leader changed');
      if (fault === 'reject') return failure(400, 'BadRequest', `The request is not valid: ${request.body}`);
      const throttled = failure(429, 'TooManyRequests', 'Too many requests, please try again later.');
      return { ...throttled, headers: { 'retry-after': '1' } };
    },
  };
}
