import type { Path } from '../../../model/spec/paths.ts';
import type { Sizes } from './observe.ts';
import { GROUP } from './schema.ts';
import type { Planned } from './steps.ts';

/** The sizes that are to change. */
export interface SizeEdits {
  min_size?: number;
  max_size?: number;
  desired_capacity?: number;
}

const holds = ({ min, max }: Sizes, nodes: number): boolean => min <= nodes && nodes <= max;

export function bounds(verb: string, { min, max }: Omit<Sizes, 'desired'>, covers: Path[]): Planned {
  return { step: 'setBounds', input: { min, max }, summary: `${verb} the bounds to ${min}–${max} nodes`, covers };
}

export function resizeStep(from: number, to: number, groupId: string, covers: Path[]): Planned {
  const shrinks = to < from;
  return {
    step: 'resize',
    input: { from, to, groupId },
    summary: `${shrinks ? 'Shrink' : 'Grow'} from ${from} to ${to} nodes`,
    covers,
    destructive: shrinks,
    ...(shrinks && { removes: { group: GROUP, downTo: to } }),
  };
}

/** Tencent refuses any call that would leave the desired number outside the bounds, so the order matters. */
export function sizeSteps(now: Sizes, edits: SizeEdits, groupId: string): Planned[] {
  const { min_size: min = now.min, max_size: max = now.max } = edits;
  // Where only the bounds change, the number moves no further than they force it to.
  const desired = edits.desired_capacity ?? Math.min(Math.max(now.desired, min), max);
  const next = { min, desired, max };
  const covering = (...names: (keyof SizeEdits)[]): Path[] =>
    names.filter((name) => edits[name] !== undefined).map((name) => [name]);

  const setBounds = bounds('Set', next, covering('min_size', 'max_size'));
  const resize = resizeStep(now.desired, desired, groupId, covering('desired_capacity'));

  const boundsMove = min !== now.min || max !== now.max;
  if (desired === now.desired) return boundsMove ? [setBounds] : [];
  if (!boundsMove) return [resize];
  if (holds(next, now.desired)) return [setBounds, resize];

  // Bounds that force a shrink are as destructive as the shrink, so a policy withholds both or neither.
  const summary = `${setBounds.summary}, which leaves no room for the present ${now.desired}`;
  const narrow = now.desired > max ? { ...setBounds, summary, destructive: true } : setBounds;
  if (holds(now, desired)) return [resize, narrow];
  return [bounds('Widen', { min: Math.min(min, now.min), max: Math.max(max, now.max) }, []), resize, narrow];
}
