import { dirname, isAbsolute, join, resolve } from 'node:path';
import { eachDocument, type Pointer, type SourceDocument } from '../../model/manifest/documents.ts';
import type { InputProblem } from '../failures.ts';
import type { Host } from '../host.ts';
import { displayName, readText, STANDARD_INPUT } from '../input.ts';
import type { Allowance } from './allowance.ts';
import { identityOf, realPathOf } from './files.ts';

export const MOST_FILE_BYTES = 8 * 1024 * 1024;

/** One document of a file: a manifest or a base. */
export interface Source extends SourceDocument {
  file: string;
  /** What its `extends` is relative to. */
  folder: string;
}

export function problemAt(source: Source, pointer: Pointer, message: string): InputProblem {
  return { file: source.file, line: source.lineOf(pointer), message };
}

export function syntaxProblemsOf({ file, problems }: Source): InputProblem[] {
  return problems.map((problem) => ({ file, ...problem }));
}

/** Backslashes are taken for separators, so that a repository works on every system. */
export function pathFrom({ folder }: Source, written: string): string {
  const path = written.replaceAll('\\', '/');
  const joined = isAbsolute(path) ? path : join(folder, path);
  return joined === STANDARD_INPUT ? `./${joined}` : joined;
}

/** As it was typed, unless a link is on the way: `..` must lead to the same base however the file is reached. */
function folderOf(path: string): string {
  const real = realPathOf(path);
  if (real === undefined) return '.';
  return dirname(real === resolve(path) ? path : real);
}

/** JSON has no `---`, so a list stands for its manifests. */
function itemsOf(document: SourceDocument): SourceDocument[] {
  if (!Array.isArray(document.value) || document.problems.length > 0) return [document];
  return document.value.map((value, index) => ({
    value,
    problems: [],
    writtenLength: document.writtenLength,
    lineOf: (pointer) => document.lineOf([index, ...pointer]),
    isBlank: (pointer) => document.isBlank([index, ...pointer]),
  }));
}

/** Reads each file once, so a document is the same object whether it is found in a folder or extended. */
export class SourceReader {
  readonly #host: Host;
  readonly #allowance: Allowance;
  readonly #identities = new Map<string, string>();
  readonly #files = new Map<string, Promise<Source[]>>();

  constructor(host: Host, allowance: Allowance) {
    this.#allowance = allowance;
    this.#host = host;
  }

  /** An error's message is worded to follow the file's name. */
  read(path: string): Promise<Source[]> {
    const identity = this.#identities.get(path) ?? identityOf(path);
    this.#identities.set(path, identity);
    const sources = this.#files.get(identity) ?? this.#parse(path);
    this.#files.set(identity, sources);
    return sources;
  }

  async #parse(path: string): Promise<Source[]> {
    if (path.endsWith('.tf')) throw new Error('is Terraform source, not a manifest; see "drover from-terraform"');
    const file = displayName(path);
    const text = await readText(this.#host, path, MOST_FILE_BYTES);
    this.#allowance.spendOnText(text, file);
    const folder = folderOf(path);
    const sources: Source[] = [];
    for (const document of eachDocument(text)) {
      this.#allowance.spendOn(document, file);
      for (const item of itemsOf(document)) sources.push({ ...item, file, folder });
    }
    return sources;
  }
}
