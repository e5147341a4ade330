import { once } from 'node:events';
import { type Cluster, getContinuationToken, type HDInsightManagementClient } from '@azure/arm-hdinsight';
import type { FullOperationResponse, OperationOptions } from '@azure/core-client';
import { createPipelineRequest } from '@azure/core-rest-pipeline';
import * as z from 'zod';
import type { Connection } from '../../../model/cloud.ts';
import { dispatchCall } from '../../kit/requests.ts';
import type { AzureCredential } from './cloud.ts';
import { jsonOf, replyFailure, toCloudError } from './errors.ts';
import { listMeters, type Meter } from './retail-prices.ts';
import { endSession, sessionOf } from './session.ts';

export type Call<Result> = (sdk: HDInsightManagementClient, options: OperationOptions) => Promise<Result>;

export interface Accepted {
  requestId?: string;
  /** The operation's URL, whole: recent ones are signed. */
  handle?: string;
  body: unknown;
}

const operationSchema = z.object({
  status: z.string(),
  error: z.object({ code: z.string(), message: z.string() }).optional().catch(undefined),
});

export type Operation = z.infer<typeof operationSchema>;

async function abortOf(signal: AbortSignal): Promise<never> {
  await once(signal, 'abort');
  throw new DOMException('The call was aborted.', 'AbortError');
}

/**
 * Not by `AbortSignal.timeout`: that keeps each reply in memory until its time is up, and Node 20 may collect it
 * unfired once it is part of `AbortSignal.any`.
 */
function withTimeLimit<Result>(timeout: number, work: (call: AbortController) => Promise<Result>): Promise<Result> {
  const call = new AbortController();
  const timer = setTimeout(() => call.abort(), timeout);
  return work(call).finally(() => clearTimeout(timer));
}

/** Actions are named by the operation ids of Azure's API definition. */
export class AzureClient {
  readonly subscriptionId: string;
  readonly #connection: Connection<AzureCredential>;

  constructor(connection: Connection<AzureCredential>) {
    this.subscriptionId = connection.credential.subscription_id;
    this.#connection = connection;
  }

  /** For a call that changes nothing, whatever its method. Azure's nulls are dropped, as the SDK's types assume. */
  async read<Result extends object>(action: string, call: Call<Result>): Promise<Result> {
    const result = await dispatchCall(this.#connection, { action, access: 'read' }, (timeout) =>
      withTimeLimit(timeout, ({ signal: abortSignal }) =>
        // The SDK does not heed the signal while it signs in.
        this.#attempt(action, (sdk) => Promise.race([call(sdk, { abortSignal }), abortOf(abortSignal)])),
      ),
    );
    return JSON.parse(JSON.stringify(result, (_key, value) => value ?? undefined));
  }

  /** One page of the subscription's clusters. */
  listClusters(continuationToken: string | undefined): Promise<{ clusters: Cluster[]; next?: string }> {
    return this.read('Clusters_List', async (sdk, options) => {
      const { value = [] } = await sdk.clusters.list(options).byPage({ continuationToken }).next();
      // The SDK knows the token only for this very array, and a read returns a copy.
      return { clusters: value, next: getContinuationToken(value) };
    });
  }

  write(action: string, call: Call<unknown>): Promise<Accepted> {
    return dispatchCall(this.#connection, { action, access: 'write' }, (timeout) =>
      withTimeLimit(timeout, (controller) => this.#write(action, call, controller)),
    );
  }

  /**
   * The SDK follows a long-running write with a poll, and throws if that poll fails although the write went through.
   * So only the write's own reply counts, and the poll is cancelled before it is sent.
   */
  async #write(action: string, call: Call<unknown>, controller: AbortController): Promise<Accepted> {
    const reply = await this.#attempt(action, (sdk) => {
      return new Promise<FullOperationResponse>((resolve, reject) => {
        const onResponse = (response: FullOperationResponse): void => {
          controller.abort();
          if (response.status < 300) resolve(response);
        };
        call(sdk, { abortSignal: controller.signal, onResponse }).catch(reject);
      });
    });
    return {
      requestId: reply.headers.get('x-ms-request-id'),
      handle: reply.headers.get('azure-asyncoperation'),
      body: jsonOf(reply),
    };
  }

  /** Polls without the SDK's poller, which loses the error code of a failure. */
  operation(url: string): Promise<Operation> {
    const action = 'GetAzureAsyncOperationStatus';
    return this.read(action, async (sdk, { abortSignal }) => {
      const reply = await sdk.sendRequest(createPipelineRequest({ url: new URL(url).href, abortSignal }));
      const operation = operationSchema.safeParse(jsonOf(reply)).data;
      if (reply.status >= 300 || !operation) throw replyFailure(action, reply);
      return operation;
    });
  }

  /** A service's rows in the public price list. */
  meters(service: string, region: string): Promise<Meter[]> {
    return listMeters(this.#connection, service, region);
  }

  async #attempt<Result>(action: string, send: (sdk: HDInsightManagementClient) => Promise<Result>): Promise<Result> {
    const { account, credential } = this.#connection;
    try {
      return await send(sessionOf(account, credential));
    } catch (error) {
      const failed = toCloudError(action, error);
      // Otherwise a rejected token would be sent again until it expires.
      if (failed.failure.class === 'auth') endSession(account, credential);
      throw failed;
    }
  }
}
