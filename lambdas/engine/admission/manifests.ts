/** The gate's rules for what a manifest may name, and for what it may ask for. */
import type { ViolationView } from '../../../model/contract/views.ts';
import type { Kind } from '../../../model/kind.ts';
import type { Manifest } from '../../../model/manifest/envelope.ts';
import { specsUnderRules } from '../../../model/manifest/schedule.ts';
import { leavesOf } from '../../../model/spec/paths.ts';
import { parentNames, secretNames } from '../../../model/spec/references.ts';
import { shapeOf } from '../../../model/spec/shape.ts';
import { claimIdOf, holderOf } from '../../store/claims.ts';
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

export async function violationsOf({ rules }: Services, kind: Kind, manifest: Manifest): Promise<ViolationView[]> {
  return rules?.guardrails.length ? (await guardrails()).violationsOf(rules, kind, manifest) : [];
}

export const describeViolation = ({ guardrail, message }: ViolationView): string =>
  `The guardrail ${guardrail}: ${message}`;

export async function refuseIfDenied(
  { rules }: Services,
  kind: Kind,
  manifest: Manifest,
  stored: Manifest | undefined,
): Promise<void> {
  const denials = rules?.guardrails.length ? (await guardrails()).denialsOf(rules, kind, manifest, stored) : [];
  if (denials.length === 0) return;
  const errors = denials.map(({ guardrail, message }) => ({
    path: '',
    pointer: '',
    guardrail,
    message: `Denied by the guardrail ${guardrail}: ${message}`,
  }));
  throw new Refusal('denied', errors.map(({ message }) => message).join(' '), errors);
}
