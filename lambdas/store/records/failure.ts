import type { Authority } from './authority.ts';

export interface Retry {
  /** How often the work has failed in a row. */
  failures: number;
  at: number;
  /** The end of an apply's `policy.retry`. */
  until?: number;
}

/** Why an operation did not finish. */
export interface Failure {
  /** As it stood at the end, so a retry has no more than was left. */
  authority: Authority;
  /** Its id, which format 1 did not keep. */
  operation?: string;
  message: string;
  at: number;
  /** When an apply first failed, if this was a retry. */
  firstAt?: number;
  cancelled: boolean;
  /** It left no working object, and no rule may build one in its place. */
  unbuilt: boolean;
  retry?: Retry;
}

/** One for each type of authority, so that one policy's failure neither hides nor stops another's work. */
export type Failures = Partial<Record<Authority['type'], Failure>>;

export const latestOf = (failures: Failures): Failure | undefined =>
  Object.values(failures)
    .sort((one, other) => one.at - other.at)
    .at(-1);

export const forbidsBuilding = (failures: Failures): boolean => Object.values(failures).some(({ unbuilt }) => unbuilt);
