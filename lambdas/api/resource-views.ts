import { loadKind } from '../../clouds/registry.ts';
import type { DriftView, HoldView, ResourceView } from '../../model/contract/views.ts';
import { withValues } from '../../model/manifest/schedule.ts';
import { teamOf } from '../../model/rules/callers.ts';
import { shapeOf } from '../../model/spec/shape.ts';
import { allHolds, describeHolds, holdsOn } from '../engine/admission/holds.ts';
import { violationsOf } from '../engine/admission/manifests.ts';
import { desiredStateOf } from '../engine/decision/desired-state.ts';
import { staleSecretsOf } from '../engine/decision/stale-secrets.ts';
import { transitionsOf } from '../engine/decision/transitions.ts';
import { retryAtOf } from '../engine/lifecycle/failures.ts';
import { needsRestoring, outdatedIn } from '../engine/lifecycle/nodes.ts';
import { newestSecretVersions } from '../engine/provider/secrets.ts';
import { noSuchResource } from '../engine/requests/refusal.ts';
import { iso, type Services } from '../engine/services.ts';
import { sentences } from '../engine/text.ts';
import { phaseOf } from '../store/fleet.ts';
import { lastChecked, readSurveyBeats, type SurveyBeat } from '../store/heartbeats.ts';
import { latestOf } from '../store/records/failure.ts';
import { slotsOf } from '../store/records/replacement.ts';
import { lockOf, ON_HOLD, type Resource } from '../store/records/resource.ts';
import { type Checked, readChecked, readResource } from '../store/resources.ts';
import { owedDestruction } from './owed-destruction.ts';
import { replacementNote, replacementViewOf } from './replacement-view.ts';
import { activityViewOf, dueOf, unfinishedOf } from './status-view.ts';

const PAUSED = 'policy.paused is set.';

type Status = ResourceView['status'];

/** What a status shows from outside its resource's record. */
interface Surroundings {
  holds: HoldView[];
  secretVersions: Record<string, string>;
  surveys: Map<string, SurveyBeat>;
}

export async function readSurroundings(services: Services, found: Checked[]): Promise<Surroundings> {
  const secrets = [...new Set(found.flatMap(({ resource }) => resource.secrets))];
  const [holds, secretVersions, surveys] = await Promise.all([
    allHolds(services),
    newestSecretVersions(services, { secrets }),
    readSurveyBeats(
      services,
      found.map(({ heartbeat }) => heartbeat),
    ),
  ]);
  return { holds, secretVersions, surveys };
}

/** A stored reason that is a hold names the holds of this moment, and is no reason once they are released. */
function withHold(reason: string | undefined, hold: string | undefined): string | undefined {
  if (!reason?.endsWith(ON_HOLD)) return reason;
  return hold && reason.slice(0, -ON_HOLD.length) + hold;
}

function checkErrorOf({ resource: { checkError, lastOperationAt }, heartbeat }: Checked): Status['check_error'] {
  // A check that could store nothing on the resource has still left a heartbeat.
  const latest =
    heartbeat?.error && heartbeat.at >= lastOperationAt ? { since: heartbeat.at, message: heartbeat.error } : undefined;
  const first = checkError ?? latest;
  return first ? { since: iso(first.since), message: (latest ?? first).message } : null;
}

function messageOf(
  checked: Checked,
  drift: DriftView[],
  hold: string | undefined,
  note: string | undefined,
): string | null {
  const { name, observed, notices, failures } = checked.resource;
  const lock = lockOf(checked.resource);
  if (lock?.stage.type === 'held' && lock.stage.resource === name) return hold ?? null;
  if (lock) return lock.operation.message ?? null;
  const checkError = checkErrorOf(checked);
  const health = observed && observed.health.state !== 'ready' ? observed.health.reason : undefined;
  const unmended = drift.find(({ reason }) => reason);
  const parts = [
    checkError && `The last check failed: ${checkError.message}`,
    latestOf(failures)?.message ?? health ?? (unmended && `${unmended.path}: ${unmended.reason}`),
    ...notices.map((notice) => withHold(notice, hold)),
    slotsOf(checked.resource).some(needsRestoring) && 'What a roll or a drain has changed is not yet put back.',
    note,
    ...(observed?.notes ?? []),
  ].flatMap((part) => part || []);
  return parts.length > 0 ? sentences([...new Set(parts)]) : null;
}

