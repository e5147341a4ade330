import type { ApprovalView } from '../../../model/contract/approvals.ts';
import { LIMITS } from '../../../model/contract/limits.ts';
import type { DemandView, Page } from '../../../model/contract/views.ts';
import { isAmong, isSamePerson } from '../../../model/rules/callers.ts';
import { type Approval, listApprovals, readApproval } from '../../store/approvals.ts';
import type { Stored } from '../../store/table.ts';
import { Access } from '../admission/access.ts';
import type { Caller } from '../caller.ts';
import { Refusal } from '../requests/refusal.ts';
import type { Services } from '../services.ts';
import { lifetimeOf, viewOf } from './status.ts';

export const approves = ({ rules }: Services, rule: DemandView['rules'][number], caller: string): boolean =>
  isAmong(rule.approvers, caller) || isAmong(rules?.admins, caller);

export const isRequester = ({ rules }: Services, { requested_by }: ApprovalView, { name }: Caller): boolean =>
  isSamePerson(rules?.trusted_sessions ?? [], requested_by, name);

export function asSeenBy(services: Services, caller: Caller, view: ApprovalView): ApprovalView {
  if (view.status !== 'pending') return { ...view, you_may: [] };
  if (isRequester(services, view, caller)) return { ...view, you_may: ['reject'] };
  const theirs = view.rules.filter((rule) => approves(services, rule, caller.name));
  const isUnsigned = (rule: DemandView['rules'][number]): boolean =>
    !view.approved_by.some((name) => approves(services, rule, name));
  // One that has every signature and is still pending was cut short, and an approval finishes it.
  const isAwaited = theirs.some(isUnsigned) || !view.rules.some(isUnsigned);
  return { ...view, you_may: theirs.length === 0 ? [] : isAwaited ? ['approve', 'reject'] : ['reject'] };
}

/** Of a rule as it is now, so that a former approver sees no more. */
const isApprover = (services: Services, caller: Caller, view: ApprovalView): boolean =>
  (services.rules?.approvals ?? []).some(
    (rule) => view.rules.some(({ when }) => when === rule.when) && approves(services, rule, caller.name),
  );

export async function findApproval(services: Services, caller: Caller, id: string): Promise<Stored<Approval>> {
  const stored = await readApproval(services, id);
  if (!stored) throw new Refusal('not-found', `There is no approval ${id}.`);
  const { view } = stored.value;
  if (!isApprover(services, caller, view))
    new Access(services, { ...caller, onlyReads: true }).requireOwnerOf(`the approval ${id}`, view.resource);
  return stored;
}

/** Those that the caller may approve, and those of the resources that they may read. */
export async function pageOfApprovals(
  services: Services,
  caller: Caller,
  { limit, next, status }: { limit: number; next?: string; status: ApprovalView['status'] | 'any' },
): Promise<Page<ApprovalView>> {
  const access = new Access(services, caller);
  const since = status === 'pending' ? services.now() - lifetimeOf(services) : undefined;
  const page = await listApprovals(services, { limit, after: next, since });
  const visible = page.items.filter(
    ({ view }) => access.has('resources', view.resource) || isApprover(services, caller, view),
  );
  const views = await Promise.all(visible.map((approval) => viewOf(services, approval)));
  const items: ApprovalView[] = [];
  let bytes = 0;
  for (const view of views.filter((each) => status === 'any' || each.status === status)) {
    bytes += Buffer.byteLength(JSON.stringify(view));
    if (bytes > LIMITS.replyBytes && items.length > 0) return { items, next: items.at(-1)?.id ?? null };
    items.push(asSeenBy(services, caller, view));
  }
  return { items, next: page.next };
}
