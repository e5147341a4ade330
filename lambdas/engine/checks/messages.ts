import { cloudOf } from '../../../clouds/registry.ts';
import { inBatches } from '../../../model/batches.ts';
import type { Address } from '../../store/records/resource.ts';
import type { Message } from '../services.ts';

const NAMES_PER_MESSAGE = 10;
/** The longest that SQS holds a message back. */
const MOST_DELAY_SECONDS = 900;

/** Accounts of different clouds may share a name. */
export const groupOf = ({ kind, account }: Address): string => `${cloudOf(kind)}:${account}`;

/**
 * For the resource at this place among an account's: ten get their turn each second. Sent at one moment, their checks
 * would pass the cloud's rate limit, and the same ones would fail each time.
 */
export function delayOf(place: number, count: number): number {
  return Math.floor(Math.min(place / NAMES_PER_MESSAGE, (place * MOST_DELAY_SECONDS) / count));
}

/** No message mixes accounts, so one that is down holds up only its own. */
export function checkMessages(address: Address, names: string[], survey?: string): Message[] {
  return inBatches(names, NAMES_PER_MESSAGE).map((batch, index) => ({
    group: groupOf(address),
    request: { names: batch, survey },
    delaySeconds: delayOf(index * NAMES_PER_MESSAGE, names.length),
  }));
}
