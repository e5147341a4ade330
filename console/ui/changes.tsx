import type { JSX } from 'preact';
import type { PlanView } from '../../client/index.ts';
import { isNewSecretVersion } from '../../model/display/plans.ts';
import { Tag } from './badge.tsx';
import { FieldPath, Value } from './value.tsx';

const isSet = (value: unknown): boolean => value !== undefined && value !== null;

function Change({ change }: { change: PlanView['changes'][number] }): JSX.Element {
  const { path, from, to, replaces, drift } = change;
  const rotates = isNewSecretVersion(change);
  return (
    <li>
      <div>
        <FieldPath path={path} /> {replaces && <Tag tone="bad">Forces replacement</Tag>}
        {drift && <Tag tone="warn">Changed outside Drover</Tag>}
        {rotates && <Tag>New value of the secret</Tag>}
      </div>
      {isSet(from) && !rotates && (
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

export function Changes({ changes }: Pick<PlanView, 'changes'>): JSX.Element {
  return (
    <ul class="changes">
      {changes.map((change) => (
        <Change key={change.path} change={change} />
      ))}
    </ul>
  );
}
