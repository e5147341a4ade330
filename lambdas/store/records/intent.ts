import type { CloudFailure } from '../../../model/cloud.ts';
import type { Receipt } from '../../../model/kind.ts';
import type { Block, Path } from '../../../model/spec/paths.ts';
import type { RollState } from './incarnation.ts';
import type { Prior } from './resource.ts';

/** One call that changes the cloud. */
export interface Write {
  role: 'create' | 'update' | 'delete';
  step: string;
  input: unknown;
  /** A digest of `step` and `input`. Approvals and saved plans name a write by it. */
  fingerprint: string;
  action: string;
  summary: string;
  destructive: boolean;
  /** The changes that it makes. */
  paths: Path[];
  /** The applied spec once it is done. */
  applied: Block;
  /** Ids of machines that outlive it. */
  kept?: string[];
  /** The fingerprint of the step in a plan that it is a part of, or takes the place of. */
  standsFor?: string;
  /** The group whose nodes are outdated once it is done. */
  outdates?: string;
  roll?: RollState;
  /** Ids of the nodes that it cordons, and of those that it removes. */
  cordons?: string[];
  removes?: string[];
}

/** A rejected write had no effect, so its intent is closed at once and needs no outcome. */
export type Outcome =
  /** The sender is still at work, or died before it could record anything. */
  | { type: 'unrecorded' }
  /** With `refusal`, this attempt was refused, perhaps because an earlier one has landed and does not show yet. */
  | { type: 'unknown'; at: number; refusal?: CloudFailure }
  | { type: 'accepted'; at: number; receipt: Receipt };

/** A cancel that came while a delete was open. It counts if the delete turns out to have had no effect. */
export interface CancelledDelete {
  at: number;
  wasSleep: boolean;
}

/** A write that was stored before it was sent, and stays open until its effect or its failure shows. */
export interface Intent extends Write {
  id: string;
  operation: string;
  generation: number;
  at: number;
  outcome: Outcome;
  /** The resource's `prior`, which a create that has no effect gives back. */
  displaced?: Prior;
  cancelled?: CancelledDelete;
}

export const receiptOf = ({ outcome }: Intent): Receipt | undefined =>
  outcome.type === 'accepted' ? outcome.receipt : undefined;
