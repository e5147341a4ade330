import type { Kind, Target } from '../../../model/kind.ts';
import type { Block } from '../../../model/spec/paths.ts';
import { isBound, type Requested } from '../../store/records/incarnation.ts';
import { lockOf, type Resource } from '../../store/records/resource.ts';
import type { MaskedObservation } from '../provider/provider.ts';
import { type Services, span } from '../services.ts';

const WATCH_SECONDS = 86_400;
const MOST_OBSERVED_BYTES = 131_072;

export function newIncarnation(services: Services, kind: Kind, { plane, name }: Resource, request: Block): Requested {
  const id = services.hex(32);
  const owner = `${plane}.${name}.${id.slice(0, 12)}`;
  return { state: 'creating', id, owner, scope: kind.scopeOf?.(request), applied: {}, request, neverReady: true };
}

/** The resource that an ownership tag names, if this control plane made the tag. */
export function resourceNamedBy(owner: string | undefined, plane: string): string | undefined {
  const [maker, name] = owner?.split('.') ?? [];
  return maker === plane ? name : undefined;
}

/** A create of unknown outcome may still land, so its tag is looked for a while longer. */
function watchIfDoubted(services: Services, { incarnation, manifest, lateCreates }: Resource): void {
  if (incarnation?.state !== 'doubted' && incarnation?.state !== 'abandoned') return;
  const { kind, account, region } = manifest;
  const { owner, scope } = incarnation;
  const until = services.now() + span(services, WATCH_SECONDS);
  lateCreates.push({ kind, account, region, owner, scope, until, found: [] });
}

/** Ties the incarnation to the cloud's id, once that is known. */
export function bind(services: Services, resource: Resource, { externalId, identity }: Partial<Target>): void {
  const { incarnation } = resource;
  if (!incarnation || externalId === undefined) return;
  if (isBound(incarnation)) {
    incarnation.identity ??= identity;
    return;
  }
  watchIfDoubted(services, resource);
  const { id, owner, scope, applied, outstanding, neverReady } = incarnation;
  resource.incarnation = {
    state: 'live',
    origin: 'created',
    id,
    owner,
    scope,
    applied,
    outstanding,
    neverReady,
    externalId,
    identity,
  };
}

/** The object is gone, or never came. */
export function retire(services: Services, resource: Resource): void {
  watchIfDoubted(services, resource);
  resource.incarnation = undefined;
  resource.lapsedWrite = undefined;
  resource.observed = undefined;
  // It was the mending of that object that was cancelled.
  if (resource.failures.drift?.cancelled) delete resource.failures.drift;
  const lock = lockOf(resource);
  if (lock) lock.done = [];
}

export const isReadyAndFilled = ({ health, unfilled }: MaskedObservation): boolean =>
  health.state === 'ready' && !unfilled;

export function recordObservation(resource: Resource, observation: MaskedObservation | undefined): void {
  if (!observation) {
    resource.observed = undefined;
    return;
  }
  const { spec, health, outputs, nodes, notes = [], identity } = observation;
  const fits = Buffer.byteLength(JSON.stringify(spec)) <= MOST_OBSERVED_BYTES;
  resource.observed = { spec: fits ? spec : null, health, outputs, nodes, notes };
  const { incarnation, failures } = resource;
  if (isBound(incarnation)) incarnation.identity ??= identity;
  if (!incarnation?.neverReady || !isReadyAndFilled(observation)) return;
  incarnation.neverReady = undefined;
  // The apply has built its object after all, though it did not stay to see that.
  if (failures.apply) failures.apply.unbuilt = false;
}

/** Names the claim that the resource wants, and lets go of any other. */
export function wantClaim(resource: Resource, id: string | undefined): void {
  const { claim, outbox } = resource;
  if (claim?.id === id) return;
  if (claim) outbox.claims.push(claim.id);
  if (claim?.settlesAt) outbox.claimsSettleAt = Math.max(claim.settlesAt, outbox.claimsSettleAt ?? 0);
  resource.claim = id === undefined ? undefined : { id, taken: false };
}
