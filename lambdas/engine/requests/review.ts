import { CloudError } from '../../../model/cloud.ts';
import type { ProblemCode } from '../../../model/contract/problems.ts';
import type { Problem, Shortage } from '../../../model/kind.ts';
import { toFieldError } from '../../../model/manifest/validate.ts';
import { type Authority, deletesResource, putsToSleep } from '../../store/records/authority.ts';
import type { Resource } from '../../store/records/resource.ts';
import type { Admission, Permit } from '../admission/gate.ts';
import { messageOf } from '../admission/gate.ts';
import { preflight } from '../admission/preflight.ts';
import type { Obstacle } from '../admission/rules.ts';
import { refusesWork, shortagesOf } from '../admission/shortages.ts';
import { decide } from '../decision/decide.ts';
import type { Decision, Work } from '../decision/decision.ts';
import { problemsOf, workOf } from '../decision/decision.ts';
import { desiredStateOf } from '../decision/desired-state.ts';
import type { ReadOptions, Situation } from '../decision/situation.ts';
import { readSituation } from '../decision/situation.ts';
import type { Provider } from '../provider/provider.ts';
import { SecretLagging } from '../provider/secrets.ts';
import type { Services } from '../services.ts';
import { Refusal, refuseFields } from './refusal.ts';

/** The decision as a request meets it, ahead of any operation. */
export interface Review {
  situation: Situation;
  decision: Decision;
  work: Work;
  /** Why the work could not succeed. */
  problems: Problem[];
  /** Asked for a replacement only, which they may refuse. */
  shortages?: Shortage[];
  /** Why the cloud could not be read, if the review rests on the record for that. */
  unread?: CloudError;
}

type Source = NonNullable<ReadOptions['source']>;

export async function review(
  services: Services,
  provider: Provider,
  resource: Resource,
  authority: Authority,
  source: Source = 'cloud',
): Promise<Review> {
  const read = (mayDelete: boolean): Promise<Situation> =>
    readSituation(services, provider, resource, authority, { source, mayDelete });
  const sleeps = putsToSleep(authority) && !desiredStateOf(resource, services.now()).present;
  let situation = await read(sleeps || deletesResource(authority));
  let decision = decide(situation, authority);
  // That the object has to go shows only now, and its delete is planned from a fuller read.
  if (workOf(decision).action === 'replace' && situation.object.observation) {
    situation = await read(true);
    decision = decide(situation, authority);
  }
  const work = workOf(decision);
  const found = [...(await preflight(services, provider, situation, work, source)), ...problemsOf(decision)];
  const problems = [...new Map(found.map((problem) => [JSON.stringify(problem), problem])).values()];
  // A replacement that is under way has bought its nodes, or will soon tell that it cannot.
  const isBegun = resource.replacement?.stage === 'building' && resource.replacement.generation === resource.generation;
  if (work.action !== 'replace' || source === 'record' || problems.length > 0 || isBegun)
    return { situation, decision, work, problems };
  const shortages = await shortagesOf(provider, situation, work);
  const soldOut = shortages.filter((shortage) => refusesWork(situation, work, shortage));
  return { situation, decision, work, problems: soldOut.map(({ path, message }) => ({ path, message })), shortages };
}

/** A request is accepted even while its cloud is down, since the operation decides again before it writes. */
export async function reviewOrAssume(
  services: Services,
  provider: Provider,
  resource: Resource,
  authority: Authority,
  source: Source = 'cloud',
): Promise<Review> {
  try {
    return await review(services, provider, resource, authority, source);
  } catch (error) {
    if (!(error instanceof CloudError) || error instanceof SecretLagging) throw error;
    const assumed = await review(services, provider, resource, authority, 'record');
    return { ...assumed, unread: error };
  }
}

export const aboutResource = (message: string | undefined): Problem[] => (message ? [{ path: [], message }] : []);

/** What neither consent nor waiting would help. */
export const impossibilities = ({ problems }: Review, admission: Admission): Problem[] => [
  ...aboutResource(messageOf(admission, 'overlapping', 'not-disposable', 'dependants')),
  ...problems,
  ...aboutResource(messageOf(admission, 'read-only')),
];

/** It lists every cause at once. */
export function refuseIfImpossible(review: Review, admission: Admission): void {
  const protection = messageOf(admission, 'protected');
  if (protection) throw new Refusal('protected', protection);
  const all = impossibilities(review, admission);
  if (all.length === 0) return;
  const { kind, resource } = review.situation;
  throw refuseFields(
    'refused',
    all.map((problem) => toFieldError(kind, resource.manifest.spec, problem)),
  );
}

/** The gate's first obstacle, as the API reports it. */
export function permitOrRefuse({ permit, obstacles }: Admission): Permit {
  if (permit) return permit;
  const [{ rule, message }] = obstacles;
  const codes: Partial<Record<Obstacle['rule'], ProblemCode>> = {
    protected: 'protected',
    unconsented: 'needs-replace',
    held: 'held',
  };
  throw new Refusal(codes[rule] ?? 'conflict', message);
}
