/** The gate's rules for what a manifest may name, and for what it may ask for. */
import type { ViolationView } from '../../../model/contract/views.ts';
import type { Kind } from '../../../model/kind.ts';
import type { Manifest } from '../../../model/manifest/envelope.ts';
import { specsUnderRules } from '../../../model/manifest/schedule.ts';
import { type CostOf, mentionsCost } from '../../../model/rules/variables.ts';
import { asBlock, leavesOf, parsePath, valueAt, withValueAt } from '../../../model/spec/paths.ts';
import { parentNames, secretNames } from '../../../model/spec/references.ts';
import { shapeOf } from '../../../model/spec/shape.ts';
import { claimIdOf, holderOf } from '../../store/claims.ts';
import type { Resource } from '../../store/records/resource.ts';
import { costFactsOf } from '../cost/estimate.ts';
import { Refusal } from '../requests/refusal.ts';
import type { Services } from '../services.ts';
import type { Access } from './access.ts';

/** CEL is loaded only where there are guardrails. */
const guardrails = (): Promise<typeof import('../../../model/rules/guardrails.ts')> =>
  import('../../../model/rules/guardrails.ts');

/** Asked before the cloud is, so that nobody reads an account that is not theirs. */
export async function refuseIfOutOfReach(
  services: Services,
  access: Access,
  kind: Kind,
  manifest: Manifest,
): Promise<void> {
  if (access.isUnlimited) return;
  const shape = shapeOf(kind.schema);
  const specs = specsUnderRules(shape, manifest.spec, manifest.schedule);
  access.require('accounts', manifest.account);
  for (const spec of specs) {
    for (const secret of secretNames(shape, spec)) access.require('secrets', secret);
    for (const parent of parentNames(shape, spec)) access.require('resources', parent);
  }
  // A parent can also be named by its id.
  const leaves = specs.flatMap((spec) => leavesOf(shape, spec)).filter((leaf) => leaf.shape.type === 'text-or-ref');
  for (const id of new Set(leaves.map(({ value }) => value).filter((value) => typeof value === 'string')))
    access.requireOwnerOf(id, await holderOf(services, claimIdOf(kind.cloud.name, id)));
}

/** The object keeps its own value of an ignored field, so declaring a lower one must make no room under a limit. */
export function withIgnoredValues(kind: Kind, manifest: Manifest, resource: Resource | undefined): Manifest {
  const shape = shapeOf(kind.schema);
  const spec = manifest.policy.ignore.reduce((result, text) => {
    const path = parsePath(text) ?? [''];
    const observed = valueAt(shape, resource?.observed?.spec, path);
    // An observed block lacks the fields that cannot be read back.
    const kept = typeof observed === 'number' ? observed : valueAt(shape, resource?.incarnation?.applied, path);
    const hasPlace = valueAt(shape, result, path.slice(0, -1)) !== undefined;
    return kept !== undefined && hasPlace ? asBlock(withValueAt(shape, result, path, kept)) : result;
  }, manifest.spec);
  return { ...manifest, spec };
}

async function costsOf(services: Services, kind: Kind, manifests: (Manifest | undefined)[]): Promise<CostOf> {
  const needsCost = services.rules?.guardrails.some((guardrail) => mentionsCost(guardrail.when, guardrail.require));
  const priced = needsCost ? manifests.filter((manifest) => manifest !== undefined) : [];
  const facts = await Promise.all(priced.map(async (each) => [each, await costFactsOf(services, kind, each)] as const));
  return (manifest) => new Map(facts).get(manifest);
}

/** Judges a manifest as it is written, and as its object will have it. Each guardrail counts once. */
async function judgeBothWays(
  services: Services,
  kind: Kind,
  resource: Resource | undefined,
  manifest: Manifest,
  judge: (manifest: Manifest, stored: Manifest | undefined, costOf: CostOf) => ViolationView[],
): Promise<ViolationView[]> {
  const judgePriced = async (next: Manifest, stored: Manifest | undefined): Promise<ViolationView[]> =>
    judge(next, stored, await costsOf(services, kind, [...new Set([next, stored])]));
  const asWritten = await judgePriced(manifest, resource?.manifest);
  if (!resource?.incarnation || manifest.policy.ignore.length === 0) return asWritten;
  const [next, stored] = [
    withIgnoredValues(kind, manifest, resource),
    withIgnoredValues(kind, resource.manifest, resource),
  ];
  const asKept = (await judgePriced(next, stored))
    .filter(({ guardrail }) => !asWritten.some((each) => each.guardrail === guardrail))
    .map((each) => ({ ...each, message: `${each.message} (with the values that policy.ignore keeps)` }));
  return [...asWritten, ...asKept];
}

export async function violationsOf(services: Services, kind: Kind, resource: Resource): Promise<ViolationView[]> {
  const { rules } = services;
  if (!rules?.guardrails.length) return [];
  const { violationsOf } = await guardrails();
  return judgeBothWays(services, kind, resource, resource.manifest, (manifest, _stored, costOf) =>
    violationsOf(rules, kind, manifest, costOf),
  );
}

export const describeViolation = ({ guardrail, message }: ViolationView): string =>
  `The guardrail ${guardrail}: ${message}`;

export async function refuseIfDenied(
  services: Services,
  kind: Kind,
  manifest: Manifest,
  stored: Resource | undefined,
): Promise<void> {
  const { rules } = services;
  if (!rules?.guardrails.length) return;
  const { denialsOf } = await guardrails();
  const denials = await judgeBothWays(services, kind, stored, manifest, (next, former, costOf) =>
    denialsOf(rules, kind, next, former, costOf),
  );
  if (denials.length === 0) return;
  const errors = denials.map(({ guardrail, message }) => ({
    path: '',
    pointer: '',
    guardrail,
    message: `Denied by the guardrail ${guardrail}: ${message}`,
  }));
  throw new Refusal('denied', errors.map(({ message }) => message).join(' '), errors);
}
