import { CliError } from '../failures.ts';
import { type Changeset, without } from './changeset.ts';
import { consentArguments, needsConsent, type Planned, refusedIn, refuseUnplannedNames } from './planning.ts';

export interface Consent {
  replace?: string[];
  rebuild?: string[];
  keepGoing?: boolean;
}

function remedyFor(lacking: Planned[]): string {
  const createsFirst = lacking.every(({ plan }) => plan.creates_first);
  const how = createsFirst ? 'build again and then delete the old object' : 'delete and build again';
  return `To ${how}, losing the data on its disks, add ${lacking.flatMap(consentArguments).join(' ')}`;
}

function unconsented({ plans }: Changeset, { replace = [], rebuild = [] }: Consent): Planned[] {
  return plans.filter((each) => needsConsent(each) && ![...replace, ...rebuild].includes(each.name));
}

export function withoutUnconsented(changeset: Changeset, consent: Consent): Changeset {
  const problems = unconsented(changeset, consent).map((planned) => ({
    resource: planned.name,
    message: `Replacing it needs your consent by name. ${remedyFor([planned])}`,
  }));
  return without(changeset, problems);
}

export function checkConsent(changeset: Changeset, consent: Consent): void {
  const refused = refusedIn(changeset.problems);
  const [replace = [], rebuild = []] = [consent.replace, consent.rebuild].map((names) =>
    names?.filter((name) => !refused.has(name)),
  );
  refuseUnplannedNames('--replace', replace, changeset.plans);
  const unplanned = rebuild.find((name) => !changeset.plans.some((each) => each.name === name && each.rebuild));
  if (unplanned !== undefined) {
    const hint = `Plan again with --rebuild ${unplanned}.`;
    throw new CliError(`This plan was saved without a rebuild of ${unplanned}. Nothing was changed.`, { hint });
  }
  const lacking = unconsented(changeset, consent);
  if (lacking.length === 0) return;
  const names = lacking.map(({ name }) => name).join(', ');
  throw new CliError(`Replacing ${names} needs your consent by name. Nothing was changed.`, {
    hint: remedyFor(lacking),
  });
}
