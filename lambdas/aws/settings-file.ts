import { readFileSync } from 'node:fs';

/** Synth has checked it. A file that cannot be read stops the function, since no rules would let everyone in. */
export function loadSettings<Settings>(file: string | undefined): Settings | undefined {
  return file === undefined ? undefined : JSON.parse(readFileSync(file, 'utf8'));
}
