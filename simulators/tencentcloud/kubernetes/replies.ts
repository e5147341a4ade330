/** Kubernetes' ways to answer: a Status, or one page of a list. */
import type { WireReply } from '../../cloud.ts';
import type { ApiObject } from './objects.ts';

const STATUS = { kind: 'Status', apiVersion: 'v1', metadata: {} };

export const CREATED: WireReply = { status: 201, body: { ...STATUS, status: 'Success', code: 201 } };

export function failure(code: number, reason: string, message: string, details?: object): WireReply {
  return { status: code, body: { ...STATUS, status: 'Failure', message, reason, details, code } };
}

export const notFound = (kind: string, name: string): WireReply =>
  failure(404, 'NotFound', `${kind} "${name}" not found`, { name, kind });

/** One `key=value` or `key in (a,b)`. Undefined for any other selector. */
function matcherOf(
  selector: string | null,
  read: (object: ApiObject, key: string) => string | undefined,
): ((object: ApiObject) => boolean) | undefined {
  if (!selector) return () => true;
  const [, key, one, several] = /^([\w./-]+)(?:=([\w.-]*)| in \(([\w.,-]+)\))$/.exec(selector) ?? [];
  const values = new Set<string | undefined>(several?.split(',') ?? [one]);
  return key ? (object) => values.has(read(object, key)) : undefined;
}

const keyOf = ({ metadata }: ApiObject): string => `${metadata.namespace ?? ''}/${metadata.name}`;

export function listOf(kind: string, objects: ApiObject[], query: URLSearchParams): WireReply {
  const hasLabel = matcherOf(query.get('labelSelector'), ({ metadata }, key) => metadata.labels[key]);
  const hasField = matcherOf(query.get('fieldSelector'), ({ metadata, spec }, key) =>
    key === 'spec.nodeName' ? spec.nodeName : metadata.name,
  );
  if (!hasLabel || !hasField) return failure(400, 'BadRequest', 'The simulator does not know this selector.');
  const after = Buffer.from(query.get('continue') ?? '', 'base64url').toString();
  const left = objects
    .filter((object) => hasLabel(object) && hasField(object) && keyOf(object) > after)
    .sort((one, other) => (keyOf(one) < keyOf(other) ? -1 : 1));
  const items = left.slice(0, Number(query.get('limit')) || undefined);
  const last = items.length < left.length ? items.at(-1) : undefined;
  const metadata = last ? { continue: Buffer.from(keyOf(last)).toString('base64url') } : {};
  return { status: 200, body: { kind, apiVersion: 'v1', metadata, items } };
}
