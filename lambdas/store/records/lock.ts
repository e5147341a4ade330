import type { OperationType } from '../../../model/contract/deployment.ts';
import type { CallView, FailureView, OperationView } from '../../../model/contract/views.ts';
import type { Block } from '../../../model/spec/paths.ts';
import type { Authority } from './authority.ts';
import type { Requested } from './incarnation.ts';
import type { Write } from './intent.ts';

export type Action =
  'create' | 'update' | 'replace' | 'sleep' | 'delete' | 'roll' | 'restore' | 'clear' | 'abandon' | 'nothing';

/** The write that the plan task has chosen, on its way to the send task. */
export interface PlannedWrite {
  /** The work that it is a step of. */
  action: Action;
  write: Write;
  desired: Block;
  readAt: number;
  /** The key of the desired state that it was planned for. */
  desiredKey: string;
  /** For a create. It becomes the resource's with the intent. */
  incarnation?: Requested;
}

export interface Result {
  status: 'succeeded' | 'failed' | 'cancelled';
  error?: FailureView;
  /** The cause of the failure may pass by itself. */
  transient?: boolean;
  /** The record goes with the operation's end. */
  removes?: boolean;
}

/** How far an operation is with its next move. An open intent is settled before any stage but `ending`. */
export type Stage =
  | { type: 'planning' }
  | { type: 'sending'; planned: PlannedWrite }
  /** The cloud refused a write. That fails the operation, unless the next read finds the object gone. */
  | { type: 'refused'; error: FailureView }
  /** No execution runs until the holds on this resource, itself or a parent, are released. */
  | { type: 'held'; resource: string }
  | { type: 'ending'; result: Result };

export interface Timeout {
  seconds: number;
  /** A default starts afresh with each step that is done, so that it allows for a plan of any length. */
  perStep: boolean;
}

/** A drained shrink may take several writes. All stand for the step that was planned first, which has this fingerprint. */
export interface Shrink {
  fingerprint: string;
  group: string;
  downTo: number;
  hasRemoved?: true;
}

/** A running operation. Its tasks write only while the operation's id, `epoch` and `step` are as they read them. */
export interface Lock {
  operation: OperationView;
  authority: Authority;
  stage: Stage;
  epoch: number;
  step: number;
  machine: OperationType;
  timeout: Timeout;
  deadline: number;
  /** The step at which a request last changed what the operation is for. */
  revisedAt: number;
  /** Failures in a row, which lengthen the next pause. */
  setbacks: number;
  /** The cloud has throttled a call for it, so it starts with a pause and polls at the slowest pace. */
  throttled: boolean;
  /** The fingerprint of the last step in `operation.steps`. */
  current?: string;
  done: { fingerprint: string; at: number }[];
  /** The calls of its latest plan that have not been made. */
  remaining: CallView[];
  /** It is at work on the second object of a replacement. */
  onSecond?: true;
  /** The removal that nodes are being drained for, by its fingerprint, and when that began. */
  drain?: { fingerprint: string; since: number };
  shrink?: Shrink;
  cancelledBy?: string;
  /** A rule that fires after this is not cancelled. Format 1 did not store it. */
  cancelledAt?: number;
}
