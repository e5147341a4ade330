import type { Family } from '../kind.ts';

export const EMR_V2: Family = { kinds: {} };
