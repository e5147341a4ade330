import type { Family } from '../kind.ts';

export const HDINSIGHT: Family = { kinds: {} };
