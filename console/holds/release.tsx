import type { JSX } from 'preact';
import type { HoldView, ResourceView } from '../../client/index.ts';
import { LIMITS } from '../../model/contract/limits.ts';
import { deletesObject } from '../../model/display/plans.ts';
import { inline } from '../../model/display/values.ts';
import { api } from '../api.ts';
import { readFleet } from '../fleet/reader.ts';
import { useOnce } from '../live.ts';
import { Dialog } from '../ui/dialog.tsx';
import { Notice } from '../ui/notice.tsx';
import { counted, driftTitle } from '../words.ts';
import { Reasons, type Subject, subjectOf } from './subject.tsx';

interface HeldWork {
  resources: ResourceView[];
  /** Held resources that were not read. Those with waiting work are read first. */
  unread: number;
}

function release({ scope, name = '' }: Subject): Promise<unknown> {
  if (scope === 'all') return api.releaseAll();
  return scope === 'account' ? api.releaseAccount(name) : api.releaseResource(name);
}

function workOf({ status: { destroys = [], due, activity, drift } }: ResourceView): string {
  const mendings = drift
    .filter(({ held }) => held)
    .map(({ path, found, declared }) => `${driftTitle(path)} goes from ${inline(found)} to ${inline(declared)}.`);
  const harmless = (due === 'wake' && 'It wakes.') || (activity?.held && 'Its operation goes on.') || '';
  return [...(destroys.length > 0 ? destroys.map(({ summary }) => summary) : [harmless]), ...mendings].join(' ').trim();
}

async function readHeldWork({ scope, name = '' }: Subject): Promise<HeldWork> {
  if (scope === 'resource') return { resources: [await api.getResource(name)].filter(workOf), unread: 0 };
  const account = scope === 'account' ? name : undefined;
  const { rows, matching } = await readFleet(api, { standing: 'held', account, limit: LIMITS.pageSize });
  return { resources: rows.map(({ resource }) => resource).filter(workOf), unread: matching - rows.length };
}

function Waiting({ work: { resources, unread } }: { work: HeldWork }): JSX.Element {
  const destroys = resources.some(({ status }) => status.destroys);
  return (
    <>
      {resources.length > 0 && (
        <Notice tone={destroys ? 'bad' : 'warn'} icon="warning" title="Once no hold is left, this goes ahead">
          <ul>
            {resources.map((resource) => (
              <li key={resource.name}>
                <strong>{resource.name}</strong>: {workOf(resource)}
              </li>
            ))}
          </ul>
        </Notice>
      )}
      <p>
        {resources.length > 0 ? 'So does any other work that is due.' : 'Any work that is due goes ahead.'}
        {unread > 0 && ` This leaves out ${counted(unread, 'less urgent resource')}.`}
      </p>
    </>
  );
}

/** `holds` are all on one subject. */
export function ReleaseDialog({ holds, onClose }: { holds: [HoldView, ...HoldView[]]; onClose(): void }): JSX.Element {
  const [subject] = holds;
  const { value: work, problem } = useOnce(() => readHeldWork(subject));
  const mayDelete = work ? work.resources.some(({ status }) => deletesObject(status.destroys ?? [])) : Boolean(problem);
  return (
    <Dialog
      title={`Release ${subjectOf(subject)}`}
      verb="Release"
      consent={mayDelete ? (subject.name ?? 'everything') : undefined}
      whyNot={!work && !problem && 'Looking for work that waits…'}
      act={() => release(subject)}
      onClose={onClose}
    >
      <p>{holds.length > 1 && "This lifts your own holds or, if you have none here, everyone's. "}It is held for:</p>
      <blockquote>
        <Reasons holds={holds} />
      </blockquote>
      {work && <Waiting work={work} />}
      {problem && (
        <Notice tone="bad" title="What would go ahead is not known">
          {problem}
        </Notice>
      )}
    </Dialog>
  );
}
