import type { OperationView, ResourceView } from '../../client/index.ts';
import { OWNER_TAG } from '../../model/kind.ts';
import type { InventoryItem } from '../../simulators/cloud.ts';
import { DAY, HOUR } from '../bed/bed.ts';
import { edited } from '../conformance/edits.ts';
import { excuseFor } from './excuses.ts';
import { type Cause, identityOf, type State, Violation } from './ledger.ts';
import type { Run } from './run.ts';
import { NAME } from './scenarios.ts';

/** `withdrawn` and `reported` converged once a person had asked again. In a `loss`, a late delete took an object. */
export type Ending = 'converged' | 'withdrawn' | `reported: ${Cause}` | 'loss';

const MOST_ROUNDS = 12;

/** Sweeps until a sweep starts nothing. */
async function comeToRest(run: Run): Promise<void> {
  const { bed } = run;
  await run.settle();
  // The cloud needs time too, to finish what landed last.
  await run.advance(Math.max(0, run.calmAt - bed.clock.now) / 1000 + HOUR / 2);
  // A cancelled expiry must come again by itself, an hour later.
  if (run.user.cancelled.expiry) await run.advance(HOUR);
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const started = bed.machines.all.length;
    await run.sweep();
    await run.settle();
    const [record] = bed.records;
    const waits =
      record?.intent ||
      record?.observed?.health.state === 'busy' ||
      record?.corrections.some(({ notBefore }) => notBefore > bed.clock.now);
    if (bed.machines.all.length === started && !waits) return;
    await run.advance(HOUR);
  }
  throw new Violation('at rest', `${MOST_ROUNDS} sweeps in a row found work.`);
}

async function historyOf({ bed, start }: Run): Promise<OperationView[]> {
  const page = await bed.api.listOperations(NAME, { limit: 100 }).catch(() => undefined);
  return (page?.items ?? []).filter(({ started_at }) => Date.parse(started_at) >= start.saved.now);
}

function judgeHistory(run: Run, history: OperationView[]): void {
  for (const { id, type, cause, status, error } of history) {
    run.note(`${type} (${cause}) ${status} ${error?.message ?? ''}`);
    const tookOver = status === 'cancelled' && /which took over/.test(error?.message ?? '');
    if (status !== 'succeeded' && !tookOver && !excuseFor(error?.message, run.ledger.causes))
      throw new Violation('operation ends well', `The ${type} ${status}: ${error?.message}`);
    if (!run.bed.events.some(({ type, detail }) => detail.operation?.id === id && type.toLowerCase().endsWith(status)))
      throw new Violation('events', `No event says that the ${type} ${status}.`);
  }
}

const duplicatesIn = (resource: ResourceView | undefined): unknown[] =>
  resource?.status.drift.flatMap(({ path, found }) => (path === '(duplicates)' ? found : [])) ?? [];

/** Whatever is billed is the resource's object, a duplicate that it reports, or was kept on purpose. */
function judgeRecords(run: Run, resource: ResourceView | undefined, history: OperationView[]): void {
  const kept = run.ledger.state === 'kept' ? history.flatMap(({ kept = [] }) => kept) : [];
  const { external_id, replacement } = resource?.status ?? {};
  const named = [
    external_id,
    replacement?.old.external_id,
    replacement?.new.external_id,
    ...duplicatesIn(resource),
    ...kept,
  ];
  const isNamed = ({ id, tags }: InventoryItem) =>
    named.includes(id) || named.includes(`any object tagged ${OWNER_TAG}=${tags[OWNER_TAG]}`);
  const orphan = run.look().find((item) => !isNamed(item));
  if (orphan) throw new Violation('recorded', `${orphan.id} is billed, and nothing names it.`);
}

