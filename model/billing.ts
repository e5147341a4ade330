/** What a kind says of money: what a spec is billed for, and what its cloud asks for each of those things. */
import type { Partly } from './kind.ts';
import type { Block } from './spec/paths.ts';

export const HOURS_PER_MONTH = 730;

export const PAYMENTS = ['hourly', 'spot', 'prepaid'] as const;

/** One thing that has a price. It is JSON, and two that are alike cost the same in one account and region. */
export interface Article {
  /** A `fee` is what a service charges for a machine, on top of that machine. */
  type: 'machine' | 'disk' | 'fee';
  /** As the manifest spells it: an instance type, also for a fee, or a kind of disk. */
  name: string;
  payment: (typeof PAYMENTS)[number];
  /** A disk's size, where the spec gives one. */
  gb?: number;
  /** Where the manifest has no `region`: the place whose prices count, in lower case and without spaces. */
  location?: string;
  /** Whatever else the price call needs, such as a zone. */
  terms?: Block;
}

export interface BilledGroup {
  /** As `Observation.nodes` names it. A group that is missing there is taken to have `nodes`. */
  name: string;
  /** As declared. */
  nodes: number;
  /** How far an autoscaler may move that. */
  range?: { least: number; most: number };
  /** What each node is billed for. The machine comes first. */
  perNode: { article: Article; count: number }[];
}

export interface Price {
  /** ISO 4217. */
  currency: string;
  /** For one of the article. A monthly price is spread over `HOURS_PER_MONTH`. */
  hourly: number;
}

/** Completes "it has no price, since …". */
export interface Unpriced {
  reason: string;
}

export interface Billing<Spec = unknown, Client = unknown> {
  /** Pure. The spec may be a declared or an observed one, and incomplete. A group that lacks its type is still listed. */
  groupsOf(spec: Partly<Spec>): BilledGroup[];
  /**
   * One answer for each article, in order, with as few calls as can be, side by side. An article that the cloud has no
   * price for, or whose call fails, is unpriced and spoils no other. It is never given a price of zero for that.
   */
  pricesOf(client: Client, articles: Article[]): Promise<(Price | Unpriced)[]>;
  /** What is billed too and is in no figure, such as "network traffic". */
  leavesOut: string[];
}
