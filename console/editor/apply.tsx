import type { JSX } from 'preact';
import type { PlanView } from '../../client/index.ts';
import { deletesObject } from '../../model/display/plans.ts';
import { Calls, Destroys } from '../plan/plan.tsx';
import { AttemptNotice, useAttempt } from '../ui/attempt.tsx';
import { Buttons } from '../ui/buttons.tsx';
import { Dialog, useDialogs } from '../ui/dialog.tsx';
import { MessageField } from '../ui/fields.tsx';
import { counted } from '../words.ts';

interface ApplyProps {
  name: string;
  plan: PlanView;
  message: string;
  onMessage(message: string): void;
  apply(): Promise<void>;
}

export function Apply({ name, plan, message, onMessage, apply }: ApplyProps): JSX.Element {
  const { open, opener, close } = useDialogs<'consent'>();
  const attempt = useAttempt();
  const replaces = plan.action === 'replace';
  const verb = replaces ? 'Replace' : 'Apply';
  const destructive = plan.steps.filter((step) => step.destructive).length;
  const whyNot = plan.must_wait
    ? 'Wait until the object has stopped changing, and plan again.'
    : attempt.busy && 'Applying…';
  const choice =
    replaces || deletesObject(plan.destroys)
      ? ({ label: `${verb}…`, look: 'danger', onPress: opener('consent') } as const)
      : ({
          label: destructive > 0 ? `Apply, with ${counted(destructive, 'destructive call')}` : 'Apply',
          look: destructive > 0 ? 'danger' : 'primary',
          onPress: () => attempt.run(apply),
        } as const);
  return (
    <div class="card-foot">
      <AttemptNotice of={attempt} />
      <MessageField value={message} onChange={onMessage} />
      <Buttons choices={[{ ...choice, whyNot }]} />
      {open && (
        <Dialog
          title={`${replaces ? 'Replace' : 'Apply to'} ${name}`}
          verb={verb}
          consent={name}
          act={apply}
          onClose={close}
        >
          <Destroys destroys={plan.destroys} />
          <Calls steps={plan.steps} />
        </Dialog>
      )}
    </div>
  );
}
