import type { Target } from '../../../model/kind.ts';
import type { Block, Path } from '../../../model/spec/paths.ts';

interface Common {
  /** Also the client token. */
  id: string;
  /** The spec as far as Drover has brought the object to it. */
  applied: Block;
  /** What the create call could not carry. It is still part of the create, so `policy.ignore` does not hide it. */
  outstanding?: Path[];
  /** Where to look for the ownership tag, if the region does not say. */
  scope?: string;
  /** Drover set out to build it, and has not yet seen it ready with a machine. */
  neverReady?: true;
}

interface Unbound extends Common {
  /** The value of the ownership tag. */
  owner: string;
  externalId?: undefined;
}

/** A create is being sent. A resend must repeat `request`, or the client token would not match. */
export interface Requested extends Unbound {
  /** `doubted` once an attempt has ended without Drover learning its outcome. */
  state: 'creating' | 'doubted';
  request: Block;
  /** The generation that `request` was made from, if an apply made it. */
  generation?: number;
}

/** The cloud refused the resend of a doubted create. The first attempt may still turn up under the tag. */
export interface Abandoned extends Unbound {
  state: 'abandoned';
}

/** What a roll has to put back. */
export interface RollState {
  operation: string;
  generation: number;
  group: string;
  /** The kind's own account of the bounds and the autoscaler. */
  settings: unknown;
  /** The starting size, from the first purchase until the group is back at it. */
  size?: number;
  /** The last removal, and the number that the cloud should ask for after it. */
  removed?: { id: string; leaves: number };
}

/** The cloud's id is known. */
export interface Bound extends Common {
  /** `deleting` once Drover has sent a delete, so finding the object gone is no surprise. */
  state: 'live' | 'deleting';
  /** `imported-bare` while the spec is the one read from the cloud, and nobody has declared one. */
  origin: 'created' | 'imported' | 'imported-bare';
  externalId: string;
  identity?: string;
  owner?: string;
  /** What differed from the manifest when it was imported. No plan has shown a write to these. */
  inherited?: Path[];
  /** It was in transition at its import, so every field counts as inherited until it has been seen settled. */
  uncompared?: true;
  /** Ids of the nodes that predate a setting which reaches only new ones. */
  outdated?: string[];
  roll?: RollState;
  /** Ids of the nodes that Drover may have cordoned. One that was cordoned already is not among them. */
  cordoned?: string[];
}

/** One cloud object, from the first attempt to create it until its absence is confirmed. */
export type Incarnation = Requested | Abandoned | Bound;

export const isBound = (incarnation: Incarnation | undefined): incarnation is Bound =>
  incarnation?.externalId !== undefined;

export const isRequested = (incarnation: Incarnation | undefined): incarnation is Requested =>
  incarnation?.state === 'creating' || incarnation?.state === 'doubted';

export const isImported = (incarnation: Incarnation | undefined): boolean =>
  isBound(incarnation) && incarnation.origin !== 'created';

export const targetOf = (incarnation: Incarnation | undefined): Target | undefined =>
  isBound(incarnation) ? { externalId: incarnation.externalId, identity: incarnation.identity } : undefined;
