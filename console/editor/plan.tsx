import type { JSX } from 'preact';
import type { PlanView } from '../../client/index.ts';
import { Upcoming } from '../resource/schedule.tsx';
import { Tag, type Tone } from '../ui/badge.tsx';
import { Notice } from '../ui/notice.tsx';
import { FieldPath, Value } from '../ui/value.tsx';
import { counted } from '../words.ts';

export function changesAnything({ action, changes, adopts }: PlanView): boolean {
  return action !== 'none' || changes.length > 0 || adopts !== undefined;
}

function verdictOf(plan: PlanView): [Tone, string] {
  if (plan.action === 'replace') return ['bad', 'must be deleted and built again'];
  if (plan.adopts) return ['quiet', `will take over ${plan.adopts}, which already exists`];
  if (plan.action === 'create') return ['good', plan.expired ? 'has expired, and will be revived' : 'will be created'];
  if (plan.action === 'update') return ['quiet', 'will be updated in place'];
  return changesAnything(plan) ? ['quiet', 'will change in Drover only'] : ['good', 'is up to date'];
}

export function Calls({ steps }: Pick<PlanView, 'steps'>): JSX.Element | null {
  if (steps.length === 0) return null;
  return (
    <div>
      <h3>Calls, in order</h3>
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

function Change({ change: { path, from, to, replaces, drift } }: { change: PlanView['changes'][number] }): JSX.Element {
  const isSet = (value: unknown): boolean => value !== undefined && value !== null;
  return (
    <li>
      <div>
        <FieldPath path={path} /> {replaces && <Tag tone="bad">Forces replacement</Tag>}
        {drift && <Tag tone="warn">Changed outside Drover</Tag>}
      </div>
      {isSet(from) && (
        <del>
          <Value of={from} />
        </del>
      )}
      {isSet(to) && (
        <ins>
          <Value of={to} />
        </ins>
      )}
    </li>
  );
}

export function Plan({ name, plan }: { name: string; plan: PlanView }): JSX.Element {
  const [tone, fate] = verdictOf(plan);
  return (
    <>
      <Notice tone={tone} icon={tone === 'bad' ? 'warning' : undefined} title={`${name} ${fate}`} />
      <Warnings warnings={plan.warnings} />
      <Calls steps={plan.steps} />
      {plan.changes.length > 0 && (
        // The changes of a create only repeat the manifest, with its defaults filled in.
        <details open={plan.action !== 'create'}>
          <summary>{counted(plan.changes.length, 'change')}</summary>
          <ul class="changes">
            {plan.changes.map((change) => (
              <Change key={change.path} change={change} />
            ))}
          </ul>
        </details>
      )}
      {plan.transitions.length > 0 && (
        <div>
          <h3>Coming up</h3>
          <Upcoming transitions={plan.transitions} />
        </div>
      )}
    </>
  );
}
