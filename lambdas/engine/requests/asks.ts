/** What an apply comes to, for the gate to say whether it needs a second person. */
import type { PlanView } from '../../../model/contract/plans.ts';
import type { Authority } from '../../store/records/authority.ts';
import type { Resource } from '../../store/records/resource.ts';
import { refuseIfDenied } from '../admission/manifests.ts';
import { type Ask, isGuarded } from '../admission/second-person.ts';
import type { Caller } from '../caller.ts';
import type { Services } from '../services.ts';
import { destructiveStepsOf, lossesLater, lossesNow, stepsUnderWay } from './losses.ts';
import { planOfLeftAlone, planOfManifest, withMoves } from './preview/plan-view.ts';
import { asStored, type Proposal, type Submission } from './proposal.ts';
import type { Review } from './review.ts';

/** Undefined if it changes nothing, or there is no approval rule to ask. */
export function askOfApply(
  services: Services,
  proposal: Proposal,
  review: Review,
  settingsOnly: string | undefined,
): Ask | undefined {
  const { provider, caller, before, old, candidate: after, changed } = proposal;
  const changesNothing = !changed && review.work.action === 'nothing' && before?.name === after.name;
  if (changesNothing || !services.rules?.approvals.length) return undefined;
  const { kind } = provider;
  return {
    request: 'apply',
    kind,
    before,
    after,
    losses: [...(settingsOnly ? [] : lossesNow(old, review)), ...lossesLater(services, kind, old, after)],
    plan: async () =>
      withMoves(await planOfManifest(services, proposal, review, settingsOnly), before, after.name, caller),
  };
}

/** A resource that is left alone may still be renamed, and the rules go by names. */
export async function askOfLeftAlone(
  services: Services,
  after: Resource,
  applied: number,
  submission: Submission,
  caller: Caller,
): Promise<Ask | undefined> {
  const { kind, renames } = submission;
  if (renames === undefined) return undefined;
  const before = asStored(after, submission);
  await refuseIfDenied(services, kind, after.manifest, before);
  const plan = async (): Promise<PlanView> => withMoves(planOfLeftAlone(after, applied), before, after.name, caller);
  return { request: 'apply', kind, before, after, losses: [], plan };
}

/**
 * Where destruction needs an approval, an apply may make only the destructive steps that the gate saw. Otherwise one that
 * was accepted while the cloud was busy or down could remove nodes unapproved.
 */
export async function confine(
  services: Services,
  proposal: Proposal,
  { work }: Review,
  authority: Authority,
): Promise<void> {
  const { provider, caller, old, candidate } = proposal;
  if (authority.type !== 'apply') return;
  if (!caller.approval && !(await isGuarded(services, provider.kind, candidate))) return;
  const seen = [
    ...destructiveStepsOf(work).map(({ id }) => id),
    ...stepsUnderWay(old),
    ...(caller.approval?.terms ?? []),
  ];
  const { approved } = authority;
  authority.approved = [...new Set(seen)].filter((id) => approved === 'any' || approved.includes(id));
}
