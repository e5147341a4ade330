import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { HoldView } from '../client/index.ts';
import { api } from './api.ts';
import { Dialog, TextField } from './ui/dialog.tsx';
import { Notice } from './ui/notice.tsx';
import { Relative } from './ui/time.tsx';
import { callerName } from './words.ts';

function subjectOf({ scope, name = '' }: HoldView): string {
  return { all: 'everything', account: `account ${name}`, resource: name }[scope];
}

function release({ scope, name = '' }: HoldView): Promise<unknown> {
  if (scope === 'all') return api.releaseAll();
  return scope === 'account' ? api.releaseAccount(name) : api.releaseResource(name);
}

/** Without a name, it holds everything. */
export function HoldDialog({ name, onClose }: { name?: string; onClose(): void }): JSX.Element {
  const [reason, setReason] = useState('');
  const hold = (): Promise<HoldView> => (name ? api.holdResource(name, reason) : api.holdAll(reason));
  return (
    <Dialog
      title={`Hold ${name ?? 'everything'}`}
      verb="Hold"
      ready={reason.trim() !== ''}
      act={hold}
      onClose={onClose}
    >
      <p>Drover goes on watching, but writes nothing to the cloud until the hold is released.</p>
      <TextField label="Reason, for whoever finds the hold" value={reason} onChange={setReason} maxLength={500} first />
    </Dialog>
  );
}

function HoldNotice({ hold, onChange }: { hold: HoldView; onChange(): void }): JSX.Element {
  const [asking, setAsking] = useState(false);
  const subject = subjectOf(hold);
  const button = (
    <button type="button" onClick={() => setAsking(true)}>
      Release
    </button>
  );
  return (
    <>
      <Notice tone="warn" icon="pause" title={`Writes to ${subject} are on hold`} actions={button}>
        {hold.reason}{' '}
        <span class="muted">
          · {callerName(hold.held_by)}, <Relative time={hold.since} />
        </span>
      </Notice>
      {asking && (
        <Dialog
          title={`Release ${subject}`}
          verb="Release"
          act={() => release(hold).then(onChange)}
          onClose={() => setAsking(false)}
        >
          <p>Work that has been waiting goes ahead, deletes included. The reason for the hold was:</p>
          <blockquote>{hold.reason}</blockquote>
        </Dialog>
      )}
    </>
  );
}

export function Holds({ holds, onChange }: { holds: HoldView[]; onChange(): void }): JSX.Element {
  return (
    <>
      {holds.map((hold) => (
        <HoldNotice key={`${hold.scope} ${hold.name} ${hold.reason}`} hold={hold} onChange={onChange} />
      ))}
    </>
  );
}
