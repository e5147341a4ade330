import { pastFirings } from '../../../model/manifest/schedule.ts';
import type { Change } from '../../../model/spec/diff.ts';
import { overlaps } from '../../../model/spec/paths.ts';
import { type Authority, canBuild } from '../../store/records/authority.ts';
import { type Bound, isBound } from '../../store/records/incarnation.ts';
import type { Resource } from '../../store/records/resource.ts';
import type { Assessment } from '../decision/assessment.ts';
import type { Services } from '../services.ts';
import { differencesOf, recordDrift } from './drift.ts';

/** Without an assessment, any field may differ. */
export function recordInherited(incarnation: Bound, assessment: Assessment | undefined): void {
  incarnation.inherited = assessment?.changes.map(({ path }) => path) ?? [[]];
  incarnation.uncompared = assessment ? undefined : true;
}

function recordApplied(incarnation: Bound, authority: Authority, assessment: Assessment | undefined): void {
  if (authority.type === 'import') {
    recordInherited(incarnation, assessment);
    return;
  }
  if (!assessment) return;
  incarnation.state = 'live';
  incarnation.applied = assessment.settled;
  if (authority.type === 'apply') {
    incarnation.inherited = undefined;
    incarnation.uncompared = undefined;
  }
}

function settleOutstanding(incarnation: Bound, authority: Authority, assessment: Assessment): void {
  const isOutstanding = ({ path }: Change): boolean =>
    incarnation.outstanding?.some((each) => overlaps(each, path)) ?? false;
  if (authority.type === 'apply' || !assessment.deferred.some(isOutstanding)) incarnation.outstanding = undefined;
}

/** What follows once an authority's work is done, by a read at this time. `assessment` is that of the object, if any. */
export function recordSuccess(
  services: Services,
  resource: Resource,
  authority: Authority,
  readAt: number,
  assessment?: Assessment,
): void {
  const { incarnation, failures } = resource;
  if (isBound(incarnation)) recordApplied(incarnation, authority, assessment);
  // What a wake has failed to finish is for its next try, whatever a rule has set meanwhile.
  if (isBound(incarnation) && assessment && (canBuild(authority) || !failures.wake))
    settleOutstanding(incarnation, authority, assessment);
  if (assessment?.observed !== false) recordDrift(services, resource, assessment ? differencesOf(assessment) : []);
  if (authority.type === 'schedule') resource.scheduleDoneAt = readAt;
  if (authority.type === 'apply') {
    // By the last firing and not by the clock, so that an unchanged manifest rewrites nothing.
    const firedAt = pastFirings(resource.manifest.schedule, authority.asOf).at(-1)?.at ?? 0;
    resource.scheduleDoneAt = Math.max(resource.scheduleDoneAt, firedAt);
    resource.prior = undefined;
  }

  const editsRemain = assessment?.changes.some(({ edited, mode }) => edited && mode !== 'local');
  // A wake that has built the manifest as it stands leaves nothing of an apply to finish.
  if (authority.type === 'wake' && assessment && !editsRemain && !resource.prior) delete failures.apply;
  if (authority.type === 'apply' || authority.type === 'import' || (!failures.apply && !editsRemain))
    resource.observedGeneration = resource.generation;
}
