import { readFileSync } from 'node:fs';
import type { Rules } from '../../model/rules/schema.ts';

/** Synth has checked them. A file that cannot be read stops the function, since no rules would let everyone in. */
export function loadRules(file: string | undefined): Rules | undefined {
  return file === undefined ? undefined : JSON.parse(readFileSync(file, 'utf8'));
}
