import type { FieldErrorView } from '../../../model/contract/problems.ts';
import { newBadValues } from '../../../model/manifest/bad-values.ts';
import { editsSettingsOnly } from '../../../model/manifest/defaults.ts';
import type { Manifest } from '../../../model/manifest/envelope.ts';
import { sleepsBySchedule, specsUnderRules } from '../../../model/manifest/schedule.ts';
import { suggestion } from '../../../model/manifest/spelling.ts';
import { toFieldError } from '../../../model/manifest/validate.ts';
import { own } from '../../../model/spec/paths.ts';
import { firstUses, usesOf } from '../../../model/spec/references.ts';
import { isImported } from '../../store/records/incarnation.ts';
import type { Resource } from '../../store/records/resource.ts';
import { readLiving, readResource } from '../../store/resources.ts';
import type { Access } from '../admission/access.ts';
import { readParents } from '../admission/dependencies.ts';
import { unusableSettings } from '../admission/read-only.ts';
import { declaredExpiryOf } from '../decision/expiry.ts';
import type { Provider } from '../provider/provider.ts';
import { noSuchSecret } from '../provider/secrets.ts';
import { iso, type Services } from '../services.ts';
import { refuseFields, settingError } from './refusal.ts';

/** Checked before the cloud is asked anything. */
export function checkAddress(
  services: Services,
  access: Access,
  provider: Provider,
  old: Resource | undefined,
  manifest: Manifest,
): void {
  const errors = (['kind', 'account', 'region'] as const)
    .filter((key) => old && old.manifest[key] !== manifest[key])
    .map((key) =>
      settingError(
        key,
        `cannot change from ${old?.manifest[key] ?? 'none'}; use another name, or delete this resource first`,
      ),
    );
  const cloud = provider.kind.cloud.name;
  // Or a protected resource whose account has left the configuration could never be forgotten.
  const mayLackAccount = old && editsSettingsOnly(provider.shape, old.manifest, manifest);
  if (errors.length === 0 && !provider.account && !mayLackAccount) {
    const known = services.accounts
      .filter((account) => account.cloud === cloud && access.has('accounts', account.name))
      .map(({ name }) => name);
    const remedy =
      known.length > 0 ? suggestion(manifest.account, known) : 'add one to the configuration and deploy again';
    errors.push(settingError('account', `there is no ${cloud} account called ${manifest.account}; ${remedy}`));
  }
  if (errors.length > 0) throw refuseFields('invalid', errors);
}

export function missingSecrets({ kind, shape }: Provider, { manifest, secretVersions }: Resource): FieldErrorView[] {
  const uses = specsUnderRules(shape, manifest.spec, manifest.schedule).flatMap((spec) =>
    usesOf(shape, spec, 'secret'),
  );
  return firstUses(uses.filter(({ name }) => !own(secretVersions, name))).map(({ path, name }) => ({
    ...toFieldError(kind, manifest.spec, { path, message: noSuchSecret(name) }),
    missing_secret: name,
  }));
}

/** A value that is stored already, or that the object has, is left for the plan to warn of. */
function valueErrors({ kind }: Provider, old: Resource | undefined, candidate: Resource): FieldErrorView[] {
  const { manifest, incarnation, observed } = candidate;
  const adopted = isImported(incarnation) ? (observed?.spec ?? undefined) : undefined;
  return newBadValues(kind, manifest, { stored: old?.manifest, adopted }).map((problem) =>
    toFieldError(kind, manifest.spec, problem),
  );
}

/** The chain of references that leads from this resource back to itself, if there is one. */
async function cycleThrough(services: Services, { name, parents }: Resource): Promise<string[] | undefined> {
  const chains = parents.map((parent) => [name, parent]);
  const seen = new Set<string>();
  for (const chain of chains) {
    const last = chain.at(-1) ?? name;
    if (last === name) return chain;
    if (seen.has(last)) continue;
    seen.add(last);
    chains.push(...((await readLiving(services, last))?.parents ?? []).map((next) => [...chain, next]));
  }
  return undefined;
}

async function referenceErrors(
  services: Services,
  { kind, shape }: Provider,
  candidate: Resource,
  assumed: string[],
): Promise<FieldErrorView[]> {
  const { manifest } = candidate;
  const parents = await readParents(services, candidate);
  const cycle = await cycleThrough(services, candidate);
  const whyNot = async (name: string): Promise<string | undefined> => {
    const parent = parents.get(name)?.manifest;
    if (cycle?.[1] === name) return `closes a cycle of references: ${cycle.join(' -> ')}`;
    if (!parent && assumed.includes(name)) return undefined;
    if (!parent) {
      const moved = (await readResource(services, name))?.value.renamedTo?.name;
      return `there is no resource called ${name}; ${moved ? `it was renamed to ${moved}` : 'apply it first, or in the same apply'}`;
    }
    const alike =
      parent.kind === manifest.kind && parent.account === manifest.account && parent.region === manifest.region;
    return alike ? undefined : `${name} must be of the same kind, account and region as ${manifest.name}`;
  };
  const errors = usesOf(shape, manifest.spec, 'ref').map(async ({ path, name }) => {
    const message = await whyNot(name);
    return message ? [toFieldError(kind, manifest.spec, { path, message })] : [];
  });
  return (await Promise.all(errors)).flat();
}

function settingErrors(
  services: Services,
  provider: Provider,
  old: Resource | undefined,
  candidate: Resource,
): FieldErrorView[] {
  const { manifest } = candidate;
  const errors: FieldErrorView[] = [];
  const expiry = declaredExpiryOf(services, candidate) ?? Infinity;
  // Lifting the protection from a resource that is overdue is no mistake, since the time has not changed.
  if (expiry <= services.now() && expiry !== (old && declaredExpiryOf(services, old))) {
    errors.push(
      settingError(
        manifest.ttl ? 'ttl' : 'expires_at',
        `would end at ${iso(expiry)}, which has passed; give a later one`,
      ),
    );
  }
  for (const key of unusableSettings(provider.account, manifest)) {
    errors.push(settingError(key, `cannot be used in the read-only account ${manifest.account}`));
  }
  return errors;
}

/** All that is wrong with a manifest in the light of what else the control plane holds. */
export async function checkCandidate(
  services: Services,
  provider: Provider,
  old: Resource | undefined,
  candidate: Resource,
  assumed: string[],
): Promise<void> {
  // An adopted object runs without Drover knowing its passwords, unless it is to be built again.
  const needsSecrets = !isImported(candidate.incarnation) || sleepsBySchedule(candidate.manifest.schedule);
  const errors = [
    ...valueErrors(provider, old, candidate),
    ...(needsSecrets ? missingSecrets(provider, candidate) : []),
    ...(await referenceErrors(services, provider, candidate, assumed)),
    ...settingErrors(services, provider, old, candidate),
  ];
  if (errors.length > 0) throw refuseFields('invalid', errors);
}
