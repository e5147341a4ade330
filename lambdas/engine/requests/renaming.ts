/** What `renamed_from` asks of a plan and of an apply. */
import { FUNCTION_TIMEOUT_SECONDS } from '../../../model/contract/deployment.ts';
import { cloudNameOf } from '../../../model/manifest/cloud-name.ts';
import { isRemoved, living, lockOf, type Resource } from '../../store/records/resource.ts';
import { type Rename, renamesOf } from '../../store/renames.ts';
import { readResource } from '../../store/resources.ts';
import type { Stored } from '../../store/table.ts';
import { Access } from '../admission/access.ts';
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
  /** Why `renamed_from` does nothing, though it has never done its work. */
  unmet?: string;
}

const MOST_ROUNDS = 20;

/**
 * Once the line has done its work, it must not catch the next resource that takes the old name. A resource that describes
 * the same object is another matter: that is how a reverted rename is made again.
 */
function isSpent({ kind, manifest }: Submission, done: Rename[], source: Resource | undefined): boolean {
  if (done.length === 0 || done.some(({ uid }) => uid === source?.uid)) return false;
  return source?.manifest.kind !== kind.name || cloudNameOf(kind, source.manifest) !== cloudNameOf(kind, manifest);
}

export async function readSubject(services: Services, submission: Submission, caller: Caller): Promise<Subject> {
  const { manifest, renamedFrom: from } = submission;
  const { name } = manifest;
  const target = await readResource(services, name);
  const asItIs = { record: target?.value, target };
  if (from === undefined || from === name) return asItIs;

  const [source, renames] = await Promise.all([readResource(services, from), renamesOf(services, name)]);
  const done = renames.filter((each) => each.from === from && each.to === name);
  if (isSpent(submission, done, source?.value)) return asItIs;
  // As it will be halfway through the rename, when its holds still go by the old name.
  const former = source && { ...underName(source.value, name), renamedFrom: { id: '', name: from } };
  if (living(target?.value)) {
    const isAnother = done.length === 0 && living(former) && former?.uid !== target?.value.uid;
    return isAnother
      ? { ...asItIs, unmet: `renamed_from does nothing, since both ${from} and ${name} exist.` }
      : asItIs;
  }
  if (former && !isRemoved(former)) {
    new Access(services, caller).require('resources', from);
    return { record: former, target, source };
  }
  // A manifest that has expired stays expired under a new name.
  if (!target && hasExpired(former, submission)) return { record: former, target };
  return done.length > 0 ? asItIs : { ...asItIs, unmet: `There is no ${from} to rename, so this is a new resource.` };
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
  judge: (record: Resource | undefined, renames?: string) => Promise<unknown>,
): Promise<void> {
  const { name } = submission.manifest;
  if (submission.renamedFrom === undefined) return;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const { record, source, target } = await readSubject(services, submission, caller);
    // It expired under the old name. The apply would find nothing under the new one, so it is refused here.
    if (record && !source && !target) await judge(record);
    if (!source) return;
    if (isBeingRenamed(source.value)) {
      await finishRename(services, source.value);
      continue;
    }
    await refuseIfStale(services, caller);
    checkPreconditions(name, caller, record);
    await refuseIfBusy(services, source.value);
    await judge(record, source.value.name);
    await raiseCallersRevision(services, caller);
    await rename(services, source, target, name, authorOf(services, caller));
  }
  throw tooManyWriters(name);
}
