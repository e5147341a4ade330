import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { PlanView } from '../../client/index.ts';
import { Calls, Destroys, takesObject } from '../plan/plan.tsx';
import { Setback, useAttempt } from '../ui/attempt.tsx';
import { Buttons } from '../ui/buttons.tsx';
import { Dialog, useDialogs } from '../ui/dialog.tsx';
import { MessageField } from '../ui/fields.tsx';
import { counted } from '../words.ts';
import type { Planned } from './review.ts';

/** The settings by which an object is deleted later. */
const TIMED = /^(schedule|ttl|expires_at|policy\.(protect|paused|overlap))\b/;

/** Now or, by a setting that this edit changes, later. A schedule that was there before is not asked about again. */
function deletesObject({ etag, adopts, destroys, changes }: PlanView): boolean {
  const isRetimed = (etag ?? adopts) !== undefined && changes.some(({ path }) => TIMED.test(path));
  return destroys.some((each) => takesObject(each) && (each.at === null || isRetimed));
}

function labelOf(plan: PlanView): string {
  if (plan.action === 'replace') return 'Replace…';
  if (deletesObject(plan)) return 'Apply…';
  const destructive = plan.steps.filter((step) => step.destructive).length;
  return destructive > 0 ? `Apply, with ${counted(destructive, 'destructive call')}` : 'Apply';
}

interface ApplyProps {
  planned: Planned;
  apply(message: string | undefined): Promise<void>;
}

export function Apply({ planned: { name, plan }, apply }: ApplyProps): JSX.Element {
  const { open, opener, close } = useDialogs<'consent'>();
  const [message, setMessage] = useState('');
  const attempt = useAttempt();
  const label = labelOf(plan);
  const verb = plan.action === 'replace' ? 'Replace' : 'Apply';
  const send = (): Promise<void> => apply(message.trim() || undefined);
  const whyNot = plan.must_wait
    ? 'Wait until the running change has ended, and plan again.'
    : attempt.busy && 'Applying…';
  const onPress = label.endsWith('…') ? opener('consent') : () => attempt.run(send);
  return (
    <div class="card-foot">
      <Setback of={attempt} />
      <MessageField value={message} onChange={setMessage} />
      <Buttons choices={[{ label, look: label === 'Apply' ? 'primary' : 'danger', whyNot, onPress }]} />
      {open && (
        <Dialog
          title={verb === 'Replace' ? `Replace ${name}` : `Apply to ${name}`}
          verb={verb}
          consent={name}
          act={send}
          onClose={close}
        >
          <Destroys destroys={plan.destroys} />
          <Calls steps={plan.steps} />
        </Dialog>
      )}
    </div>
  );
}
