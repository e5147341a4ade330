import type { Kind } from '../../../model/kind.ts';
import { isSameManifest } from '../../../model/manifest/defaults.ts';
import type { Manifest } from '../../../model/manifest/envelope.ts';
import { shapeOf } from '../../../model/spec/shape.ts';
import type { Resource } from '../../store/records/resource.ts';
import { isDeleting, isRemoved, living } from '../../store/records/resource.ts';
import { Access } from '../admission/access.ts';
import { refuseIfDenied, refuseIfOutOfReach } from '../admission/manifests.ts';
import type { Caller } from '../caller.ts';
import { underName } from '../lifecycle/rename.ts';
import { restoreWithdrawn } from '../lifecycle/withdrawal.ts';
import { Provider } from '../provider/provider.ts';
import type { Services } from '../services.ts';
import { adopt, readAdoptee, withSpecOf } from './adoption.ts';
import { candidateFor } from './candidate.ts';
import { Refusal } from './refusal.ts';
import { checkAddress, checkCandidate } from './validation.ts';

export interface Submission {
  kind: Kind;
  manifest: Manifest;
  /** Parents that do not exist yet, but will by the time this is applied. */
  assume?: string[];
  /** Replace the object although no edit needs that. */
  rebuild?: boolean;
  /** The manifest's `renamed_from`, which is not stored with it. */
  renamedFrom?: string;
  /** The name that the resource is stored under, until this apply has renamed it. */
  renames?: string;
  onlyChanged?: boolean;
}

/** A manifest set against what is stored. Plans, applies and imports all start from one. */
export interface Proposal {
  provider: Provider;
  caller: Caller;
  /** The stored resource. It differs from `old` only where this apply renames it. */
  before: Resource | undefined;
  /** The same, already under the manifest's name. */
  old: Resource | undefined;
  candidate: Resource;
  changed: boolean;
  adopts: boolean;
  rebuild: boolean;
}

/** Whether this very manifest is the one whose resource expired. */
export function hasExpired(stored: Resource | undefined, { kind, manifest }: Submission): boolean {
  if (!stored || !isRemoved(stored) || stored.expiredGeneration !== stored.generation) return false;
  return isSameManifest(shapeOf(kind.schema), stored.manifest, manifest);
}

export const asStored = (old: Resource | undefined, { renames }: Submission): Resource | undefined =>
  old && renames !== undefined ? underName(old, renames) : old;

export function refuseIfDeleting(resource: Resource | undefined): void {
  if (resource && isDeleting(resource)) {
    throw new Refusal('conflict', `${resource.name} is being deleted. Wait until it has gone, or cancel the delete.`);
  }
}

export async function propose(
  services: Services,
  stored: Resource | undefined,
  submission: Submission,
  caller: Caller,
): Promise<Proposal> {
  const { kind, assume = [], rebuild = false } = submission;
  const old = living(stored);
  const blank = new Provider(services, kind, submission.manifest);
  const access = new Access(services, caller);
  await refuseIfOutOfReach(services, access, kind, submission.manifest);
  checkAddress(services, access, blank, old, submission.manifest);
  refuseIfDeleting(old);

  const adopts = !old && submission.manifest.external_id !== undefined;
  const observation = adopts ? await readAdoptee(services, access, blank, submission.manifest) : undefined;
  const bare = observation !== undefined && Object.keys(submission.manifest.spec).length === 0;
  const manifest = bare ? await withSpecOf(submission.manifest, observation) : submission.manifest;
  const before = asStored(old, submission);
  await refuseIfDenied(services, kind, manifest, before);
  const candidate = await candidateFor(services, blank, stored, manifest);
  if (observation) await adopt(services, blank, candidate, observation, bare);
  await checkCandidate(services, blank, old, candidate, assume);
  restoreWithdrawn(candidate);
  // A new generation makes the plan that asked for the rebuild stale, so that it cannot be applied twice.
  if (rebuild && old) candidate.generation = old.generation + 1;
  const provider = (await Provider.of(services, candidate)).declare(old?.manifest.spec);
  return {
    provider,
    caller,
    before,
    old,
    candidate,
    adopts,
    rebuild,
    changed: candidate.generation !== old?.generation,
  };
}

export const newParents = ({ old, candidate }: Proposal): string[] =>
  candidate.parents.filter((name) => !old?.parents.includes(name));
