import type { JSX } from 'preact';
import type { ApprovalView, OperationView, Phase, ResourceView } from '../../client/index.ts';
import { isHeld } from '../../model/display/operations.ts';
import { capitalised } from '../words.ts';
import { Icon, type IconName } from './icon.tsx';

export type Tone = 'good' | 'busy' | 'warn' | 'bad' | 'quiet';
export type State = Phase | OperationView['status'] | ApprovalView['status'] | 'unchecked' | 'held';

export interface Look {
  tone: Tone;
  icon: IconName;
}

/** Each state has a shape as well as a colour. */
export const LOOKS: Record<State, Look> = {
  creating: { tone: 'busy', icon: 'spinner' },
  updating: { tone: 'busy', icon: 'spinner' },
  deleting: { tone: 'busy', icon: 'spinner' },
  importing: { tone: 'busy', icon: 'spinner' },
  running: { tone: 'busy', icon: 'spinner' },
  ready: { tone: 'good', icon: 'check' },
  succeeded: { tone: 'good', icon: 'check' },
  drifted: { tone: 'warn', icon: 'warning' },
  asleep: { tone: 'quiet', icon: 'moon' },
  cancelled: { tone: 'quiet', icon: 'stop' },
  failed: { tone: 'bad', icon: 'cross' },
  unchecked: { tone: 'bad', icon: 'warning' },
  held: { tone: 'warn', icon: 'pause' },
  pending: { tone: 'warn', icon: 'lock' },
  approved: { tone: 'good', icon: 'check' },
  rejected: { tone: 'bad', icon: 'cross' },
  lapsed: { tone: 'quiet', icon: 'stop' },
};

/** An operation that waits for a release is not running, whatever its `status` says. */
export const stateOf = (operation: OperationView): State => (isHeld(operation) ? 'held' : operation.status);

export function Badge({ state, title = capitalised(state) }: { state: State; title?: string }): JSX.Element {
  const { tone, icon } = LOOKS[state];
  return (
    <span class={`badge ${tone}`}>
      <Icon name={icon} />
      {title}
    </span>
  );
}

/** While checks fail, the phase is only the last that was known. */
export function PhaseBadge({ status: { phase, check_error, activity } }: Pick<ResourceView, 'status'>): JSX.Element {
  if (activity?.held) return <Badge state="held" />;
  return check_error ? <Badge state="unchecked" title={`${capitalised(phase)}?`} /> : <Badge state={phase} />;
}

export function Tag({
  tone = 'quiet',
  icon,
  children,
}: {
  tone?: Tone;
  icon?: IconName;
  children: string;
}): JSX.Element {
  return (
    <span class={`tag ${tone}`}>
      {icon && <Icon name={icon} />}
      <span>{children}</span>
    </span>
  );
}
