import { SUBJECTS } from '../conformance/families.ts';
import { canaryCases } from './canary.ts';
import { exhaustiveCases } from './exhaustive.ts';
import { Violation } from './ledger.ts';
import { MUTATIONS } from './mutations.ts';
import { randomCase } from './random.ts';
import type { Setting } from './run.ts';
import { SCENARIOS } from './scenarios.ts';
import { UPGRADE_SCENARIOS } from './upgrades/scenarios.ts';
import { isExhausted } from './upgrades/subjects.ts';
import type { Ending } from './verdict.ts';

/** Counts one more of something, and returns how many that makes. */
export type Tally = (what: string) => number;

export interface Case {
  /** Names the run, and is all that it takes to replay it. */
  id: string;
  /** The one fault, where there is only one. */
  fault?: string;
  play(setting: Setting, tally: Tally): Promise<Ending>;
}

export interface Finding {
  invariant: string;
  message: string;
  replay: string;
}

export interface Report {
  counts: Record<string, number>;
  findings: Finding[];
  /** How to replay each run in which a late delete destroyed the next object, as Drover cannot prevent. */
  losses: string[];
}

export interface Selection {
  /** Ids, or their first segments. `*` stands for any segment. Without any, every case. */
  patterns?: string[];
  randomRuns?: number;
  seed?: string;
}

export const RANDOM_RUNS = 1000;
/** How many random upgrades there are for each other random run. */
const UPGRADE_SHARE = 0.3;

const agrees = (id: string, pattern: string): boolean => {
  const wanted = pattern.split('/');
  return id.split('/').every((segment, index) => [segment, '*', undefined].includes(wanted[index]));
};

export async function* select({
  patterns = ['*'],
  randomRuns = RANDOM_RUNS,
  seed = 'a',
}: Selection): AsyncGenerator<Case> {
  const wanted = (id: string) => patterns.some((pattern) => agrees(id, pattern));
  const among = (cases: Case[]) => cases.filter(({ id }) => wanted(id));
  for (const scenario of [...SCENARIOS, ...UPGRADE_SCENARIOS.filter(({ subject }) => isExhausted(subject))])
    if (wanted(`${scenario.subject.kind}/${scenario.name}`)) yield* among(await exhaustiveCases(scenario));
  for (const subject of SUBJECTS) if (wanted(`${subject.kind}/secrets`)) yield* among(await canaryCases(subject));
  for (const part of ['random', 'random-upgrade'] as const) {
    const named = patterns.flatMap((pattern) => new RegExp(`^${part}/([^*]+)$`).exec(pattern)?.[1] ?? []);
    const length = part === 'random' ? randomRuns : Math.ceil(randomRuns * UPGRADE_SHARE);
    const seeds = named.length > 0 ? named : Array.from({ length }, (_, index) => `${seed}${index}`);
    yield* among(seeds.map((each) => randomCase(part, each)));
  }
}

export interface Options {
  mutation?: string;
  trace?: Setting['trace'];
  found?: (finding: Finding) => void;
}

export async function play(
  cases: AsyncIterable<Case> | Case[],
  { mutation, trace, found }: Options = {},
): Promise<Report> {
  const report: Report = { counts: {}, findings: [], losses: [] };
  const tally: Tally = (what) => (report.counts[what] = (report.counts[what] ?? 0) + 1);
  for await (const { id, fault, play } of cases) {
    const [kind, scenario] = id.split('/');
    tally('runs');
    tally(`part: ${kind?.startsWith('random') ? kind : scenario === 'secrets' ? 'canary' : 'exhaustive'}`);
    if (fault) for (const what of [`kind: ${kind}`, `scenario: ${scenario}`, `fault: ${fault}`]) tally(what);
    const replay = `npm run chaos -- ${id} --trace${mutation ? ` --mutation ${mutation}` : ''}`;
    try {
      const ending = await play({ mutation: mutation ? MUTATIONS[mutation]?.apply : undefined, trace }, tally);
      tally(`ending: ${ending}`);
      if (ending === 'loss') report.losses.push(replay);
    } catch (error) {
      const finding = {
        invariant: error instanceof Violation ? error.invariant : 'no stray error',
        message: error instanceof Violation ? error.message : String(Object(error).stack),
        replay,
      };
      report.findings.push(finding);
      found?.(finding);
    }
  }
  return report;
}

/** What the campaign finds with a safeguard taken away. */
export async function findingsWithout(mutation: string): Promise<Finding[]> {
  return (await play(select({ patterns: [MUTATIONS[mutation]?.foundIn ?? ''] }), { mutation })).findings;
}