/** An object that a late delete took, and that is still wanted, is reported with that cause and in an event. */
function judgeLoss(run: Run, resource: ResourceView | undefined): void {
  const { ledger, bed } = run;
  const last = [...ledger.seen.keys()].at(-1) ?? '';
  if (!ledger.lost.has(last) || ledger.state !== 'present') return;
  const reason = resource?.status.drift.find(({ path }) => path === '(object)')?.reason;
  if (!reason?.includes('may have landed late'))
    throw new Violation('loss is reported', `A late delete took ${last}. It says: ${reason}`);
  if (!bed.events.some(({ type, detail }) => type === 'Drift Found' && detail.paths?.includes('(object)')))
    throw new Violation('loss is reported', `No event says that ${last} has gone.`);
}

/** How the cloud and the resource fall short of the newest accepted request. */
function shortfalls(run: Run, resource: ResourceView | undefined, state = run.ledger.state): string[] {
  const { ledger } = run;
  const inventory = run.look();
  const phase = { present: 'ready', asleep: 'asleep', gone: undefined, kept: undefined }[state];
  const objects = { present: 1, asleep: 0, gone: 0, kept: inventory.length }[state];
  return [
    ...(inventory.length === objects ? [] : [`the cloud holds ${inventory.length} objects, not ${objects}`]),
    ...(state === 'present' && inventory.length === 1 ? inventory.flatMap((item) => ledger.differences(item)) : []),
    ...(resource?.status.phase === phase ? [] : [`the phase is ${resource?.status.phase}, not ${phase}`]),
  ];
}

/** The states that a cancel may have left. A cancelled delete may leave the object that it was meant for, and no other. */
function fallbacksOf(run: Run): State[] {
  const { deleteOf } = run.user.cancelled;
  const spared = run.look().some((item) => deleteOf?.includes(identityOf(item)));
  return spared ? [...run.ledger.fallbacks, 'present'] : run.ledger.fallbacks;
}

const refusedAgain = ({ user }: Run) =>
  new Violation('converged', `Asking again was refused: ${user.refusal?.message}`);

/** Does what the report asks of a person. */
async function actOnReport(run: Run, resource: ResourceView): Promise<void> {
  const { ledger, user, bed } = run;
  run.note(`acting on: ${resource.status.message}`);
  for (const id of duplicatesIn(resource)) bed.simulation.holderOf(String(id))?.remove(String(id));
  const irreversible = resource.status.drift.filter(({ reason }) => reason?.includes("Declare the cloud's value"));
  const manifest = await edited(
    ledger.manifest,
    Object.fromEntries(irreversible.map(({ path, found }) => [path, found])),
  );
  const accepted = ledger.state === 'gone' ? await user.remove() : await user.put(manifest, ledger.consented);
  if (!accepted) throw refusedAgain(run);
}

/** Asks again for a state whose request was cancelled. After that, nothing is excused. */
async function judgeSecondTry(run: Run): Promise<void> {
  const { ledger, user } = run;
  const { state } = ledger;
  const askAgain = () => (state === 'gone' ? user.remove() : user.override(state === 'asleep' ? 'sleep' : 'wake'));
  if (fallbacksOf(run).length > 0 && !(await askAgain())) throw refusedAgain(run);
  // An apply that joined a sleep or a wake was cancelled with it, and only another apply finishes it.
  const reapplies = user.cancelled.apply && state === 'present';
  if (reapplies && !(await user.put(ledger.manifest, ledger.consented))) throw refusedAgain(run);
  await comeToRest(run);
  const after = await user.read();
  const left = shortfalls(run, after);
  if (left.length > 0)
    throw new Violation('converged', `After asking again, ${left.join('; ')}. ${after?.status.message}`);
}

