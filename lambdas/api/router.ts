import type { APIGatewayProxyEvent, APIGatewayProxyResult } from 'aws-lambda';
import * as z from 'zod';
import { APPROVABLE } from '../../model/contract/approvals.ts';
import { ROUTES, type Route, type RouteName } from '../../model/contract/routes.ts';
import { digest } from '../../model/spec/digest.ts';
import { RESOURCE_NAME, RESOURCE_NAME_RULE, SECRET_NAME, SECRET_NAME_RULE } from '../../model/spec/fields.ts';
import { ApprovalNeeded } from '../engine/admission/second-person.ts';
import { Refusal, refuseFields, settingError } from '../engine/requests/refusal.ts';
import type { Services } from '../engine/services.ts';
import { refuseIfForbidden } from './access.ts';
import type { Actions, ApiRequest } from './action.ts';
import { APPROVAL_ACTIONS, keepForApproval } from './approval-actions.ts';
import { COST_ACTIONS } from './cost-actions.ts';
import { FLEET_ACTIONS } from './fleet-actions.ts';
import { HISTORY_ACTIONS } from './history-actions.ts';
import { parseQuery } from './input.ts';
import { PLAN_ACTIONS } from './plan-actions.ts';
import { problemOf } from './problems.ts';
import { RESOURCE_ACTIONS } from './resource-actions.ts';

type AnyAction = (request: ApiRequest) => Promise<{ status: number; body: unknown; etag?: string }>;

const ACTIONS: Actions = {
  ...RESOURCE_ACTIONS,
  ...PLAN_ACTIONS,
  ...FLEET_ACTIONS,
  ...COST_ACTIONS,
  ...HISTORY_ACTIONS,
  ...APPROVAL_ACTIONS,
};
const NO_QUERY = z.strictObject({});

/** By API Gateway's template for the path, which a custom domain's base path does not alter. */
const BY_TEMPLATE = new Map<string, { name: RouteName; route: Route }>(
  Object.entries(ROUTES).map(([name, route]) => [`${route.method} ${route.path}`, { name: name as RouteName, route }]),
);

/** What cannot be a name or an id never reaches a key of the table. */
function pathOf(route: Route, { pathParameters }: APIGatewayProxyEvent): ApiRequest['path'] {
  const { name = '', id = '', cloud = '' } = pathParameters ?? {};
  const [pattern, rule] = route.path.startsWith('/v1/secrets')
    ? [SECRET_NAME, SECRET_NAME_RULE]
    : [RESOURCE_NAME, RESOURCE_NAME_RULE];
  if (route.path.includes('{name}') && !pattern.test(name)) {
    throw route.body
      ? refuseFields('invalid', [settingError('name', rule)])
      : new Refusal('not-found', `Nothing has that name: ${rule}.`);
  }
  if (route.path.includes('{id}') && !/^[a-z0-9-]{1,64}$/.test(id))
    throw new Refusal('not-found', 'Nothing has that id.');
  return { name, id, cloud };
}

/** A key that is used again for another request, or by another caller, does not make that a repeat. */
function requestKeyOf(event: APIGatewayProxyEvent): string | undefined {
  const { headers, httpMethod, resource, pathParameters, queryStringParameters, body, requestContext } = event;
  const key = headers['idempotency-key'];
  if (!key) return undefined;
  const conditions = [headers['if-match'], headers['if-none-match']];
  const request = [httpMethod, resource, pathParameters, queryStringParameters, conditions, body];
  return digest([key, requestContext.identity.userArn, request]);
}

async function dispatch(services: Services, event: APIGatewayProxyEvent): ReturnType<AnyAction> {
  const { httpMethod, resource, headers, queryStringParameters, isBase64Encoded, requestContext } = event;
  const match = BY_TEMPLATE.get(`${httpMethod} ${resource}`);
  if (!match) throw new Refusal('not-found', 'There is no such route.');
  const { name, route } = match;
  const request: ApiRequest = {
    id: requestContext.requestId,
    services,
    caller: {
      name: requestContext.identity.userArn ?? 'unknown',
      onlyReads: route.reader,
      ifMatch: headers['if-match'],
      ifNoneMatch: headers['if-none-match'],
      requestKey: requestKeyOf(event),
    },
    path: pathOf(route, event),
    query: parseQuery(route.query ?? NO_QUERY, queryStringParameters ?? {}),
    body: Buffer.from(event.body ?? '', isBase64Encoded ? 'base64' : 'utf8').toString(),
  };
  await refuseIfForbidden(name, request);
  try {
    return await (ACTIONS[name] as AnyAction)(request);
  } catch (error) {
    const approvable = APPROVABLE.find((each) => each === name);
    if (!approvable || !(error instanceof ApprovalNeeded)) throw error;
    return { status: 202, body: { approval: await keepForApproval(approvable, request, error) } };
  }
}

/** Header names must be in lower case. */
export async function answer(services: Services, event: APIGatewayProxyEvent): Promise<APIGatewayProxyResult> {
  const reply = (statusCode: number, type: string, body: unknown, etag?: string): APIGatewayProxyResult => ({
    statusCode,
    headers: {
      'content-type': type,
      'cache-control': 'no-store',
      'x-content-type-options': 'nosniff',
      ...(etag && { etag }),
    },
    body: JSON.stringify(body),
  });
  try {
    const { status, body, etag } = await dispatch(services, event);
    return reply(status, 'application/json', body, etag);
  } catch (error) {
    const problem = problemOf(services, error, event.requestContext.requestId);
    return reply(problem.status, 'application/problem+json', problem);
  }
}
