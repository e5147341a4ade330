import {
  ApiError,
  type DroverClient,
  type FieldErrorView,
  type HistoryEntryView,
  isProblem,
  type PlanView,
  type ResourceView,
} from '../../client/index.ts';
import { asReviewed } from '../../client/reviewed.ts';
import { etagOf } from '../../model/contract/etag.ts';
import { type Block, isBlock } from '../../model/spec/paths.ts';
import type { Draft } from './drafts.ts';

export interface Planned {
  outcome: 'planned';
  name: string;
  manifest: Block;
  plan: PlanView;
  /** The resource, if it has moved on to this very manifest: most likely by an apply whose answer was lost. */
  arrived?: ResourceView;
}

/** Someone has made, changed or deleted the resource since the draft was begun. */
export interface Overtaken {
  outcome: 'overtaken';
  name: string;
  current?: ResourceView;
  /** What they did, newest first. */
  entries: HistoryEntryView[];
}

export type Review = Planned | Overtaken | { outcome: 'refused'; errors: FieldErrorView[] };

const CHANGES: HistoryEntryView['event'][] = ['apply', 'import', 'rename', 'delete', 'forget', 'expiry'];
const MOST_ENTRIES = 5;

const refused = (path: string, message: string): Review => ({
  outcome: 'refused',
  errors: [{ path, pointer: path && `/${path}`, message }],
});

/** The API's complaints about fields. Any other error is thrown again. */
export function refusalOf(error: unknown): Review {
  if (!(error instanceof ApiError) || error.errors.length === 0) throw error;
  return { outcome: 'refused', errors: error.errors };
}

async function overtaken(
  api: DroverClient,
  name: string,
  base: Draft['base'],
  current?: ResourceView,
): Promise<Overtaken> {
  const { items } = await api.listResourceHistory(name);
  const changes = items.filter(({ event }) => CHANGES.includes(event));
  const isNews = ({ event, uid, generation = 0 }: HistoryEntryView): boolean => {
    if (!base || uid !== base.uid) return uid === current?.uid;
    // A delete, a forget or an expiry may end the draft's resource without making a new generation.
    const endedIt = uid !== current?.uid && event !== 'apply' && event !== 'import';
    return generation > base.generation || endedIt;
  };
  return { outcome: 'overtaken', name, current, entries: changes.filter(isNews).slice(0, MOST_ENTRIES) };
}

/** `editing` is the name of the resource whose editor this is. */
export async function reviewManifest(
  api: DroverClient,
  manifest: unknown,
  base: Draft['base'],
  editing?: string,
): Promise<Review> {
  if (!isBlock(manifest)) return refused('', 'A manifest is a block with kind, name and spec.');
  const { name } = manifest;
  if (typeof name !== 'string' || name === '') return refused('name', 'is required');
  if (editing && name !== editing)
    return refused(
      'name',
      `must stay ${editing} here; to rename it, start a new resource with renamed_from: ${editing}`,
    );

  try {
    // Whoever writes a manifest here wants it, even if it once expired. The plan says so.
    const plan = await api.plan(name, manifest, { revive: true });
    // An etag that differs from the draft's means that someone changed the resource before this plan was made.
    if (plan.renames || plan.etag === (base && etagOf(base))) return { outcome: 'planned', name, manifest, plan };
    const current = plan.etag ? await api.getResource(name) : undefined;
    if (current && plan.already_stored && plan.etag === etagOf(current))
      return { outcome: 'planned', name, manifest, plan, arrived: current };
    return await overtaken(api, name, base, current);
  } catch (error) {
    return refusalOf(error);
  }
}

/** Applies exactly what was reviewed. False if the plan has gone stale. */
export async function applyPlan(
  api: DroverClient,
  { name, manifest, plan }: Planned,
  message?: string,
): Promise<boolean> {
  try {
    await api.putResource(name, manifest, {
      ...asReviewed(plan),
      replace: plan.action === 'replace',
      revive: plan.expired,
      message,
    });
    return true;
  } catch (error) {
    if (isProblem(error, 'stale')) return false;
    throw error;
  }
}
