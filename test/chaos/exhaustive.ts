import type { DroverEvent } from '../../model/contract/events.ts';
import type { Saved } from '../bed/bed.ts';
import type { Effect, Mishap } from '../bed/invocation.ts';
import type { Case } from './campaign.ts';
import { Violation } from './ledger.ts';
import { isCreate, isDelete, QUARANTINE_SECONDS, windowOf } from './overdue.ts';
import { Run, type Setting } from './run.ts';
import type { Scenario } from './scenarios.ts';
import { type Ending, judge } from './verdict.ts';

/** One invocation of the fault-free run. */
export interface Moment {
  /** The state just before it. The opening has none. */
  from?: Saved;
  /** The writes that the cloud had taken by then. */
  taken: string[];
  /** The events that had been published by then. */
  events: DroverEvent[];
  effects: Effect[];
}

/** A scenario's run without faults. */
export interface Rehearsal {
  scenario: Scenario;
  moments: Moment[];
  taken: string[];
}

const TIDYING = 'DeleteTag';

const takenBy = ({ bed }: Run): string[] =>
  bed.simulation.calls
    .filter(({ write, status, fault }) => write && status < 300 && !/throttle|error|reject/.test(fault ?? ''))
    .map(({ action }) => action);

/** Runs a scenario without faults, and saves the state before each invocation so that no case repeats the way there. */
export function rehearse(scenario: Scenario): Promise<Rehearsal> {
  return Run.of(scenario, {}, async (run) => {
    const { bed } = run;
    const moments: Moment[] = [{ taken: [], events: [], effects: [] }];
    let coming: Moment | undefined;
    run.fault = (effect) => {
      if (coming) moments.push(coming);
      coming = undefined;
      moments.at(-1)?.effects.push(effect);
      return undefined;
    };
    await run.open();
    await run.advance(86_400, () => {
      coming = { from: bed.save(), taken: takenBy(run), events: [...bed.events], effects: [] };
      return bed.machines.running.length === 0;
    });
    return { scenario, moments, taken: takenBy(run) };
  });
}

/** A read has no effect, so crashing after it is crashing before it, and to land late is to lose its reply. */
function mishapsOf(effect: Effect): Record<string, Mishap> {
  const all = { 'crash-before': 'crash-before', 'lose-reply': 'lose-reply', throttle: 'throttle' } as const;
  if (!effect.write) return all;
  const toCloud = effect.type === 'cloud-call';
  const late = { lateBySeconds: toCloud ? windowOf(effect) - 5 : 20 };
  return { ...all, 'crash-after': 'crash-after', late, ...(toCloud && { error: 'error' }) };
}

/** An upgrade's reads are many, and a variant repeats the writes to AWS of another scenario, but for how it ends. */
function isThinned({ variant }: Scenario, effect: Effect): boolean {
  return !effect.write || (variant === true && effect.type !== 'cloud-call' && effect.function !== 'finish');
}

/** One of the faults, in rotation. */
function thinned(mishaps: Record<string, Mishap>, turn: number): Record<string, Mishap> {
  const all = Object.entries(mishaps);
  return Object.fromEntries(all.filter((_, index) => index === turn % all.length));
}

/** A TKE create does not wait for the removal of a spent ownership tag. The next create must make up for it. */
async function judgeNextCreate(run: Run): Promise<void> {
  for (const route of ['sleep', 'wake'] as const) {
    await run.user.override(route);
    await run.settle();
  }
  const removed = takenBy(run).filter((action) => action === TIDYING).length;
  if (removed !== 2) throw new Violation('converged', `The next create removed ${removed} of two spent tags.`);
}

