import { readFileSync } from 'node:fs';
import { expect, vi } from 'vitest';
import { parse } from 'yaml';
import { DroverClient } from '../../client/index.ts';
import { synthesizedTemplate } from '../../local/services.ts';
import { startLocalStack } from '../../local/stack.ts';
import { allows, grantsOfFunction } from '../infra/iam.ts';

export const SPEED = 120;
export const PATIENT = { timeout: 90_000, interval: 100 };

export const example = (path) => parse(readFileSync(`examples/${path}.yaml`, 'utf8'));

/** The small EMR example, with this many core nodes. */
export function sandbox(coreNodes = 2, name = 'emr-sandbox') {
  const manifest = { ...example('alicloud/small'), name };
  manifest.spec.cluster_name = name;
  manifest.spec.node_groups[1].node_count = coreNodes;
  return manifest;
}

/** What a user can see and do, given the addresses of a stack and its simulators. */
export function userOf({ url, cloudsUrl }) {
  const client = new DroverClient({ endpoint: url });
  const sim = async (path, method = 'GET', body = undefined) => {
    const response = await fetch(`${cloudsUrl}/_sim/${path}`, { method, body: JSON.stringify(body) });
    expect(response.status).toBe(200);
    return response.json();
  };
  const writes = async () => (await sim('calls')).filter(({ write }) => write).map(({ action }) => action);
  const ended = async ({ operation: { resource, id } }) => {
    await vi.waitUntil(async () => (await client.getOperation(resource, id)).status !== 'running', PATIENT);
    return client.getOperation(resource, id);
  };
  const succeeds = async (request) =>
    expect(await ended(await request)).toMatchObject({ status: 'succeeded', error: null });
  return { client, sim, writes, ended, succeeds };
}

/** Starts the whole local stack. Closing it fails if a function made an AWS call that its role does not allow. */
export async function startPlane(options = {}) {
  const traces = [];
  const stack = await startLocalStack({ port: 0, speed: SPEED, observe: (trace) => traces.push(trace), ...options });
  const calls = () =>
    traces
      .filter(({ type }) => type === 'aws')
      .flatMap(({ function: caller, action, resources }) =>
        resources.map((resource) => ({ caller, action, resource })),
      );
  const close = async () => {
    await stack.close();
    const template = synthesizedTemplate();
    const distinct = new Map(calls().map((call) => [JSON.stringify(call), call]));
    const denied = [...distinct.values()].filter(
      ({ caller, action, resource }) => !allows(grantsOfFunction(template, caller), action, resource),
    );
    expect(denied, 'calls that IAM would deny').toEqual([]);
  };
  return { ...stack, ...userOf(stack), traces, calls, close };
}