export async function viewOf(services: Services, checked: Checked, around: Surroundings): Promise<ResourceView> {
  const { resource, heartbeat } = checked;
  const { manifest, uid, generation, observed, lastOperationAt } = resource;
  const lock = lockOf(resource);
  const kind = await loadKind(manifest.kind);
  const shape = shapeOf(kind.schema);
  const desired = desiredStateOf(resource, services.now());
  const { present, values } = desired;
  const due = dueOf(services, resource, present);
  const spec = withValues(shape, manifest.spec, values);
  const survey = around.surveys.get(heartbeat?.rest?.survey ?? '');
  // An operation reads the cloud just before it ends, which counts as a check.
  const checkedAt = Math.max(heartbeat ? lastChecked(resource.name, heartbeat, survey) : 0, lock ? 0 : lastOperationAt);
  const holds = holdsOn(resource, around.holds);
  const hold = describeHolds(holds);
  const drift = resource.drift.map((entry) => ({
    ...entry,
    reason: withHold(entry.reason, hold) ?? (manifest.policy.paused ? PAUSED : hold),
    held: (hold !== undefined && !manifest.policy.paused && (entry.reason?.endsWith(ON_HOLD) ?? true)) || undefined,
  }));
  const retryAt = lock ? undefined : retryAtOf(resource);
  const replacement = replacementViewOf(services, resource);
  const violations = await violationsOf(services, kind, resource);
  return {
    ...manifest,
    uid,
    generation,
    workspace: resource.workspace?.name,
    team: teamOf(services.rules, resource.name),
    observed: observed?.spec ?? null,
    status: {
      phase: phaseOf(resource),
      observed_generation: resource.observedGeneration,
      external_id: resource.incarnation?.externalId ?? null,
      drift,
      outputs: observed?.outputs ?? {},
      message: messageOf(checked, drift, hold, replacementNote(resource.name, replacement)),
      checked_at: checkedAt > 0 ? iso(checkedAt) : null,
      check_error: checkErrorOf(checked),
      retry_at: retryAt === undefined ? null : iso(retryAt),
      cloud: kind.cloud.name,
      created_at: iso(resource.createdAt),
      nodes: {
        desired: present ? kind.declaredNodes(spec) : {},
        actual: observed?.nodes ?? {},
      },
      outdated_nodes: outdatedIn(resource).length,
      replacement,
      operation: lock?.operation.id ?? null,
      activity: activityViewOf(resource),
      unfinished: unfinishedOf(resource),
      awake: present,
      due,
      destroys: owedDestruction(services, kind, resource, { desired, spec, due }),
      scheduled_spec: Object.keys(values).length > 0 ? spec : undefined,
      transitions: transitionsOf(services, resource),
      holds,
      stale_secrets: staleSecretsOf(shape, resource, around.secretVersions),
      violations: violations.length > 0 ? violations : undefined,
    },
  };
}

export async function readOne(services: Services, name: string): Promise<ResourceView> {
  const [checked] = await readChecked(services, [name]);
  if (!checked) throw noSuchResource(name, (await readResource(services, name))?.value);
  return viewOf(services, checked, await readSurroundings(services, [checked]));
}

/** The resource as a request stored it, whatever its operation has done since. */
export async function viewOfAccepted(services: Services, resource: Resource): Promise<ResourceView> {
  const [stored] = await readChecked(services, [resource.name]);
  const checked = { resource, heartbeat: stored?.heartbeat };
  return viewOf(services, checked, await readSurroundings(services, [checked]));
}
