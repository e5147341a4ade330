import type { APIGatewayProxyEvent, APIGatewayProxyResult } from 'aws-lambda';
import type { Fetch } from '../../client/index.ts';
import { APPROVABLE, pendingView } from '../../model/contract/approvals.ts';
import { ROUTES } from '../../model/contract/routes.ts';

export const CALLER = 'arn:aws:iam::123456789012:user/operator';

const TEMPLATES = Object.values(ROUTES).map((route) => ({
  route,
  pattern: new RegExp(`^${route.path.replace(/{(\w+)}/g, '(?<$1>[^/]+)')}$`),
}));

/** A `fetch` that reaches the API function as API Gateway would, and holds each reply to the contract. */
export function gatewayTo(
  invoke: (event: APIGatewayProxyEvent) => Promise<APIGatewayProxyResult>,
  userArn = CALLER,
): Fetch {
  return async (address, { method, headers, body }) => {
    const { pathname, searchParams } = new URL(address);
    const match = TEMPLATES.find(({ route, pattern }) => route.method === method && pattern.test(pathname));
    const event = {
      httpMethod: method,
      resource: match?.route.path ?? pathname,
      pathParameters: match?.pattern.exec(pathname)?.groups ?? null,
      queryStringParameters: searchParams.size > 0 ? Object.fromEntries(searchParams) : null,
      headers,
      body: body ?? null,
      isBase64Encoded: false,
      requestContext: { requestId: 'request', identity: { userArn } },
    };
    const result = await invoke(event as unknown as APIGatewayProxyEvent);
    const reply = JSON.parse(result.body);
    const isPending =
      result.statusCode === 202 && reply.approval && APPROVABLE.some((name) => ROUTES[name] === match?.route);
    if (result.statusCode < 300)
      (isPending ? pendingView : Object(match?.route.replies)[result.statusCode]).parse(reply);
    return new Response(result.body, { status: result.statusCode, headers: result.headers as Record<string, string> });
  };
}