/** Goes on from a moment, and makes sure that `arm` found its mark and that the cloud got every write. */
function playFrom(
  rehearsal: Rehearsal,
  moment: Moment,
  setting: Setting,
  arm: (run: Run) => Promise<() => boolean>,
): Promise<Ending> {
  return Run.of(rehearsal.scenario, { ...setting, from: moment.from }, async (run) => {
    if (moment.from) run.assumeOpened();
    run.bed.events.push(...moment.events);
    const struck = await arm(run);
    await run.settle();
    if (!struck()) throw new Error('The run did not meet the effect that it was to disturb.');
    const ending = await judge(run);
    // The inventory does not show configuration, scripts or passwords, but the call log shows that they were sent.
    const taken = [...moment.taken, ...takenBy(run)];
    const unsent = rehearsal.taken.filter((action) => !taken.includes(action));
    const missed = unsent.find((action) => action !== TIDYING);
    if (missed) throw new Violation('converged', `The cloud never took ${missed}.`);
    if (unsent.length > 0) await judgeNextCreate(run);
    return ending;
  });
}

export function striking(
  rehearsal: Rehearsal,
  index: number,
  position: number,
  name: string,
  mishap: Mishap,
  switches = {},
): Case {
  const { scenario, moments } = rehearsal;
  const moment = moments[index] as Moment;
  const target = moment.effects[position] as Effect;
  const what = target.type === 'cloud-call' ? target.label : target.type;
  return {
    id: `${scenario.subject.kind}/${scenario.name}/${index}-${target.function}/${position}-${what}/${name}`,
    fault: name,
    play: (setting) =>
      playFrom(rehearsal, moment, { ...setting, switches }, async (run) => {
        const met: Effect[] = [];
        run.fault = (effect) => (met.push(effect) === position + 1 ? mishap : undefined);
        if (!moment.from) await run.open();
        return () => met[position]?.label === target.label;
      }),
  };
}

function doubling(rehearsal: Rehearsal, moment: Moment, index: number): Case {
  const { subject, name } = rehearsal.scenario;
  return {
    id: `${subject.kind}/${name}/${index}-${moment.effects[0]?.function}/twice`,
    fault: 'twice',
    play: (setting) =>
      playFrom(rehearsal, moment, setting, async (run) => {
        let tasks = 0;
        if (moment.from) run.bed.twice = () => tasks++ === 0;
        else await Promise.all([run.open(), run.open()]);
        return () => !moment.from || tasks > 0;
      }),
  };
}

/** Longer than the window of a create and shorter than the life of a client token. */
export const LONG_LAG_SECONDS = 900;

/** Where an id is a name, a delete that is held up can meet the next object: just inside the quarantine, and after it. */
function heldDeletesOf({ subject }: Scenario, effect: Effect): Record<string, Mishap> {
  if (subject.duplicateGuard.by !== 'name' || !isDelete(effect)) return {};
  return {
    'late-in-quarantine': { lateBySeconds: QUARANTINE_SECONDS - 5 },
    'late-after-quarantine': { lateBySeconds: 2 * QUARANTINE_SECONDS },
  };
}

export async function exhaustiveCases(scenario: Scenario): Promise<Case[]> {
  const rehearsal = await rehearse(scenario);
  const hasToken = scenario.subject.duplicateGuard.by === 'client-token';
  const { upgrade } = await scenario.start();
  const mishapsAt = (effect: Effect, turn: number) =>
    upgrade && isThinned(scenario, effect) ? thinned(mishapsOf(effect), turn) : mishapsOf(effect);
  return rehearsal.moments.flatMap((moment, index) => [
    doubling(rehearsal, moment, index),
    ...moment.effects.flatMap((effect, position) => [
      ...Object.entries({ ...mishapsAt(effect, index + position), ...heldDeletesOf(scenario, effect) }).map(
        ([name, mishap]) => striking(rehearsal, index, position, name, mishap),
      ),
      ...(hasToken && isCreate(effect)
        ? [
            striking(rehearsal, index, position, 'lose-reply-unlisted', 'lose-reply', {
              list_lag_seconds: LONG_LAG_SECONDS,
            }),
          ]
        : []),
    ]),
  ]);
}
