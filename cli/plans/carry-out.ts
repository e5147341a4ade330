import type { DroverClient, PutOptions, WriteOptions } from '../../client/index.ts';
import { asReviewed } from '../../client/reviewed.ts';
import type { Job } from '../operations/jobs.ts';
import { awaitedBy, type Outcome } from '../operations/outcomes.ts';
import { follow } from '../operations/perform.ts';
import { yellow } from '../output/text.ts';
import type { Session } from '../session.ts';
import { applyOptionsOf, type Changeset } from './changeset.ts';
import { changesAnything, isSkipped, type Planned, refusedIn } from './planning.ts';
import { removalJob } from './removals.ts';
import { CHANGED_SINCE } from './staleness.ts';

export interface CarryOutOptions extends WriteOptions {
  replace?: string[];
  keepGoing?: boolean;
  wait: boolean;
  /** What to do about the jobs that Ctrl-C left unsent, if not to run the command again. */
  toSendTheRest?: string;
}

function idleWords(planned: Planned): string | undefined {
  const { renames } = planned.plan;
  if (renames) return `Renamed from ${renames}; the cloud needs no change`;
  return changesAnything(planned) ? 'Stored; the cloud needs no change' : undefined;
}

function applyJob(client: DroverClient, planned: Planned, options: PutOptions): Job {
  const { name, after, document, plan, revive, locate } = planned;
  // An object that has appeared since the plan was not part of it.
  const rebuild = planned.rebuild && plan.purpose === 'replace';
  return {
    name,
    after,
    idle: idleWords(planned),
    send: async () =>
      (await client.putResource(name, document, { ...options, ...asReviewed(plan), rebuild, revive })).operation,
    explain({ code, errors }) {
      if (code === 'stale') return [{ message: errors[0]?.message ?? CHANGED_SINCE }];
      return locate ? errors.map(locate) : errors;
    },
  };
}

/** The name of a resource whose apply the deletes must not go ahead without. */
function obstacleToPruning(
  { problems, newcomers = [] }: Changeset,
  applied: Outcome[],
  keepGoing = false,
): string | undefined {
  const unfinished = applied
    .filter((outcome) => outcome.status !== 'succeeded' && outcome.status !== 'idle' && !awaitedBy(outcome))
    .map(({ name }) => name);
  return keepGoing ? [...unfinished, ...refusedIn(problems)].find((name) => newcomers.includes(name)) : unfinished[0];
}

/** Sends the manifests and, once their operations have ended, the deletes. */
export async function carryOut(session: Session, changeset: Changeset, options: CarryOutOptions): Promise<Outcome[]> {
  const { plans, removals, workspace, revision } = changeset;
  const { replace = [], message, failOnHold, keepGoing, wait, toSendTheRest } = options;
  const client = await session.client();
  const terms = { ...applyOptionsOf(changeset), message, failOnHold };
  const jobs = plans
    .filter((planned) => !isSkipped(planned))
    .map((planned) => applyJob(client, planned, { ...terms, replace: replace.includes(planned.name) }));
  const following = { wait, waitForApproval: wait, failOnHold, toSendTheRest };
  const applied = await follow(session, jobs, { ...following, wait: wait || removals.length > 0 });
  if (removals.length === 0) return applied;

  const leaveUnpruned = (reason: string, waits_for?: string): Outcome[] => {
    session.narrator.print([yellow(`Nothing was pruned, since ${reason}.`)]);
    return [...applied, ...removals.map(({ name }): Outcome => ({ name, status: 'skipped', waits_for }))];
  };
  if (session.wasInterrupted) return leaveUnpruned('the apply was interrupted');
  const obstacle = obstacleToPruning(changeset, applied, keepGoing);
  if (obstacle) return leaveUnpruned(`the apply of ${obstacle} did not succeed`);
  const awaited = applied.map(awaitedBy).find(Boolean);
  if (awaited) return leaveUnpruned(`the apply of ${awaited} awaits approval`, awaited);
  const deletes = removals.map((removal) => removalJob(client, removal, { workspace, revision, message, failOnHold }));
  return [...applied, ...(await follow(session, deletes, { ...following, oneAfterAnother: true }))];
}
