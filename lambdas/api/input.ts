import * as z from 'zod';
import { validateManifest } from '../../clouds/validate.ts';
import { LIMITS } from '../../model/contract/limits.ts';
import { eachDocument } from '../../model/manifest/documents.ts';
import { secondsOf } from '../../model/manifest/duration.ts';
import { formatPointer } from '../../model/manifest/pointer.ts';
import { suggestion } from '../../model/manifest/spelling.ts';
import type { ValidationOptions } from '../../model/manifest/validate.ts';
import { isBlock } from '../../model/spec/paths.ts';
import type { Submission } from '../engine/requests/proposal.ts';
import { Refusal, refuseFields, settingError } from '../engine/requests/refusal.ts';

export function refuseIfLarger(what: string, text: string, limit: number): void {
  const bytes = Buffer.byteLength(text);
  if (bytes > limit) throw new Refusal('too-large', `${what} is ${bytes} bytes; the limit is ${limit}.`);
}

export function parseQuery<Schema extends z.ZodObject>(schema: Schema, query: object): z.output<Schema> {
  const { data, error } = schema.safeParse(query);
  if (!error) return data;
  const known = Object.keys(schema.shape);
  const complaints = error.issues.flatMap((issue) =>
    issue.code === 'unrecognized_keys'
      ? issue.keys.map(
          (key) =>
            `${key.slice(0, 60)} is not a parameter of this route${known.length > 0 ? `; ${suggestion(key, known)}` : ''}`,
        )
      : [`${issue.path.join('.')}: ${issue.message}`],
  );
  throw new Refusal('bad-request', `The query is wrong. ${complaints.slice(0, 10).join('. ')}`);
}

/** Says what is wrong without quoting the body, which may be a secret. */
export function parseJson<Schema extends z.ZodObject>(schema: Schema, body: string): z.output<Schema> {
  const fields = Object.entries(schema.shape).map(
    ([key, field]) => `"${key}": ${field instanceof z.ZodArray ? '[...]' : '"..."'}`,
  );
  const form = `The body must be JSON of the form {${fields}}`;
  let value: unknown;
  try {
    value = JSON.parse(body);
  } catch {
    throw new Refusal('bad-request', `${form}.`);
  }
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const errors = error.issues.flatMap(({ path, message }) =>
    path.length === 0 ? [] : [{ path: path.join('.'), pointer: formatPointer(path.map(String)), message }],
  );
  throw new Refusal('invalid', `${form}, and have nothing else.`, errors);
}

/** The name may be left to the path. */
export function parseManifest(name: string, body: string): unknown {
  refuseIfLarger('The manifest', body, LIMITS.manifestBytes);
  const [document, another] = eachDocument(body);
  if (!document || another) throw new Refusal('bad-request', 'The body must be one manifest, in YAML or JSON.');
  const [problem] = document.problems;
  if (problem)
    throw new Refusal('bad-request', `The manifest cannot be read. Line ${problem.line}: ${problem.message}`);
  return isBlock(document.value) ? { ...document.value, name: document.value.name ?? name } : document.value;
}

export async function checkManifest(name: string, value: unknown, options: ValidationOptions): Promise<Submission> {
  const validation = await validateManifest(value, options);
  const misnamed = isBlock(value) && value.name !== name ? [settingError('name', 'must be the name in the path')] : [];
  if (!validation.ok || misnamed.length > 0)
    throw refuseFields('invalid', [...misnamed, ...(validation.ok ? [] : validation.errors)]);
  const { renamed_from: renamedFrom, ...manifest } = validation.manifest;
  return { kind: validation.kind, manifest, renamedFrom };
}

const MOMENT = z.union([z.iso.date(), z.iso.datetime({ offset: true })]);

export function parseSince(since: string, now: number): number {
  if (MOMENT.safeParse(since).success) return Date.parse(since);
  const seconds = secondsOf(since);
  if (seconds) return now - seconds * 1000;
  throw new Refusal(
    'bad-request',
    'since must be a duration such as 7d, a date, or a time such as 2027-01-31T18:00:00Z.',
  );
}
