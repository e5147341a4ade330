/** With `policy.drain`, nodes are cordoned and emptied before the write that removes them. */
import type { Turn } from '../../../model/contract/deployment.ts';
import { secondsOf } from '../../../model/manifest/duration.ts';
import type { Draining, DrainState, Removal } from '../../../model/nodes.ts';
import { isBound } from '../../store/records/incarnation.ts';
import type { Write } from '../../store/records/intent.ts';
import { admit } from '../admission/gate.ts';
import { nodeWrite } from '../decision/writes.ts';
import { noteUnfinished, noteWarnings } from '../lifecycle/journal.ts';
import { cordonedIn, forgetCordons } from '../lifecycle/nodes.ts';
import { span } from '../services.ts';
import { clip, listOf } from '../text.ts';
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

/** A lower number would let the cloud pick other nodes than those that were drained, so they are removed by id. */
async function byId(planning: Planning, draining: Draining, write: Write, removal: Removal): Promise<Write> {
  const { provider, situation } = planning;
  const { kind, target, object } = situation;
  if ('ids' in removal || !target || !object.observation || !kind.rolling) return write;
  const nodes = (await provider.listNodes(target)).filter(({ group }) => group === removal.group);
  if (nodes.length <= removal.downTo) return write;
  const ids = draining.leaving(object.observation, nodes, nodes.length - removal.downTo).map(({ id }) => id);
  const step = kind.rolling.remove(object.observation, removal.group, ids);
  return { ...nodeWrite(situation, step), standsFor: write.fingerprint };
}

/** Starts the drain's clock if this is a new one. Its time does not count against the operation's deadline. */
function isOutOfTime({ run }: Planning, { fingerprint }: Write, seconds: number): boolean {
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
  const message = clip(`The drain did not end within ${situation.resource.manifest.policy.drain}. ${waitingFor}`, 900);
  if (action !== 'restore') return run.fail(`${message} No node was removed for it.`);
  run.change(({ incarnation }, lock) => {
    if (isBound(incarnation) && incarnation.roll) incarnation.roll.size = undefined;
    noteUnfinished(lock, run.services.now(), message);
    noteWarnings(lock, [`The nodes that the roll added stay, and are billed. ${message}`]);
  });
  return run.proceed();
}

/** As `offer`, for a write that may remove nodes. */
export async function offerRemoval(planning: Planning, offered: Offered, removal: Removal | undefined): Promise<Turn> {
  const { run, provider, situation } = planning;
  const { draining, rolling } = situation.kind;
  const { resource } = situation;
  const seconds = secondsOf(resource.manifest.policy.drain ?? '');
  const { observation } = situation.object;
  const shrunk = seconds && observation && removal && 'group' in removal ? removal.group : undefined;
  // Machines that are not listed yet would count as removed, and the cloud would take running ones in their place.
  if (shrunk !== undefined && observation && rolling?.sizeOf(observation, shrunk).buying)
    return wait(run, 'Waiting for a purchase to end, so that the right nodes are drained.');
  const write = draining && seconds && removal ? await byId(planning, draining, offered.write, removal) : undefined;
  const ids = write?.removes ?? [];
  if (!draining || !seconds || !write || ids.length === 0) {
    const uncordoning = offered.write.role === 'delete' ? undefined : await uncordonOthers(planning, []);
    return uncordoning ?? offer(planning, offered);
  }

  // No pod is moved for a removal that would then be refused.
  const { action } = offered;
  const { authority, operation } = run.lock;
  const [obstacle] = (await admit(run.services, provider, { checkpoint: 'plan', resource, authority, action, write }))
    .obstacles;
  if (obstacle) return run.fail(obstacle.message);
  const uncordoning = await uncordonOthers(planning, ids);
  if (uncordoning) return uncordoning;

  const { schedulable, pods } = await inspect(planning, draining, ids);
  if (schedulable.length + pods.length === 0) return offer(planning, { ...offered, write });
  const last = operation.steps.at(-1);
  const blocker = last && !last.ended_at ? last.error?.message : undefined;
  const waitingFor =
    blocker ??
    `Waiting for these pods to go: ${listOf(
      pods.map(({ name }) => name),
      5,
    )}.`;
  if (isOutOfTime(planning, write, seconds)) return giveUp(planning, offered, waitingFor);

  if (schedulable.length > 0) {
    const cordons = schedulable.slice(0, NODES_AT_ONCE);
    return handToSender(planning, {
      ...offered,
      write: { ...nodeWrite(situation, draining.cordon(cordons)), cordons },
    });
  }
  const occupied = [...new Set(pods.flatMap(({ node, terminating }) => (terminating ? [] : [node])))];
  if (occupied.length === 0) return wait(run, waitingFor);
  // With the same nodes each time, the history shows one step and its attempts.
  const evicted = ids.length > NODES_AT_ONCE ? occupied.slice(0, NODES_AT_ONCE) : ids;
  return handToSender(planning, { ...offered, write: nodeWrite(situation, draining.evict(evicted)) }, blocker);
}
