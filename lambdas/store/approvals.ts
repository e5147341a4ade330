import type { APPROVABLE, ApprovalView } from '../../model/contract/approvals.ts';
import type { Page } from '../../model/contract/views.ts';
import { type Key, read, type Store, type Stored, toItem } from './table.ts';
import { pageOf, type Window } from './timeline.ts';

/** A request as the API got it, to be made again once it is approved. */
export interface KeptRequest {
  route: (typeof APPROVABLE)[number];
  name: string;
  query: Record<string, unknown>;
  body: string;
}

/** What the request was judged by. The approval lapses when any of it changes. */
export interface Basis {
  /** The resource's name until the request is carried out. */
  name: string;
  etag?: string;
  incarnation?: string;
  /** A digest of the approval rules. */
  rules: string;
}

export interface Approval {
  id: string;
  view: ApprovalView;
  request: KeptRequest;
  basis: Basis;
  terms: string[];
  /** When the last approver's call began to store the request. From then on it cannot be rejected. */
  spentAt?: number;
}

const PARTITION = 'approvals';
const keyOf = (id: string): Key => ({ pk: PARTITION, sk: id });
const repeatKeyOf = (digest: string): Key => ({ pk: `approval-of#${digest}`, sk: 'latest' });

export function readApproval(store: Store, id: string): Promise<Stored<Approval> | undefined> {
  return read(store, keyOf(id));
}

/** False if someone else has written since `before` was read. */
export function writeApproval(store: Store, before: Stored<Approval>, value: Approval): Promise<boolean> {
  return store.table.put(toItem(store, keyOf(value.id), value), { rev: before.rev });
}

/** `digest` is the same for each repeat of its request. */
export async function addApproval(store: Store, approval: Approval, digest: string): Promise<void> {
  await store.table.put(toItem(store, keyOf(approval.id), approval), 'absent');
  await store.table.put(toItem(store, repeatKeyOf(digest), approval.id), 'anything');
}

export async function readApprovalOfRepeat(store: Store, digest: string): Promise<Approval | undefined> {
  const id = (await read<string>(store, repeatKeyOf(digest)))?.value;
  return id === undefined ? undefined : (await readApproval(store, id))?.value;
}

export function listApprovals(store: Store, window: Window): Promise<Page<Approval>> {
  return pageOf(store, [{ pk: PARTITION }], window);
}
