import { cloudOf } from '../../clouds/registry.ts';
import type { SwitchValue } from '../../simulators/cloud.ts';
import { SWITCHES } from '../../simulators/switches.ts';
import type { Effect, Mishap } from '../bed/invocation.ts';
import { TESTED_FAMILIES } from '../conformance/families.ts';
import { type Act, INTERRUPTIONS, REQUESTS } from './acts.ts';
import type { Case, Tally } from './campaign.ts';
import { Dice } from './dice.ts';
import { LONG_LAG_SECONDS } from './exhaustive.ts';
import { isDelete, QUARANTINE_SECONDS, windowOf } from './overdue.ts';
import { Run } from './run.ts';
import { SCENARIOS, type Scenario } from './scenarios.ts';
import { UPGRADE_SCENARIOS } from './upgrades/scenarios.ts';
import { judge } from './verdict.ts';

const MISHAPS = ['crash-before', 'crash-after', 'lose-reply', 'throttle', 'error', 'late'] as const;
/** One fewer than a task's attempts. An outage that outlasts those fails the operation, and is tested on its own. */
const MOST_AWS_FAULTS = 4;
const MOST_CLOUD_FAULTS = 6;

function switchesFor(cloud: string, dice: Dice): Record<string, SwitchValue> {
  const open = Object.entries(SWITCHES).filter(
    ([name, { unconfirmed }]) => unconfirmed && (name.startsWith(`${cloud}.`) || !name.includes('.')),
  );
  const chosen = open.map(([name, each]) => [name, dice.chance(50) ? each.default : dice.pick(each.unconfirmed ?? [])]);
  return { ...Object.fromEntries(chosen), ...(dice.chance(10) && { list_lag_seconds: LONG_LAG_SECONDS }) };
}

function injectFaults(run: Run, dice: Dice, tally: Tally): void {
  const left = { aws: MOST_AWS_FAULTS, cloud: MOST_CLOUD_FAULTS };
  const mayBeOverdue = dice.chance(25);

  const cloudWrite = (effect: Effect): [string, Mishap] => {
    const name = dice.pick(MISHAPS);
    const overdue = mayBeOverdue && dice.chance(60);
    const seconds = overdue
      ? windowOf(effect) + dice.between(1, isDelete(effect) ? 2 * QUARANTINE_SECONDS : 900)
      : name === 'late'
        ? dice.between(1, windowOf(effect) - 1)
        : 0;
    return overdue || name === 'late' ? [overdue ? 'overdue' : name, { lateBySeconds: seconds }] : [name, name];
  };
  const other = (effect: Effect): [string, Mishap] => {
    const name = dice.pick(MISHAPS);
    if (name !== 'late') return [name, name];
    return effect.write ? [name, { lateBySeconds: dice.between(1, 30) }] : ['lose-reply', 'lose-reply'];
  };

  run.fault = (effect) => {
    const side = effect.type === 'cloud-call' ? 'cloud' : 'aws';
    const changesCloud = side === 'cloud' && effect.write;
    if (left[side] === 0 || !dice.chance(changesCloud ? 45 : 4)) return undefined;
    left[side] -= 1;
    const [name, mishap] = changesCloud ? cloudWrite(effect) : other(effect);
    tally(`fault: ${name}`);
    return mishap;
  };
  run.bed.twice = () => dice.chance(10) && tally('fault: twice') > 0;
}

/** An upgrade promises nothing about an object that somebody else changes or destroys, and has its replacement already. */
const NOT_IN_UPGRADES = /behind its back|^replace$/;

function actsFor({ start }: Run, { name }: Scenario): [string, Act][] {
  // An edit of an expired manifest is a new resource or a refusal, by a race that the ledger cannot see.
  const acts = Object.entries({ ...(name !== 'expiry' && REQUESTS), ...INTERRUPTIONS });
  return start.upgrade ? acts.filter(([act]) => !NOT_IN_UPGRADES.test(act)) : acts;
}

/** Each act comes just before or after one of a task's writes to AWS, or once the operation is over. */
async function playActs(run: Run, scenario: Scenario, dice: Dice, tally: Tally): Promise<void> {
  const acts = actsFor(run, scenario);
  // An upgrade is long, and an act should be able to meet each part of it.
  const longestPause = run.upgrade ? 40 : 12;
  let left = dice.pick([0, 1, 1, 2, 2, 3, 4]);
  let countdown = dice.between(1, longestPause);
  let acting = false;
  const act = async (): Promise<void> => {
    const [name, perform] = dice.pick(acts);
    acting = true;
    run.look();
    const happened = await perform(run, scenario.subject, dice);
    run.note(`${name}${happened ? '' : ': not possible'}`);
    if (happened) tally(`act: ${name}`);
    left = run.ledger.state === 'kept' ? 0 : left - 1;
    countdown = dice.between(1, longestPause);
    acting = false;
  };
  run.bed.meanwhile = () => (left > 0 && !acting && --countdown <= 0 ? act() : undefined);
  for (await run.settle(); left > 0; await run.settle()) await act();
}

const RANDOM_PARTS = { random: SCENARIOS, 'random-upgrade': UPGRADE_SCENARIOS };

export function randomCase(part: keyof typeof RANDOM_PARTS, seed: string): Case {
  return {
    id: `${part}/${seed}`,
    async play(setting, tally) {
      const dice = new Dice(seed);
      const subject = dice.pick(dice.pick(TESTED_FAMILIES).subjects);
      const scenario = dice.pick(RANDOM_PARTS[part].filter((each) => each.subject.kind === subject.kind));
      const switches = switchesFor(cloudOf(subject.kind), dice);
      for (const [name, value] of Object.entries(switches)) tally(`switch: ${name}=${value}`);
      setting.trace?.(`${subject.kind} ${scenario.name} ${JSON.stringify(switches)}`);
      return Run.of(scenario, { ...setting, seed, switches }, async (run) => {
        if (switches.list_lag_seconds === LONG_LAG_SECONDS) run.ledger.causes.add('lagging list');
        injectFaults(run, dice, tally);
        await run.open();
        await playActs(run, scenario, dice, tally);
        return judge(run);
      });
    },
  };
}
