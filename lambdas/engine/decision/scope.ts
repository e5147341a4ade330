import type { Firing } from '../../../model/manifest/schedule.ts';
import type { Change } from '../../../model/spec/diff.ts';
import { overlaps, type Path, parsePath, startsWith } from '../../../model/spec/paths.ts';
import type { Authority } from '../../store/records/authority.ts';
import type { Incarnation } from '../../store/records/incarnation.ts';
import { hasHadNoMachine, type Situation } from './situation.ts';

/** Which of the differences between the cloud and the desired spec an authority asked to have changed. */
export interface Scope {
  includes(change: Change): boolean;
  /** Whether the change may take a step that removes nodes or data. */
  mayRemove(change: Change): boolean;
}

/** The fields that rules have set after this time. */
export function pathsSetSince(firings: Firing[], time: number): Path[] {
  const texts = firings.flatMap(({ rule, at }) => (at > time ? Object.keys(rule.set ?? {}) : []));
  return texts.map(parsePath).filter((path) => path !== undefined);
}

/** The fields whose rules have fired and are not done. What fired before an unfinished apply was that apply's to set. */
export function pathsOwed({ resource, desiredState }: Situation): Path[] {
  const { scheduleDoneAt, prior, failures } = resource;
  // An unchanged manifest that merely failed takes nothing away from its rules.
  const unfinished = prior || failures.apply?.cancelled ? failures.apply?.authority : undefined;
  const appliedAt = unfinished?.type === 'apply' ? unfinished.asOf : 0;
  return pathsSetSince(desiredState.firings, Math.max(scheduleDoneAt, prior?.since ?? 0, appliedAt));
}

const touches = ({ path }: Change, paths: Path[]): boolean => paths.some((each) => overlaps(each, path));
const isWithin = ({ path }: Change, paths: Path[]): boolean => paths.some((each) => startsWith(path, each));

export function scopeOf(situation: Situation, incarnation: Incarnation, authority: Authority): Scope {
  const { sparedUntil, manifest, failures } = situation.resource;
  const setSince = (time: number): Path[] => pathsSetSince(situation.desiredState.firings, time);
  const wasOverdue = (change: Change): boolean =>
    sparedUntil !== undefined && isWithin(change, setSince(0)) && !isWithin(change, setSince(sparedUntil));
  const unlessOverdue = (change: Change): boolean => !(change.edited && wasOverdue(change));
  const restOfCreate: Scope = {
    includes: (change) => touches(change, incarnation.outstanding ?? []),
    mayRemove: () => true,
  };

  switch (authority.type) {
    case 'apply': {
      // An object that has yet to get a machine takes the rules' newest values, as its create would.
      const leftToRules = hasHadNoMachine(situation) ? [] : setSince(authority.asOf);
      return { includes: (change) => !(change.edited && isWithin(change, leftToRules)), mayRemove: unlessOverdue };
    }
    case 'schedule':
      return {
        includes: (change) => change.edited && touches(change, pathsOwed(situation)),
        mayRemove: unlessOverdue,
      };
    case 'wake':
      if (!hasHadNoMachine(situation) && !(failures.wake?.retry && incarnation.outstanding)) return restOfCreate;
      // An earlier try left an object that is ready but not whole.
      return {
        includes: (change) => !change.edited || restOfCreate.includes(change),
        mayRemove: restOfCreate.includes,
      };
    case 'drift':
      if (authority.mends === 'object') return restOfCreate;
      return { includes: ({ edited }) => !edited, mayRemove: () => manifest.policy.drift === 'enforce' };
    default:
      return { includes: () => false, mayRemove: () => false };
  }
}
