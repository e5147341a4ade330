import type { JSX } from 'preact';
import type { CallView, DemandView, PlanView } from '../../client/index.ts';
import { approverTexts } from '../../model/display/approvals.ts';
import { headline, verdictOf } from '../../model/display/plans.ts';
import { changesAmong } from '../../model/display/transitions.ts';
import { Upcoming } from '../resource/schedule.tsx';
import { Tag, type Tone } from '../ui/badge.tsx';
import { Changes } from '../ui/changes.tsx';
import { Notice } from '../ui/notice.tsx';
import { Relative, useNow } from '../ui/time.tsx';
import { capitalised, counted } from '../words.ts';
import { PlanCost } from './cost.tsx';

export const changesAnything = (plan: PlanView): boolean => verdictOf(plan) !== 'none';

function toneOf(plan: PlanView): Tone {
  if (plan.destroys.some(({ at }) => at === null)) return 'bad';
  const verdict = verdictOf(plan);
  if (verdict === 'none') return 'good';
  if (plan.destroys.length > 0) return 'warn';
  return verdict === 'create' ? 'good' : 'quiet';
}

function originOf({ adopts, expired }: PlanView): string | undefined {
  if (adopts) return `It takes over ${adopts}, which already exists.`;
  return expired ? 'It has expired, and will be revived.' : undefined;
}

export function Destroys({
  destroys = [],
  title = 'Destroys',
}: {
  destroys?: PlanView['destroys'];
  title?: string;
}): JSX.Element | null {
  if (destroys.length === 0) return null;
  return (
    <Notice tone={destroys.some(({ at }) => at === null) ? 'bad' : 'warn'} icon="warning" title={title}>
      <ul>
        {destroys.map(({ cause, at, summary }) => (
          <li key={`${at} ${summary}`}>
            <strong>
              {capitalised(cause)} {at ? <Relative time={at} /> : 'now'}
            </strong>
            : {summary}
          </li>
        ))}
      </ul>
    </Notice>
  );
}

export function Calls({ steps, title = 'Calls, in order' }: { steps: CallView[]; title?: string }): JSX.Element | null {
  if (steps.length === 0) return null;
  return (
    <div>
      <h3>{title}</h3>
      <ol class="calls">
        {steps.map(({ action, summary, destructive }) => (
          <li key={summary}>
            {summary} <code class="muted">{action}</code> {destructive && <Tag tone="bad">Destructive</Tag>}
          </li>
        ))}
      </ol>
    </div>
  );
}

export function Warnings({ warnings }: Pick<PlanView, 'warnings'>): JSX.Element {
  return (
    <>
      {warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
    </>
  );
}

export function Demand({ demand }: { demand: DemandView | undefined }): JSX.Element | null {
  if (!demand) return null;
  return (
    <Notice tone="quiet" icon="lock" title="It needs a second person">
      {demand.reasons.map((reason) => (
        <p key={reason}>{reason}</p>
      ))}
      {approverTexts(demand).map((text) => (
        <small key={text}>{text}</small>
      ))}
    </Notice>
  );
}

/** `fate` takes the place of the headline, for a request that is no apply. */
export function Plan({ name, plan, fate }: { name: string; plan: PlanView; fate?: string }): JSX.Element {
  const now = useNow(false);
  const tone = toneOf(plan);
  const coming = changesAmong(plan.transitions);
  return (
    <>
      <Destroys destroys={plan.destroys} />
      <Notice
        tone={tone}
        icon={tone === 'bad' ? 'warning' : undefined}
        title={`${name} ${fate ?? headline(plan, now)}`}
      >
        {originOf(plan)}
      </Notice>
      <Warnings warnings={plan.warnings} />
      <Demand demand={plan.needs_approval} />
      <Calls steps={plan.steps} />
      {plan.changes.length > 0 && (
        // The changes of a create only repeat the manifest, with its defaults filled in.
        <details open={plan.action !== 'create'}>
          <summary>{counted(plan.changes.length, 'change')}</summary>
          <Changes changes={plan.changes} />
        </details>
      )}
      <PlanCost cost={plan.cost} />
      {coming.length > 0 && (
        <details>
          <summary>Coming up</summary>
          <Upcoming transitions={coming} />
        </details>
      )}
    </>
  );
}
