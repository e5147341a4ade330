import type { JSX } from 'preact';
import type { DriftView, OperationView, ResourceView } from '../../client/index.ts';
import { changesAmong } from '../../model/display/transitions.ts';
import { Failure } from '../operation/outcome.tsx';
import { Progress } from '../operation/progress.tsx';
import { LeftUndone, NextStep, Outlook, PlanLink } from '../operation/unfinished.tsx';
import { operationPath } from '../routing.ts';
import { Buttons } from '../ui/buttons.tsx';
import { Notice } from '../ui/notice.tsx';
import { Relative } from '../ui/time.tsx';
import { counted, operationTitle } from '../words.ts';

interface SituationProps {
  resource: ResourceView;
  /** The latest, newest first. */
  operations: OperationView[];
  onChange(): void;
}

const DUE_TITLES = {
  sleep: 'It is due to sleep, and is still running',
  wake: 'It is due to wake, and is still asleep',
  expiry: 'It has expired, and is not deleted yet',
};

function StepsLink({ operation: { resource, id } }: { operation: OperationView }): JSX.Element {
  return (
    <a class="button" href={operationPath(resource, id)}>
      See the steps
    </a>
  );
}

function Unfinished({ resource, operations, onChange }: SituationProps): JSX.Element {
  const { status } = resource;
  const { unfinished } = status;
  const operation = unfinished && operations.find(({ id, error }) => error && id === (unfinished.operation ?? id));
  const what = operation ? operationTitle(operation) : unfinished && `The ${unfinished.work}`;
  const title = what ? `${what} ${unfinished?.cancelled ? 'was cancelled' : 'failed'}` : 'The cloud reports a fault';
  const actions = (
    <NextStep resource={resource} onChange={onChange}>
      {operation && <StepsLink operation={operation} />}
    </NextStep>
  );
  return (
    <Notice tone={unfinished?.cancelled ? 'warn' : 'bad'} title={title} actions={actions}>
      <Failure failure={{ ...operation?.error, message: status.message ?? '' }} />
      {operation && <LeftUndone operation={operation} />}
      <Outlook status={status} />
    </Notice>
  );
}

function driftOutlook(drift: DriftView[]): string {
  const mended = drift.filter(({ reason, held }) => held || !reason);
  if (mended.length === 0) return 'Drover will not mend it by itself; see why below.';
  const when = mended.some(({ held }) => held) ? 'as soon as the hold is released' : 'within moments';
  return `Drover mends ${mended.length < drift.length ? 'some of it' : 'it'} ${when}, back to the values below.`;
}

function Drifted({ resource: { name, status } }: Pick<SituationProps, 'resource'>): JSX.Element {
  // The API's message repeats the first reason, which the table of drift gives in full.
  const unmended = status.drift.find(({ reason }) => reason);
  const news = unmended ? status.message?.replace(`${unmended.path}: ${unmended.reason}`, '') : status.message;
  const actions = (
    <Buttons choices={[]}>
      <PlanLink name={name} label="Plan a fix" />
    </Buttons>
  );
  return (
    <Notice tone="warn" title={`${counted(status.drift.length, 'difference')} from the manifest`} actions={actions}>
      {driftOutlook(status.drift)} {news}
    </Notice>
  );
}

function Asleep({ status }: Pick<ResourceView, 'status'>): JSX.Element {
  const waking = changesAmong(status.transitions).find(({ state }) => state === 'present');
  return (
    <Notice tone="quiet" icon="moon" title="Nothing is running while it sleeps">
      {waking ? (
        <>
          It is built again <Relative time={waking.at} />
          {status.holds.length > 0 && ', if it is released by then'}.
        </>
      ) : (
        'It stays asleep until it is woken.'
      )}{' '}
      {status.message}
    </Notice>
  );
}

/** What is wrong, and what Drover is doing about it. */
export function Situation(props: SituationProps): JSX.Element | null {
  const { resource, operations, onChange } = props;
  const { status } = resource;
  const running = operations.find(({ id, status: state }) => id === status.operation && state === 'running');
  if (running) {
    return (
      <Progress key={running.id} operation={running} resource={resource} onChange={onChange}>
        <StepsLink operation={running} />
      </Progress>
    );
  }
  if (status.phase === 'failed') return <Unfinished {...props} />;
  const due = status.due && (
    <Notice tone="warn" title={DUE_TITLES[status.due]}>
      {status.holds.length > 0
        ? 'That goes ahead as soon as the hold is released.'
        : (status.message ?? 'Drover begins that at its next check.')}
    </Notice>
  );
  if (status.phase === 'drifted') {
    return (
      <>
        {due}
        <Drifted resource={resource} />
      </>
    );
  }
  if (due) return due;
  if (status.phase === 'asleep') return <Asleep status={status} />;
  return status.message && !status.check_error ? <Notice tone="quiet">{status.message}</Notice> : null;
}
