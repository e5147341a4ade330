import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CliError, messageOf } from '../failures.ts';
import { manifestLines } from '../manifests/rendered.ts';
import { printable } from '../output/text.ts';
import type { Converted } from './conversion.ts';

export const fileOf = (folder: string, { name }: Converted): string => join(folder, `${name}.yaml`);

function textOf({ address, notes, manifest }: Converted): string {
  const comments = [`From Terraform's ${address}.`, ...notes].map((line) => `# ${printable(line)}`);
  return `${[...comments, ...manifestLines(manifest)].join('\n')}\n`;
}

/** Writes nothing if any file is in the way. One that already has the same text is not. */
export async function writeManifests(folder: string, converted: Converted[], force: boolean): Promise<void> {
  const changed: { file: string; text: string; exists: boolean }[] = [];
  for (const each of converted) {
    const [file, text] = [fileOf(folder, each), textOf(each)];
    const present = await readFile(file, 'utf8').catch(() => undefined);
    if (present !== text) changed.push({ file, text, exists: present !== undefined });
  }
  const inTheWay = force ? [] : changed.filter(({ exists }) => exists);
  if (inTheWay.length > 0) {
    throw new CliError('Nothing was written.', {
      problems: inTheWay.map(({ file }) => ({ file, message: 'already exists, with other content' })),
      hint: 'Choose another folder with --out, or add --force to overwrite.',
    });
  }
  try {
    await mkdir(folder, { recursive: true });
    for (const { file, text } of changed) await writeFile(file, text, { flag: force ? 'w' : 'wx' });
  } catch (error) {
    throw new CliError(`Cannot write to ${folder}: ${messageOf(error)}.`);
  }
}
