import type { JSX } from 'preact';
import { unlessAbsent } from '../../client/errors.ts';
import type { OperationView, ResourceView } from '../../client/index.ts';
import { callerName } from '../../model/display/operations.ts';
import { api } from '../api.ts';
import { useLive } from '../live.ts';
import { Calls, Warnings } from '../plan/plan.tsx';
import { pauseFor } from '../resource/reader.ts';
import { OutdatedNodes } from '../resource/roll.tsx';
import { Badge, stateOf } from '../ui/badge.tsx';
import { Notice } from '../ui/notice.tsx';
import { Card, Facts, Freshness, Heading, NotFound, underFleet } from '../ui/page.tsx';
import { clockTime, Elapsed, Relative } from '../ui/time.tsx';
import { operationTitle } from '../words.ts';
import { executionUrl } from './execution.ts';
import { Failure, Kept } from './outcome.tsx';
import { Progress } from './progress.tsx';
import { Timeline } from './timeline.tsx';
import { LeftUndone, NextStep, Outlook } from './unfinished.tsx';

interface Found {
  operation?: OperationView;
  resource?: ResourceView;
}

const isOutstanding = ({ operation, resource }: Found): boolean =>
  operation !== undefined && resource?.status.unfinished?.operation === operation.id;

function Stopped({ operation, resource, onChange }: Found & { onChange(): void }): JSX.Element | null {
  if (!operation?.error) return null;
  const { status, error, steps } = operation;
  const shownAtItsStep = steps.some((step) => step.status === 'failed' && step.error?.message === error.message);
  const outstanding = isOutstanding({ operation, resource }) ? resource : undefined;
  return (
    <Notice
      tone={status === 'cancelled' ? 'warn' : 'bad'}
      title="It did not finish"
      actions={outstanding && <NextStep resource={outstanding} onChange={onChange} />}
    >
      {!shownAtItsStep && <Failure failure={error} />}
      <LeftUndone operation={operation} />
      {outstanding ? (
        <Outlook status={outstanding.status} />
      ) : (
        <p class="outlook">The resource has moved on since. Its own page says how it stands.</p>
      )}
    </Notice>
  );
}

function Details({ operation, deployed }: { operation: OperationView; deployed: boolean }): JSX.Element {
  const { id, requested_by, approved_by, generation, started_at, ended_at, execution } = operation;
  const url = deployed && execution && executionUrl(execution);
  const link = url && (
    <a href={url} target="_blank" rel="noreferrer">
      Open in Step Functions
    </a>
  );
  return (
    <Card title="Details">
      <Facts
        rows={[
          ['Started', clockTime(started_at)],
          ['Ended', ended_at && clockTime(ended_at)],
          ['Duration', <Elapsed key="duration" of={operation} />],
          ['Generation', generation],
          [
            'Operation id',
            <code key="id" class="copyable">
              {id}
            </code>,
          ],
          [
            'Requested by',
            <code key="caller" class="copyable">
              {requested_by}
            </code>,
          ],
          ['Approved by', approved_by?.map(callerName).join(', ')],
          ['Execution', link],
        ]}
      />
    </Card>
  );
}

export function OperationPage({ name, id, deployed }: { name: string; id: string; deployed: boolean }): JSX.Element {
  const live = useLive<Found>({
    // The resource is read second, so that it is never older than the operation that is shown with it.
    read: async () => ({
      operation: await unlessAbsent(api.getOperation(name, id)),
      resource: await unlessAbsent(api.getResource(name)),
    }),
    pause: (found) =>
      found.operation?.status === 'running' || isOutstanding(found) ? pauseFor(found.resource) : undefined,
  });
  if (!live.value) return <Freshness reading={live} />;
  const { operation, resource } = live.value;
  if (!operation) return <NotFound>The history of {name} has no such operation.</NotFound>;
  const running = operation.status === 'running';
  return (
    <>
      <Freshness reading={live} />
      <Heading
        title={operationTitle(operation)}
        under={underFleet(name)}
        badges={<Badge state={stateOf(operation)} />}
        about={
          <>
            Started <Relative time={operation.started_at} /> by {callerName(operation.requested_by)}
          </>
        }
      />
      {running && <Progress operation={operation} resource={resource} onChange={live.refresh} />}
      {running && resource && <OutdatedNodes resource={resource} onChange={live.refresh} />}
      <Stopped operation={operation} resource={resource} onChange={live.refresh} />
      <Warnings warnings={operation.warnings ?? []} />
      <Kept operation={operation} />
      <div class="columns">
        <Card title="Steps">
          <Timeline operation={operation} />
          <Calls title="Calls not made" steps={operation.calls_not_made ?? []} />
        </Card>
        <Details operation={operation} deployed={deployed} />
      </div>
    </>
  );
}
