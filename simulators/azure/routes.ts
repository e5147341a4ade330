import { createHash } from 'node:crypto';
import type { Call, WireReply, WireRequest, World } from '../cloud.ts';
import * as children from './children.ts';
import * as clusters from './clusters.ts';
import type { Estate } from './estate.ts';
import type { Handler } from './exchange.ts';
import { authenticate, CREDENTIAL } from './identity.ts';
import { getOperationResult, getOperationStatus, retryAfter } from './operations.ts';
import { badRequest, frontDoorError, guid, Refusal, serviceError } from './replies.ts';

const PROVIDER = 'providers/Microsoft\\.HDInsight';
const GROUP = 'resourceGroups/(?<group>[^/]+)';
const CLUSTER = `${GROUP}/${PROVIDER}/clusters/(?<name>[^/]+)`;
const LOCATION = `${PROVIDER}/locations/(?<location>[^/]+)`;
const CHILD = '(?<child>[^/]+)';

type Route = [action: string, method: string, path: string, handler: Handler];

function extensionRoutes(extension: string, title: string): Route[] {
  const path = `${CLUSTER}/extensions/${extension}`;
  return [
    [`Extensions_Get${title}Status`, 'GET', path, children.getExtension(extension)],
    [`Extensions_Enable${title}`, 'PUT', path, children.enableExtension(extension)],
    [`Extensions_Disable${title}`, 'DELETE', path, children.disableExtension(extension)],
  ];
}

/** Posted, yet they change nothing. */
const QUESTIONS: Route[] = [
  ['Locations_CheckNameAvailability', 'POST', `${LOCATION}/checkNameAvailability`, clusters.checkName],
  ['Locations_ValidateClusterCreateRequest', 'POST', `${LOCATION}/validateCreateRequest`, clusters.validateCreate],
  ['Configurations_List', 'POST', `${CLUSTER}/configurations`, children.listConfigurations],
  ['Clusters_GetGatewaySettings', 'POST', `${CLUSTER}/getGatewaySettings`, children.getGatewaySettings],
];

const ROUTES: Route[] = [
  ['Clusters_Get', 'GET', CLUSTER, clusters.getCluster],
  ['Clusters_Create', 'PUT', CLUSTER, clusters.createCluster],
  ['Clusters_Update', 'PATCH', CLUSTER, clusters.updateTags],
  ['Clusters_Delete', 'DELETE', CLUSTER, clusters.deleteCluster],
  ['Clusters_List', 'GET', `${PROVIDER}/clusters`, clusters.listClusters],
  ['Clusters_ListByResourceGroup', 'GET', `${GROUP}/${PROVIDER}/clusters`, clusters.listClusters],
  ['Clusters_Resize', 'POST', `${CLUSTER}/roles/workernode/resize`, clusters.resize],
  ['Clusters_UpdateAutoScaleConfiguration', 'POST', `${CLUSTER}/roles/workernode/autoscale`, clusters.updateAutoscale],
  ['Clusters_UpdateGatewaySettings', 'POST', `${CLUSTER}/updateGatewaySettings`, clusters.updateGateway],
  [
    'GetAzureAsyncOperationStatus',
    'GET',
    `(?:${CLUSTER}|${LOCATION})/azureasyncoperations/${CHILD}`,
    getOperationStatus,
  ],
  ['GetOperationResult', 'GET', `(?:${CLUSTER}|${LOCATION})/operationresults/${CHILD}`, getOperationResult],
  ['Locations_ListBillingSpecs', 'GET', `${LOCATION}/billingSpecs`, clusters.listBillingSpecs],
  ['Locations_ListUsages', 'GET', `${LOCATION}/usages`, clusters.listUsages],
  ['Applications_ListByCluster', 'GET', `${CLUSTER}/applications`, children.listApplications],
  ['ScriptActions_ListByCluster', 'GET', `${CLUSTER}/scriptActions`, children.listScriptActions],
  ['Applications_Get', 'GET', `${CLUSTER}/applications/${CHILD}`, children.getApplication],
  ['Applications_Create', 'PUT', `${CLUSTER}/applications/${CHILD}`, children.createApplication],
  ['Applications_Delete', 'DELETE', `${CLUSTER}/applications/${CHILD}`, children.deleteApplication],
  ['Configurations_Get', 'GET', `${CLUSTER}/configurations/${CHILD}`, children.getConfiguration],
  ...extensionRoutes('clustermonitoring', 'Monitoring'),
  ...extensionRoutes('azureMonitor', 'AzureMonitor'),
  ...QUESTIONS,
];

