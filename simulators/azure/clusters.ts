import * as z from 'zod';
import type { WireReply } from '../cloud.ts';
import { regionCalled, SIZES } from './catalogue.ts';
import {
  allocate,
  autoscaleComplaints,
  createComplaints,
  passwordComplaints,
  scriptError,
  sizeError,
} from './checks.ts';
import {
  autoscaleBody,
  type ClusterBody,
  clusterBody,
  gatewayBody,
  nameBody,
  parseBody,
  parseJson,
  resizeBody,
  tagsBody,
  validationBody,
} from './definitions.ts';
import { type Cluster, type Estate, equalIgnoringCase, idOf, roleIn, type ServiceError } from './estate.ts';
import {
  alreadyGone,
  type Exchange,
  findCluster,
  type Handler,
  refuseAny,
  requireCluster,
  requireGroup,
  requireIdleCluster,
  requireNoOperation,
} from './exchange.ts';
import { hurry, operationUrl, start, timed } from './operations.ts';
import { quotaComplaints, usagesIn } from './quota.ts';
import { badRequest, frontDoorError, guid, ok, serviceError } from './replies.ts';
import { clusterView } from './views.ts';

function requireRegion(location: string): string {
  const region = regionCalled(location);
  if (region) return region;
  throw frontDoorError(
    400,
    'LocationNotAvailableForResourceType',
    `The provided location '${location}' is not available.`,
  );
}

/** Names that start with `taken` stand for the clusters of Azure's other customers. */
const isTaken = (estate: Estate, name: string): boolean => /^taken/i.test(name) || estate.named(name) !== undefined;
const takenMessage = (name: string): string => `Cluster name '${name}' is unavailable.`;

function lateError({ properties }: ClusterBody, estate: Estate): ServiceError | undefined {
  const { roles } = properties.computeProfile;
  if (estate.world.setting('azure.fail_create')) {
    return {
      code: 'FailedToConnectWithClusterErrorCode',
      message: 'Unable to connect to the cluster management endpoint.',
    };
  }
  return sizeError(roles) ?? scriptError(roles.flatMap(({ scriptActions = [] }) => scriptActions));
}

/** HDInsight adds ZooKeeper nodes to a request that has none. */
function addZookeepers(body: ClusterBody): void {
  const head = roleIn(body, 'headnode');
  if (!head || roleIn(body, 'zookeepernode')) return;
  const zookeeper = {
    ...head,
    name: 'zookeepernode',
    targetInstanceCount: 3,
    hardwareProfile: { vmSize: 'standard_a2_v2' },
  };
  body.properties.computeProfile.roles.push(zookeeper);
}

export function acceptedByPut(exchange: Exchange, cluster: Cluster, body: unknown): WireReply {
  const url = operationUrl(exchange, `${encodeURI(idOf(cluster))}/azureasyncoperations`, 'create');
  return ok(body, { 'azure-asyncoperation': url, etag: `"${cluster.etag}"`, ...hurry(exchange.estate.world) });
}

export const createCluster: Handler = (exchange) => {
  const { estate, request, group, name } = exchange;
  const { world } = estate;
  const existing = findCluster(exchange);
  if (!z.object({ location: z.string() }).safeParse(parseJson(request.body)).success) {
    throw frontDoorError(400, 'LocationRequired', 'The location property is required for this definition.');
  }
  const body = parseBody(clusterBody, request.body);
  const region = requireRegion(body.location);
  if (existing && world.setting('azure.put_on_existing') === 'ignored')
    return acceptedByPut(exchange, existing, clusterView(existing, world));
  if (isTaken(estate, name)) throw serviceError(409, 'Conflict', takenMessage(name));
  refuseAny(createComplaints(name, body));
  addZookeepers(body);
  refuseAny(quotaComplaints(estate, { name, region }, body.properties.computeProfile.roles));
  const effect = { type: 'create' } as const;
  const creation = timed(effect, world, allocate(estate, region) ?? lateError(body, estate));
  const cluster: Cluster = {
    group,
    name,
    region,
    clusterId: world.hex(32),
    etag: guid(world.hex(32)),
    body,
    creation,
    running: { ...creation, effect },
    extensions: {},
    applications: [],
  };
  estate.add(cluster);
  return acceptedByPut(exchange, cluster, clusterView(cluster, world));
};

export const validateCreate: Handler = ({ estate, request, location }) => {
  const region = requireRegion(location);
  const { name, ...body } = parseBody(validationBody, request.body);
  const { computeProfile, storageProfile } = body.properties;
  const keysTried = estate.world.setting('azure.validation_checks_keys') ? storageProfile.storageaccounts : [];
  const complaints = [
    ...createComplaints(name, body),
    ...quotaComplaints(estate, { name, region }, computeProfile.roles),
    ...(isTaken(estate, name) ? [takenMessage(name)] : []),
    ...keysTried.filter(({ key }) => key).map((account) => `The storage account key for ${account.name} is not valid.`),
  ];
  const errors = [...complaints.map((message) => ({ code: 'BadRequest', message })), sizeError(computeProfile.roles)];
  return ok({ validationErrors: errors.filter(Boolean), validationWarnings: [], estimatedCreationDuration: 'PT20M' });
};

