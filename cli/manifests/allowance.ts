import { getHeapStatistics } from 'node:v8';
import { LIMITS } from '../../model/contract/limits.ts';
import type { SourceDocument } from '../../model/manifest/documents.ts';
import { lineEndsIn, markersIn } from '../../model/manifest/yaml-text.ts';
import { CliError, type InputProblem } from '../failures.ts';

const MIB = 1024 * 1024;

/** The limits on size are for a heap of 256 MiB, and grow with a larger one: what fits is not refused. */
const HEAP_SHARES = Math.max(1, Math.floor(getHeapStatistics().heap_size_limit / (256 * MIB)));

/** For all that one command reads. */
export const MOST_READ = {
  bytes: 32 * MIB * HEAP_SHARES,
  lines: 2 * LIMITS.lines * HEAP_SHARES,
  'document markers': LIMITS.documentMarkers * HEAP_SHARES,
  documents: 20_000 * HEAP_SHARES,
  values: 600_000 * HEAP_SHARES,
  problems: 20_000,
  // Broken documents are the slowest to parse, and the limit on values does not catch them.
  'bytes of unreadable documents': 512 * 1024,
} as const;

const PROBLEMS_SHOWN = 100;

type Unit = keyof typeof MOST_READ;

/** It ends the command, even with --keep-going: nothing is known of the input that was not read. */
export class TooMuchInput extends CliError {}

/** Counts the input as it is read, and refuses it as soon as it passes a limit. */
export class Allowance {
  readonly #used = new Map<Unit, number>();
  readonly #firstProblems = new Map<string, InputProblem>();

  spend(unit: Unit, amount: number, file = 'here'): void {
    const used = (this.#used.get(unit) ?? 0) + amount;
    this.#used.set(unit, used);
    if (used <= MOST_READ[unit]) return;
    const message = `The input up to ${file} has more than ${MOST_READ[unit]} ${unit}, which is the limit for one command.`;
    const problems = [...this.#firstProblems.values()];
    const hint =
      problems.length > 0
        ? 'Mend the first problems, which are listed, or give fewer manifests at a time.'
        : 'Give fewer manifests at a time.';
    throw new TooMuchInput(message, { problems, hint });
  }

  spendOnText(text: string, file: string): void {
    this.spend('bytes', Buffer.byteLength(text), file);
    this.spend('document markers', markersIn(text), file);
    this.spend('lines', lineEndsIn(text), file);
  }

  /** The document's text was counted with its file, so only the bytes that its aliases add are counted here. */
  spendOn({ value, problems, writtenLength }: SourceDocument, file: string): void {
    let [values, characters] = [0, 0];
    const count = (each: unknown): void => {
      values += 1;
      if (typeof each === 'string') characters += each.length;
      else if (Array.isArray(each)) each.forEach(count);
      else {
        for (const [key, member] of Object.entries(each ?? {})) {
          characters += key.length;
          count(member);
        }
      }
    };
    count(value);
    this.spend('documents', Array.isArray(value) ? value.length || 1 : 1, file);
    this.spend('values', values, file);
    this.spend('bytes', Math.max(0, characters - writtenLength), file);
    this.note(problems.map((problem) => ({ file, ...problem })));
    if (value === undefined) this.spend('bytes of unreadable documents', writtenLength, file);
  }

  note(problems: InputProblem[]): void {
    for (const problem of problems)
      if (this.#firstProblems.size < PROBLEMS_SHOWN) this.#firstProblems.set(JSON.stringify(problem), problem);
    this.spend('problems', problems.length, problems[0]?.file);
  }
}
