import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Reply, ResourceView } from '../../client/index.ts';
import { api, messageOf } from '../api.ts';
import { Calls, Warnings } from '../editor/plan.tsx';
import { Dialog, TextField } from '../ui/dialog.tsx';
import { Notice } from '../ui/notice.tsx';

interface DialogProps {
  resource: ResourceView;
  onClose(): void;
}

export function DeleteDialog({ resource: { name, policy }, onClose }: DialogProps): JSX.Element {
  const [keep, setKeep] = useState(false);
  const [{ plan, problem }, setPlanned] = useState<{ plan?: Reply<'planDelete'>; problem?: string }>({});
  // Planned once, so that its etag is that of what was reviewed.
  useEffect(() => {
    api.planDelete(name).then(
      (reply) => setPlanned({ plan: reply }),
      (error) => setPlanned({ problem: messageOf(error) }),
    );
  }, [name]);
  const forgets = keep || policy.on_delete === 'keep';
  return (
    <Dialog
      title={`Delete ${name}`}
      verb={forgets ? 'Forget' : 'Delete'}
      consent={name}
      // Forgetting has to work when the cloud cannot be reached.
      ready={keep || plan !== undefined}
      act={() => api.deleteResource(name, { keep, etag: plan?.etag })}
      onClose={onClose}
    >
      <p>
        {forgets
          ? 'Drover forgets it. It stays in the cloud, running and billed.'
          : 'This cannot be undone, and the data on deleted machines is lost. The history stays in Drover.'}
      </p>
      {!keep && !plan && <Notice tone={problem ? 'bad' : 'busy'}>{problem ?? 'Planning against the cloud…'}</Notice>}
      {!keep && plan && (
        <>
          <Calls steps={plan.steps} />
          <Warnings warnings={plan.warnings} />
        </>
      )}
      {policy.on_delete !== 'keep' && (
        <label class="check">
          <input type="checkbox" checked={keep} onChange={() => setKeep(!keep)} />
          Only forget it, and leave it running
        </label>
      )}
    </Dialog>
  );
}

export function OverrideDialog({ resource, verb, onClose }: DialogProps & { verb: 'wake' | 'sleep' }): JSX.Element {
  const { name, schedule } = resource;
  const [span, setSpan] = useState('');
  const waking = verb === 'wake';
  const opposite = waking ? 'put to sleep' : 'woken';
  return (
    <Dialog
      title={waking ? `Wake ${name}` : `Put ${name} to sleep`}
      verb={waking ? 'Wake' : 'Sleep'}
      consent={waking ? undefined : name}
      act={() => api[verb](name, { for: span.trim() || undefined })}
      onClose={onClose}
    >
      <p>
        {waking
          ? 'Drover builds it again from its manifest.'
          : 'Sleep deletes it in the cloud, with the data on its own disks. The manifest is kept for when it wakes.'}
      </p>
      <TextField
        label="For how long, such as 3h (optional)"
        placeholder={
          schedule?.rules.some(({ state }) => state) ? 'Until the next rule fires' : `Until it is ${opposite}`
        }
        value={span}
        onChange={setSpan}
      />
    </Dialog>
  );
}
