import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import type { CreateTableInput } from '@aws-sdk/client-dynamodb';
import { own } from '../../model/spec/paths.ts';
import { isForeign, listenOnLoopback } from '../../simulators/loopback.ts';
import { arnOf } from '../template.ts';
import type { Observer } from '../trace.ts';
import { draining } from './draining.ts';
import { LaggingIndex } from './lagging-index.ts';
import { AwsError, type Service } from './service.ts';
import type { LocalSts } from './sts.ts';
import { CONTENT_TYPE, DYNAMODB, ensureTable, tableAt } from './table.ts';
import { openTableStore } from './table-store.ts';

export interface AwsEndpoint {
  url: string;
  /** A key that is good for this run only, and tells the endpoint which function calls. */
  accessKeyOf(caller: string): string;
  close(): Promise<void>;
}

interface EndpointOptions {
  tableFolder: string;
  table: CreateTableInput;
  indexLagMs?: number;
  actions: Service;
  sts?: LocalSts;
  observe: Observer;
  onWriteFailure?(error: unknown): void;
}

function tableResources(input: { TableName?: string; IndexName?: string; RequestItems?: object }): string[] {
  const index = input.IndexName ? `/index/${input.IndexName}` : '';
  const tables = input.RequestItems ? Object.keys(input.RequestItems) : [input.TableName];
  return tables.map((table) => arnOf('dynamodb', `table/${table}${index}`));
}

/** Listens without consuming, so that dynalite can read the same request. */
async function inputOf(request: IncomingMessage): Promise<never> {
  const chunks: Buffer[] = [];
  await once(
    request.on('data', (chunk) => chunks.push(chunk)),
    'end',
  );
  return JSON.parse(Buffer.concat(chunks).toString()) as never;
}

function refuse(response: ServerResponse, { name, message }: Error, status: number): void {
  response.writeHead(status, CONTENT_TYPE).end(JSON.stringify({ __type: name, message }));
}

/** One port for all of AWS: DynamoDB goes to dynalite, STS's forms to `sts`, and the rest to `actions`. */
export async function startAwsEndpoint({
  tableFolder,
  table,
  indexLagMs,
  actions,
  sts,
  observe,
  onWriteFailure = () => {},
}: EndpointOptions): Promise<AwsEndpoint> {
  // It hands out cloud credentials, so another program on this machine must not be able to ask.
  const runSecret = randomUUID().replaceAll('-', '');
  const accessKeyOf = (caller: string): string => `${caller}-${runSecret}`;
  const server = await openTableStore(tableFolder, onWriteFailure);
  const { listener: serveTable, drained } = draining(server.listeners('request')[0] as RequestListener);

  const serveDynamoDb = async (
    caller: string,
    action: string,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> => {
    const reading = inputOf(request);
    const relay = action === 'Query' ? index : undefined;
    if (!relay) serveTable(request, response);
    const input = await reading;
    observe({ type: 'aws', function: caller, action: `dynamodb:${action}`, resources: tableResources(input) });
    if (relay) {
      const reply = await relay.query(input);
      response.writeHead(reply.status, CONTENT_TYPE).end(await reply.text());
    } else if (index) response.once('finish', () => response.statusCode === 200 && index.follow(action, input));
  };

  const serve = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const [, caller, givenSecret] = request.headers.authorization?.match(/Credential=(\w+)-(\w+)\//) ?? [];
    if (!caller || givenSecret !== runSecret || isForeign(request)) {
      throw new AwsError('UnrecognizedClientException', "This endpoint serves the local stack's functions only.");
    }
    if (sts && request.headers['content-type']?.startsWith('application/x-www-form-urlencoded')) {
      const sessionToken = request.headers['x-amz-security-token']?.toString();
      const form = new URLSearchParams(await text(request));
      const { status, xml } = await sts.answer({ caller, accessKey: accessKeyOf(caller), sessionToken, form });
      response.writeHead(status, { 'content-type': 'text/xml' }).end(xml);
      return;
    }
    const target = String(request.headers['x-amz-target']);
    // These two are the local stack's own calls, which no observer sees.
    if (caller === 'stack') return serveTable(request, response);
    if (caller === 'index') return index?.serveCopy(request, response);
    if (target.startsWith(DYNAMODB)) return serveDynamoDb(caller, target.slice(DYNAMODB.length), request, response);
    const action = own(actions, target);
    if (!action) throw new AwsError('UnknownOperationException', `The local stack does not serve ${target}.`);
    const input = await inputOf(request);
    observe({ type: 'aws', function: caller, action: action.permission, resources: action.resources(input) });
    const output = JSON.stringify(await action.run(input));
    response.writeHead(200, CONTENT_TYPE).end(output);
  };

  server.keepAliveTimeout = 0;
  server.removeAllListeners('request').on('request', (request, response) => {
    serve(request, response).catch((error) => {
      if (!response.headersSent && !request.errored) refuse(response, error, error instanceof AwsError ? 400 : 500);
    });
  });
  const url = `http://127.0.0.1:${await listenOnLoopback(server, 0)}`;
  const original = tableAt(url, accessKeyOf('stack'));
  const index = indexLagMs
    ? new LaggingIndex({ original, copy: tableAt(url, accessKeyOf('index')) }, indexLagMs)
    : undefined;
  const close = async (): Promise<void> => {
    await index?.close();
    await drained();
    // dynalite closes its database after the server has closed, and says so only through this callback.
    const closed = promisify(server.close.bind(server))();
    server.closeAllConnections();
    await closed;
  };
  try {
    await ensureTable(original, table);
    await index?.fill(table);
  } catch (error) {
    await close();
    throw error;
  }
  return { url, accessKeyOf, close };
}
