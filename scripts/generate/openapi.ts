import * as z from 'zod';
import * as accounts from '../../model/contract/accounts.ts';
import { APPROVABLE, approvalView, pendingView } from '../../model/contract/approvals.ts';
import * as history from '../../model/contract/history.ts';
import * as plans from '../../model/contract/plans.ts';
import * as problems from '../../model/contract/problems.ts';
import { ROUTES, type Route, type RouteName } from '../../model/contract/routes.ts';
import * as views from '../../model/contract/views.ts';
import type { Kind } from '../../model/kind.ts';
import { asBlock, asList, type Block } from '../../model/spec/paths.ts';
import packageJson from '../../package.json' with { type: 'json' };
import { jsonSchemaOf, override } from './json-schema.ts';
import { envelopeSchema } from './manifest-schema.ts';

const STATUS_TEXT: Record<string, string> = { 200: 'Done.', 202: 'Accepted; the work goes on.' };

const header = (name: string, description: string): Block => ({
  name,
  in: 'header',
  description,
  schema: { type: 'string' },
});
const IF_MATCH = header('If-Match', 'The `ETag` of a read or the `etag` of a plan. A stale one gets 412.');
const KEY = header(
  'Idempotency-Key',
  'Any unique text. A repeat of the request under it is answered, and not done again.',
);
const HEADERS: Partial<Record<RouteName, Block[]>> = {
  putResource: [IF_MATCH, header('If-None-Match', '`*` insists that the resource does not exist yet.'), KEY],
  deleteResource: [IF_MATCH, KEY],
  importResource: [KEY],
  retry: [KEY],
  wake: [KEY],
  sleep: [KEY],
  cancel: [KEY],
};

const uri = (name: string): string => `#/components/schemas/${name}`;
const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

/** Gives every body and reply a name, so that a generated client has one type for each. */
class Components {
  readonly #registry = z.registry<{ id: string }>();

  constructor() {
    for (const [name, view] of Object.entries({
      ...views,
      ...accounts,
      ...plans,
      ...problems,
      ...history,
      approvalView,
      pendingView,
    }).toSorted(([one], [other]) => (one < other ? -1 : 1))) {
      if (view instanceof z.ZodType) this.reference(view, name.replace(/View$/, ''));
    }
  }

  /** `name` is used unless the schema has one already. */
  reference(schema: z.ZodType, name: string): Block {
    const id = this.#registry.get(schema)?.id ?? capitalised(name);
    if (!this.#registry.has(schema)) this.#registry.add(schema, { id });
    return { $ref: uri(id) };
  }

  schemas(): Block {
    const { schemas } = z.toJSONSchema(this.#registry, { io: 'input', uri, override });
    return Object.fromEntries(Object.entries(schemas).map(([id, { $schema, $id, ...schema }]) => [id, schema]));
  }
}

function parametersOf(name: RouteName, { path, query }: Route): Block[] {
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, parameter]) => ({
    name: parameter,
    in: 'path',
    required: true,
    schema: { type: 'string' },
  }));
  // As parsed, so that a flag is a boolean and a limit is a number.
  const parsed = asBlock(query && jsonSchemaOf(query, { io: 'output' }).properties);
  const required = asList(query && jsonSchemaOf(query).required);
  const inQuery = Object.entries(parsed).map(([parameter, described]) => {
    const { description, ...schema } = asBlock(described);
    return { name: parameter, in: 'query', description, required: required.includes(parameter), schema };
  });
  return [...inPath, ...inQuery, ...(HEADERS[name] ?? [])];
}

function bodyOf(name: RouteName, { body }: Route, components: Components): Block | undefined {
  if (!body) return undefined;
  const schema = body === 'manifest' ? { $ref: uri('Manifest') } : components.reference(body, `${name}Body`);
  const types = body === 'manifest' ? ['application/json', 'application/yaml'] : ['application/json'];
  return { required: true, content: Object.fromEntries(types.map((type) => [type, { schema }])) };
}

function operationOf(name: RouteName, route: Route, components: Components): Block {
  const replies = Object.entries(route.replies).map(([status, reply]) => {
    const done = components.reference(reply, `${name}Reply`);
    const mayWait = status === '202' && APPROVABLE.some((each) => each === name);
    const schema = mayWait ? { oneOf: [done, components.reference(pendingView, 'pending')] } : done;
    return [status, { description: STATUS_TEXT[status], content: { 'application/json': { schema } } }];
  });
  return {
    operationId: name,
    summary: route.summary,
    description: route.reader && 'Open to the reader policy.',
    parameters: parametersOf(name, route),
    requestBody: bodyOf(name, route, components),
    responses: { ...Object.fromEntries(replies), default: { $ref: '#/components/responses/Problem' } },
  };
}

export function openApiDocument(kinds: Kind[]): Block {
  const components = new Components();
  const paths: Record<string, Block> = {};
  for (const name of Object.keys(ROUTES) as RouteName[]) {
    const route: Route = ROUTES[name];
    paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: operationOf(name, route, components) };
  }
  const Manifest = {
    description: "Its name may be left to the path. manifest.schema.json has each kind's spec.",
    ...envelopeSchema(kinds),
    required: ['kind'],
  };
  const Problem = {
    description: 'An RFC 9457 problem document. Its `code` says what went wrong.',
    content: { 'application/problem+json': { schema: { $ref: uri('Problem') } } },
  };
  const sigv4 = {
    type: 'apiKey',
    in: 'header',
    name: 'Authorization',
    description: 'A deployed API needs AWS Signature Version 4 for `execute-api`. The local stack needs none.',
    'x-amazon-apigateway-authtype': 'awsSigv4',
  };
  return {
    openapi: '3.1.0',
    info: { title: 'Drover', description: packageJson.description, version: 'v1' },
    servers: [{ url: 'http://127.0.0.1:7400', description: 'drover local' }],
    security: [{ sigv4: [] }, {}],
    paths,
    components: { schemas: { Manifest, ...components.schemas() }, responses: { Problem }, securitySchemes: { sigv4 } },
  };
}
