/** When a resource was last checked. It is kept apart from the resource, so that a check that finds nothing rewrites no record. */
import type { Target } from '../../model/kind.ts';
import { own } from '../../model/spec/paths.ts';
import { type Key, read, readMany, type Store, toItem } from './table.ts';

/** What a full check found, if it found nothing to do or to store. While all of it holds, no other is needed. */
export interface Rest {
  /** The id of the survey that watches it. */
  survey: string;
  /** The record's. */
  rev: string;
  /** When the clock next brings something. */
  until?: number;
  /** With a digest of its glance. A sleeping resource has none. */
  object?: Target & { glance: string };
}

/** Written by every full check. */
export interface Heartbeat {
  uid: string;
  at: number;
  error?: string;
  rest?: Rest;
}

/** One write stands for the heartbeats of all the resources that a survey found unchanged. */
export interface SurveyBeat {
  at: number;
  /** The others, each with when it was checked before. */
  behind: Record<string, number>;
}

export const heartbeatKey = (name: string): Key => ({ pk: `heartbeat#${name}`, sk: name });
const surveyKey = (id: string): Key => ({ pk: `survey#${id}`, sk: id });

export const readHeartbeats = (store: Store, names: string[]): Promise<Map<string, Heartbeat>> =>
  readMany(store, names.map(heartbeatKey));

export async function writeHeartbeat(store: Store, name: string, heartbeat: Heartbeat): Promise<void> {
  await store.table.put(toItem(store, heartbeatKey(name), heartbeat), 'anything');
}

export const readSurveyBeat = async (store: Store, id: string): Promise<SurveyBeat | undefined> =>
  (await read<SurveyBeat>(store, surveyKey(id)))?.value;

/** Those that watch these resources, by id. */
export function readSurveyBeats(store: Store, heartbeats: (Heartbeat | undefined)[]): Promise<Map<string, SurveyBeat>> {
  return readMany(store, [...new Set(heartbeats.flatMap((each) => each?.rest?.survey ?? []))].map(surveyKey));
}

export async function writeSurveyBeat(store: Store, id: string, beat: SurveyBeat): Promise<void> {
  await store.table.put(toItem(store, surveyKey(id), beat), 'anything');
}

/** In full, or by `survey`, which is the one that the heartbeat names. */
export function lastChecked(name: string, { at }: Heartbeat, survey: SurveyBeat | undefined): number {
  return Math.max(at, survey ? (own(survey.behind, name) ?? survey.at) : 0);
}
