import { valuesAfter, withValues } from '../../../model/manifest/schedule.ts';
import { asBlock, type Block, parsePath, valueAt, withValueAt } from '../../../model/spec/paths.ts';
import { usesOf } from '../../../model/spec/references.ts';
import type { Shape } from '../../../model/spec/shape.ts';
import type { Authority } from '../../store/records/authority.ts';
import { isImported } from '../../store/records/incarnation.ts';
import type { Declaration, Prior, Resource } from '../../store/records/resource.ts';
import { withSecretVersions } from '../provider/secrets.ts';
import type { DesiredState } from './desired-state.ts';
import { placeIn } from './imported.ts';

/** The resources that a manifest refers to, by name. Undefined for one that does not exist. */
export type Parents = Map<string, Resource | undefined>;

const POLICIES: Authority['type'][] = ['sleep', 'wake', 'schedule', 'drift', 'roll', 'restore', 'clear'];

/** No policy finishes an apply, so while one is unfinished they go by what was declared before it. */
export const priorFor = ({ prior }: Resource, { type }: Pick<Authority, 'type'>): Prior | undefined =>
  POLICIES.includes(type) ? prior : undefined;

export function declarationOf(shape: Shape, resource: Resource, state: DesiredState, prior?: Prior): Declaration {
  const { manifest, secrets, parents } = resource;
  if (!prior) return { spec: withValues(shape, manifest.spec, state.values), secrets, parents };
  // A rule may name a group that only the unfinished apply would have added.
  const values = Object.entries(valuesAfter(state.firings.filter(({ at }) => at > prior.since))).filter(([text]) => {
    const path = parsePath(text) ?? [];
    return placeIn(shape, prior.spec, path).length === path.length;
  });
  return {
    spec: withValues(shape, prior.spec, Object.fromEntries(values)),
    secrets: [...new Set([...secrets, ...prior.secrets])],
    parents: prior.parents,
  };
}

/** The spec that a kind is given: secrets with their versions, and parents' ids for their names. */
export function desiredSpecOf(shape: Shape, resource: Resource, declared: Declaration, parents: Parents): Block {
  const { secretVersions, incarnation, claim } = resource;
  const spec = withSecretVersions(shape, declared.spec, secretVersions);
  const isBeingAdopted = isImported(incarnation) && !claim;
  return usesOf(shape, spec, 'ref').reduce((result, { path, name }) => {
    const parent = parents.get(name);
    // A parent that is between two objects, or is to be adopted along with it, is no reason to change its dependant.
    const lastKnown = parent || isBeingAdopted ? valueAt(shape, incarnation?.applied, path) : undefined;
    const id = parent?.incarnation?.externalId ?? lastKnown;
    return id === undefined ? result : asBlock(withValueAt(shape, result, path, id));
  }, spec);
}
