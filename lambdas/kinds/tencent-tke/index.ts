import type { Family } from '../kind.ts';

export const TKE: Family = { kinds: {} };
