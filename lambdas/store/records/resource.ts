/** Times in all records are milliseconds since the epoch, except inside views. */
import type { DroverEvent } from '../../../model/contract/events.ts';
import type { HistoryEntryView } from '../../../model/contract/history.ts';
import type { AskerView, AuthorView, DriftView, OperationView } from '../../../model/contract/views.ts';
import type { Health } from '../../../model/kind.ts';
import type { Manifest } from '../../../model/manifest/envelope.ts';
import type { Block } from '../../../model/spec/paths.ts';
import { deletesResource } from './authority.ts';
import type { Failures } from './failure.ts';
import type { Incarnation } from './incarnation.ts';
import type { Intent } from './intent.ts';
import type { Lock } from './lock.ts';
import type { Meter, Reading } from './meter.ts';
import type { Replacement, Slot } from './replacement.ts';

export interface Observed {
  /** Null where it is too large to store. */
  spec: Block | null;
  health: Health;
  outputs: Record<string, string | number>;
  nodes: Record<string, number>;
  notes: string[];
}

export interface Address {
  kind: string;
  account: string;
  region?: string;
}

/** An ownership tag under which a create may yet land. */
export interface LateCreateWatch extends Address {
  owner: string;
  scope?: string;
  until: number;
  found: string[];
}

/** The last delete of an id that got no answer. */
export interface LateDeleteWatch {
  externalId: string;
  sentAt: number;
  /** No object is built under the id until then. */
  quarantinedUntil: number;
}

/** A `wake` or a `sleep`. It lasts until a rule of the schedule decides the state. */
export interface Override {
  present: boolean;
  since: number;
  /** With `--for`: when it ends, and the state to go back to. */
  ends?: { at: number; present: boolean };
  /** An unfinished apply left it, so the next apply ends it too. */
  untilApply?: true;
  /** Who asked, unless it is what a cancel or a pause left. */
  by?: AuthorView;
}

/** How often a drifted field was mended lately, and when it may be again. */
export interface Correction {
  path: string;
  times: number;
  notBefore: number;
  error?: string;
}

export interface Dependant {
  name: string;
  uid: string;
  generation: number;
  since: number;
}

/** What must reach other items or services. It is stored with the change that causes it, and so survives a crash. */
export interface Outbox {
  operations: OperationView[];
  entries?: HistoryEntryView[];
  readings?: Reading[];
  events: DroverEvent[];
  claims: string[];
  /** A write of one of the claims may land until then, so they are released again afterwards. */
  claimsSettleAt?: number;
}

export const emptyOutbox = (): Outbox => ({ operations: [], events: [], claims: [] });

export interface Membership {
  name: string;
  revision?: number;
  /** The last that the workspace itself applied. */
  generation: number;
}

export interface Renaming {
  id: string;
  name: string;
  /** The revision of the tombstone that was at that name, if there was one. */
  over?: string;
  by: AuthorView;
  at: number;
}

/** A spec with its scheduled values set, and the secrets and the resources that it may name. */
export interface Declaration {
  spec: Block;
  secrets: string[];
  parents: string[];
}

/** What was declared when an apply that has not finished was accepted. */
export interface Prior extends Declaration {
  since: number;
}

/** Ends a stored reason that is a hold. Who holds, if anyone still does, is filled in when it is shown. */
export const ON_HOLD = 'On hold.';

export type State =
  | { type: 'idle' }
  | { type: 'running'; lock: Lock }
  /** A tombstone, which reads as absent. */
  | { type: 'removed' };

export interface AcceptedRequest {
  /** A digest of the request with its `Idempotency-Key`. */
  key: string;
  at: number;
  /** The id of the operation that it began, joined or ended. */
  operation?: string;
}

export interface Resource {
  name: string;
  uid: string;
  /** The id of the control plane. */
  plane: string;
  createdAt: number;
  manifest: Manifest;
  generation: number;
  observedGeneration: number;
  /** The secrets and the resources that the manifest names. */
  secrets: string[];
  parents: string[];
  /** As they were at the last apply or build. */
  secretVersions: Record<string, string>;
  dependants: Dependant[];
  workspace?: Membership;
  /** Who set the expiry and each sleep rule. */
  askers?: Record<string, AskerView>;
  /** A digest of what the cloud calls the object. */
  cloudName?: string;

  /** The two ends of a rename; see `lifecycle/rename.ts`. A tombstone keeps `renamedTo`. */
  renamedTo?: Renaming;
  renamedFrom?: Pick<Renaming, 'id' | 'name'>;
  /** When it was last renamed. */
  namedAt?: number;

  state: State;
  failures: Failures;
  prior?: Prior;
  incarnation?: Incarnation;
  /** `settlesAt` is set while a write of the claim has not been seen to end. */
  claim?: { id: string; taken: boolean; settlesAt?: number };
  intent?: Intent;
  /** The fingerprint of the last write, if it got no answer and left no trace. */
  lapsedWrite?: string;
  replacement?: Replacement;
  lastOperationAt: number;
  lastEntryAt?: number;
  /** The latest that came with a key. They outlive the resource, so that a repeated delete spares its successor. */
  requests?: AcceptedRequest[];

  observed?: Observed;
  meter?: Meter;
  drift: DriftView[];
  corrections: Correction[];
  lateCreates: LateCreateWatch[];
  lateDeletes?: LateDeleteWatch[];
  /** Why the last check left due work undone. */
  notices: string[];
  /** The first of the failed checks in a row. The heartbeat has the latest. */
  checkError?: { since: number; message: string };

  override?: Override;
  /** The `set` of a rule that fired up to this time has been made, or was withdrawn. */
  scheduleDoneAt: number;
  pausedAt?: number;
  /** When a pause was lifted. The `set` of a rule that fired before that removes nothing. */
  sparedUntil?: number;
  ttlFrom?: number;
  /** Puts off an expiry that was overdue or cancelled. */
  expiryNotBefore?: number;
  /** Format 1 had given up on its sleep or its expiry. The next check takes them up again, with due warning. */
  stalled?: true;
  expiryAnnounced?: number;
  /** The generation whose time ran out. */
  expiredGeneration?: number;

  outbox: Outbox;
}

export const lockOf = (resource: Resource | undefined): Lock | undefined =>
  resource?.state.type === 'running' ? resource.state.lock : undefined;

export const isRemoved = ({ state }: Resource): boolean => state.type === 'removed';

export const living = (resource: Resource | undefined): Resource | undefined =>
  resource && isRemoved(resource) ? undefined : resource;

export function isDeleting(resource: Resource): boolean {
  const authority = lockOf(resource)?.authority;
  return authority !== undefined && (deletesResource(authority) || authority.type === 'forget');
}

/** It has an object, or may have one, that no delete has reached. */
export function hasObject({ incarnation, intent, observed }: Slot): boolean {
  if (!incarnation || intent?.role === 'delete') return false;
  return incarnation.state !== 'deleting' || observed?.health.state === 'ready';
}

export const waitsOnHold = (resource: Resource): boolean =>
  lockOf(resource)?.stage.type === 'held' ||
  [...resource.notices, ...resource.drift.map(({ reason }) => reason)].some((text) => text?.endsWith(ON_HOLD));
