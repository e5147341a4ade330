// Plain JavaScript, because it decides whether there is a bundle to run.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** @typedef {'cli' | 'handlers' | 'local' | 'console' | 'package'} Target A folder of `dist`. */
/** @typedef {{ startedAt: number, inputs: string[] }} Stamp When a target's build began, and the files that it read. */

/** Found by the package's name, which works from a source file and from a bundle alike. */
export const ROOT = dirname(createRequire(import.meta.url).resolve('drover-control-plane/package.json'));

export const STAMP_FILE = '.stamp.json';

/**
 * Goes by the change time, which also moves when an older file is copied or renamed into place.
 * @param {Target} target
 * @returns {boolean}
 */
export function isFresh(target) {
  const file = join(ROOT, 'dist', target, STAMP_FILE);
  if (!existsSync(file)) return false;
  /** @type {Stamp} */
  const { startedAt, inputs } = JSON.parse(readFileSync(file, 'utf8'));
  return inputs.every((input) => {
    const stats = statSync(`${ROOT}/${input}`, { throwIfNoEntry: false });
    return stats !== undefined && stats.ctimeMs < startedAt;
  });
}

/**
 * Returns a target's folder. A clone rebuilds it first if a source has changed; an installed package has no sources.
 * @param {Target} target
 * @returns {string}
 */
export function built(target) {
  const script = join(ROOT, 'scripts', 'build.ts');
  if (existsSync(script) && !isFresh(target)) {
    // Standard output belongs to the command, which may be printing JSON.
    const { status } = spawnSync(process.execPath, ['--import', 'tsx', script, target], {
      cwd: ROOT,
      stdio: ['ignore', 2, 2],
    });
    if (status !== 0) throw new Error(`Could not build dist/${target}. Run npm ci, or mend the error above.`);
  }
  return join(ROOT, 'dist', target);
}
