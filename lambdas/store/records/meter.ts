import type { Usage } from '../../../model/cost/usage.ts';

/** What a resource has run since this last changed. */
export interface Meter {
  since: number;
  running: Usage;
  /** What would run besides if it ran as declared. A count is negative where a rule has raised it. */
  saved: Usage;
  /** The cloud's id for it. */
  object?: string;
}

/** What a cost is grouped by. */
export interface Labels {
  uid: string;
  name: string;
  kind: string;
  account: string;
  region?: string;
  workspace?: string;
  tags: Record<string, string>;
}

/** What a delete left in the cloud. */
export interface Kept {
  ids: string[];
  running: Usage;
  at: number;
}

/** A meter that has been closed, on its way to the ledger. */
export interface Reading extends Meter {
  until: number;
  labels: Labels;
  kept?: Kept;
}
