import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { unlessAbsent } from '../../client/errors.ts';
import type { ApprovalView } from '../../client/index.ts';
import { callerName } from '../../model/display/operations.ts';
import { api } from '../api.ts';
import { PAUSES, useLive } from '../live.ts';
import { approvalPath } from '../routing.ts';
import { Badge } from '../ui/badge.tsx';
import { Card, Freshness, Heading, NotFound } from '../ui/page.tsx';
import { Relative } from '../ui/time.tsx';
import { counted } from '../words.ts';
import { awaitsCaller, PENDING_CHANGED, readPending } from './pending.ts';
import { Request, requestTitle } from './request.tsx';

const MOST_RECENT = 20;

const stateOf = (approvals: ApprovalView[]): string =>
  approvals.map(({ id, status, approved_by }) => [id, status, ...approved_by].join()).join();

function useMastheadRefresh(approvals: ApprovalView[]): void {
  useEffect(() => void dispatchEvent(new Event(PENDING_CHANGED)), [stateOf(approvals)]);
}

function Listing({ title, approvals }: { title: string; approvals: ApprovalView[] }): JSX.Element | null {
  if (approvals.length === 0) return null;
  return (
    <Card title={title}>
      <ul class="rows">
        {approvals.map((approval) => (
          <li key={approval.id}>
            <div>
              <a href={approvalPath(approval.id)}>{requestTitle(approval)}</a>
              <small>
                {callerName(approval.requested_by)} · <Relative time={approval.requested_at} />
              </small>
            </div>
            <Badge state={approval.status} />
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function ApprovalsPage(): JSX.Element {
  const live = useLive<{ pending: ApprovalView[]; decided: ApprovalView[] }>({
    async read(before, catchingUp) {
      const pending = await readPending();
      if (before && !catchingUp && stateOf(before.pending) === stateOf(pending)) return before;
      const { items } = await api.listApprovals({ status: 'any', limit: MOST_RECENT });
      return { pending, decided: items.filter(({ status }) => status !== 'pending') };
    },
    pause: () => PAUSES.usual,
  });
  const { pending = [], decided = [] } = live.value ?? {};
  const mine = pending.filter(awaitsCaller);
  useMastheadRefresh(pending);
  const about = mine.length > 0 ? `${counted(mine.length, 'request')} waiting for you` : 'Nothing is waiting for you.';
  return (
    <>
      <Freshness reading={live} />
      <Heading title="Approvals" about={live.value && about} />
      {mine.map((approval) => (
        <Request key={approval.id} approval={approval} onChange={live.refresh} />
      ))}
      <Listing title="Waiting for someone else" approvals={pending.filter((each) => !awaitsCaller(each))} />
      <Listing title="Recently decided" approvals={decided} />
    </>
  );
}

export function ApprovalPage({ id }: { id: string }): JSX.Element {
  const live = useLive<{ approval?: ApprovalView }>({
    read: async () => ({ approval: await unlessAbsent(api.getApproval(id)) }),
    pause: ({ approval }) => (approval?.status === 'pending' ? PAUSES.usual : undefined),
  });
  const approval = live.value?.approval;
  useMastheadRefresh(approval ? [approval] : []);
  if (!live.value) return <Freshness reading={live} />;
  if (!approval) return <NotFound>There is no such request.</NotFound>;
  return (
    <>
      <Freshness reading={live} />
      <Heading title="Request for approval" under={[['Approvals', '/approvals']]} />
      <Request approval={approval} onChange={live.refresh} />
    </>
  );
}
