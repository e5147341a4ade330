import type { LeafCase, Outcome } from './subject.ts';

const outcome =
  (change: Outcome) =>
  (to: unknown, remove?: Outcome, more: Partial<LeafCase> = {}): LeafCase => ({ to, change, remove, ...more });

export const converges = outcome('converges');
export const replaces = outcome('replaces');
export const refused = outcome('refused');
export const local = outcome('local');

export function under(prefix: string, cases: Record<string, LeafCase>): Record<string, LeafCase> {
  return Object.fromEntries(Object.entries(cases).map(([path, each]) => [`${prefix}.${path}`, each]));
}
