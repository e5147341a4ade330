/** What a record knows of single nodes: which are outdated, which Drover has cordoned, and what a roll has changed. */
import type { Node } from '../../../model/nodes.ts';
import { isBound } from '../../store/records/incarnation.ts';
import type { Write } from '../../store/records/intent.ts';
import type { Slot } from '../../store/records/replacement.ts';

const unlessEmpty = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);

export const outdatedIn = ({ incarnation }: Slot): string[] => (isBound(incarnation) && incarnation.outdated) || [];

export const cordonedIn = ({ incarnation }: Slot): string[] => (isBound(incarnation) && incarnation.cordoned) || [];

export const needsRestoring = ({ incarnation }: Slot): boolean =>
  isBound(incarnation) && (incarnation.roll ?? incarnation.cordoned) !== undefined;

/** Forgets the outdated nodes that have gone, and adds those of a group that has just got new settings. */
export function recordNodes(slot: Slot, nodes: Node[] | undefined, outdatedGroup?: string): void {
  if (!nodes || !isBound(slot.incarnation)) return;
  const known = new Set(outdatedIn(slot));
  const outdated = nodes.filter(({ id, group }) => known.has(id) || group === outdatedGroup);
  slot.incarnation.outdated = unlessEmpty(outdated.map(({ id }) => id));
}

/** Stored with the intent, so that whatever becomes of the write, what it may have changed is put back. */
export function recordBorrowing(slot: Slot, { roll, cordons = [] }: Write): void {
  const { incarnation } = slot;
  if (!isBound(incarnation)) return;
  incarnation.roll = roll ?? incarnation.roll;
  incarnation.cordoned = unlessEmpty([...new Set([...cordonedIn(slot), ...cordons])]);
}

/** These nodes have gone, or take pods again. */
export function forgetCordons(slot: Slot, ids: string[] = []): void {
  if (isBound(slot.incarnation))
    slot.incarnation.cordoned = unlessEmpty(cordonedIn(slot).filter((id) => !ids.includes(id)));
}

export function forgetRoll({ incarnation }: Slot): void {
  if (isBound(incarnation)) incarnation.roll = undefined;
}

export function giveUpRestoring(slot: Slot): void {
  forgetRoll(slot);
  forgetCordons(slot, cordonedIn(slot));
}
