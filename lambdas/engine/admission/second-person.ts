/** The gate's rule for requests that need somebody else's approval. */
import type { ApprovalView } from '../../../model/contract/approvals.ts';
import type { PlanView } from '../../../model/contract/plans.ts';
import type { DemandView } from '../../../model/contract/views.ts';
import type { Kind } from '../../../model/kind.ts';
import type { Manifest } from '../../../model/manifest/envelope.ts';
import type { ApprovalRule } from '../../../model/rules/schema.ts';
import { mentionsCost } from '../../../model/rules/variables.ts';
import { digest } from '../../../model/spec/digest.ts';
import type { Resource } from '../../store/records/resource.ts';
import type { Caller } from '../caller.ts';
import { costFactsOf } from '../cost/estimate.ts';
import { Refusal } from '../requests/refusal.ts';
import type { Services } from '../services.ts';

/** Something that a request destroys, now or later, and the stored manifest would not. */
export interface Loss {
  /** The same for as long as it is the same loss. For a step, its fingerprint. */
  id: string;
  summary: string;
}

/** A request that nothing else stands in the way of. */
export interface Ask {
  request: ApprovalView['request'];
  kind: Kind;
  /** The record as it is stored, and as the request leaves it. */
  before: Resource | undefined;
  after: Resource;
  losses: Loss[];
  plan(): Promise<PlanView>;
}

/** The request stops here, and nothing of it is stored but the call for an approval. */
export class ApprovalNeeded extends Error {
  override readonly name = 'ApprovalNeeded';
  readonly ask: Ask;
  readonly demand: DemandView;

  constructor(ask: Ask, demand: DemandView) {
    super(`The ${ask.request} of ${ask.after.name} needs an approval.`);
    this.ask = ask;
    this.demand = demand;
  }
}

const LEAVES_A_RULE = 'After this change, an approval rule that covers the resource now would no longer cover it.';

async function rulesFor(
  services: Services,
  kind: Kind,
  manifest: Manifest | undefined,
  destroys: boolean,
): Promise<ApprovalRule[]> {
  const { rules } = services;
  if (!manifest || !rules?.approvals.length) return [];
  const needsCost = mentionsCost(...rules.approvals.map(({ when }) => when));
  const cost = needsCost ? await costFactsOf(services, kind, manifest) : undefined;
  const { appliesTo } = await import('../../../model/rules/approvals.ts');
  return rules.approvals.filter((rule) => appliesTo(rule, kind, manifest, { destroys }, cost));
}

/** Whether destroying something of this resource would need an approval. */
export async function isGuarded(services: Services, kind: Kind, { manifest }: Resource): Promise<boolean> {
  return (await rulesFor(services, kind, manifest, true)).length > 0;
}

/** A rule holds for the old manifest as for the new. Otherwise a rename or a new tag, and then a delete, would get round it. */
export async function demandOf(
  services: Services,
  { kind, before, after, losses }: Omit<Ask, 'plan'>,
): Promise<DemandView | undefined> {
  const matching = (resource: Resource | undefined, destroys: boolean): Promise<ApprovalRule[]> =>
    rulesFor(services, kind, resource?.manifest, destroys);
  const [covering, kept] = [await matching(before, true), await matching(after, true)];
  const left = covering.filter((rule) => !kept.includes(rule));
  const applying =
    losses.length > 0
      ? [...covering, ...kept]
      : [...(await matching(before, false)), ...(await matching(after, false))];
  const rules = [...new Set([...applying, ...left])];
  const reasons = [...new Set(losses.map(({ summary }) => summary)), ...(left.length > 0 ? [LEAVES_A_RULE] : [])];
  return rules.length > 0 ? { rules, reasons } : undefined;
}

/** All that an approval is given for, besides the request itself. */
export function termsOf({ after, losses }: Ask, { rules }: DemandView): string[] {
  return [...losses.map(({ id }) => id), ...Object.values(after.secretVersions), ...rules.map((rule) => digest(rule))];
}

function outdated({ after }: Ask): Refusal {
  const causes = 'The cloud or a secret has changed, or the cloud could not be read at one of the two times';
  return new Refusal(
    'stale',
    `What it would do to ${after.name} is no longer what its plan says. ${causes}. Ask again.`,
  );
}

/** The last thing to ask before a request is stored. One that changes nothing has no `ask`. */
export async function requireApproval(services: Services, { approval }: Caller, ask: Ask | undefined): Promise<void> {
  if (!ask) return;
  const demand = await demandOf(services, ask);
  if (demand) {
    if (!approval) throw new ApprovalNeeded(ask, demand);
    if (!termsOf(ask, demand).every((term) => approval.terms.includes(term))) throw outdated(ask);
  }
  await approval?.spend();
}
