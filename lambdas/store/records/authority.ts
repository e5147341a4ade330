/** Leave to build an object, beyond that of a resource that has none. */
export interface Building {
  /** It may build an object that has vanished. */
  rebuilds: boolean;
  /** The incarnation that it may delete in order to build another. */
  replaces?: string;
  /** No person gave that consent. It is only for clearing away a failed build, and ends if the object becomes ready. */
  onlyIfNeverReady?: boolean;
}

/** Someone applied a manifest, so all drift is mended whatever the policy. */
export interface ApplyAuthority extends Building {
  type: 'apply';
  /** When it was accepted. A rule that fires later has its own turn. */
  asOf: number;
  /** The destructive steps of the reviewed plan that are still to come. Without a review, any. */
  approved: string[] | 'any';
  /** It may put the object to sleep: that was `due` already, is `new` with this manifest, or was `requested` since. */
  sleep?: 'due' | 'new' | 'requested';
  /**
   * The resource had no object only because it had slept, so its wakes go on whatever becomes of this apply.
   * With `new`, this manifest is what asks for the object just now.
   */
  wake?: 'due' | 'new';
  /** It, or an earlier apply, has a first object or a replacement to build. No rule builds that, even after a sleep. */
  owesObject?: boolean;
  /** The incarnation that it replaces although no edit needs that. */
  discards?: string;
  /** The consent was given for a replacement that creates first, whatever the manifest says by now. */
  createsFirst?: boolean;
}

export interface WakeAuthority extends Building {
  type: 'wake';
  /** A person asked for it, which lifted a failed apply's bar on building. A cancel puts that bar back. */
  liftsBar?: boolean;
}

export type DriftAuthority =
  /** `skipped` are the drifted fields to leave alone, with the reason. */
  { type: 'drift'; mends: 'fields'; skipped: Record<string, string> } | ({ type: 'drift'; mends: 'object' } & Building);

/** Who or what asked for an operation, and so what it may do. */
export type Authority =
  | ApplyAuthority
  | WakeAuthority
  | DriftAuthority
  | { type: 'sleep' }
  /** Sets the fields whose rules have fired. */
  | { type: 'schedule' }
  | { type: 'expiry' }
  /** Replaces the outdated nodes. */
  | { type: 'roll'; surge?: number }
  /** Puts back what a roll or a drain that did not finish has changed. */
  | { type: 'restore' }
  /** Deletes the second object of a replacement: the old one once it is promoted, or a new one that was given up. */
  | { type: 'clear' }
  /** Adopts an object, and writes nothing. */
  | { type: 'import' }
  | { type: 'delete' }
  /** Removes the record, and leaves the object running. */
  | { type: 'forget' };

export const canBuild = (authority: Authority): authority is Authority & Building => 'rebuilds' in authority;

export const deletesResource = ({ type }: Authority): boolean => type === 'delete' || type === 'expiry';

/** It changes nothing that a manifest declares. */
export const leavesSpecAlone = ({ type }: Authority): boolean =>
  type === 'roll' || type === 'restore' || type === 'clear';

export const standsInForWake = (authority: Authority): boolean =>
  authority.type === 'wake' || (authority.type === 'apply' && authority.wake !== undefined);

export const liftsBar = (authority: Authority | undefined): boolean =>
  authority?.type === 'wake' && authority.liftsBar === true;

export const putsToSleep = (authority: Authority): boolean =>
  authority.type === 'sleep' || (authority.type === 'apply' && authority.sleep !== undefined);
