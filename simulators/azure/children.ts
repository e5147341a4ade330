import { allocate, scriptError, sizeError } from './checks.ts';
import { acceptedByPut } from './clusters.ts';
import { applicationBody, monitoringBody, parseBody } from './definitions.ts';
import { type Application, applicationIn } from './estate.ts';
import { alreadyGone, type Handler, refuseAny, requireCluster, requireIdleCluster } from './exchange.ts';
import { start, timed } from './operations.ts';
import { quotaComplaints } from './quota.ts';
import { guid, ok, serviceError } from './replies.ts';
import { applicationView, configurationsView } from './views.ts';

export const createApplication: Handler = (exchange) => {
  const { estate, request, child: name } = exchange;
  const { world } = estate;
  const cluster = requireIdleCluster(exchange);
  const body = parseBody(applicationBody, request.body);
  if (applicationIn(cluster, name)) throw serviceError(409, 'Conflict', `Application '${name}' already exists.`);
  const { computeProfile, installScriptActions } = body.properties;
  refuseAny(quotaComplaints(estate, cluster, computeProfile.roles));
  const error =
    allocate(estate, cluster.region) ?? sizeError(computeProfile.roles) ?? scriptError(installScriptActions);
  const application: Application = {
    name,
    body,
    etag: guid(world.hex(32)),
    createdAt: world.now(),
    state: 'InProgress',
  };
  const effect = { type: 'add-application', name } as const;
  cluster.applications.push(application);
  cluster.running = { ...timed(effect, world, error), effect };
  // As recorded, the reply names the cluster's own create operation, which ended long ago.
  return acceptedByPut(exchange, cluster, applicationView(cluster, application, world));
};

export const getApplication: Handler = (exchange) => {
  const cluster = requireCluster(exchange);
  const application = applicationIn(cluster, exchange.child);
  if (!application) throw serviceError(404, 'NotFound', `Application '${exchange.child}' was not found.`);
  return ok(applicationView(cluster, application, exchange.estate.world));
};

export const listApplications: Handler = (exchange) => {
  const cluster = requireCluster(exchange);
  return ok({ value: cluster.applications.map((each) => applicationView(cluster, each, exchange.estate.world)) });
};

/** The scripts of a create are persisted, and so are those that install an application. */
export const listScriptActions: Handler = (exchange) => {
  const { body, applications } = requireCluster(exchange);
  const ofCluster = body.properties.computeProfile.roles.flatMap(({ name, scriptActions = [] }) =>
    scriptActions.map((script) => ({ ...script, roles: [name], applicationName: null })),
  );
  const ofApplications = applications.flatMap(({ name, body: { properties } }) =>
    properties.installScriptActions.map((script) => ({ ...script, applicationName: name })),
  );
  return ok({ value: [...ofCluster, ...ofApplications] });
};

export const deleteApplication: Handler = (exchange) => {
  const cluster = requireIdleCluster(exchange);
  const application = applicationIn(cluster, exchange.child);
  if (!application) return alreadyGone(exchange);
  application.state = 'Deleting';
  return start(exchange, cluster, { type: 'remove-application', name: application.name });
};

export const getExtension =
  (extension: string): Handler =>
  (exchange) => {
    const workspace = requireCluster(exchange).extensions[extension];
    return ok({ clusterMonitoringEnabled: workspace !== undefined, workspaceId: workspace?.workspaceId ?? null });
  };

export const enableExtension =
  (extension: string): Handler =>
  (exchange) => {
    const cluster = requireIdleCluster(exchange);
    return start(exchange, cluster, {
      type: 'monitoring',
      extension,
      workspace: parseBody(monitoringBody, exchange.request.body),
    });
  };

export const disableExtension =
  (extension: string): Handler =>
  (exchange) =>
    start(exchange, requireIdleCluster(exchange), { type: 'monitoring', extension });

export const listConfigurations: Handler = (exchange) =>
  ok({ configurations: configurationsView(requireCluster(exchange)) });

export const getGatewaySettings: Handler = (exchange) => ok(configurationsView(requireCluster(exchange)).gateway);

export const getConfiguration: Handler = (exchange) => {
  const sections = new Map(Object.entries(configurationsView(requireCluster(exchange))));
  const section = sections.get(exchange.child);
  if (!section) throw serviceError(404, 'NotFound', `Configuration '${exchange.child}' was not found.`);
  const masked = Object.entries(section).map(([key, value]) => [
    key,
    /password|account\.key/i.test(key) ? '*****' : value,
  ]);
  return ok(Object.fromEntries(masked));
};
