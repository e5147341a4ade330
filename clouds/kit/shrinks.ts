/** The wording of a kind's `removals`. */
import { counted } from '../../model/display/counted.ts';

type Counts = Record<string, number>;

/** A group that is missing afterwards has no nodes. */
export function lowerCounts(before: Counts, after: Counts): string[] {
  return Object.entries(before).flatMap(([group, from]) => {
    const to = after[group] ?? 0;
    return to < from ? [`shrinks ${group} from ${from} to ${counted(to, 'node')}`] : [];
  });
}

/** For a group whose size an autoscaler chooses. A ceiling that is not given is no limit. */
export function lowerCeiling(group: string, before: number = Infinity, after: number = Infinity): string[] {
  return after < before ? [`removes any nodes of ${group} above ${after}`] : [];
}
