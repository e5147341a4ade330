import { isDeepStrictEqual } from 'node:util';
import { cloudNameOf } from '../../../model/manifest/cloud-name.ts';
import { isSameManifest } from '../../../model/manifest/defaults.ts';
import type { Manifest } from '../../../model/manifest/envelope.ts';
import { specsUnderRules } from '../../../model/manifest/schedule.ts';
import { digest } from '../../../model/spec/digest.ts';
import { parentNames, secretNames } from '../../../model/spec/references.ts';
import { readPlane } from '../../store/plane.ts';
import type { Override, Resource } from '../../store/records/resource.ts';
import { emptyOutbox, living } from '../../store/records/resource.ts';
import { isProtected } from '../admission/protection.ts';
import { desiredStateOf, overrideInForce } from '../decision/desired-state.ts';
import { afterWarning, declaredExpiryOf } from '../decision/expiry.ts';
import { putOffExpiry, withdrawSleep } from '../lifecycle/withdrawal.ts';
import type { Provider } from '../provider/provider.ts';
import { newestSecretVersions } from '../provider/secrets.ts';
import type { Services } from '../services.ts';

async function newRecord(services: Services, manifest: Manifest, tombstone: Resource | undefined): Promise<Resource> {
  return {
    name: manifest.name,
    uid: services.hex(12),
    plane: (await readPlane(services)).id,
    createdAt: services.now(),
    manifest,
    generation: 0,
    observedGeneration: 0,
    secrets: [],
    parents: [],
    secretVersions: {},
    dependants: [],
    state: { type: 'idle' },
    failures: {},
    drift: [],
    notices: [],
    scheduleDoneAt: services.now(),
    corrections: [],
    // The name's last resource may still have events to deliver and late creates to look for.
    lastOperationAt: tombstone?.lastOperationAt ?? 0,
    lateCreates: tombstone?.lateCreates ?? [],
    lateDeletes: tombstone?.lateDeletes,
    lastEntryAt: tombstone?.lastEntryAt,
    outbox: tombstone?.outbox ?? emptyOutbox(),
  };
}

/** An override for a time may end in the state that the old rules gave, and the new ones take their place. */
function overrideUnder(candidate: Resource, old: Resource, now: number): Override | undefined {
  // Without the rule that ended it, an override would be in force again.
  const override = overrideInForce(old, now);
  const byRules = (resource: Resource): boolean =>
    desiredStateOf({ ...resource, override: undefined }, now).presentUnprotected;
  if (override?.ends?.present !== byRules(old)) return override;
  if (override.ends.at <= (old.pausedAt ?? now)) return undefined;
  // One that was to stay awake does so, since no plan has announced a sleep at that time.
  const present = byRules(candidate) || (override.present && override.ends.present);
  return { ...override, ends: { ...override.ends, present } };
}

/** What the clock asked for under the old settings does not simply carry over to the new ones. */
function carryOver(services: Services, old: Resource, candidate: Resource): void {
  const now = services.now();
  candidate.override = overrideUnder(candidate, old, now);
  if (digest([old.manifest.schedule]) !== digest([candidate.manifest.schedule])) {
    candidate.scheduleDoneAt = now;
    candidate.sparedUntil = undefined;
  }
  const sameExpiry = declaredExpiryOf(services, old) === declaredExpiryOf(services, candidate);
  if (!sameExpiry) candidate.expiryNotBefore = undefined;

  const [wasPaused, isPaused] = [old.manifest.policy.paused, candidate.manifest.policy.paused];
  const lifts = (wasPaused && !isPaused) || (isProtected(old) && !isProtected(candidate));
  if (lifts || (isPaused && !wasPaused)) withdrawSleep(services, candidate);
  if (lifts && sameExpiry) putOffExpiry(services, candidate);
  const { replacement } = candidate;
  if (replacement?.stage === 'overlap') {
    if (lifts) replacement.notBefore = afterWarning(services);
    // A promotion that is not through gives way, so that the plan's time for the delete is the one that counts.
    const isRetimed = lifts || old.manifest.policy.overlap !== candidate.manifest.policy.overlap;
    if (isRetimed && !(lifts && replacement.clearing === 'withdrawn')) replacement.clearing = undefined;
  }
  if (wasPaused && !isPaused) candidate.sparedUntil = now;
}

/** The record as it would be with this manifest. Its generation is the old one if nothing differs. */
export async function candidateFor(
  services: Services,
  { kind, shape }: Provider,
  stored: Resource | undefined,
  manifest: Manifest,
): Promise<Resource> {
  const old = living(stored);
  const now = services.now();
  const specs = specsUnderRules(shape, manifest.spec, manifest.schedule);
  const candidate: Resource = {
    ...(structuredClone(old) ?? (await newRecord(services, manifest, stored))),
    manifest: { ...manifest, external_id: (old?.manifest ?? manifest).external_id },
    secrets: [...new Set(specs.flatMap((spec) => secretNames(shape, spec)))],
    parents: [...new Set(specs.flatMap((spec) => parentNames(shape, spec)))],
    cloudName: cloudNameOf(kind, manifest),
    pausedAt: manifest.policy.paused ? (old?.pausedAt ?? now) : undefined,
    // Counted from the first apply that had one, or adding it to an old cluster would delete that at once.
    ttlFrom: manifest.ttl ? (old?.ttlFrom ?? now) : undefined,
  };
  candidate.secretVersions = await newestSecretVersions(services, candidate);
  const same =
    old &&
    isSameManifest(shape, old.manifest, manifest) &&
    isDeepStrictEqual(old.secretVersions, candidate.secretVersions);
  if (same) return structuredClone(old);
  if (old) carryOver(services, old, candidate);
  return { ...candidate, generation: candidate.generation + 1 };
}
