import { CloudError } from '../../../model/cloud.ts';
import { FUNCTION_TIMEOUT_SECONDS } from '../../../model/contract/deployment.ts';
import type { Kind, PollContext, Progress, Target } from '../../../model/kind.ts';
import type { Node } from '../../../model/nodes.ts';
import { diff } from '../../../model/spec/diff.ts';
import { overlaps } from '../../../model/spec/paths.ts';
import { type Intent, receiptOf, type Write } from '../../store/records/intent.ts';
import type { Resource } from '../../store/records/resource.ts';
import { stepNamed } from '../decision/writes.ts';
import { type Services, span } from '../services.ts';
import type { MaskedObservation, Provider } from './provider.ts';

/** `lapsed`: its settling window has passed without a trace of it, so the step may be planned again. */
export type IntentProgress = Exclude<Progress, { state: 'absent' }> | { state: 'lapsed' };

export interface Inspection {
  progress: IntentProgress;
  target?: Target;
  observation?: MaskedObservation;
  /** Read once an update that outdates or removes nodes is done. */
  nodes?: Node[];
  /** Set where the write is a delete that got no answer, of an id that a later object may have too. */
  unansweredDelete?: { sentAt: number; settlingSeconds: number };
}

type Observe = () => Promise<MaskedObservation | undefined>;

/** How long an accepted write that must not be repeated may stay without a trace. */
const PATIENCE_SECONDS = 3600;
const VANISHED = { state: 'failed', reason: 'The object no longer exists.' } as const;

export function settlingSeconds(kind: Kind, { step, role }: Write): number {
  return stepNamed(kind, step).settleSeconds ?? (role === 'create' ? 300 : 120);
}

/** When the sender recorded the outcome, or else when its timeout must have ended it. That is real time at any speed. */
export function senderDoneAt({ outcome, at }: Intent): number {
  return outcome.type === 'unrecorded' ? at + FUNCTION_TIMEOUT_SECONDS.send * 1000 : outcome.at;
}

/** For a step with no `poll` of its own. */
async function pollByValues({ shows, observe }: PollContext<unknown, unknown, unknown>): Promise<Progress> {
  const health = (await observe())?.health;
  if (!health) return VANISHED;
  if (await shows()) return { state: 'done' };
  if (health.state === 'ready') return { state: 'absent' };
  return health.state === 'busy'
    ? { state: 'pending', note: health.reason }
    : { state: 'failed', reason: health.reason };
}

/** A cloud may forget an object's operations along with the object, and then refuses every question about them. */
async function unlessVanished(error: unknown, { role }: Intent, observe: Observe): Promise<Progress> {
  const refused = error instanceof CloudError && error.failure.class === 'refused';
  if (!refused || role === 'create' || (await observe())) throw error;
  return role === 'delete' ? { state: 'done' } : VANISHED;
}

function judgeAbsence(services: Services, kind: Kind, intent: Intent, readAt: number): IntentProgress {
  const accepted = intent.outcome.type === 'accepted';
  const mayResend = !accepted || stepNamed(kind, intent.step).repeatable;
  const seconds = mayResend ? settlingSeconds(kind, intent) : PATIENCE_SECONDS;
  if (readAt <= senderDoneAt(intent) + span(services, seconds)) {
    return {
      state: 'pending',
      note: accepted ? undefined : `No answer came to ${intent.action}. Watching for its effect.`,
    };
  }
  if (mayResend) return { state: 'lapsed' };
  return { state: 'failed', reason: `The cloud accepted ${intent.action}, but an hour later there was no sign of it.` };
}

async function scrubbed(provider: Provider, progress: Exclude<Progress, { state: 'absent' }>): Promise<IntentProgress> {
  if (progress.state === 'failed') return { ...progress, reason: await provider.scrub(progress.reason) };
  if (progress.state === 'done' || !progress.note) return progress;
  return { ...progress, note: await provider.scrub(progress.note) };
}

/** Asks the cloud what has become of the open write. */
export async function inspectIntent(
  services: Services,
  provider: Provider,
  { incarnation }: Resource,
  intent: Intent,
): Promise<Inspection> {
  const { kind, shape } = provider;
  // Taken first: a read that began inside the window proves nothing, however late it ends.
  const readAt = services.now();
  const target = await provider.locate(incarnation);
  if (!target) return { progress: judgeAbsence(services, kind, intent, readAt) };

  let reading: ReturnType<Observe> | undefined;
  const observe: Observe = () => (reading ??= provider.observe(target));
  const receipt = receiptOf(intent);
  const shows = async (): Promise<boolean> => {
    const observation = await observe();
    if (!observation) return false;
    return diff(shape, { desired: intent.applied, applied: incarnation?.applied, observed: observation.spec })
      .filter(({ path, mode }) => mode !== 'local' && intent.paths.some((made) => overlaps(made, path)))
      .every(({ read }) => !read && receipt !== undefined);
  };
  const step = stepNamed(kind, intent.step);
  const polled = await provider
    .call((client) => {
      const context = { client, target, receipt, sentAt: intent.at, applied: intent.applied, observe, shows };
      reading = undefined;
      return step.poll ? step.poll(context, intent.input) : pollByValues(context);
    })
    .catch((error: unknown) => unlessVanished(error, intent, observe));
  // Where the object has gone, that is the cause to report, whatever reason the step gives.
  if (polled.state === 'failed' && intent.role === 'update' && !(await observe()))
    return { progress: VANISHED, target };
  const progress =
    polled.state === 'absent' ? judgeAbsence(services, kind, intent, readAt) : await scrubbed(provider, polled);
  const unansweredDelete =
    kind.idOf && intent.role === 'delete' && !receipt
      ? { sentAt: senderDoneAt(intent), settlingSeconds: settlingSeconds(kind, intent) }
      : undefined;
  const movesNodes = intent.role === 'update' && (intent.outdates ?? intent.removes) !== undefined;
  const nodes = movesNodes && progress.state === 'done' ? await provider.listNodes(target) : undefined;
  return { progress, target, unansweredDelete, nodes, observation: await reading?.catch(() => undefined) };
}
