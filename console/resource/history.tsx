import type { JSX } from 'preact';
import type { OperationView } from '../../client/index.ts';
import { operationPath } from '../routing.ts';
import { LOOKS } from '../ui/badge.tsx';
import { Icon } from '../ui/icon.tsx';
import { Card } from '../ui/page.tsx';
import { Elapsed, Relative } from '../ui/time.tsx';
import { callerName, operationTitle } from '../words.ts';

function Entry({ operation }: { operation: OperationView }): JSX.Element {
  const { resource, id, status, started_at, requested_by, error } = operation;
  const { tone, icon } = LOOKS[status];
  return (
    <li>
      <span class={`marker ${tone}`} role="img" aria-label={status}>
        <Icon name={icon} />
      </span>
      <div>
        <a href={operationPath(resource, id)}>{operationTitle(operation)}</a>
        <small>
          <Relative time={started_at} /> by {callerName(requested_by)}
        </small>
        {error && <small class="clamped">{error.message}</small>}
      </div>
      <Elapsed of={operation} />
    </li>
  );
}

export function History({ operations, onMore }: { operations: OperationView[]; onMore?: () => void }): JSX.Element {
  return (
    <Card title="History">
      {operations.length === 0 && <p class="muted">No operation is on record.</p>}
      <ol class="history">
        {operations.map((operation) => (
          <Entry key={operation.id} operation={operation} />
        ))}
      </ol>
      {onMore && (
        <button type="button" onClick={onMore}>
          Show older
        </button>
      )}
    </Card>
  );
}
