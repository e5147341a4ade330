import type { JSX } from 'preact';
import type { ApprovalView } from '../../client/index.ts';
import { callerName } from '../../model/display/operations.ts';
import { deletesObject, requestHeadline } from '../../model/display/plans.ts';
import { api } from '../api.ts';
import { Demand, Destroys, Plan } from '../plan/plan.tsx';
import { operationPath, resourcePath } from '../routing.ts';
import { Badge } from '../ui/badge.tsx';
import { Buttons } from '../ui/buttons.tsx';
import { Dialog, useDialogs } from '../ui/dialog.tsx';
import { Card, Facts } from '../ui/page.tsx';
import { Relative, useNow } from '../ui/time.tsx';
import { capitalised, kindTitle } from '../words.ts';
import { awaitsCaller } from './pending.ts';

interface RequestProps {
  approval: ApprovalView;
  onChange(): void;
}

export const requestTitle = ({ request, resource }: ApprovalView): string => `${capitalised(request)}: ${resource}`;

function Decision({ approval, onChange }: RequestProps): JSX.Element {
  const { open, opener, close } = useDialogs<'approve' | 'reject'>(onChange);
  const { id, resource, plan, you_may = [] } = approval;
  const now = useNow(false);
  const whyNot = !awaitsCaller(approval) && 'It needs an approval from someone else.';
  return (
    <>
      <Buttons
        choices={[
          you_may.includes('reject') && { label: 'Reject…', onPress: opener('reject') },
          { label: 'Approve…', look: 'primary', whyNot, onPress: opener('approve') },
        ]}
      />
      {open && (
        <Dialog
          title={`${capitalised(open)} this request`}
          verb={capitalised(open)}
          consent={open === 'approve' && deletesObject(plan.destroys) ? resource : undefined}
          explained
          act={(message) => api[open](id, { message })}
          onClose={close}
        >
          {open === 'approve' && <Destroys destroys={plan.destroys} />}
          <p>
            {open === 'approve'
              ? `Once each of its rules has an approval, ${resource} ${requestHeadline(approval, now)}.`
              : `Nothing happens to ${resource}, and whoever asked sees your message.`}
          </p>
        </Dialog>
      )}
    </>
  );
}

/** All that an approver decides on. */
export function Request({ approval, onChange }: RequestProps): JSX.Element {
  const { status, resource, requested_by, workspace, revision, message, approved_by, rejected_by, operation } =
    approval;
  const pending = status === 'pending';
  const now = useNow(false);
  return (
    <Card title={requestTitle(approval)} aside={<Badge state={status} />}>
      <div class="columns">
        <div class="stack">
          <Plan
            name={resource}
            plan={{ ...approval.plan, needs_approval: undefined }}
            fate={requestHeadline(approval, now)}
          />
        </div>
        <div class="stack">
          <Facts
            rows={[
              ['Asked by', <code key="caller">{requested_by}</code>],
              ['Asked', <Relative key="asked" time={approval.requested_at} />],
              ['Message', message],
              ['Workspace', workspace && (revision === undefined ? workspace : `${workspace}, revision ${revision}`)],
              [
                'Resource',
                <a key="resource" href={resourcePath(resource)}>
                  {resource}
                </a>,
              ],
              ['Kind', kindTitle(approval.kind)],
              ['Account', approval.account],
              ['Lapses', pending && <Relative time={approval.expires_at} />],
              ['Approved by', approved_by.map(callerName).join(', ')],
              ['Rejected by', rejected_by && callerName(rejected_by)],
              ['Reason', approval.reason],
              ['Operation', operation && <a href={operationPath(resource, operation)}>See the steps</a>],
            ]}
          />
          {pending && <Demand demand={approval} />}
          {pending && <Decision approval={approval} onChange={onChange} />}
        </div>
      </div>
    </Card>
  );
}