export const checkName: Handler = ({ estate, request, location }) => {
  requireRegion(location);
  const { name } = parseBody(nameBody, request.body);
  if (!isTaken(estate, name)) return ok({ nameAvailable: true, reason: null, message: null });
  return ok({ nameAvailable: false, reason: 'AlreadyExists', message: takenMessage(name) });
};

export const listBillingSpecs: Handler = ({ estate, location }) => {
  requireRegion(location);
  const given = (form: string): typeof SIZES =>
    ['both', form].includes(String(estate.world.setting('azure.billing_sizes'))) ? SIZES : [];
  return ok({
    vmSizes: given('names').map(([name]) => name.toUpperCase()),
    vmSizeProperties: given('properties').map(([name, cores]) => ({ name, cores })),
    vmSizeFilters: [],
    billingResources: [],
  });
};

export const listUsages: Handler = ({ estate, location }) => ok({ value: usagesIn(estate, requireRegion(location)) });

export const getCluster: Handler = (exchange) => ok(clusterView(requireCluster(exchange), exchange.estate.world));

export const listClusters: Handler = (exchange) => {
  const { estate, request, group } = exchange;
  const { world } = estate;
  requireGroup(exchange);
  const listedUpTo = world.now() - Number(world.setting('list_lag_seconds')) * 1000;
  const after = request.url.searchParams.get('$skipToken') ?? '';
  const remaining = estate
    .all()
    .filter((cluster) => cluster.creation.startedAt <= listedUpTo && cluster.name > after)
    .filter((cluster) => !group || equalIgnoringCase(cluster.group, group))
    .sort((one, other) => (one.name < other.name ? -1 : 1));
  const page = remaining.slice(0, Math.max(1, Number(world.setting('azure.page_size'))));
  const next = new URL(request.url);
  next.searchParams.set('$skipToken', page.at(-1)?.name ?? '');
  return ok({
    value: page.map((cluster) => clusterView(cluster, world)),
    nextLink: remaining.length > page.length ? next.href : undefined,
  });
};

export const updateTags: Handler = (exchange) => {
  const { world } = exchange.estate;
  const cluster = requireCluster(exchange);
  requireNoOperation(cluster);
  const { tags } = parseBody(tagsBody, exchange.request.body);
  cluster.body.tags = world.setting('azure.tags_patch') === 'merges' ? { ...cluster.body.tags, ...tags } : tags;
  return ok(clusterView(cluster, world));
};

export const resize: Handler = (exchange) => {
  const cluster = requireIdleCluster(exchange);
  const { targetInstanceCount: workers } = parseBody(resizeBody, exchange.request.body);
  const worker = roleIn(cluster.body, 'workernode');
  if (!worker) throw badRequest('The cluster has no workers.');
  const added = workers - worker.targetInstanceCount;
  if (added < 0 && equalIgnoringCase(cluster.body.properties.clusterDefinition.kind, 'kafka')) {
    throw serviceError(400, 'InvalidKafkaScaleDownRequestErrorCode', 'A Kafka cluster cannot be scaled down.');
  }
  if (worker.autoscale && !exchange.estate.world.setting('azure.resize_under_autoscale')) {
    throw badRequest('Manual scaling is not allowed while autoscale is enabled.');
  }
  refuseAny(quotaComplaints(exchange.estate, cluster, [{ ...worker, targetInstanceCount: added }]));
  const error = added > 0 ? allocate(exchange.estate, cluster.region) : undefined;
  return start(exchange, cluster, { type: 'resize', workers }, error);
};

export const updateAutoscale: Handler = (exchange) => {
  const cluster = requireIdleCluster(exchange);
  const { autoscale } = parseBody(autoscaleBody, exchange.request.body);
  refuseAny(autoscaleComplaints(cluster.body.properties.clusterDefinition.kind, autoscale));
  for (const { timeAndCapacity } of autoscale?.recurrence?.schedule ?? []) {
    timeAndCapacity.maxInstanceCount = timeAndCapacity.minInstanceCount;
  }
  return start(exchange, cluster, { type: 'autoscale', autoscale });
};

export const updateGateway: Handler = (exchange) => {
  const cluster = requireIdleCluster(exchange);
  const settings = parseBody(gatewayBody, exchange.request.body);
  refuseAny(passwordComplaints(settings['restAuthCredential.password'], 'gateway'));
  return start(exchange, cluster, { type: 'gateway', settings });
};

export const deleteCluster: Handler = (exchange) => {
  const cluster = findCluster(exchange);
  if (!cluster) return alreadyGone(exchange);
  requireNoOperation(cluster);
  return start(exchange, cluster, { type: 'delete' });
};
