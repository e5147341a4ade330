/** An approval lapses by itself, so its status is worked out whenever it is read. */

import type { ApprovalView } from '../../../model/contract/approvals.ts';
import { etagOf } from '../../../model/contract/etag.ts';
import { secondsOf } from '../../../model/manifest/duration.ts';
import { digest } from '../../../model/spec/digest.ts';
import { type Approval, type Basis, readApproval } from '../../store/approvals.ts';
import type { Resource } from '../../store/records/resource.ts';
import { readLiving } from '../../store/resources.ts';
import { readWorkspace } from '../../store/workspaces.ts';
import type { Services } from '../services.ts';

/** Within the time for which a resource knows a repeat of a request, so that none is carried out twice. */
const MOST_TO_FINISH_MS = 10 * 60_000;

/** Real time, also where the rest is sped up, since it is a person's. */
export const lifetimeOf = ({ rules }: Services): number => (secondsOf(rules?.approval_ttl ?? '') ?? 0) * 1000;

export function basisOf({ rules }: Services, name: string, resource: Resource | undefined): Basis {
  const etag = resource && etagOf(resource);
  return { name, etag, incarnation: resource?.incarnation?.id, rules: digest([rules?.approvals, rules?.approval_ttl]) };
}

async function whyLapsed(services: Services, { view, basis, spentAt }: Approval): Promise<string | undefined> {
  const { resource, workspace, revision, expires_at } = view;
  if (spentAt !== undefined) {
    const isGivenUp = services.now() > spentAt + MOST_TO_FINISH_MS;
    return isGivenUp
      ? `Its approval was cut short. The history of ${resource} says whether it was carried out.`
      : undefined;
  }
  if (services.now() >= Date.parse(expires_at)) return 'Nobody approved it in time.';
  const present = basisOf(services, basis.name, await readLiving(services, basis.name));
  if (present.rules !== basis.rules) return 'The approval rules have changed since.';
  if (present.etag !== basis.etag || present.incarnation !== basis.incarnation)
    return `${basis.name} has changed since.`;
  const seen = workspace === undefined ? undefined : (await readWorkspace(services, workspace))?.value.revision;
  return (seen ?? 0) > (revision ?? Infinity)
    ? `The workspace ${workspace} has gone on to revision ${seen}.`
    : undefined;
}

export async function viewOf(services: Services, approval: Approval): Promise<ApprovalView> {
  const reason = approval.view.status === 'pending' ? await whyLapsed(services, approval) : undefined;
  if (!reason) return approval.view;
  // The change may be this very request's, if it was approved since it was read.
  const newest = (await readApproval(services, approval.id))?.value ?? approval;
  const hasMoved = newest.spentAt !== approval.spentAt || newest.view.status !== 'pending';
  return hasMoved ? viewOf(services, newest) : { ...approval.view, status: 'lapsed', reason };
}
