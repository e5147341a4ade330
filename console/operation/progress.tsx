import type { ComponentChildren, JSX } from 'preact';
import type { OperationView, ResourceView } from '../../client/index.ts';
import { activityOf, callerName, isHeld, purposeOf } from '../../model/display/operations.ts';
import { api } from '../api.ts';
import { Buttons } from '../ui/buttons.tsx';
import { Dialog, useDialogs } from '../ui/dialog.tsx';
import { Notice } from '../ui/notice.tsx';
import { Elapsed } from '../ui/time.tsx';
import { operationTitle } from '../words.ts';

interface ProgressProps {
  operation: OperationView;
  resource: ResourceView | undefined;
  onChange(): void;
  /** Links that go beside the button. */
  children?: ComponentChildren;
}

function CancelWarning({ operation, resource }: Pick<ProgressProps, 'operation' | 'resource'>): JSX.Element | null {
  const purpose = purposeOf(operation);
  if (purpose === 'roll')
    return <p>The size and the bounds are then put back, and any nodes that it added for a batch are given back.</p>;
  if (purpose !== 'replace') return null;
  if (resource?.status.replacement || resource?.policy.replace === 'create_first')
    return <p>The resource keeps a working object. A new one that is not ready yet is deleted.</p>;
  return (
    <Notice tone="bad" icon="warning" title="This can leave no cluster at all">
      A replacement deletes the old object first. If that call has been sent and the one that builds the new object has
      not, nothing runs until you apply the manifest again.
    </Notice>
  );
}

function Activity({ operation, actions }: { operation: OperationView; actions: JSX.Element }): JSX.Element {
  const title = operationTitle(operation);
  if (operation.cancelled_by) {
    return (
      <Notice
        tone="warn"
        icon="stop"
        title={`${title} was cancelled by ${callerName(operation.cancelled_by)}`}
        actions={actions}
      >
        No further call is made. Drover follows the one that was already sent to its end, and then stops.
      </Notice>
    );
  }
  if (isHeld(operation)) {
    return (
      <Notice tone="warn" icon="pause" title={`${title} is waiting on a hold`} actions={actions}>
        {operation.message}
      </Notice>
    );
  }
  return (
    <Notice tone="busy" title={`${title} is running`} actions={actions}>
      {activityOf(operation)}{' '}
      <span class="muted" aria-hidden="true">
        · <Elapsed of={operation} />
      </span>
    </Notice>
  );
}

/** An operation that has not ended, and the way to cancel it. */
export function Progress({ operation, resource, onChange, children }: ProgressProps): JSX.Element {
  const { open, opener, close } = useDialogs<'cancel'>(onChange);
  const { id, cancelled_by } = operation;
  const actions = (
    <Buttons choices={[!cancelled_by && { label: 'Cancel operation', onPress: opener('cancel') }]}>{children}</Buttons>
  );
  return (
    <>
      <Activity operation={operation} actions={actions} />
      {open && (
        <Dialog
          title={`Cancel the ${operationTitle(operation).toLowerCase()} of ${operation.resource}`}
          verb="Cancel operation"
          dangerous
          act={() => api.cancel(operation.resource, id)}
          onClose={close}
        >
          <p>A call that was already sent runs to its end, no other is made, and nothing is undone.</p>
          <CancelWarning operation={operation} resource={resource} />
        </Dialog>
      )}
    </>
  );
}
