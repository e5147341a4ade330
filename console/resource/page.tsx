import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ResourceView } from '../../client/index.ts';
import { regionOf } from '../../model/display/labels.ts';
import { purposeOf } from '../../model/display/operations.ts';
import { api } from '../api.ts';
import { Entries } from '../history/entries.tsx';
import { Holds } from '../holds/holds.tsx';
import { PAUSES, useLive } from '../live.ts';
import { Kept } from '../operation/outcome.tsx';
import { Destroys } from '../plan/plan.tsx';
import { AttemptNotice, useAttempt } from '../ui/attempt.tsx';
import { PhaseBadge, Tag } from '../ui/badge.tsx';
import { Notice } from '../ui/notice.tsx';
import { Card, Freshness, Heading, NotFound, underFleet } from '../ui/page.tsx';
import { cloudTitle, kindTitle } from '../words.ts';
import { Actions } from './actions.tsx';
import { Drift, Fields } from './fields.tsx';
import { Operations } from './operations.tsx';
import { type Dossier, HISTORY_PAGE, pauseFor, readDossier } from './reader.ts';
import { Replacement } from './replacement.tsx';
import { OutdatedNodes } from './roll.tsx';
import { Schedule } from './schedule.tsx';
import { Situation } from './situation.tsx';
import { Details, NodeGroups, Outputs } from './summary.tsx';
import { FailingChecks, StaleSecrets, Violations } from './warnings.tsx';

function ResourceHeading({ resource, actions }: { resource: ResourceView; actions: JSX.Element }): JSX.Element {
  const { name, kind, policy, status, workspace } = resource;
  const badges = (
    <>
      <PhaseBadge status={status} />
      {policy.protect && <Tag icon="lock">Protected</Tag>}
      {policy.paused && <Tag icon="pause">Paused</Tag>}
      {workspace && <Tag icon="branch">{workspace}</Tag>}
    </>
  );
  const about = [kindTitle(kind), cloudTitle(status.cloud), regionOf(resource)].join(' · ');
  return <Heading title={name} under={underFleet()} badges={badges} about={about} actions={actions} />;
}

function fateOf(name: string, { operations, entries }: Dossier): 'Renamed' | 'Forgotten' | 'Deleted' {
  if (entries.items[0]?.renamed_from === name) return 'Renamed';
  const [latest] = operations.items;
  return latest && purposeOf(latest) === 'forget' ? 'Forgotten' : 'Deleted';
}

export function ResourcePage({ name }: { name: string }): JSX.Element {
  const [count, setCount] = useState(HISTORY_PAGE);
  const [checkAsked, setCheckAsked] = useState<{ after: string | null }>();
  const reconciling = useAttempt();
  const isChecking = ({ resource }: Dossier): boolean =>
    checkAsked !== undefined && resource?.status.checked_at === checkAsked.after && !resource.status.operation;

  const live = useLive<Dossier>({
    subject: String(count),
    read: (before, catchingUp) => readDossier(name, count, catchingUp ? undefined : before),
    pause: (dossier) => (isChecking(dossier) ? PAUSES.atWork : pauseFor(dossier.resource)),
  });
  if (!live.value) return <Freshness reading={live} />;

  const { resource, operations, entries } = live.value;
  const [latest] = operations.items;
  const older = (
    <button type="button" onClick={() => setCount(count + HISTORY_PAGE)}>
      Show older
    </button>
  );
  const operationsCard = <Operations operations={operations.items}>{operations.more && older}</Operations>;
  const fate = resource ? undefined : fateOf(name, live.value);
  // A forgotten or renamed object still runs, so its old manifest would build a second.
  const within = { name, resource, mayGoBack: fate === undefined || fate === 'Deleted' };
  const historyCard = entries.items.length > 0 && (
    <Card title="History">
      <Entries entries={entries.items} within={within} />
      {entries.more && older}
    </Card>
  );
  if (!resource) {
    if (!latest || !fate) return <NotFound>There is no resource called {name}.</NotFound>;
    const about = 'Drover no longer manages a resource of this name.';
    return (
      <>
        <Freshness reading={live} />
        <Heading title={name} under={underFleet()} badges={<Tag>{fate}</Tag>} about={about} />
        <Kept operation={latest} />
        <div class="columns">
          {historyCard}
          {operationsCard}
        </div>
      </>
    );
  }

  const { status } = resource;
  const reconcile = (): Promise<void> =>
    reconciling.run(async () => {
      setCheckAsked({ after: (await api.reconcile(name)).resource.status.checked_at });
      live.refresh();
    });
  const actions = <Actions resource={resource} onReconcile={reconcile} onChange={live.refresh} />;
  return (
    <>
      <Freshness reading={live} />
      <ResourceHeading resource={resource} actions={actions} />
      <AttemptNotice of={reconciling} />
      {isChecking(live.value) && <Notice tone="busy">A check against the cloud is queued.</Notice>}
      <FailingChecks status={status} />
      <Holds holds={status.holds} onChange={live.refresh} />
      <Situation resource={resource} operations={operations.items} onChange={live.refresh} />
      {(!status.activity || status.activity.held) && (
        <Destroys title="Still to be destroyed" destroys={status.destroys} />
      )}
      <OutdatedNodes resource={resource} onChange={live.refresh} />
      <StaleSecrets {...resource} />
      <Violations status={status} />
      <div class={`columns dossier phase-${status.check_error ? 'unchecked' : status.phase}`}>
        <div class="stack">
          <Replacement resource={resource} onChange={live.refresh} />
          {status.drift.length > 0 && <Drift drift={status.drift} />}
          <NodeGroups nodes={status.nodes} />
          {status.transitions.length > 0 && <Schedule status={status} />}
          {resource.policy.paused && resource.schedule && (
            <Notice tone="quiet" icon="pause">
              Its schedule stands still while it is paused.
            </Notice>
          )}
          {historyCard}
        </div>
        <div class="stack">
          <Details resource={resource} />
          {Object.keys(status.outputs).length > 0 && <Outputs outputs={status.outputs} />}
          {operationsCard}
        </div>
        <Fields resource={resource} />
      </div>
    </>
  );
}
