/** What `renamed_from` asks of a plan and of an apply. */
import { FUNCTION_TIMEOUT_SECONDS } from '../../../model/contract/deployment.ts';
import { isRemoved, living, lockOf, type Resource } from '../../store/records/resource.ts';
import { renamesOf } from '../../store/renames.ts';
import { readResource } from '../../store/resources.ts';
import type { Stored } from '../../store/table.ts';
import { isStillBeingStored } from '../admission/dependencies.ts';
import { refuseIfStale } from '../admission/workspaces.ts';
import { authorOf, type Caller } from '../caller.ts';
import { finishRename, isBeingRenamed, rename, underName } from '../lifecycle/rename.ts';
import type { Services } from '../services.ts';
import { hasExpired, type Submission } from './proposal.ts';
import { Refusal } from './refusal.ts';
import { checkPreconditions, raiseCallersRevision, tooManyWriters } from './transaction.ts';

export interface Subject {
  /** The record that the manifest is about, under the manifest's name. */
  record: Resource | undefined;
  /** The item under that name. */
  target: Stored<Resource> | undefined;
  /** The resource that has to be renamed first. */
  source?: Stored<Resource>;
  /** Why `renamed_from` does nothing, where that may be a surprise. */
  warning?: string;
}

const MOST_ROUNDS = 20;

export async function readSubject(services: Services, submission: Submission): Promise<Subject> {
  const { manifest, renamedFrom: from } = submission;
  const { name } = manifest;
  const target = await readResource(services, name);
  const asItIs = { record: target?.value, target };
  if (from === undefined || from === name) return asItIs;

  const [source, renames] = await Promise.all([readResource(services, from), renamesOf(services, name)]);
  const done = renames.filter((each) => each.from === from && each.to === name);
  // The line has done its work, and must not catch the next resource that takes the old name.
  if (done.length > 0 && !done.some(({ uid }) => uid === source?.value.uid)) return asItIs;
  const former = source && underName(source.value, name);
  if (living(target?.value)) {
    const isAnother = living(former) && former?.uid !== target?.value.uid;
    return isAnother
      ? { ...asItIs, warning: `renamed_from does nothing, since both ${from} and ${name} exist.` }
      : asItIs;
  }
  if (former && !isRemoved(former)) return { record: former, target, source };
  // Or a new name would bring back what has expired.
  if (!target && hasExpired(former, submission)) return { record: former, target };
  return done.length > 0 ? asItIs : { ...asItIs, warning: `There is no ${from} to rename, so this is a new resource.` };
}

/** An execution knows its resource by name. One that waits for a hold has none. */
export function whyNotRenamedNow(source: Resource): string | undefined {
  const lock = lockOf(source);
  return lock && lock.stage.type !== 'held'
    ? `${source.name} cannot be renamed while its ${lock.operation.type} runs. Wait for that to end, or cancel it.`
    : undefined;
}

async function refuseIfBusy(services: Services, source: Resource): Promise<void> {
  const running = whyNotRenamedNow(source);
  if (running) throw new Refusal('conflict', running);
  for (const dependant of source.dependants) {
    if (!isStillBeingStored(services, dependant, (await readResource(services, dependant.name))?.value)) continue;
    const seconds = FUNCTION_TIMEOUT_SECONDS.api;
    throw new Refusal(
      'conflict',
      `${dependant.name} is just now being tied to ${source.name}. Try again in ${seconds} seconds.`,
    );
  }
}

/** Makes the rename that the manifest asks for, if any. `judge` throws if the apply that follows would be refused. */
export async function renameFirst(
  services: Services,
  submission: Submission,
  caller: Caller,
  judge: (record: Resource | undefined) => Promise<unknown>,
): Promise<void> {
  const { name } = submission.manifest;
  if (submission.renamedFrom === undefined) return;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const { record, source, target } = await readSubject(services, submission);
    // A tombstone from the old name, which the apply itself would not see.
    if (record && !source && !target) await judge(record);
    if (!source) return;
    if (isBeingRenamed(source.value)) {
      await finishRename(services, source.value);
      continue;
    }
    await refuseIfStale(services, caller);
    checkPreconditions(name, caller, record);
    await judge(record);
    await refuseIfBusy(services, source.value);
    await raiseCallersRevision(services, caller);
    await rename(services, source, target, name, authorOf(services, caller));
  }
  throw tooManyWriters(name);
}
