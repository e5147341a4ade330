import type { DriftView } from '../../../model/contract/views.ts';
import { formatPath } from '../../../model/spec/paths.ts';
import { withoutVersions } from '../../../model/spec/references.ts';
import type { Resource } from '../../store/records/resource.ts';
import type { Assessment } from '../decision/assessment.ts';
import type { Services } from '../services.ts';
import { iso } from '../services.ts';
import { clipValue, listOf } from '../text.ts';
import { announce } from './events.ts';
import { suspectedDelete } from './late-deletes.ts';

export type Difference = Omit<DriftView, 'since'>;

/** Entries of `status.drift` that are not fields. No field path has parentheses. */
export const WHOLE_OBJECT = '(object)';
const DUPLICATES = '(duplicates)';

const MOST_ENTRIES = 50;
const MOST_VALUE_LENGTH = 600;

export function vanished(resource: Resource, whyLeft: string | undefined): Difference {
  const reason = [whyLeft, suspectedDelete(resource)].filter(Boolean).join(' ') || undefined;
  return { path: WHOLE_OBJECT, declared: 'present', found: 'absent', reason };
}

const shown = (value: unknown): unknown => clipValue(withoutVersions(value) ?? null, MOST_VALUE_LENGTH);

/** An edit that has not been applied yet is not drift. */
export function differencesOf({ changes, withheld }: Assessment, reasonForRest?: string): Difference[] {
  return changes
    .filter((change) => change.mode !== 'local' && !change.edited)
    .map((change) => ({
      path: formatPath(change.path),
      declared: shown(change.to),
      found: shown(change.from),
      reason: withheld.get(change) ?? reasonForRest,
    }));
}

function duplicatesOf({ lateCreates }: Resource): Difference[] {
  const found = lateCreates.flatMap((watch) => watch.found);
  const reason =
    'A create landed after Drover had given up on it. Delete this object, or import it under another name.';
  return found.length > 0 ? [{ path: DUPLICATES, declared: null, found, reason }] : [];
}

/** Without `differences`, the fields stay as they were last judged. */
export function recordDrift(services: Services, resource: Resource, differences?: Difference[]): void {
  const before = new Map(resource.drift.map(({ path, since }) => [path, since]));
  const fields = differences ?? resource.drift.filter(({ path }) => path !== DUPLICATES);
  resource.drift = [...fields.slice(0, MOST_ENTRIES), ...duplicatesOf(resource)].map(
    ({ path, declared, found, reason }) => ({
      path,
      declared,
      found,
      since: before.get(path) ?? iso(services.now()),
      reason,
    }),
  );
  const after = resource.drift.map(({ path }) => path);
  const found = after.filter((path) => !before.has(path));
  const mended = [...before.keys()].filter((path) => !after.includes(path));
  const { name } = resource;
  if (found.length > 0)
    announce(services, resource, 'Drift Found', { message: `${name} has drifted: ${listOf(found)}.`, paths: found });
  if (mended.length > 0) {
    announce(services, resource, 'Drift Mended', {
      message: `${name} is as declared again: ${listOf(mended)}.`,
      paths: mended,
    });
  }
}
