import * as z from 'zod';
import { holdView } from './views.ts';

/** Most urgent first. A resource may have several, but one that cannot be checked is never `ready` or `asleep`. */
export const STANDINGS = ['failed', 'unchecked', 'waiting', 'held', 'drifted', 'running', 'ready', 'asleep'] as const;

/** What the fleet can be narrowed by, besides a search. */
export const FACETS = ['cloud', 'kind', 'region', 'account', 'workspace', 'team'] as const;

const standing = z
  .enum(STANDINGS)
  .describe('`unchecked`: its checks fail. `held`: a hold covers it. `waiting`: it has work that a hold keeps back.');

export const fleetView = z.object({
  total: z.int().describe('All that the caller may see.'),
  nodes: z.int(),
  facets: z.record(z.enum(FACETS), z.array(z.string())).describe('The values that occur among those.'),
  counts: z.record(standing, z.int()).describe('Of those that fit every filter but `standing`.'),
  matching: z.int().describe('How many fit every filter.'),
  items: z
    .array(
      z.object({
        name: z.string(),
        standings: z.array(standing),
        stamp: z.string().describe('Changes when the resource is worth reading again.'),
      }),
    )
    .describe('The most urgent of them.'),
  holds: z.array(holdView),
});

export const callerView = z.object({
  caller: z.string(),
  admin: z.boolean().describe('True for everyone if the rules leave access to IAM.'),
});

export type Standing = (typeof STANDINGS)[number];
export type Facet = (typeof FACETS)[number];
export type FleetView = z.infer<typeof fleetView>;
export type CallerView = z.infer<typeof callerView>;