const MATCHERS = ROUTES.map((route) => {
  const [action, method, path, handler] = route;
  const pattern = new RegExp(`^/subscriptions/(?<subscription>[^/]+)/${path}$`, 'i');
  return { action, method, pattern, handler, write: method !== 'GET' && !QUESTIONS.includes(route) };
});

const API_VERSIONS = ['2018-06-01-preview', '2021-06-01', '2025-01-15-preview'];

/** Resource Manager counts by method, so a POST that only reads still draws on the bucket for writes. */
function rateLimitOf(method: string): NonNullable<Call['rateLimit']> {
  if (method === 'GET') return { bucket: 'reads', burst: 250, perSecond: 25 };
  return { bucket: method === 'DELETE' ? 'deletes' : 'writes', burst: 200, perSecond: 10 };
}

export function recogniseManagement(request: WireRequest, estate: Estate): Call | undefined {
  const { method, url } = request;
  const route = MATCHERS.find((each) => each.method === method && each.pattern.test(url.pathname));
  if (!route) return undefined;
  const parts = route.pattern.exec(url.pathname)?.groups ?? {};
  const part = (name: string): string => decodeURIComponent(parts[name] ?? '');
  const run = (): WireReply => {
    const role = authenticate(request, estate.world);
    if (part('subscription') !== CREDENTIAL.subscription_id) {
      throw frontDoorError(
        404,
        'SubscriptionNotFound',
        `The subscription '${part('subscription')}' could not be found.`,
      );
    }
    if (estate.world.setting('azure.denied_action') === route.action || (role === 'reader' && route.write)) {
      throw frontDoorError(403, 'AuthorizationFailed', `The client is not authorized to perform ${route.action}.`);
    }
    if (!API_VERSIONS.includes(url.searchParams.get('api-version') ?? '')) {
      throw frontDoorError(400, 'InvalidApiVersionParameter', `The supported versions are ${API_VERSIONS.join(', ')}.`);
    }
    return route.handler({
      estate,
      request,
      group: part('group'),
      name: part('name'),
      location: part('location'),
      child: part('child'),
    });
  };
  return {
    action: route.action,
    write: route.write,
    rateLimit: rateLimitOf(method),
    run: () => withRequestId(replyOf(run), request, estate.world),
    fail: (fault) => withRequestId(faultReply(fault, request, estate.world), request, estate.world),
  };
}

function replyOf(run: () => WireReply): WireReply {
  try {
    return run();
  } catch (error) {
    if (error instanceof Refusal) return error.reply;
    throw error;
  }
}

function faultReply(fault: Parameters<Call['fail']>[0], { method, url, body }: WireRequest, world: World): WireReply {
  if (fault === 'reject') return badRequest(`The request was rejected: ${method} ${url.pathname} ${body}`).reply;
  if (fault === 'error') return serviceError(500, 'InternalServerError', 'An internal error occurred.').reply;
  const { bucket } = rateLimitOf(method);
  const { reply } = frontDoorError(429, 'SubscriptionRequestsThrottled', `The number of ${bucket} exceeded the limit.`);
  return { ...reply, headers: { ...retryAfter(10, world), [`x-ms-ratelimit-remaining-subscription-${bucket}`]: '0' } };
}

/** Derived rather than drawn, so that a read leaves the simulation's state as it was. */
function withRequestId(reply: WireReply, { method, url }: WireRequest, world: World): WireReply {
  const hash = createHash('sha256').update(`${method} ${url.pathname} ${world.now()}`).digest('hex');
  return { ...reply, headers: { ...reply.headers, 'x-ms-request-id': guid(hash.slice(0, 32)) } };
}
