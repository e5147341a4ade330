import { Bed, type BedOptions, type Manifest, type Saved } from '../bed/bed.ts';
import { edited, prepare } from '../conformance/edits.ts';
import { SUBJECTS } from '../conformance/families.ts';
import type { Subject } from '../conformance/subject.ts';
import { identityOf } from './ledger.ts';
import type { Upgrade } from './upgrades/scenarios.ts';
import type { Switches } from './upgrades/subjects.ts';

export const NAME = 'subject';

/** Long waits spare polls. A run shortens them while a write's outcome is in doubt. */
export const BED: BedOptions = { direct: true, shortestWait: 400, sweepSeconds: 0 };

/** The time that those waits waste must not fail an operation. */
export const TIMEOUTS = { create: '12h', update: '12h', delete: '12h' };

/** What sets a scenario going. With `due`, it is a check that finds the time has come for that state. */
export type Opening =
  | { put: Manifest; replace?: boolean }
  | { adopt: Manifest }
  | { remove: true }
  | { ask: 'promote' | 'abort' | 'roll' }
  | { cancel: string }
  | { due: 'asleep' | 'present' | 'gone' };

export interface Start {
  saved: Saved;
  manifest: Manifest;
  opening: Opening;
  /** The identities of the objects that a replacement, a promotion or an abort is to delete. */
  existing: string[];
  upgrade?: Upgrade;
}

export interface Scenario {
  subject: Subject;
  name: string;
  switches?: Switches;
  /** Mostly repeats another scenario, and so gets fewer exhaustive runs. */
  variant?: boolean;
  start(): Promise<Start>;
}

// Each rule fires once a year, so no run lasts until the next.
const SLEEP = '2027-01-05T00:00:00Z';
const WAKE = '2027-03-01T00:00:00Z';
const SCHEDULE = {
  timezone: 'UTC',
  rules: [
    { at: '0 0 5 1 *', state: 'absent' },
    { at: '0 0 1 3 *', state: 'present' },
  ],
};

export function once<Value>(make: () => Promise<Value>): () => Promise<Value> {
  let made: Promise<Value> | undefined;
  return () => (made ??= make());
}

const skipTo = (bed: Bed, time: string) => bed.advance((Date.parse(time) - bed.clock.now) / 1000);

export function scenariosOf(subject: Subject): Scenario[] {
  const scenario = (
    name: string,
    settings: object | undefined,
    open: (bed: Bed, manifest: Manifest) => Promise<Opening>,
  ) => ({
    subject,
    name,
    start: once(async () => {
      const bed = await Bed.open(BED);
      const manifest = { ...(await prepare(bed, subject)), timeouts: TIMEOUTS, ...settings };
      if (name !== 'create') await bed.apply(manifest);
      const opening = await open(bed, manifest);
      await bed.advance(1);
      return { saved: bed.save(), manifest, opening, existing: bed.simulation.inventory().map(identityOf) };
    }),
  });
  const editing = (name: string, edits, replace = false) =>
    edits ? [scenario(name, {}, async (_, manifest) => ({ put: await edited(manifest, edits), replace }))] : [];
  const { scaleOut, scaleIn, multiStep, replace } = subject.scenarios;

  return [
    scenario('create', {}, async (_, manifest) => ({ put: manifest })),
    ...editing('scale-out', scaleOut),
    ...editing('scale-in', scaleIn),
    ...editing('multi-step', multiStep),
    ...editing('replace', replace, true),
    scenario('delete', {}, async () => ({ remove: true })),
    scenario('import', {}, async (bed, manifest) => {
      const { external_id } = (await bed.api.getResource(NAME)).status;
      await bed.finished(bed.api.deleteResource(NAME, { keep: true }));
      return { adopt: { ...manifest, external_id } };
    }),
    scenario('sleep', { schedule: SCHEDULE }, async (bed) => {
      await skipTo(bed, SLEEP);
      return { due: 'asleep' };
    }),
    scenario('wake', { schedule: SCHEDULE }, async (bed) => {
      await skipTo(bed, SLEEP);
      await bed.sweep();
      await skipTo(bed, WAKE);
      return { due: 'present' };
    }),
    scenario('expiry', { expires_at: SLEEP }, async (bed) => {
      await skipTo(bed, SLEEP);
      return { due: 'gone' };
    }),
  ];
}

export const SCENARIOS = SUBJECTS.flatMap(scenariosOf);
