import { Bed } from '../../bed/bed.ts';
import { TESTED_FAMILIES } from '../../conformance/families.ts';
import { Dice } from '../dice.ts';
import { chooseAct } from './acts.ts';
import { Company } from './company.ts';
import { Life, type Watchers } from './life.ts';
import { Breach, DAY, type Invariant } from './oracle/terms.ts';
import { Pipelines } from './pipelines.ts';
import { apply, someTime } from './requests.ts';
import { Specimen } from './specimen.ts';
import { hideExpiries } from './troubles.ts';

const ACTS_IN_A_LIFE = 10;
/** Every rule fires in it. */
const LAST_WEEK = 7 * DAY;
/** Long waits spare polls. */
const WAIT_SECONDS = 1200;
/** How a life's account signs in. Temporary credentials last an hour, so a life sees many expire. */
const SIGN_INS = ['a key', 'a key', 'tokens', 'tokens that expire unforeseen'];

const SHARED_PERCENT = 33;

export interface Setting extends Watchers {
  /** Changes the product from outside. */
  mutation?: (bed: Bed) => void;
}

export interface Verdict {
  invariant: Invariant;
  message: string;
}

/** Features meet most often in the middle of an operation, so many acts are timed to land there. */
async function pause(life: Life): Promise<void> {
  const { dice, oracle } = life;
  if (dice.chance(oracle.running ? 45 : 15)) return life.passStates(dice.between(0, 8));
  if (dice.chance(55)) return life.pass(someTime(life));
  await life.passUntilBusy(4 * DAY);
  await life.passStates(dice.between(0, 6));
}

async function play(life: Life, pipelines: Pipelines): Promise<void> {
  for (const [name, value] of Object.entries(life.specimen.subject.secrets ?? {})) await life.storeSecret(name, value);
  await life.pass(life.dice.between(1, 7 * 86_400) * 1000);
  const start = life.now;
  await life.does(async () => void (await apply(life)));
  if (life.dice.chance(70)) await life.pass(someTime(life));
  for (let acts = 0; acts < ACTS_IN_A_LIFE; acts++) {
    await pause(life);
    await pipelines.perhapsRun();
    const [name, { perform }] = chooseAct(life);
    await life.does(async () => {
      if (await perform(life)) life.count(`life act: ${name}`);
    });
  }
  await pause(life);
  await life.endTroubles();
  await life.pass(LAST_WEEK);
  for (let day = DAY; day <= life.now - start; day += DAY) life.count('life days');
}

/** Plays the life that this seed names. Returns what was wrong with it, if anything. */
export async function live(seed: string, setting: Setting): Promise<Verdict | undefined> {
  const dice = new Dice(`life ${seed}`);
  const subject = dice.pick(dice.pick(TESTED_FAMILIES).subjects);
  const signIn = new Dice(`account ${seed}`).pick(SIGN_INS);
  const federated = signIn !== 'a key';
  const bed = await Bed.open({ seed, federated, direct: true, sweepSeconds: 0, shortestWait: WAIT_SECONDS });
  if (signIn === 'tokens that expire unforeseen') hideExpiries(bed);
  setting.mutation?.(bed);
  const life = new Life(bed, dice, new Specimen(subject), setting);
  const people = new Dice(`people ${seed}`);
  const hasRules = people.chance(SHARED_PERCENT);
  if (hasRules) life.api = new Company(life, people).api;
  setting.count(`life with: ${hasRules ? 'rules' : 'no rules'}`);
  setting.count(`life of: ${subject.kind}`);
  setting.count(`life with: ${signIn}`);
  setting.trace?.(`${subject.kind} with ${signIn}${hasRules ? ' and rules' : ''}; values are nodes/team/shift/model`);
  try {
    await play(life, new Pipelines(life, new Dice(`pipelines ${seed}`)));
    return undefined;
  } catch (error) {
    const isBreach = error instanceof Breach;
    life.story.tell('(now)');
    const message = `${isBreach ? error.message : Object(error).stack}\n  A life of ${subject.kind}:\n${life.story.ending}`;
    return { invariant: isBreach ? error.invariant : 'no stray error', message };
  }
}
