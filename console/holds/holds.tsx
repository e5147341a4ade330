import type { JSX } from 'preact';
import { useContext, useState } from 'preact/hooks';
import type { HoldView } from '../../client/index.ts';
import { api } from '../api.ts';
import { Caller } from '../caller.ts';
import { Buttons } from '../ui/buttons.tsx';
import { Dialog, useDialogs } from '../ui/dialog.tsx';
import { TextField } from '../ui/fields.tsx';
import { Notice } from '../ui/notice.tsx';
import { ReleaseDialog } from './release.tsx';
import { Reasons, type Subject, subjectOf } from './subject.tsx';

function hold({ scope, name = '' }: Subject, reason: string): Promise<unknown> {
  if (scope === 'all') return api.holdAll(reason);
  return scope === 'account' ? api.holdAccount(name, reason) : api.holdResource(name, reason);
}

export function HoldDialog({ subject, onClose }: { subject: Subject; onClose(): void }): JSX.Element {
  const [reason, setReason] = useState('');
  return (
    <Dialog
      title={`Hold ${subjectOf(subject)}`}
      verb="Hold"
      whyNot={reason.trim() === '' && 'Give a reason first.'}
      act={() => hold(subject, reason)}
      onClose={onClose}
    >
      <p>Drover goes on watching, but writes nothing to the cloud until the hold is released.</p>
      <TextField label="Reason, for whoever finds the hold" value={reason} onChange={setReason} maxLength={500} first />
    </Dialog>
  );
}

/** The holds on one subject, which are released through one route. */
function HoldNotice({ holds, onChange }: { holds: [HoldView, ...HoldView[]]; onChange(): void }): JSX.Element {
  const { open, opener, close } = useDialogs<'release'>(onChange);
  const [first] = holds;
  const whyNot = useContext(Caller)?.admin === false && first.scope === 'all' && 'That takes an admin.';
  const actions = <Buttons choices={[{ label: 'Release', whyNot, onPress: opener('release') }]} />;
  return (
    <>
      <Notice tone="warn" icon="pause" title={`Writes to ${subjectOf(first)} are on hold`} actions={actions}>
        <Reasons holds={holds} />
      </Notice>
      {open && <ReleaseDialog holds={holds} onClose={close} />}
    </>
  );
}

export function Holds({ holds, onChange }: { holds: HoldView[]; onChange(): void }): JSX.Element {
  const bySubject = new Map<string, [HoldView, ...HoldView[]]>();
  for (const each of holds) {
    const key = `${each.scope} ${each.name}`;
    const earlier = bySubject.get(key);
    bySubject.set(key, earlier ? [...earlier, each] : [each]);
  }
  return (
    <>
      {[...bySubject].map(([key, each]) => (
        <HoldNotice key={key} holds={each} onChange={onChange} />
      ))}
    </>
  );
}
