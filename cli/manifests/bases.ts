import { stat } from 'node:fs/promises';
import { asBlock, isBlock } from '../../model/spec/paths.ts';
import { type InputProblem, messageOf } from '../failures.ts';
import { TooMuchInput } from './allowance.ts';
import { Expansion } from './expansion.ts';
import { pathFrom, type Source, type SourceReader, syntaxProblemsOf } from './sources.ts';
import { type Origin, problemFrom } from './traced.ts';
import type { Variables } from './variable-values.ts';

const MOST_BASES = 32;
const TOO_MANY = `leads to more than ${MOST_BASES} bases, which is the limit for one manifest`;

export interface Lineage {
  /** The bases in the order in which they are laid down, then the document itself. */
  layers: Source[];
  problems: InputProblem[];
}

/** One path of an `extends`, and the base that it leads to. */
interface Link {
  base: Source;
  origin: Origin;
}

interface Links {
  links: Link[];
  problems: InputProblem[];
}

const complaint = (origin: Origin, message: string): InputProblem => ({
  ...problemFrom(origin, message),
  path: 'extends',
});

/** Follows `extends` from a document to all its bases. */
export class Bases {
  readonly #reader: SourceReader;
  readonly #variables: Variables;
  readonly #links = new Map<Source, Links>();

  constructor(reader: SourceReader, variables: Variables) {
    this.#reader = reader;
    this.#variables = variables;
  }

  /** A base that is reached twice is laid down once, the first time, so that it undoes nothing laid over it. */
  async lineageOf(document: Source): Promise<Lineage> {
    const layers: Source[] = [];
    const problems: InputProblem[] = [];
    const reached = new Set<Source>();
    const visit = async (source: Source, earlier: Source[]): Promise<void> => {
      const trail = [...earlier, source];
      const { links, problems: unresolved } = await this.#linksOf(source);
      problems.push(...syntaxProblemsOf(source), ...unresolved);
      for (const { base, origin } of links) {
        if (trail.includes(base)) {
          const cycle = [...trail.slice(trail.indexOf(base)), base].map(({ file }) => file);
          problems.push(complaint(origin, `closes a cycle of bases (${cycle.join(' → ')}); remove one of them`));
        } else if (!reached.has(base) && reached.size <= MOST_BASES) {
          if (reached.add(base).size <= MOST_BASES) await visit(base, trail);
        }
      }
      layers.push(source);
    };
    await visit(document, []);
    if (reached.size > MOST_BASES)
      problems.push(complaint({ source: document, pointer: ['extends'], uses: [] }, TOO_MANY));
    return { layers, problems };
  }

  async #linksOf(source: Source): Promise<Links> {
    const links = this.#links.get(source) ?? (await this.#follow(source));
    this.#links.set(source, links);
    return links;
  }

  async #follow(source: Source): Promise<Links> {
    const expansion = new Expansion(this.#variables);
    const written = expansion.fill(asBlock(source.value).extends, source, ['extends']);
    if (!written || written.content === null) return { links: [], problems: expansion.problems };
    const paths = Array.isArray(written.content) ? written.content : [written];
    if (paths.length > MOST_BASES) return { links: [], problems: [complaint(written.origin, TOO_MANY)] };
    const result: Links = { links: [], problems: [] };
    for (const { content, origin } of paths) {
      if (typeof content !== 'string' || content.trim() === '') {
        result.problems.push(complaint(origin, 'must be the path of a file, or a list of paths'));
        continue;
      }
      const path = pathFrom(source, content);
      try {
        result.links.push({ base: await this.#read(path), origin });
      } catch (error) {
        if (error instanceof TooMuchInput) throw error;
        result.problems.push(complaint(origin, `${path} ${messageOf(error)}`));
      }
    }
    return result;
  }

  async #read(path: string): Promise<Source> {
    // Reading a pipe or a terminal might never end.
    if ((await stat(path).catch(() => undefined))?.isFile() === false) throw new Error('is not a file');
    const sources = await this.#reader.read(path);
    const [base] = sources;
    if (!base || sources.length > 1) throw new Error(`holds ${sources.length} documents, and a base holds one`);
    if (base.problems.length === 0 && !isBlock(base.value)) throw new Error("is not a block of a manifest's fields");
    return base;
  }
}
