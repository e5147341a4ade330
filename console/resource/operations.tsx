import type { ComponentChildren, JSX } from 'preact';
import type { OperationView } from '../../client/index.ts';
import { callerName } from '../../model/display/operations.ts';
import { operationPath } from '../routing.ts';
import { LOOKS, stateOf } from '../ui/badge.tsx';
import { Icon } from '../ui/icon.tsx';
import { Card } from '../ui/page.tsx';
import { Elapsed, Relative } from '../ui/time.tsx';
import { operationTitle } from '../words.ts';

function Entry({ operation }: { operation: OperationView }): JSX.Element {
  const { resource, id, started_at, requested_by, error } = operation;
  const state = stateOf(operation);
  const { tone, icon } = LOOKS[state];
  return (
    <li>
      <span class={`marker ${tone}`} role="img" aria-label={state}>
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

export function Operations({
  operations,
  children,
}: {
  operations: OperationView[];
  children: ComponentChildren;
}): JSX.Element {
  return (
    <Card title="Operations">
      {operations.length === 0 && <p class="muted">No operation is on record.</p>}
      <ol class="operations">
        {operations.map((operation) => (
          <Entry key={operation.id} operation={operation} />
        ))}
      </ol>
      {children}
    </Card>
  );
}
