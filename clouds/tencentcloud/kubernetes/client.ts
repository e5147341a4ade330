import https from 'node:https';
import type * as z from 'zod';
import { CloudError } from '../../../model/cloud.ts';
import { AGENT_OPTIONS } from '../../kit/requests.ts';
import type { TencentClient } from '../client/client.ts';
import { beforeWrite, unreadableReply } from '../client/failures.ts';
import { noReply, refusalOf } from './failures.ts';
import type { Access } from './kubeconfig.ts';
import { exchange, type Request } from './transport.ts';

export interface Kubernetes {
  /** Fails with a `CloudError`. */
  call<Reply>(request: Request, reply: z.ZodType<Reply>): Promise<Reply>;
}

/** A send starts no request after its first 25 seconds, so it ends within 40. */
const SEND_MS = 25_000;
const REQUEST_MS = 15_000;

/** Thrown by a send that has done its share. The engine sends it again, and it goes on with what is left. */
export function moreRemains(action: string): CloudError {
  const message = 'there is more to do than fits in one step, so the rest follows';
  return new CloudError({ class: 'busy', action, code: 'MoreRemains', message, retryAfterSeconds: 1 });
}

async function accessTo(client: TencentClient, ClusterId: string): Promise<Access> {
  const action = 'DescribeClusterKubeconfig';
  // Without the endpoint TKE still gives a kubeconfig, whose server cannot be told from one that is down.
  const { Status } = await client.call('DescribeClusterEndpointStatus', { ClusterId, IsExtranet: true });
  if (Status === 'Creating') {
    const message = `the public endpoint of ${ClusterId} is still being opened`;
    throw new CloudError({ class: 'busy', action, code: 'EndpointNotReady', message });
  }
  if (Status === 'NotFound' || Status === 'CreateFailed') {
    const message = `${ClusterId} has no public endpoint, so Drover cannot drain its nodes; enable public network access to its API server in TKE, or remove policy.drain`;
    throw new CloudError({ class: 'refused', action, code: 'NoPublicEndpoint', message });
  }
  const { Kubeconfig } = await client.call(action, { ClusterId, IsExtranet: true });
  // Loaded late, since nothing else here needs a YAML parser.
  const read = (await import('./kubeconfig.ts')).readKubeconfig(Kubeconfig);
  if ('access' in read) return read.access;
  const message = `the kubeconfig of ${ClusterId} ${read.flaw}`;
  throw new CloudError({ class: 'refused', action, code: 'UnusableKubeconfig', message });
}

/** The kubeconfig and the connections last only as long as `work`. */
export async function withKubernetes<Result>(
  client: TencentClient,
  clusterId: string,
  purpose: 'read' | 'send',
  work: (kubernetes: Kubernetes) => Promise<Result>,
): Promise<Result> {
  const isSend = purpose === 'send';
  const lastStart = isSend ? performance.now() + SEND_MS : Infinity;
  const access = await (isSend ? beforeWrite(accessTo(client, clusterId)) : accessTo(client, clusterId));
  const agent = new https.Agent(AGENT_OPTIONS);

  function call<Reply>(request: Request, reply: z.ZodType<Reply>): Promise<Reply> {
    const { action, method } = request;
    const result = client.dispatch({ action, access: method === 'GET' ? 'read' : 'write' }, async (timeoutMs) => {
      if (performance.now() > lastStart) throw moreRemains(action);
      const response = await exchange(access, agent, request, Math.min(timeoutMs, REQUEST_MS)).catch((error) =>
        Promise.reject(noReply(request, clusterId, error)),
      );
      if (response.status < 200 || response.status > 299) throw refusalOf(request, response);
      const parsed = reply.safeParse(response.body);
      if (!parsed.success) throw unreadableReply(action, parsed.error);
      return parsed.data;
    });
    return isSend && method === 'GET' ? beforeWrite(result) : result;
  }

  try {
    return await work({ call });
  } finally {
    agent.destroy();
  }
}
