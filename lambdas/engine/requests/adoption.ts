import { validateManifest } from '../../../clouds/validate.ts';
import type { Found, Kind } from '../../../model/kind.ts';
import type { Manifest } from '../../../model/manifest/envelope.ts';
import { toFieldError } from '../../../model/manifest/validate.ts';
import { usesOf } from '../../../model/spec/references.ts';
import { claimIdOf, holderOf } from '../../store/claims.ts';
import { readPlane } from '../../store/plane.ts';
import { slotsOf } from '../../store/records/replacement.ts';
import type { Resource } from '../../store/records/resource.ts';
import { renamesFrom } from '../../store/renames.ts';
import { readLiving } from '../../store/resources.ts';
import type { Access } from '../admission/access.ts';
import { readParents } from '../admission/dependencies.ts';
import { withValuesOf } from '../decision/assessment.ts';
import { declarationOf, desiredSpecOf } from '../decision/desired-spec.ts';
import { desiredStateOf } from '../decision/desired-state.ts';
import { pathsSetSince } from '../decision/scope.ts';
import { recordObservation, resourceNamedBy } from '../lifecycle/incarnation.ts';
import { withdrawSleep } from '../lifecycle/withdrawal.ts';
import type { MaskedObservation, Provider } from '../provider/provider.ts';
import type { Services } from '../services.ts';
import { Refusal, refuseFields, settingError } from './refusal.ts';

/** The name in one of this control plane's ownership tags, and what it was renamed to. A rename writes no new tag. */
export async function namesBehind(services: Services, owner: string | undefined, plane: string): Promise<string[]> {
  const name = resourceNamedBy(owner, plane);
  return name === undefined ? [] : [name, ...(await renamesFrom(services, name)).map(({ to }) => to)];
}

/** An object that Drover built stays its team's once it is forgotten. */
export async function makerOf(
  services: Services,
  owner: string | undefined,
  plane: string,
): Promise<string | undefined> {
  return (await namesBehind(services, owner, plane)).at(-1);
}

/** An object whose create has not been answered yet has no claim, but its tag already says whose it is. */
export async function managerOf(
  services: Services,
  kind: Kind,
  plane: string,
  { externalId, owner }: Omit<Found, 'name'>,
): Promise<string | undefined> {
  const holder = await holderOf(services, claimIdOf(kind.cloud.name, externalId));
  if (holder) return holder;
  for (const name of await namesBehind(services, owner, plane)) {
    const resource = await readLiving(services, name);
    for (const { incarnation } of resource ? slotsOf(resource) : [])
      if (incarnation?.owner === owner && (incarnation?.externalId ?? externalId) === externalId) return name;
  }
  return undefined;
}

export async function readAdoptee(
  services: Services,
  access: Access,
  provider: Provider,
  { external_id: externalId = '', account, spec }: Manifest,
): Promise<MaskedObservation> {
  const observation = await provider.declare(Object.keys(spec).length > 0 ? spec : undefined).observe({ externalId });
  if (!observation || observation.health.state === 'ended') {
    throw refuseFields('invalid', [
      settingError('external_id', `the account ${account} has no such ${provider.kind.name} here`),
    ]);
  }
  const { owner } = observation;
  const plane = (await readPlane(services)).id;
  const manager = await managerOf(services, provider.kind, plane, { externalId, owner });
  access.requireOwnerOf(externalId, manager ?? (await makerOf(services, owner, plane)));
  if (manager)
    throw new Refusal('conflict', `${externalId} is already managed as ${manager}. An object has one owner.`);
  return observation;
}

export async function withSpecOf(manifest: Manifest, { spec }: MaskedObservation): Promise<Manifest> {
  const validation = await validateManifest({ ...manifest, spec }, { building: false });
  if (validation.ok) return validation.manifest;
  throw new Refusal(
    'invalid',
    'What the cloud holds does not make a valid manifest by itself. Import it with a spec.',
    validation.errors,
  );
}

/** Whatever the manifest says counts as applied, so where the cloud differs, that is drift. */
export async function adopt(
  services: Services,
  provider: Provider,
  candidate: Resource,
  observation: MaskedObservation,
  bare: boolean,
): Promise<void> {
  const { kind, shape } = provider;
  const desiredState = desiredStateOf(candidate, services.now());
  const declaration = declarationOf(shape, candidate, desiredState);
  const declared = desiredSpecOf(shape, candidate, declaration, await readParents(services, candidate));
  const mismatches = kind.adoptionRules?.(declared, observation) ?? [];
  if (mismatches.length > 0) {
    const errors = mismatches.map((problem) => toFieldError(kind, candidate.manifest.spec, problem));
    throw refuseFields('refused', errors);
  }
  const unresolved = usesOf(shape, declared, 'ref').map(({ path }) => path);
  // What a rule sets is not applied yet, so that its next firing has something to do.
  const scheduled = pathsSetSince(desiredState.firings, 0);
  const applied = withValuesOf(shape, declared, [...unresolved, ...scheduled], observation.spec);
  const { external_id: externalId = '' } = candidate.manifest;
  const origin = bare ? 'imported-bare' : 'imported';
  // Until the adoption has finished, any field may have differed from the start.
  candidate.incarnation = { state: 'live', origin, id: services.hex(32), externalId, applied, inherited: [[]] };
  recordObservation(candidate, observation);
  // A rule that fired before Drover knew the object asked nothing of it.
  withdrawSleep(services, candidate);
}
