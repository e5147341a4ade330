import type { JSX } from 'preact';
import type { HoldView } from '../../client/index.ts';
import { callerName } from '../../model/display/operations.ts';
import { Relative } from '../ui/time.tsx';

export type Subject = Pick<HoldView, 'scope' | 'name'>;

export function subjectOf({ scope, name = '' }: Subject): string {
  return { all: 'everything', account: `account ${name}`, resource: name }[scope];
}

export function Reasons({ holds }: { holds: HoldView[] }): JSX.Element {
  return (
    <>
      {holds.map(({ reason, held_by, since }) => (
        <p key={`${held_by} ${reason}`}>
          {reason}{' '}
          <span class="muted">
            · {callerName(held_by)}, <Relative time={since} />
          </span>
        </p>
      ))}
    </>
  );
}
