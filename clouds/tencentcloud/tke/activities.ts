import type { Reply } from '../client/actions.ts';
import type { TencentClient } from '../client/client.ts';
import { allPages, PAGE_SIZE } from '../client/pages.ts';
import type { Activity } from '../client/replies.ts';

export interface FailedPurchase {
  id: string;
  message: string;
}

export interface Purchases {
  /** The scale-outs that have failed since the last one that did not, newest first. */
  failures: FailedPurchase[];
  underWay: boolean;
}

/** Auto Scaling counts a partly successful activity as a failure, and retries it. */
const FAILED = ['FAILED', 'PARTIALLY_SUCCESSFUL'];
const UNFINISHED = ['INIT', 'RUNNING'];

/** INCREMENTAL_INTERVALS slows to one attempt a day, so a week holds enough failures to give up on. */
const RECENT_MS = 7 * 86_400_000;

function messageOf({ StatusCode, StatusMessage, DetailedStatusMessageSet }: Activity): string {
  const details = DetailedStatusMessageSet.map(({ Code, Message }) => [Code, Message].filter(Boolean).join(': '));
  const isRepeated = StatusMessage && details.some((detail) => detail.includes(StatusMessage));
  const messages = isRepeated ? details : [StatusMessage, ...details];
  return [...new Set(messages.filter(Boolean))].join(' ') || StatusCode;
}

/**
 * Auto Scaling keeps two years of activities, in no promised order. So a long history is read from a week before the
 * newest that either of its ends shows, which takes in the newest of all in any order and needs no clock.
 */
async function recentScaleOuts(client: TencentClient, groupId: string): Promise<Activity[]> {
  const Filters = [
    { Name: 'auto-scaling-group-id', Values: [groupId] },
    { Name: 'activity-type', Values: ['SCALE_OUT'] },
  ];
  const read = async (part: {
    Offset: number;
    Limit: number;
    StartTime?: string;
  }): Promise<Reply<'DescribeAutoScalingActivities'>> =>
    client.call('DescribeAutoScalingActivities', { Filters, ...part });

  const { ActivitySet: first, TotalCount } = await read({ Offset: 0, Limit: PAGE_SIZE });
  if (first.length < PAGE_SIZE) return first;
  const { ActivitySet: last } = await read({ Offset: Math.max(TotalCount - 1, 0), Limit: 1 });
  const newest = Math.max(...[...first, ...last].map(({ StartTime }) => Date.parse(StartTime) || 0));
  const StartTime = new Date(newest - RECENT_MS).toISOString().replace(/\.\d+/, '');
  return allPages(async (page) => (await read({ ...page, StartTime })).ActivitySet);
}

export async function readPurchases(client: TencentClient, groupId: string): Promise<Purchases> {
  const scaleOuts = await recentScaleOuts(client, groupId);
  const finished = scaleOuts
    .filter(({ StatusCode }) => !UNFINISHED.includes(StatusCode))
    .sort((one, other) => other.StartTime.localeCompare(one.StartTime));
  const firstGood = finished.findIndex(({ StatusCode }) => !FAILED.includes(StatusCode));
  const failed = firstGood === -1 ? finished : finished.slice(0, firstGood);
  return {
    failures: failed.map((activity) => ({ id: activity.ActivityId, message: messageOf(activity) })),
    underWay: finished.length < scaleOuts.length,
  };
}

/** Leaves out `last` and all before it, which are an earlier write's failures. */
export function failuresSince(failures: FailedPurchase[], last: string | undefined): FailedPurchase[] {
  const older = failures.findIndex(({ id }) => id === last);
  return older === -1 ? failures : failures.slice(0, older);
}

/** IMMEDIATE_RETRY gives up after five failures in a row. INCREMENTAL_INTERVALS never does, but Drover has to. */
export function hasGivenUp(failures: FailedPurchase[], retryPolicy: string | undefined): boolean {
  return failures.length >= (retryPolicy === 'NO_RETRY' ? 1 : 5);
}
