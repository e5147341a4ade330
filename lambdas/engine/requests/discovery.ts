import pMap from 'p-map';
import { kindsOn } from '../../../clouds/registry.ts';
import type { Account } from '../../../model/accounts.ts';
import { CloudError } from '../../../model/cloud.ts';
import type { DiagnosisView, UnmanagedView } from '../../../model/contract/accounts.ts';
import type { Found } from '../../../model/kind.ts';
import { sameIgnoringCase } from '../../../model/spec/fields.ts';
import { summaries } from '../../store/fleet.ts';
import { listOperations } from '../../store/operations.ts';
import { readPlane } from '../../store/plane.ts';
import type { Resource } from '../../store/records/resource.ts';
import { readChecked } from '../../store/resources.ts';
import type { Access } from '../admission/access.ts';
import { Provider } from '../provider/provider.ts';
import type { Services } from '../services.ts';
import { makerOf, managerOf, namesBehind } from './adoption.ts';

export interface Discovery {
  items: UnmanagedView[];
  regions: string[];
  problems: string[];
}

const LOOKUPS_AT_ONCE = 20;
const OPERATIONS_AT_ONCE = 25;

async function knownRegions(services: Services, account: Account): Promise<string[]> {
  const regions = new Set(account.regions);
  const kinds = kindsOn(account.cloud);
  for await (const { kind, account: name, region, phase } of summaries(services)) {
    if (phase && region && name === account.name && kinds.includes(kind)) regions.add(region);
  }
  return [...regions].sort();
}

async function wasKeptBy(services: Services, name: string, externalId: string): Promise<boolean> {
  let after: string | undefined;
  do {
    const { items, next } = await listOperations(services, name, OPERATIONS_AT_ONCE, after);
    if (items.some(({ kept }) => kept?.some((id) => sameIgnoringCase(id, externalId)))) return true;
    after = next ?? undefined;
  } while (after !== undefined);
  return false;
}

/** Forgetting an object makes no cloud call, so its tag stays. The history of the resource that the tag names tells why. */
async function isOrphan(services: Services, plane: string, { externalId, owner }: Found): Promise<boolean> {
  const names = await namesBehind(services, owner, plane);
  for (const name of names) if (await wasKeptBy(services, name, externalId)) return false;
  return names.length > 0;
}

async function unmanagedAt(
  services: Services,
  access: Access,
  provider: Provider,
  region: string | undefined,
  parent: string | undefined,
): Promise<UnmanagedView[]> {
  const { kind } = provider;
  const [found, plane] = await Promise.all([provider.call((client) => kind.list(client, parent)), readPlane(services)]);
  const viewOf = async (each: Found): Promise<UnmanagedView[]> => {
    if (await managerOf(services, kind, plane.id, each)) return [];
    const maker = access.isUnlimited ? undefined : await makerOf(services, each.owner, plane.id);
    if (maker !== undefined && !access.has('resources', maker)) return [];
    const orphan = await isOrphan(services, plane.id, each);
    return [{ kind: kind.name, region, external_id: each.externalId, name: each.name, orphan }];
  };
  return (await pMap(found, viewOf, { concurrency: LOOKUPS_AT_ONCE })).flat();
}

/** One kind or region that cannot be read does not hide the others. */
async function orProblem<Result>(
  problems: Set<string>,
  place: string | undefined,
  reading: Promise<Result>,
): Promise<Result | undefined> {
  try {
    return await reading;
  } catch (error) {
    if (!(error instanceof CloudError)) throw error;
    problems.add(place ? `${place}: ${error.message}` : error.message);
    return undefined;
  }
}

export async function discover(
  services: Services,
  access: Access,
  account: Account,
  only: string | undefined,
  parent?: string,
): Promise<Discovery> {
  const regions = only ? [only] : await knownRegions(services, account);
  const problems = new Set<string>();
  const readings = kindsOn(account.cloud).map(async (kind) => {
    const { regional } = (await Provider.at(services, { kind, account: account.name })).kind;
    return pMap(regional ? regions : [undefined], async (region) => {
      const provider = await Provider.at(services, { kind, account: account.name, region });
      return (await orProblem(problems, region, unmanagedAt(services, access, provider, region, parent))) ?? [];
    });
  });
  return { items: (await Promise.all(readings)).flat(2), regions, problems: [...problems] };
}

/** Permissions are the account's, so one region is enough to try them. */
async function missingPermissionsOf(
  services: Services,
  account: Account,
  region: string | undefined,
  problems: Set<string>,
): Promise<string[]> {
  const missing = await pMap(kindsOn(account.cloud), async (name) => {
    const provider = await Provider.at(services, { kind: name, account: account.name, region });
    const { missingPermissions, regional } = provider.kind;
    return missingPermissions && orProblem(problems, regional ? region : undefined, provider.call(missingPermissions));
  });
  return [...new Set(missing.flatMap((each) => each ?? []))];
}

/** The resources of the account that have two objects. Neither is an orphan, but both are billed. */
export async function withSecondObjects(services: Services, access: Access, account: Account): Promise<Resource[]> {
  const names: string[] = [];
  for await (const { name, kind, account: its, hasSecond } of summaries(services)) {
    const isHere = its === account.name && kindsOn(account.cloud).includes(kind);
    if (hasSecond && isHere && access.has('resources', name)) names.push(name);
  }
  return (await readChecked(services, names)).map(({ resource }) => resource);
}

export async function diagnose(
  services: Services,
  access: Access,
  account: Account,
  only: string | undefined,
): Promise<DiagnosisView> {
  const [region] = only ? [only] : await knownRegions(services, account);
  const provider = await Provider.at(services, {
    kind: kindsOn(account.cloud)[0] ?? '',
    account: account.name,
    region,
  });
  const failures = new Set<string>();
  await orProblem(
    failures,
    undefined,
    provider.call((client) => provider.kind.cloud.probe(client)),
  );
  if (failures.size > 0)
    return { ok: false, problems: [...failures], regions: [], orphans: [], missing_permissions: [] };
  const [{ items, regions, problems: unread }, missing_permissions] = await Promise.all([
    discover(services, access, account, only),
    missingPermissionsOf(services, account, region, failures),
  ]);
  const problems = [...new Set([...unread, ...failures])];
  const orphans = items.filter(({ orphan }) => orphan);
  return { ok: problems.length + orphans.length === 0, problems, regions, orphans, missing_permissions };
}
