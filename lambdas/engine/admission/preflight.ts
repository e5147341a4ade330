import type { Problem, Target } from '../../../model/kind.ts';
import { type Block, overlaps, shapeAt } from '../../../model/spec/paths.ts';
import { firstUses, usesOf } from '../../../model/spec/references.ts';
import { type Incarnation, targetOf } from '../../store/records/incarnation.ts';
import type { Work } from '../decision/decision.ts';
import { desiredSpecOf } from '../decision/desired-spec.ts';
import type { Situation } from '../decision/situation.ts';
import type { Provider } from '../provider/provider.ts';
import { findLaggingSecret, newestSecretVersions, noSuchSecret } from '../provider/secrets.ts';
import type { Services } from '../services.ts';

/** The values are fetched, since a secret's record does not prove that its value exists. */
async function secretProblems(
  services: Services,
  provider: Provider,
  spec: Block,
  matters: (use: Pick<Problem, 'path'>) => boolean = () => true,
): Promise<Problem[]> {
  const values = await provider.secretsOf(spec);
  const uses = usesOf(provider.shape, spec, 'secret').filter(matters);
  const lagging = await findLaggingSecret(services, uses, values);
  if (lagging) throw lagging;
  const missing = firstUses(uses.filter(({ name }) => !values.has(name)));
  const refused = uses.flatMap(({ path, name }) => {
    const value = values.get(name);
    const fault = value && shapeAt(provider.shape, path)?.rule.refusesValue?.(value);
    return fault ? [{ path, message: `the secret ${name} ${fault}` }] : [];
  });
  return [...missing.map(({ path, name }) => ({ path, message: noSuchSecret(name) })), ...refused];
}

/** The object whose place the new one takes. */
async function findReplaced(
  provider: Provider,
  { kind, resource, target }: Situation,
  work: Work,
  spec: Block,
): Promise<Target | undefined> {
  if (work.action === 'create') return undefined;
  const second = resource.replacement?.second.incarnation;
  // The old object stays while this is built. Only a new one from an earlier try is deleted to make room.
  if (work.action === 'replace' && work.createsFirst) return targetOf(second);
  // Other work deletes both objects, so the name that the second has will be free too.
  const hasName = (each: Incarnation | undefined): boolean =>
    each !== undefined && kind.nameOf(each.applied) === kind.nameOf(spec);
  return hasName(second) && !hasName(resource.incarnation) ? provider.locate(second) : target;
}

/**
 * Why the object that this work builds, now or after a sleep, could not be built. Nothing is deleted for such work.
 * Of an update, only the secrets that it sends are looked at.
 */
export async function preflight(
  services: Services,
  provider: Provider,
  situation: Situation,
  work: Work,
  source: 'cloud' | 'record' = 'cloud',
): Promise<Problem[]> {
  const { kind, shape, resource, declared, desiredSpec, parents } = situation;
  const { action } = work;
  if (action === 'update') {
    const sent = work.assessment.acting.map(({ path }) => path);
    const isSent = ({ path }: Pick<Problem, 'path'>): boolean => sent.some((each) => overlaps(each, path));
    const sendsSecret = usesOf(shape, desiredSpec, 'secret').some(isSent);
    return sendsSecret ? secretProblems(services, provider, desiredSpec, isSent) : [];
  }
  if (action !== 'create' && action !== 'replace' && action !== 'sleep') return [];
  const secretVersions = await newestSecretVersions(services, declared);
  const spec = desiredSpecOf(shape, { ...resource, secretVersions }, declared, parents);
  provider.declare(spec);

  const problems = [...kind.createRules(spec), ...(await secretProblems(services, provider, spec))];
  const lacksParent = usesOf(shape, spec, 'ref').length > 0;
  if (problems.length > 0 || source === 'record' || lacksParent || !kind.preflight) return problems;
  // The cloud would only repeat that the old object is in the way.
  if (action === 'replace' && work.createsFirst && kind.overlapRules?.(spec, work.assessment.liveSpec).length)
    return [];
  const replacing = await findReplaced(provider, situation, work, spec);
  const found = await provider.call(async (client) => (await kind.preflight?.(client, spec, replacing)) ?? []);
  return Promise.all(found.map(async ({ path, message }) => ({ path, message: await provider.scrub(message) })));
}
