// Builds the named folders of dist/, or all of them, and skips those whose sources have not changed.
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { isFresh, ROOT, STAMP_FILE, type Stamp, type Target } from '../bin/built.js';
import { TARGETS } from './build/targets.ts';

const DIST = join(ROOT, 'dist');

/** The lock file stands for everything in node_modules. */
const RECIPE = ['package.json', 'package-lock.json', 'scripts/build/bundle.ts', 'scripts/build/targets.ts'];

/** Builds aside and renames, so that builds may race and nobody sees half of one. */
async function build(target: Target): Promise<void> {
  const startedAt = Date.now();
  const scratch = mkdtempSync(join(DIST, '.building-'));
  const next = join(scratch, 'next');
  try {
    const read = (await TARGETS[target](next)).map((file) => relative(ROOT, resolve(ROOT, file)));
    const own = read.filter((file) => !file.includes('node_modules') && existsSync(join(ROOT, file)));
    const stamp: Stamp = { startedAt, inputs: [...new Set([...own, ...RECIPE])] };
    writeFileSync(join(next, STAMP_FILE), JSON.stringify(stamp));
    if (isFresh(target)) return;
    if (existsSync(join(DIST, target))) renameSync(join(DIST, target), join(scratch, 'previous'));
    renameSync(next, join(DIST, target));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

const isTarget = (name: string): name is Target => Object.hasOwn(TARGETS, name);
const available = Object.keys(TARGETS).filter((name) => name !== 'console' || existsSync(join(ROOT, 'console')));
const named = process.argv.slice(2);

try {
  mkdirSync(DIST, { recursive: true });
  for (const target of named.length > 0 ? named : available) {
    if (!isTarget(target)) throw new Error(`There is no target ${target}; choose from ${available.join(', ')}.`);
    if (isFresh(target)) continue;
    if (process.stderr.isTTY || named.length === 0) console.error(`Building dist/${target}`);
    await build(target);
  }
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
