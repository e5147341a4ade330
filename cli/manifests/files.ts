import { type Dirent, realpathSync } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, join, relative, sep } from 'node:path';
import { type InputProblem, messageOf } from '../failures.ts';
import { STANDARD_INPUT } from '../input.ts';

const MANIFEST_FILE = /\.(ya?ml|json)$/i;

export interface FoundFile {
  path: string;
  /** Its name, or that of a folder on the way from the path that was given, begins with `_`. */
  underscored: boolean;
}

interface Search {
  /** The real path of the folder that was given. */
  root: string;
  /** Real paths, so that links cannot lead in a circle. */
  visited: Set<string>;
  problems: InputProblem[];
}

/** A pipe has none, and a broken link is reported when it is read. */
export function realPathOf(path: string): string | undefined {
  try {
    return path === STANDARD_INPUT ? undefined : realpathSync.native(path);
  } catch {
    return undefined;
  }
}

/** The same for every path to one file. */
export const identityOf = (path: string): string => realPathOf(path) ?? path;

async function filesAt(path: string, entry: Dirent, search: Search): Promise<string[]> {
  try {
    const isFolder = (entry.isSymbolicLink() ? await stat(path) : entry).isDirectory();
    if (isFolder) return await filesUnder(path, search);
    return MANIFEST_FILE.test(entry.name) ? [path] : [];
  } catch (error) {
    // It may have held manifests, and a prune would take them for removed.
    search.problems.push({ file: path, message: `cannot be read: ${messageOf(error)}` });
    return [];
  }
}

async function filesUnder(folder: string, search: Search): Promise<string[]> {
  const real = await realpath(folder);
  if (search.visited.has(real)) return [];
  if (search.root.startsWith(join(real, sep))) throw new Error('it links to a folder above the one that is searched');
  search.visited.add(real);
  const files: string[][] = [];
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
    files.push(await filesAt(join(folder, entry.name), entry, search));
  }
  return files.flat().sort();
}

/** The folders above the given path do not count: a CI runner may check out into `_work`. */
function isUnderscored(given: string, file: string): boolean {
  return [basename(given), ...relative(given, file).split(sep)].some((name) => name.startsWith('_'));
}

/** Turns folders into their files. A file that is reached twice counts once. */
export async function findFiles(
  paths: string[],
  allowEmpty: boolean,
): Promise<{ files: FoundFile[]; problems: InputProblem[] }> {
  const files = new Map<string, FoundFile>();
  const problems: InputProblem[] = [];
  for (const given of paths) {
    try {
      const isFolder = given !== STANDARD_INPUT && (await stat(given)).isDirectory();
      const search: Search = { root: identityOf(given), visited: new Set(), problems: [] };
      const found = isFolder ? await filesUnder(given, search) : [given];
      problems.push(...search.problems);
      if (found.length + search.problems.length === 0 && !allowEmpty) {
        problems.push({ file: given, message: 'holds no .yaml, .yml or .json file' });
      }
      for (const path of found) files.set(identityOf(path), { path, underscored: isUnderscored(given, path) });
    } catch (error) {
      problems.push({ file: given, message: `cannot be read: ${messageOf(error)}` });
    }
  }
  return { files: [...files.values()], problems };
}
