import { priceFile } from '../../model/cost/price-file.ts';
import { envelope } from '../../model/manifest/envelope.ts';
import { rulesSchema } from '../../model/rules/schema.ts';
import { asBlock } from '../../model/spec/paths.ts';
import { type InputProblem, messageOf } from '../failures.ts';
import { displayName } from '../input.ts';
import { type Allowance, TooMuchInput } from './allowance.ts';
import type { Bases, Lineage } from './bases.ts';
import { type FoundFile, identityOf } from './files.ts';
import { problemAt, type Source, type SourceReader } from './sources.ts';

/** A file of variables may have a `name` too, so it takes one of these as well to make a manifest. */
const MANIFEST_FIELDS = ['kind', 'extends', 'spec', 'external_id'];

export interface Candidate extends Lineage {
  source: Source;
}

/** Whether it describes one resource, by a name of its own or of a base. */
function isNamed({ source, layers }: Candidate): boolean {
  const name = layers.map(({ value }) => asBlock(value).name).findLast((each) => each !== undefined) ?? null;
  return name !== null && MANIFEST_FIELDS.some((field) => field in asBlock(source.value));
}

/** A document with a spec and an unknown field may be a manifest whose `name` is misspelt. */
function isMisspelt({ value }: Source): boolean {
  const fields = Object.keys(asBlock(value));
  return (
    fields.includes('spec') &&
    fields.some((field) => field !== 'extends' && field !== 'vars' && !(field in envelope.shape))
  );
}

function isRulesOrPrices({ value }: Source): boolean {
  const fields = Object.keys(asBlock(value));
  const fits = ({ shape }: { shape: object }): boolean => fields.every((field) => Object.hasOwn(shape, field));
  return fields.length > 0 && [rulesSchema, priceFile].some(fits);
}

function ambiguity(base: Source, extender: Source): InputProblem {
  const doubt = `has a name like a manifest, but is kept under _ and extended by ${extender.file} like a base`;
  return problemAt(base, ['name'], `${doubt}; remove the name to keep it a base, or the _ to have it applied`);
}

/**
 * Tells the manifests from the bases, the rules, the prices and the files of variables beside them. Nothing with a name is ever
 * passed over, since a prune would delete its resource.
 */
export async function selectManifests(
  files: FoundFile[],
  varFiles: string[],
  reader: SourceReader,
  bases: Bases,
  allowance: Allowance,
): Promise<{ selected: Candidate[]; problems: InputProblem[] }> {
  const problems: InputProblem[] = [];
  const ofVariables = new Set(varFiles.map(identityOf));
  const found: (Candidate & { keptAside: boolean })[] = [];
  for (const { path, underscored } of files) {
    const keptAside = underscored || (ofVariables.size > 0 && ofVariables.has(identityOf(path)));
    try {
      for (const source of await reader.read(path)) {
        const lineage = await bases.lineageOf(source);
        // The document's own problems come first, and the reader has counted them already.
        allowance.note(lineage.problems.slice(source.problems.length));
        found.push({ source, keptAside, ...lineage });
      }
    } catch (error) {
      if (error instanceof TooMuchInput) throw error;
      problems.push({ file: displayName(path), message: messageOf(error) });
    }
  }
  const extenders = new Map(found.flatMap(({ source, layers }) => layers.slice(0, -1).map((base) => [base, source])));
  const selected: Candidate[] = [];
  for (const candidate of found) {
    const extender = extenders.get(candidate.source);
    const isAside =
      extender !== undefined ||
      isRulesOrPrices(candidate.source) ||
      (candidate.keptAside && !isMisspelt(candidate.source));
    // What cannot be read might have a name, so its problems count even if nothing extends it.
    if (!isNamed(candidate) && isAside) problems.push(...candidate.problems);
    else if (candidate.keptAside && extender) problems.push(ambiguity(candidate.source, extender));
    else selected.push(candidate);
  }
  return { selected, problems };
}
