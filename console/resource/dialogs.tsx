import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ResourceView } from '../../client/index.ts';
import { api } from '../api.ts';
import { useOnce } from '../live.ts';
import { Calls, Demand, Destroys, Warnings } from '../plan/plan.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { TextField } from '../ui/fields.tsx';
import { Notice } from '../ui/notice.tsx';
import { OwnedByGit } from './warnings.tsx';

export interface DialogProps {
  resource: ResourceView;
  onClose(): void;
}

type Override = 'wake' | 'sleep';

export function DeleteDialog({ resource: { name, policy, workspace }, onClose }: DialogProps): JSX.Element {
  const [keep, setKeep] = useState(false);
  // Planned once, so that its etag is that of what was reviewed.
  const { value: plan, problem } = useOnce(() => api.planDelete(name));
  const forgets = keep || policy.on_delete === 'keep';
  return (
    <Dialog
      title={`Delete ${name}`}
      verb={forgets ? 'Forget' : 'Delete'}
      consent={name}
      // Forgetting has to work when the cloud cannot be reached.
      whyNot={!keep && !plan && 'There is no plan yet.'}
      explained
      act={(message) => api.deleteResource(name, { keep, etag: plan?.etag, message })}
      onClose={onClose}
    >
      {!keep && plan && <Destroys destroys={plan.destroys} />}
      <p>
        {forgets
          ? 'Drover forgets it. It stays in the cloud, running and billed.'
          : 'This cannot be undone, and the data on deleted machines is lost. The history stays in Drover.'}
      </p>
      <OwnedByGit workspace={workspace} />
      {!keep && !plan && <Notice tone={problem ? 'bad' : 'busy'}>{problem ?? 'Planning against the cloud…'}</Notice>}
      {!keep && plan && (
        <>
          <Calls steps={plan.steps} />
          <Warnings warnings={plan.warnings} />
        </>
      )}
      <Demand demand={plan?.needs_approval} />
      {policy.on_delete !== 'keep' && (
        <label class="check">
          <input type="checkbox" checked={keep} onChange={() => setKeep(!keep)} />
          Only forget it, and leave it running
        </label>
      )}
    </Dialog>
  );
}

/** A wake while a sleep is overdue, or the reverse, only calls off what is due. */
const callsOff = (verb: Override, { due }: ResourceView['status']): boolean =>
  due === (verb === 'wake' ? 'sleep' : 'wake');

export function overrideLabel(verb: Override, status: ResourceView['status']): string {
  if (verb === 'wake') return callsOff(verb, status) ? 'Keep awake' : 'Wake';
  return callsOff(verb, status) ? 'Keep asleep' : 'Sleep';
}

export function OverrideDialog({ resource, verb, onClose }: DialogProps & { verb: Override }): JSX.Element {
  const { name, schedule, status } = resource;
  const [span, setSpan] = useState('');
  const label = overrideLabel(verb, status);
  const waking = verb === 'wake';
  const effect = waking
    ? 'Drover builds it again from its manifest.'
    : 'Sleep deletes it in the cloud, with the data on its own disks. The manifest is kept for when it wakes.';
  return (
    <Dialog
      title={`${label}: ${name}`}
      verb={label}
      consent={waking ? undefined : name}
      act={() => api[verb](name, { for: span.trim() || undefined })}
      onClose={onClose}
    >
      <p>
        {callsOff(verb, status) && `The ${status.due} that is due is called off. If that has happened by now: `}
        {effect}
      </p>
      <TextField
        label="For how long, such as 3h (optional)"
        placeholder={
          schedule?.rules.some(({ state }) => state)
            ? 'Until the next rule fires'
            : `Until it is ${waking ? 'put to sleep' : 'woken'}`
        }
        value={span}
        onChange={setSpan}
      />
    </Dialog>
  );
}
