import { readdirSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { COMMON_PARAMETERS } from '../../simulators/alicloud/signature.ts';

// What both versions of the API are held to: the examples, the manual, the vendor's definitions and the switches.

export function examplesOf(kind) {
  return readdirSync('examples/alicloud')
    .flatMap((file) => parseAllDocuments(readFileSync(`examples/alicloud/${file}`, 'utf8')))
    .map((document) => document.toJS())
    .filter((manifest) => manifest.kind === kind);
}

export const statementsIn = (manual) =>
  JSON.parse(manual.match(/```json\n(\{\n[^`]*"Statement"[^`]*)```/)[1]).Statement;

/** The first unconfirmed behaviour of every switch, then the second of those that have one, and so on to the defaults. */
export function variantsOf(switches) {
  const entries = Object.entries(switches);
  const length = Math.max(...entries.map(([, { unconfirmed = [] }]) => unconfirmed.length)) + 1;
  return Array.from({ length }, (_, index) =>
    Object.fromEntries(entries.map(([name, each]) => [name, each.unconfirmed?.[index] ?? each.default])),
  );
}

/** Sends a recorded request again without each parameter that its definition requires. */
export async function expectRequired(cloud, request, definition) {
  const own = Object.entries(request).filter(([name]) => !COMMON_PARAMETERS.includes(name));
  for (const { name } of definition?.parameters.filter(({ required }) => required) ?? []) {
    const without = { ...Object.fromEntries(own.filter(([given]) => given.split('.')[0] !== name)), [name]: undefined };
    const sent = cloud.call(request.Action, without);
    await expect(sent, `${request.Action} without ${name}`).rejects.toThrow('MissingParameter');
  }
}