/** A second object outlasts its operation only where its delete was cancelled. Asking again must then remove it. */
async function judgeSecondObject(run: Run): Promise<Ending | undefined> {
  const { ledger, user, start } = run;
  const { replacement } = (await user.read())?.status ?? {};
  const former = start.upgrade?.former;
  if (!replacement || !former || ledger.state !== 'present') return undefined;
  const second = replacement.stage === 'abandoned' ? 'new' : 'old';
  if (user.cancelled.clearing !== second)
    throw new Violation('converged', `The ${second} object is left, at the stage ${replacement.stage}.`);
  if (!(await user.upgrade(second === 'old' ? 'promote' : 'abort'))) throw refusedAgain(run);
  // Only the first abort takes the manifest back.
  if (second === 'new' && !('ask' in start.opening)) {
    ledger.manifest = former;
    ledger.doomed.clear();
  }
  await comeToRest(run);
  return 'withdrawn';
}

/** Every node is new, or is so once a roll that was ended or failed has been asked for again. */
async function judgeRoll(run: Run): Promise<Ending | undefined> {
  const { ledger, user, upgrade } = run;
  const outdated = () => (ledger.state === 'present' ? (upgrade?.outdatedIn(run.look()) ?? 0) : 0);
  if (outdated() === 0) return undefined;
  if (!user.endedRoll && !ledger.causes.has('failing build'))
    throw new Violation('converged', `${outdated()} nodes are still outdated.`);
  if (!(await user.upgrade('roll'))) throw refusedAgain(run);
  await comeToRest(run);
  const resource = await user.read();
  const left = [...shortfalls(run, resource), ...(outdated() > 0 ? [`${outdated()} nodes are outdated`] : [])];
  if (left.length > 0)
    throw new Violation('converged', `After rolling again, ${left.join('; ')}. ${resource?.status.message}`);
  return 'withdrawn';
}

async function judgeRest(run: Run): Promise<void> {
  const { bed, ledger } = run;
  const state = () => JSON.stringify([bed.writes.length, bed.machines.all.length, run.look().map(identityOf)]);
  const before = state();
  // Past the day for which a tombstone keeps looking.
  await run.advance(DAY + 2 * HOUR);
  await run.sweep();
  await run.settle();
  if (state() !== before) throw new Violation('at rest', `A check a day later did something: ${bed.writes.at(-1)}`);
  const claims = bed.table.items.filter(({ pk }) => pk.startsWith('claim#')).length;
  if (claims !== (ledger.state === 'present' ? 1 : 0)) throw new Violation('no lock', `${claims} claims are left.`);
}

/** Stops the faults, and holds the run to every invariant. */
export async function judge(run: Run): Promise<Ending> {
  const { bed, ledger, user } = run;
  run.fault = () => undefined;
  bed.twice = () => false;
  bed.meanwhile = () => undefined;
  await comeToRest(run);
  const cleared = await judgeSecondObject(run);
  const [resource, history] = [await user.read(), await historyOf(run)];
  judgeHistory(run, history);
  judgeRecords(run, resource, history);
  judgeLoss(run, resource);

  for (const name of Object.keys(run.start.upgrade?.failing ?? {})) bed.simulation.switches.delete(name);

  let ending: Ending = 'converged';
  const missing = shortfalls(run, resource);
  const fellBack = fallbacksOf(run).some((state) => shortfalls(run, resource, state).length === 0);
  if (missing.length > 0 && fellBack) ending = 'withdrawn';
  else if (missing.length > 0) {
    const reports = resource?.status.phase === 'failed' || resource?.status.phase === 'drifted';
    const excuse = reports && excuseFor(resource.status.message, ledger.causes);
    if (!excuse) throw new Violation('converged', `${missing.join('; ')}. It says: ${resource?.status.message}`);
    ending = `reported: ${excuse}`;
    await actOnReport(run, resource);
  }
  if (ending !== 'converged') await judgeSecondTry(run);
  const rolled = await judgeRoll(run);
  if (ending === 'converged') ending = cleared ?? rolled ?? ending;
  await judgeRest(run);
  const leak = run.leak();
  if (leak) throw new Violation('no secret', leak);
  return ledger.lost.size > 0 ? 'loss' : ending;
}
