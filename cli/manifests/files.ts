import { readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { type InputProblem, messageOf } from '../failures.ts';
import { STANDARD_INPUT } from '../input.ts';

const MANIFEST_FILE = /\.(ya?ml|json)$/i;

async function filesUnder(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  const files = await Promise.all(
    entries
      .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
      .map((entry) => {
        const path = join(folder, entry.name);
        if (entry.isDirectory()) return filesUnder(path);
        return MANIFEST_FILE.test(entry.name) ? [path] : [];
      }),
  );
  return files.flat().sort();
}

/** Turns folders into their files. A file that is reached twice counts once. */
export async function findFiles(paths: string[]): Promise<{ files: string[]; problems: InputProblem[] }> {
  const files = new Map<string, string>();
  const problems: InputProblem[] = [];
  for (const path of paths) {
    try {
      const isFolder = path !== STANDARD_INPUT && (await stat(path)).isDirectory();
      const found = isFolder ? await filesUnder(path) : [path];
      if (found.length === 0) problems.push({ file: path, message: 'holds no .yaml, .yml or .json file' });
      // A pipe has no real path, and a broken link is reported when it is read.
      for (const file of found) files.set(await realpath(file).catch(() => file), file);
    } catch (error) {
      problems.push({ file: path, message: `cannot be read: ${messageOf(error)}` });
    }
  }
  return { files: [...files.values()], problems };
}
