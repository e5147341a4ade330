/** The gate's rules for what a manifest may name, and for what it may ask for. */
import type { ViolationView } from '../../../model/contract/views.ts';
import type { Kind } from '../../../model/kind.ts';
import type { Manifest } from '../../../model/manifest/envelope.ts';
import { specsUnderRules } from '../../../model/manifest/schedule.ts';
import { asBlock, leavesOf, parsePath, valueAt, withValueAt } from '../../../model/spec/paths.ts';
import { parentNames, secretNames } from '../../../model/spec/references.ts';
import { shapeOf } from '../../../model/spec/shape.ts';
import { claimIdOf, holderOf } from '../../store/claims.ts';
import type { Resource } from '../../store/records/resource.ts';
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
function withIgnoredValues(kind: Kind, manifest: Manifest, resource: Resource | undefined): Manifest {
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

/** Judges a manifest as it is written, and as its object will have it. Each guardrail counts once. */
function judgeBothWays(
  kind: Kind,
  resource: Resource | undefined,
  manifest: Manifest,
  judge: (manifest: Manifest, stored: Manifest | undefined) => ViolationView[],
): ViolationView[] {
  const asWritten = judge(manifest, resource?.manifest);
  if (!resource?.incarnation || manifest.policy.ignore.length === 0) return asWritten;
  const asKept = judge(
    withIgnoredValues(kind, manifest, resource),
    withIgnoredValues(kind, resource.manifest, resource),
  )
    .filter(({ guardrail }) => !asWritten.some((each) => each.guardrail === guardrail))
    .map((each) => ({ ...each, message: `${each.message} (with the values that policy.ignore keeps)` }));
  return [...asWritten, ...asKept];
}

export async function violationsOf({ rules }: Services, kind: Kind, resource: Resource): Promise<ViolationView[]> {
  if (!rules?.guardrails.length) return [];
  const { violationsOf } = await guardrails();
  return judgeBothWays(kind, resource, resource.manifest, (manifest) => violationsOf(rules, kind, manifest));
}

export const describeViolation = ({ guardrail, message }: ViolationView): string =>
  `The guardrail ${guardrail}: ${message}`;

export async function refuseIfDenied(
  { rules }: Services,
  kind: Kind,
  manifest: Manifest,
  stored: Resource | undefined,
): Promise<void> {
  if (!rules?.guardrails.length) return;
  const { denialsOf } = await guardrails();
  const denials = judgeBothWays(kind, stored, manifest, (next, former) => denialsOf(rules, kind, next, former));
  if (denials.length === 0) return;
  const errors = denials.map(({ guardrail, message }) => ({
    path: '',
    pointer: '',
    guardrail,
    message: `Denied by the guardrail ${guardrail}: ${message}`,
  }));
  throw new Refusal('denied', errors.map(({ message }) => message).join(' '), errors);
}
