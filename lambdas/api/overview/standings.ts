import { STANDINGS, type Standing } from '../../../model/contract/fleet.ts';
import type { Summary } from '../../store/fleet.ts';

export function standingsOf({ phase, held: hasHeldWork, listing }: Summary, isHeld: boolean): Standing[] {
  const unchecked = listing?.unchecked === true;
  const waiting = isHeld && hasHeldWork === true;
  const has: Record<Standing, boolean> = {
    failed: phase === 'failed',
    unchecked,
    waiting,
    held: isHeld,
    drifted: phase === 'drifted',
    running: !waiting && !STANDINGS.some((standing) => standing === phase),
    ready: phase === 'ready' && !unchecked,
    asleep: phase === 'asleep' && !unchecked,
  };
  return STANDINGS.filter((standing) => has[standing]);
}

/** Lower is more urgent. Each standing outweighs all that come after it together. */
export function urgencyOf(standings: Standing[]): number {
  return -standings.reduce((sum, standing) => sum + 2 ** -STANDINGS.indexOf(standing), 0);
}
