import { randomUUID } from 'node:crypto';
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { userInfo } from 'node:os';
import type { APIGatewayProxyResult } from 'aws-lambda';
import { isForeign } from '../simulators/loopback.ts';
import { CALLER_HEADER, CALLER_RULE, isCallerArn } from './caller.ts';
import { isThrottle } from './concurrency.ts';
import { servePage } from './pages.ts';
import { answerProblem } from './problem.ts';
import { ACCOUNT_ID, resourcesOf, type Template } from './template.ts';

type Invoke = (functionArn: string, event: unknown) => Promise<unknown>;

interface GatewayRoute {
  method: string;
  resource: string;
  pattern: RegExp;
  functionArn: string;
}

/** Lambda's limit on a request, which is lower than API Gateway's. */
const MOST_BYTES = 6 * 1024 * 1024;

function routesOf(template: Template): GatewayRoute[] {
  const resources = new Map(resourcesOf(template, 'AWS::ApiGateway::Resource').map((each) => [each.ref, each]));
  const pathOf = (id: string): string => {
    const resource = resources.get(id);
    return resource ? `${pathOf(resource.ParentId)}/${resource.PathPart}` : '';
  };
  return resourcesOf(template, 'AWS::ApiGateway::Method').map(({ HttpMethod, ResourceId, Integration }) => {
    const resource = pathOf(ResourceId);
    const pattern = new RegExp(`^${resource.replace(/{(\w+)}/g, '(?<$1>[^/]+)')}/?$`);
    const functionArn = Integration.Uri.replace(/^.*\/functions\/|\/invocations$/g, '');
    return { method: HttpMethod, resource, pattern, functionArn };
  });
}

/** API Gateway does not pass Lambda's 429 on, and its answer does not name the cause. */
function answerThrottle(response: ServerResponse): void {
  const headers = { 'content-type': 'application/json', 'x-amzn-errortype': 'InternalServerErrorException' };
  response.writeHead(500, headers).end(JSON.stringify({ message: 'Internal server error' }));
}

/** Undefined past the limit. The rest is read and dropped, so that the caller gets to see the refusal. */
async function bodyOf(request: IncomingMessage): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request) {
    bytes += chunk.length;
    if (bytes <= MOST_BYTES) chunks.push(chunk);
  }
  return bytes > MOST_BYTES ? undefined : Buffer.concat(chunks).toString();
}

/** A request that names no caller is from whoever started the stack. */
function localCaller(): string {
  try {
    return `arn:aws:iam::${ACCOUNT_ID}:user/local/${userInfo().username}`;
  } catch {
    // A container may run as a user id that has no name.
    return `arn:aws:iam::${ACCOUNT_ID}:user/local`;
  }
}

/** As a REST API sends it: path parameters still encoded, null for what is empty, and the last of a repeated key. */
function proxyEvent(request: IncomingMessage, url: URL, route: GatewayRoute, body: string, userArn: string): object {
  const { method: httpMethod, resource, pattern } = route;
  const { pathname: path, searchParams } = url;
  const everyValue = [...searchParams.keys()].map((key) => [key, searchParams.getAll(key)]);
  return {
    resource,
    path,
    httpMethod,
    pathParameters: pattern.exec(path)?.groups ?? null,
    queryStringParameters: searchParams.size > 0 ? Object.fromEntries(searchParams) : null,
    multiValueQueryStringParameters: searchParams.size > 0 ? Object.fromEntries(everyValue) : null,
    headers: request.headers,
    multiValueHeaders: request.headersDistinct,
    body: body || null,
    isBase64Encoded: false,
    requestContext: { requestId: randomUUID(), resourcePath: resource, httpMethod, identity: { userArn } },
  };
}

/** API Gateway, for the template's routes. */
export function gateway(template: Template, invoke: Invoke): RequestListener {
  const routes = routesOf(template);
  const usualCaller = localCaller();

  const serve = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    if (isForeign(request)) return answerProblem(response, 403, 'bad-request', 'Only loopback callers are served.');
    const url = URL.parse(`http://${request.headers.host}${request.url}`);
    if (!url) return answerProblem(response, 400, 'bad-request', 'The URL is not valid.');
    if (request.method === 'GET' && !/^\/v1(\/|$)/.test(url.pathname) && servePage(url, response)) return;
    const route = routes.find(({ method, pattern }) => method === request.method && pattern.test(url.pathname));
    if (!route)
      return answerProblem(response, 404, 'not-found', `There is no route ${request.method} ${url.pathname}.`);
    const body = await bodyOf(request);
    if (body === undefined) return answerProblem(response, 413, 'too-large', `The body is over ${MOST_BYTES} bytes.`);
    const named = request.headers[CALLER_HEADER]?.toString();
    if (named !== undefined && !isCallerArn(named))
      return answerProblem(response, 400, 'bad-request', `The header X-Drover-Caller ${CALLER_RULE}.`);
    const event = proxyEvent(request, url, route, body, named ?? usualCaller);
    const result = (await invoke(route.functionArn, event)) as APIGatewayProxyResult;
    for (const [name, value] of Object.entries(result.headers ?? {})) response.setHeader(name, String(value));
    response.writeHead(result.statusCode).end(result.body);
  };

  return (request, response) => {
    serve(request, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else if (isThrottle(error)) answerThrottle(response);
      else answerProblem(response, 502, 'internal', "The request failed; the local stack's output says why.");
    });
  };
}
