// What people can ask for, in words that fit every kind.

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
export const NEVER = -Infinity;

/** The size of one node group, two tags, and a field that only a replacement can change. */
export interface Values {
  nodes: number;
  team: string;
  shift: string;
  model: 'first' | 'second';
}

export type Field = keyof Values;
export type Value = Values[Field];
export const IN_PLACE = ['nodes', 'team', 'shift'] as const;
export const FIELDS = [...IN_PLACE, 'model'] as const;

export type State = 'present' | 'absent';

export interface Rule {
  /** Sunday is 0. */
  days: number[];
  hour: number;
  state?: State;
  nodes?: number;
  shift?: string;
}

/** A manifest. */
export interface Declaration extends Values {
  drift: 'report' | 'correct' | 'enforce';
  protect: boolean;
  paused: boolean;
  retryHours?: number;
  rules: Rule[];
  ttlHours?: number;
  expiresAt?: number;
}

/** The object as it will be once the cloud has finished what it is doing. */
export interface CloudObject extends Values {
  id: string;
  /** The cloud failed to build it. */
  broken: boolean;
}

/** One thing that a write does. */
export type Change =
  | { type: 'build'; values: Values }
  | { type: 'delete' }
  | { type: 'set'; field: Field; to: Value; shrinks: boolean }
  | { type: 'secret'; value: string }
  /** Something that no life asks for. */
  | { type: 'other'; what: string };

export type Invariant = 'authority' | 'announced' | 'rules' | 'due work' | 'true report' | 'no stray error';

export class Breach extends Error {
  readonly invariant: Invariant;

  constructor(invariant: Invariant, message: string) {
    super(message);
    this.invariant = invariant;
  }
}
