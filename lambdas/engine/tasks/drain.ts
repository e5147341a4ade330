/** With `policy.drain`, nodes are cordoned and emptied before the write that removes them. */
import type { Turn } from '../../../model/contract/deployment.ts';
import { secondsOf } from '../../../model/manifest/duration.ts';
import type { Draining, DrainState, Removal } from '../../../model/nodes.ts';
import { isBound } from '../../store/records/incarnation.ts';
import type { Write } from '../../store/records/intent.ts';
import type { Shrink } from '../../store/records/lock.ts';
import { admit } from '../admission/gate.ts';
import { nodeWrite } from '../decision/writes.ts';
import { noteUnfinished, noteWarnings } from '../lifecycle/journal.ts';
import { cordonedIn, forgetCordons } from '../lifecycle/nodes.ts';
import { span } from '../services.ts';
import { clip, listOf, sentences } from '../text.ts';
import { handToSender, type Offered, offer, type Planning, wait } from './offer.ts';

const NODES_AT_ONCE = 50;
/** What is left of an operation's time once its drain has run out, so that the drain is the one to say why. */
const SPARE_SECONDS = 300;

function inspect(
  { provider, situation: { target } }: Planning,
  draining: Draining,
  ids: string[],
): Promise<DrainState> {
  if (!target) throw new Error('Only an object that was found has nodes.');
  return provider.call((client) => draining.inspect(client, target, ids));
}

/** Gives pods again to the nodes that Drover cordoned, but for these. Undefined once there is none. */
export async function uncordonOthers(planning: Planning, leaving: string[]): Promise<Turn | undefined> {
  const { run, situation } = planning;
  const { draining } = situation.kind;
  const others = cordonedIn(run.resource).filter((id) => !leaving.includes(id));
  if (!draining || others.length === 0) return undefined;
  const { cordoned } = await inspect(planning, draining, others);
  const freed = others.filter((id) => !cordoned.includes(id));
  run.change((resource) => forgetCordons(resource, freed));
  if (cordoned.length === 0) return undefined;
  const write = nodeWrite(situation, draining.uncordon(cordoned.slice(0, NODES_AT_ONCE)));
  return offer(planning, { action: 'restore', write, desired: situation.desiredSpec });
}

/** Starts the drain's clock if this is a new one. Its time does not count against the operation's deadline. */
function isOutOfTime({ run }: Planning, write: Write, seconds: number): boolean {
  const fingerprint = write.standsFor ?? write.fingerprint;
  const { services, lock } = run;
  const since = lock.drain?.fingerprint === fingerprint ? lock.drain.since : services.now();
  run.change((_, changing) => {
    changing.drain = { fingerprint, since };
    changing.deadline = Math.max(changing.deadline, since + span(services, seconds + SPARE_SECONDS));
    // An eviction that a budget forbids is tried again at an even pace.
    changing.setbacks = 0;
  });
  return services.now() > since + span(services, seconds);
}

/** A roll that cannot drain the nodes that it added leaves them, so that the rest is still put back. */
function giveUp({ run, situation }: Planning, { action }: Offered, waitingFor: string): Promise<Turn> {
  const { drain } = situation.resource.manifest.policy;
  const message = clip(sentences([`The drain did not end within ${drain}.`, waitingFor]), 900);
  if (action !== 'restore') return run.fail(sentences([message, 'No node was removed for it.']));
  run.change(({ incarnation }, lock) => {
    if (isBound(incarnation) && incarnation.roll) incarnation.roll.size = undefined;
    noteUnfinished(lock, run.services.now(), message);
    noteWarnings(lock, [`The nodes that the roll added stay, and are billed. ${message}`]);
  });
  return run.proceed();
}

async function offerUndrained(planning: Planning, offered: Offered): Promise<Turn> {
  const uncordoning = offered.write.role === 'delete' ? undefined : await uncordonOthers(planning, []);
  return uncordoning ?? offer(planning, offered);
}

