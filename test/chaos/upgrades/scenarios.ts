/** The scenarios in which the resource must keep its capacity throughout. */
import { Bed, HOUR, type Manifest, MINUTE } from '../../bed/bed.ts';
import { edited, prepare } from '../../conformance/edits.ts';
import { SUBJECTS } from '../../conformance/families.ts';
import type { Edits, Subject } from '../../conformance/subject.ts';
import { identityOf } from '../ledger.ts';
import { BED, NAME, once, type Scenario, type Start, TIMEOUTS } from '../scenarios.ts';
import { rolledGroupOf } from './fleet.ts';
import { type Roll, type Switches, upgradesOf } from './subjects.ts';

export const SURGE = 1;

/** What the judge must know of an upgrade. */
export interface Upgrade {
  /** The manifest of the old object, where a second one is built. */
  former?: Manifest;
  /** `settings` are those from before the roll. */
  roll?: Pick<Roll, 'group' | 'builtWith'> & { settings: object };
  /** These make it fail, until a person has seen the report. */
  failing?: Switches;
  shortestWait?: number;
}

/** Long enough that the campaign's waits cannot use it up. */
const DRAIN = { drain: '3h' };
const FIRST = { replace: 'create_first' };

interface Setup {
  policy?: object;
  base?: Edits;
  switches?: Switches;
}

type Open = (bed: Bed, manifest: Manifest) => Promise<Pick<Start, 'opening' | 'upgrade'> & Partial<Start>>;

function scenario(subject: Subject, name: string, { policy, base = {}, switches }: Setup, open: Open): Scenario {
  const start = once(async () => {
    const bed = await Bed.open({ ...BED, shortestWait: 0 });
    const manifest = await edited({ ...(await prepare(bed, subject)), timeouts: TIMEOUTS, policy }, base);
    await bed.apply(manifest);
    // A pool's create does not wait for its nodes.
    await bed.advance(10 * MINUTE);
    const existing = bed.simulation.inventory().map(identityOf);
    const opened = await open(bed, manifest);
    await bed.advance(1);
    const upgrade = { shortestWait: upgradesOf(subject).shortestWait, ...opened.upgrade };
    return { saved: bed.save(), manifest, existing, ...opened, upgrade };
  });
  return { subject, name, switches, start, variant: /-(fails|refilled)$/.test(name) };
}

function createFirstScenarios(subject: Subject): Scenario[] {
  const { createFirst, drains } = upgradesOf(subject);
  const next = (former: Manifest) => edited(former, { ...subject.scenarios.replace, ...createFirst.apart });
  const replacing =
    (failing?: Switches): Open =>
    async (_, former) => ({ opening: { put: await next(former), replace: true }, upgrade: { former, failing } });
  const overlapping = { policy: { ...FIRST, overlap: 'manual', ...(drains && DRAIN) } };

  return [
    scenario(subject, 'create-first', { policy: FIRST }, replacing()),
    scenario(subject, 'create-first-fails', { policy: FIRST }, replacing(createFirst.failing)),
    scenario(subject, 'promote', overlapping, async (bed, former) => {
      const manifest = await next(former);
      await bed.apply(manifest, { replace: true });
      return { manifest, opening: { ask: 'promote' }, upgrade: { former } };
    }),
    scenario(subject, 'abort', overlapping, async (bed, former) => {
      const [old] = bed.simulation.inventory().map(identityOf);
      await bed.apply(await next(former), { replace: true });
      const existing = bed.simulation.inventory().map(identityOf);
      return { existing: existing.filter((each) => each !== old), opening: { ask: 'abort' }, upgrade: { former } };
    }),
  ];
}

function rollScenarios(original: Subject): Scenario[] {
  const { roll, drains } = upgradesOf(original);
  if (!roll) return [];
  const { group, builtWith } = roll;
  const subject = { ...original, scenarios: { ...roll.edits, replace: original.scenarios.replace } };
  const setup = { policy: drains && DRAIN, base: roll.base };
  const outdating =
    (failing?: Switches): Open =>
    async (bed, former) => {
      const manifest = await edited(former, roll.edit);
      await bed.apply(manifest);
      const [item] = bed.simulation.inventory();
      const { settings = {} } = (item && rolledGroupOf(bed.simulation, item, group)) ?? {};
      return { manifest, opening: { ask: 'roll' }, upgrade: { roll: { group, builtWith, settings }, failing } };
    };
  const refilled = { ...setup, switches: { 'tencentcloud.removal_lowers_desired': false } };

  return [
    scenario(subject, 'roll', setup, outdating()),
    ...(drains ? [scenario(subject, 'roll-refilled', refilled, outdating())] : []),
    scenario(subject, 'roll-fails', setup, outdating(roll.failing)),
    scenario(subject, 'roll-cancelled', setup, async (bed, former) => {
      const opened = await outdating()(bed, former);
      const { operation } = await bed.api.roll(NAME, { surge: SURGE });
      if (!operation || !(await bed.until(() => bed.writes.includes(roll.midway), HOUR)))
        throw new Error(`The roll never came to ${roll.midway}.`);
      return { ...opened, opening: { cancel: operation.id } };
    }),
  ];
}

function drainScenarios(subject: Subject): Scenario[] {
  const { scaleIn } = subject.scenarios;
  if (!scaleIn || !upgradesOf(subject).drains) return [];
  return [
    scenario(subject, 'drained-shrink', { policy: DRAIN }, async (_, manifest) => ({
      opening: { put: await edited(manifest, scaleIn) },
    })),
  ];
}

export const UPGRADE_SCENARIOS = SUBJECTS.flatMap((subject) => [
  ...createFirstScenarios(subject),
  ...rollScenarios(subject),
  ...drainScenarios(subject),
]);
