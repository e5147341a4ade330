import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { DriftView, ResourceView } from '../../client/index.ts';
import { Tag } from '../ui/badge.tsx';
import { Card } from '../ui/page.tsx';
import { Relative } from '../ui/time.tsx';
import { FieldPath, Value } from '../ui/value.tsx';
import { capitalised, driftTitle } from '../words.ts';
import { fieldRows } from './field-rows.ts';

function Columns(): JSX.Element {
  return (
    <thead>
      <tr>
        <th scope="col">Field</th>
        <th scope="col">Desired</th>
        <th scope="col">Observed</th>
      </tr>
    </thead>
  );
}

export function Drift({ drift }: { drift: DriftView[] }): JSX.Element {
  return (
    <Card title="Drift">
      <table class="fields">
        <Columns />
        {drift.map(({ path, declared, found, since, reason, held }) => (
          <tbody key={path} class="drift">
            <tr>
              <th scope="row">{driftTitle(path) === path ? <FieldPath path={path} /> : driftTitle(path)}</th>
              <td>
                <Value of={declared} />
              </td>
              <td class="found">
                <Value of={found} />
              </td>
            </tr>
            <tr>
              <td colSpan={3} class="muted">
                First seen <Relative time={since} />.{' '}
                {held ? 'Mended once the hold is released.' : reason && `Not mended: ${reason}`}
              </td>
            </tr>
          </tbody>
        ))}
      </table>
    </Card>
  );
}

export function Fields({ resource }: { resource: ResourceView }): JSX.Element {
  const [everything, setEverything] = useState(false);
  const rows = useMemo(() => fieldRows(resource, LIST_KEYS_BY_KIND[resource.kind] ?? {}), [resource]);
  const chosen = rows.filter(({ declared, note }) => declared !== undefined || note === 'drifted');
  const toggle = rows.length > chosen.length && (
    <label class="check muted">
      <input type="checkbox" checked={everything} onChange={() => setEverything(!everything)} />
      Show {rows.length - chosen.length} left to the cloud
    </label>
  );
  return (
    <Card title="Desired and observed" aside={toggle}>
      <table class="fields">
        <Columns />
        <tbody>
          {(everything ? rows : chosen).map(({ path, declared, observed, note, overridden }) => (
            <tr key={path} class={note}>
              <th scope="row">
                <FieldPath path={path} />{' '}
                {note && <Tag tone={note === 'drifted' ? 'warn' : 'quiet'}>{capitalised(note)}</Tag>}
              </th>
              <td>
                <Value of={declared} />
                {overridden !== undefined && (
                  <small>
                    by the schedule, in place of <Value of={overridden} />
                  </small>
                )}
              </td>
              <td>
                <Value of={observed} unset={resource.observed ? 'not reported' : '–'} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}
