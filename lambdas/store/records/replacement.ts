import type { Resource } from './resource.ts';

/** All that a record holds about one cloud object. */
export type Slot = Pick<Resource, 'incarnation' | 'claim' | 'intent' | 'lapsedWrite' | 'observed'>;

/** A create-first replacement, for as long as it has a second object beside the resource's own. */
export interface Replacement {
  /** The second object is the old one during the `overlap`, and otherwise the new one. */
  stage: 'building' | 'overlap' | 'abandoned';
  second: Slot;
  since: number;
  /** The generation that the new object was begun for, and the last that the old one was brought to. */
  generation: number;
  formerGeneration: number;
  /** When the new object became the resource's. */
  readyAt?: number;
  /** The delete of the second object is `asked` for, or a cancel has `withdrawn` it. Else `policy.overlap` decides. */
  clearing?: 'asked' | 'withdrawn';
  /** Puts off the end of an overlap that a pause or protection made overdue. */
  notBefore?: number;
}

export const slotsOf = (resource: Resource): Slot[] =>
  resource.replacement ? [resource, resource.replacement.second] : [resource];

/** The second object becomes the resource's own, and that one the second. */
export function swapObjects(resource: Resource): void {
  const { replacement } = resource;
  if (!replacement) return;
  const { second } = replacement;
  const { incarnation, claim, intent, lapsedWrite, observed } = resource;
  replacement.second = { incarnation, claim, intent, lapsedWrite, observed };
  resource.incarnation = second.incarnation;
  resource.claim = second.claim;
  resource.intent = second.intent;
  resource.lapsedWrite = second.lapsedWrite;
  resource.observed = second.observed;
}

/** For reading. With the second object in the place of its own, all that deals with one object serves for that too. */
export function facingSecond(resource: Resource): Resource {
  const faced = { ...resource, replacement: resource.replacement && { ...resource.replacement } };
  swapObjects(faced);
  return faced;
}

/** The same, for a change. */
export function changeSecond(resource: Resource, change: (faced: Resource) => void): void {
  swapObjects(resource);
  change(resource);
  swapObjects(resource);
}

/** The record as its running operation sees it. */
export function facingWork(resource: Resource): Resource {
  return resource.state.type === 'running' && resource.state.lock.onSecond ? facingSecond(resource) : resource;
}
