import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { OperationView } from '../../client/index.ts';
import { api } from '../api.ts';
import { Dialog } from '../ui/dialog.tsx';

export function CancelButton({ operation, onChange }: { operation: OperationView; onChange(): void }): JSX.Element {
  const [asking, setAsking] = useState(false);
  const { resource, id, type } = operation;
  return (
    <>
      <button type="button" onClick={() => setAsking(true)}>
        Cancel operation
      </button>
      {asking && (
        <Dialog
          title={`Cancel the ${type} of ${resource}`}
          verb="Cancel operation"
          dangerous
          act={() => api.cancel(resource, id).then(onChange)}
          onClose={() => setAsking(false)}
        >
          <p>
            A call that the cloud has accepted runs to its end, and nothing is undone. The resource is then left as
            failed until it is applied again or deleted.
          </p>
        </Dialog>
      )}
    </>
  );
}
