import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { HoldView } from '../../client/index.ts';
import { callerName } from '../../model/display/operations.ts';
import { api } from '../api.ts';
import { Buttons } from '../ui/buttons.tsx';
import { Dialog, useDialogs } from '../ui/dialog.tsx';
import { TextField } from '../ui/fields.tsx';
import { Notice } from '../ui/notice.tsx';
import { Relative } from '../ui/time.tsx';
import { HeldWork, type Subject } from './held-work.tsx';

function subjectOf({ scope, name = '' }: Subject): string {
  return { all: 'everything', account: `account ${name}`, resource: name }[scope];
}

function hold({ scope, name = '' }: Subject, reason: string): Promise<unknown> {
  if (scope === 'all') return api.holdAll(reason);
  return scope === 'account' ? api.holdAccount(name, reason) : api.holdResource(name, reason);
}

function release({ scope, name = '' }: Subject): Promise<unknown> {
  if (scope === 'all') return api.releaseAll();
  return scope === 'account' ? api.releaseAccount(name) : api.releaseResource(name);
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

function Reasons({ holds }: { holds: HoldView[] }): JSX.Element {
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

/** The holds on one subject, which are released through one route. */
function HoldNotice({ holds, onChange }: { holds: [HoldView, ...HoldView[]]; onChange(): void }): JSX.Element {
  const dialogs = useDialogs<'release'>(onChange);
  const [first] = holds;
  const subject = subjectOf(first);
  const button = <Buttons choices={[{ label: 'Release', onPress: dialogs.opener('release') }]} />;
  return (
    <>
      <Notice tone="warn" icon="pause" title={`Writes to ${subject} are on hold`} actions={button}>
        <Reasons holds={holds} />
      </Notice>
      {dialogs.open && (
        <Dialog title={`Release ${subject}`} verb="Release" act={() => release(first)} onClose={dialogs.close}>
          <p>
            {holds.length > 1 && "This lifts your own holds or, if you have none here, everyone's. "}
            It is held for:
          </p>
          <blockquote>
            <Reasons holds={holds} />
          </blockquote>
          <HeldWork subject={first} />
        </Dialog>
      )}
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
