import type { Phase } from '../../model/contract/views.ts';
import { type Listing, listingOf } from './listing.ts';
import { type Address, isRemoved, lockOf, type Resource, waitsOnHold } from './records/resource.ts';
import { everyEntry, type Range, type Store } from './table.ts';

/** What the index knows of a resource, so that listing and sweeping need not read it. */
export interface Summary extends Address {
  name: string;
  /** Absent for a tombstone. */
  phase?: Phase;
  secrets: string[];
  workspace?: string;
  cloudName?: string;
  deadline?: number;
  /** It has work that waits for a release. */
  held?: true;
  checkFails?: true;
  /** A replacement has given it a second object. */
  hasSecond?: true;
  listing?: Listing;
  /** The item's, while it is idle. An operation's many writes would each rewrite the index. */
  rev?: string;
}

const RUNNING = { create: 'creating', update: 'updating', delete: 'deleting', import: 'importing' } as const;

export function phaseOf({ state, observed, drift, incarnation, failures }: Resource): Phase {
  if (state.type === 'running') return RUNNING[state.lock.operation.type];
  const health = observed?.health.state;
  // A resource that went to sleep after a failure is as its schedule wants it.
  const failed = Object.values(failures).some(({ unbuilt, retry }) => incarnation || unbuilt || retry);
  if (failed || health === 'broken' || health === 'ended') return 'failed';
  if (drift.length > 0) return 'drifted';
  return incarnation ? 'ready' : 'asleep';
}

export function summaryOf(resource: Resource, rev?: string): Summary {
  const { name, manifest, secrets } = resource;
  const { kind, account, region } = manifest;
  if (isRemoved(resource)) return { name, kind, account, region, secrets: [] };
  const lock = lockOf(resource);
  return {
    name,
    kind,
    account,
    region,
    phase: phaseOf(resource),
    secrets,
    workspace: resource.workspace?.name,
    cloudName: resource.cloudName,
    deadline: lock?.stage.type === 'held' ? undefined : lock?.deadline,
    held: waitsOnHold(resource) || undefined,
    hasSecond: resource.replacement && true,
    // No check of a paused resource would ever clear it.
    checkFails: resource.checkError && !manifest.policy.paused ? true : undefined,
    listing: listingOf(resource),
    rev: lock ? undefined : rev,
  };
}

/** In order of name. `limit` sizes each request, not the whole. */
export async function* summaries({ table }: Store, { after: start, limit }: Range = {}): AsyncGenerator<Summary> {
  for await (const { summary } of everyEntry((after) => table.queryFleet({ after: after ?? start, limit }))) {
    yield JSON.parse(summary);
  }
}
