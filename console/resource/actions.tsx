import type { JSX } from 'preact';
import type { ResourceView } from '../../client/index.ts';
import { HoldDialog } from '../holds/holds.tsx';
import { editorPath } from '../routing.ts';
import { Buttons } from '../ui/buttons.tsx';
import { useDialogs } from '../ui/dialog.tsx';
import { DeleteDialog, OverrideDialog, overrideLabel } from './dialogs.tsx';

interface ActionsProps {
  resource: ResourceView;
  onReconcile(): void;
  onChange(): void;
}

export function Actions({ resource, onReconcile, onChange }: ActionsProps): JSX.Element {
  const { open, opener, close } = useDialogs<'hold' | 'wake' | 'sleep' | 'delete'>(onChange);
  const { name, policy, status } = resource;
  const deleting = status.phase === 'deleting' && 'It is being deleted.';
  const mayNotGo = deleting || (policy.protect && 'policy.protect rules out sleep and deletion.');
  const verb = status.awake ? 'sleep' : 'wake';
  return (
    <>
      <Buttons
        choices={[
          {
            label: 'Reconcile',
            whyNot: deleting || (status.operation !== null && 'Reconcile has to wait for the operation to end.'),
            onPress: onReconcile,
          },
          { label: 'Hold', onPress: opener('hold') },
          { label: overrideLabel(verb, status), whyNot: status.awake ? mayNotGo : deleting, onPress: opener(verb) },
          { label: 'Delete', look: 'delete', whyNot: mayNotGo, onPress: opener('delete') },
        ]}
      >
        {!deleting && (
          <a class="button primary" href={editorPath(name)}>
            Edit
          </a>
        )}
      </Buttons>
      {open === 'hold' && <HoldDialog subject={{ scope: 'resource', name }} onClose={close} />}
      {open === 'delete' && <DeleteDialog resource={resource} onClose={close} />}
      {(open === 'wake' || open === 'sleep') && <OverrideDialog resource={resource} verb={open} onClose={close} />}
    </>
  );
}
