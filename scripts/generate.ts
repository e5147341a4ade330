import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ROOT } from '../bin/built.js';
import { GENERATED_FOLDERS, generatedFiles } from './generate/files.ts';

const files = await generatedFiles();
for (const folder of GENERATED_FOLDERS) {
  await rm(join(ROOT, folder), { recursive: true, force: true });
  await mkdir(join(ROOT, folder), { recursive: true });
}
for (const [path, text] of files) await writeFile(join(ROOT, path), text);
console.log(`Wrote ${files.size} files.`);
