import type { JSX } from 'preact';
import type { HistoryEntryView, ResourceView } from '../../client/index.ts';
import { callerName } from '../../model/display/operations.ts';
import { addressOf, approvalPath, editorPath, operationPath, resourcePath } from '../routing.ts';
import { Changes } from '../ui/changes.tsx';
import { clockTime, Relative } from '../ui/time.tsx';
import { counted } from '../words.ts';

interface EntriesProps {
  entries: HistoryEntryView[];
  /** The resource whose own page this is, from which one can go back to an earlier manifest. */
  within?: { name: string; resource?: ResourceView; mayGoBack: boolean };
}

/** More are folded away. */
const MOST_OPEN_EDITS = 5;

function Byline({ entry }: { entry: HistoryEntryView }): JSX.Element {
  const { caller, at, workspace, revision, approved_by, asked_by } = entry;
  const parts = [
    callerName(caller),
    asked_by && `as ${callerName(asked_by.caller)} asked`,
    workspace && `from ${workspace}${revision === undefined ? '' : ` at revision ${revision}`}`,
    approved_by && `approved by ${approved_by.map(callerName).join(' and ')}`,
    clockTime(at),
  ];
  return (
    <small>
      {parts.filter(Boolean).join(' · ')} · <Relative time={at} />
    </small>
  );
}

function RollbackLink({
  entry,
  within,
}: { entry: HistoryEntryView } & Pick<EntriesProps, 'within'>): JSX.Element | null {
  const { event, generation, uid } = entry;
  if (!within?.mayGoBack || generation === undefined || (event !== 'apply' && event !== 'import')) return null;
  const { name, resource } = within;
  if (resource && resource.uid === uid && resource.generation === generation) return null;
  return (
    <a href={addressOf(editorPath(name), { generation: String(generation), uid })}>
      {resource ? 'Roll back to' : 'Start again from'} generation {generation}
    </a>
  );
}

function Entry({ entry, within }: { entry: HistoryEntryView } & Pick<EntriesProps, 'within'>): JSX.Element {
  const { resource, summary, message, edits = [], more_edits = 0, operation, approval } = entry;
  return (
    <li>
      <p>
        {resource && resource !== within?.name && <a href={resourcePath(resource)}>{resource}</a>} {summary}
      </p>
      <Byline entry={entry} />
      {message && <blockquote>{message}</blockquote>}
      {edits.length > 0 && (
        <details open={edits.length <= MOST_OPEN_EDITS}>
          <summary>{counted(edits.length + more_edits, 'change')}</summary>
          <Changes changes={edits} />
          {more_edits > 0 && <small>{more_edits} of them are not listed.</small>}
        </details>
      )}
      <p class="references">
        {resource && operation && <a href={operationPath(within?.name ?? resource, operation)}>Its operation</a>}
        {approval && <a href={approvalPath(approval)}>The request</a>}
        <RollbackLink entry={entry} within={within} />
      </p>
    </li>
  );
}

export function Entries({ entries, within }: EntriesProps): JSX.Element {
  return (
    <ol class="entries">
      {entries.map((entry) => (
        <Entry key={entry.id} entry={entry} within={within} />
      ))}
    </ol>
  );
}