/** Makes the next move of the drain, and offers the write once its nodes are empty. */
async function drainFor(planning: Planning, draining: Draining, seconds: number, offered: Offered): Promise<Turn> {
  const { run, provider, situation } = planning;
  const { action, write } = offered;
  const ids = write.removes ?? [];
  if (ids.length === 0) return offerUndrained(planning, offered);
  // No pod is moved for a removal that would then be refused.
  const { authority, operation } = run.lock;
  const request = { checkpoint: 'plan', resource: situation.resource, authority, action, write } as const;
  const [obstacle] = (await admit(run.services, provider, request)).obstacles;
  if (obstacle) return run.fail(obstacle.message);
  const uncordoning = await uncordonOthers(planning, ids);
  if (uncordoning) return uncordoning;

  const { schedulable, pods } = await inspect(planning, draining, ids);
  if (schedulable.length + pods.length === 0) return offer(planning, offered);
  const last = operation.steps.at(-1);
  const blocker = last && !last.ended_at ? last.error?.message : undefined;
  const names = pods.map(({ name }) => name);
  const waitingFor = blocker ?? `Waiting for these pods to go: ${listOf(names, 5)}.`;
  if (isOutOfTime(planning, write, seconds)) return giveUp(planning, offered, waitingFor);

  if (schedulable.length > 0) {
    const cordons = schedulable.slice(0, NODES_AT_ONCE);
    const cordon = { ...nodeWrite(situation, draining.cordon(cordons)), cordons };
    return handToSender(planning, { ...offered, write: cordon });
  }
  const occupied = [...new Set(pods.flatMap(({ node, terminating }) => (terminating ? [] : [node])))];
  if (occupied.length === 0) return wait(run, waitingFor);
  // With the same nodes each time, the history shows one step and its attempts.
  const evicted = ids.length > NODES_AT_ONCE ? occupied.slice(0, NODES_AT_ONCE) : ids;
  return handToSender(planning, { ...offered, write: nodeWrite(situation, draining.evict(evicted)) }, blocker);
}

/** As `offer`, for a write that may remove nodes. */
export async function offerRemoval(planning: Planning, offered: Offered, removal: Removal | undefined): Promise<Turn> {
  const { run, provider, situation } = planning;
  const { kind, resource, target, object } = situation;
  const { draining, rolling } = kind;
  const seconds = secondsOf(resource.manifest.policy.drain ?? '');
  if (!draining || !rolling || !seconds || !removal || !target || !object.observation)
    return offerUndrained(planning, offered);
  if ('ids' in removal) return drainFor(planning, draining, seconds, offered);

  // A lower number would let the cloud pick other nodes than the drained ones, so a shrink removes them by id.
  const { group, downTo } = removal;
  if (rolling.sizeOf(object.observation, group).buying)
    return wait(run, 'Waiting for a purchase to end, so that the right nodes are drained.');
  const nodes = (await provider.listNodes(target)).filter((node) => node.group === group);
  const ids = draining.leaving(object.observation, nodes, nodes.length - downTo).map(({ id }) => id);
  const begun = run.lock.shrink;
  const isBegun = begun?.group === group && begun.downTo === downTo;
  const shrink: Shrink = isBegun ? begun : { fingerprint: offered.write.fingerprint, group, downTo };
  const { fingerprint } = shrink;
  run.change((_, lock) => {
    lock.shrink = shrink;
  });
  // If the same shrink is due although its nodes have gone, the cloud buys them again.
  const isRefilled = fingerprint === offered.write.fingerprint && shrink.hasRemoved;
  if (isRefilled && ids.length === 0 && kind.readiness?.(object.observation).state === 'pending')
    return wait(run, 'Waiting for the nodes that the cloud buys again.');
  const step = isRefilled ? draining.shrink(object.observation, ids) : rolling.remove(object.observation, group, ids);
  const write = ids.length > 0 ? nodeWrite(situation, step) : { ...offered.write, removes: ids };
  return drainFor(planning, draining, seconds, { ...offered, write: { ...write, standsFor: fingerprint } });
}
