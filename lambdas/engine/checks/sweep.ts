import { surveySizeOf } from '../../../clouds/registry.ts';
import { groupedBy } from '../../../model/batches.ts';
import { digest } from '../../../model/spec/digest.ts';
import { summaries } from '../../store/fleet.ts';
import { type Message, type Services, type Survey, span } from '../services.ts';
import { delayOf, groupOf } from './messages.ts';

export interface Census {
  resources: number;
  /** Operations that have outlived their deadline, which a running execution does not let happen. */
  stuck: number;
  failingChecks: number;
}

/** The resources of one kind, account and region, which is what a cloud's lists cover. */
type Population = Omit<Survey, 'id'>;

const STUCK_AFTER_SECONDS = 900;

/** A resource's name chooses its survey, so it keeps that one while others come and go, until their number doubles or halves. */
function surveysOf({ address, revs }: Population): Survey[] {
  const parts = 2 ** Math.max(0, Math.ceil(Math.log2(revs.length / surveySizeOf(address.kind))));
  const partOf = ([name]: Survey['revs'][number]): number => Number.parseInt(digest(name).slice(0, 8), 16) % parts;
  return groupedBy(revs, partOf).map((part) => ({
    id: digest([address, parts, partOf(part[0])]),
    address,
    revs: part,
  }));
}

/** The surveys of one account take turns, each with time for a full check of all its resources. */
function paced(surveys: Survey[]): Message[] {
  const count = surveys.reduce((sum, { revs }) => sum + revs.length, 0);
  let place = 0;
  return surveys.map((survey) => {
    const delaySeconds = delayOf(place, count);
    place += survey.revs.length;
    return { group: groupOf(survey.address), request: survey, delaySeconds };
  });
}

/** Queues a survey of every resource. It keeps little of each, since the whole fleet is in memory at once. */
export async function sweep(services: Services): Promise<Census> {
  const census = { resources: 0, stuck: 0, failingChecks: 0 };
  const stuckBefore = services.now() - span(services, STUCK_AFTER_SECONDS);
  const populations = new Map<string, Population>();
  for await (const { name, kind, account, region, rev = null, phase, deadline = Infinity, checkFails } of summaries(
    services,
  )) {
    if (phase) census.resources += 1;
    if (deadline < stuckBefore) census.stuck += 1;
    if (checkFails) census.failingChecks += 1;
    const key = `${kind} ${account} ${region}`;
    const population = populations.get(key) ?? { address: { kind, account, region }, revs: [] };
    populations.set(key, population);
    population.revs.push([name, rev]);
  }
  const surveys = [...populations.values()].flatMap(surveysOf);
  await services.enqueue(groupedBy(surveys, ({ address }) => groupOf(address)).flatMap(paced));
  return census;
}
