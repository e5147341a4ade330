import { type Firing, pastFirings, valuesAfter } from '../../../model/manifest/schedule.ts';
import { digest } from '../../../model/spec/digest.ts';
import type { Block } from '../../../model/spec/paths.ts';
import { hasObject, lockOf, type Override, type Resource } from '../../store/records/resource.ts';
import { isProtected } from '../admission/protection.ts';

/** What the manifest, its schedule and any override ask for at one moment. */
export interface DesiredState {
  present: boolean;
  /** The same, but for `policy.protect`. */
  presentUnprotected: boolean;
  /** The scheduled values in force, by field path. */
  values: Block;
  /** Each rule's latest firing, oldest first. */
  firings: Firing[];
  /** Changes whenever the generation, `present` or `values` does. */
  key: string;
}

/** The override, unless a rule has decided the state since it was made. */
export function overrideInForce({ manifest, override, pausedAt }: Resource, now: number): Override | undefined {
  if (!override) return undefined;
  const firings = pastFirings(manifest.schedule, pausedAt ?? now);
  return firings.some(({ rule, at }) => rule.state && at > override.since) ? undefined : override;
}

/** It has an object, or is between the two of a replacement. */
const isAwake = (resource: Resource): boolean =>
  hasObject(resource) || lockOf(resource)?.operation.purpose === 'replace';

function isPresentByRules(resource: Resource, firings: Firing[]): boolean {
  const { manifest, createdAt, pausedAt } = resource;
  const last = firings.findLast(({ rule }) => rule.state);
  if (last?.rule.state !== 'absent') return true;
  // No rule deletes an object that was imported after it fired, nor any during a pause.
  if (manifest.external_id !== undefined && last.at < createdAt) return true;
  return pausedAt !== undefined && isAwake(resource);
}

function isPresentByOverride(resource: Resource, { present, ends }: Override, now: number): boolean {
  if (!ends || now < ends.at || ends.present === present) return present;
  // One whose time runs out during a pause asks for nothing more, and its end waits for the pause to be lifted.
  return ends.at > (resource.pausedAt ?? now) ? isAwake(resource) : ends.present;
}

/** Protection asks for the object too, but not where that would finish the apply that brought it. */
export const isWakeWanted = ({ failures }: Resource, { present, presentUnprotected }: DesiredState): boolean =>
  failures.apply ? presentUnprotected : present;

export function desiredStateOf(resource: Resource, now: number): DesiredState {
  // A pause stops the schedule's clock.
  const firings = pastFirings(resource.manifest.schedule, resource.pausedAt ?? now);
  const override = overrideInForce(resource, now);
  const presentUnprotected = override
    ? isPresentByOverride(resource, override, now)
    : isPresentByRules(resource, firings);
  const present = presentUnprotected || isProtected(resource);
  const values = valuesAfter(firings);
  return { present, presentUnprotected, values, firings, key: `${resource.generation} ${present} ${digest(values)}` };
}
