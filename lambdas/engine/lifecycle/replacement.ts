/** The stages of a create-first replacement. Each function takes the record as it is stored, not facing the second object. */
import type { Block } from '../../../model/spec/paths.ts';
import type { Lock } from '../../store/records/lock.ts';
import { changeSecond, facingWork, swapObjects } from '../../store/records/replacement.ts';
import { lockOf, type Resource } from '../../store/records/resource.ts';
import { overlapSeconds } from '../decision/overlap.ts';
import type { Services } from '../services.ts';
import { addRequest } from './history.ts';
import { retire, wantClaim } from './incarnation.ts';
import { noteAttempt } from './journal.ts';

const DROVER = { name: 'drover:replacement' };

/** The operation goes on with the other object, whose open write it settles first. */
export function turnTo(resource: Resource, lock: Lock, object: 'own' | 'second'): void {
  lock.onSecond = object === 'second' || undefined;
  lock.stage = { type: 'planning' };
  lock.done = [];
  lock.drain = undefined;
  const { intent } = facingWork(resource);
  if (intent) noteAttempt(lock, intent, intent.at);
}

/** `applied` is the old object's spec, with the newest values of the fields that steer its delete. */
export function beginReplacement(services: Services, resource: Resource, lock: Lock, applied: Block): void {
  const { generation, observedGeneration, incarnation } = resource;
  if (incarnation) incarnation.applied = applied;
  resource.replacement = {
    stage: 'building',
    second: {},
    since: services.now(),
    generation,
    formerGeneration: Math.max(observedGeneration, 1),
  };
  turnTo(resource, lock, 'second');
}

/** What was known of one object's drift and failures says nothing of the other's. */
function changeObjects(resource: Resource): void {
  swapObjects(resource);
  resource.corrections = [];
  for (const type of ['drift', 'schedule', 'roll', 'clear'] as const) delete resource.failures[type];
}

/** The new object becomes the resource's, and the old one the second. */
export function handOver(services: Services, resource: Resource, lock: Lock): void {
  const { replacement, manifest } = resource;
  if (!replacement) return;
  const old = resource.incarnation?.externalId;
  changeObjects(resource);
  replacement.stage = 'overlap';
  replacement.readyAt = services.now();
  if (overlapSeconds(manifest.policy) === 0) replacement.clearing = 'asked';
  turnTo(resource, lock, 'own');
  const summary = `Moved from ${old} to the new object ${resource.incarnation?.externalId}.`;
  addRequest(services, resource, DROVER, { event: 'hand-over', summary });
}

/** The second object is gone, or never came. */
export function endReplacement(services: Services, resource: Resource): void {
  const { replacement } = resource;
  if (!replacement) return;
  const id = replacement.second.incarnation?.externalId;
  changeSecond(resource, (faced) => {
    retire(services, faced);
    wantClaim(faced, undefined);
  });
  resource.replacement = undefined;
  delete resource.failures.clear;
  const lock = lockOf(resource);
  if (lock) turnTo(resource, lock, 'own');
  const summary = `The ${replacement.stage === 'overlap' ? 'old' : 'new'} object ${id} is gone.`;
  if (id) addRequest(services, resource, DROVER, { event: 'clear', summary });
}

/** The old object is the resource's, or is so again, and the new one is to be deleted. */
export function abandonReplacement(resource: Resource): void {
  const { replacement } = resource;
  if (!replacement) return;
  if (replacement.stage === 'overlap') changeObjects(resource);
  replacement.stage = 'abandoned';
  replacement.clearing = 'asked';
}

/** Only the apply that began a new object builds it, so it is given up when that ends or asks for something else. */
export function abandonIfBuilding(resource: Resource): void {
  if (resource.replacement?.stage === 'building') abandonReplacement(resource);
}
