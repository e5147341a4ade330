import type { HoldView } from '../../../model/contract/views.ts';
import { readHolds } from '../../store/holds.ts';
import { readPlane } from '../../store/plane.ts';
import type { Resource } from '../../store/records/resource.ts';
import type { Services } from '../services.ts';
import { iso, remember } from '../services.ts';

/** Far less than it takes to restore a table under the same name. */
const IDENTITY_KEPT_MS = 10_000;

export const tableIdentity = (services: Services): Promise<string> =>
  remember(services, 'table identity', IDENTITY_KEPT_MS, () => services.table.identity());

/** A restored table holds old desired state, which could shrink or delete, so it starts out on hold. */
export async function allHolds(services: Services): Promise<HoldView[]> {
  const [holds, plane, identity] = await Promise.all([
    readHolds(services),
    readPlane(services),
    tableIdentity(services),
  ]);
  if (plane.table === identity) return holds;
  const reason = 'The table was restored from a backup. Review the plans, then run "drover release --all".';
  return [{ scope: 'all', reason, held_by: 'drover', since: iso(services.now()) }, ...holds];
}

export const holdCovers = ({ scope, name }: HoldView, resource: { name: string; account: string }): boolean =>
  scope === 'all' || name === (scope === 'account' ? resource.account : resource.name);

/** A hold on an earlier resource of the same name does not count. */
export function holdsOn({ name, renamedFrom, manifest, createdAt }: Resource, holds: HoldView[]): HoldView[] {
  const names = [name, renamedFrom?.name ?? name];
  return holds.filter(
    (hold) =>
      names.some((each) => holdCovers(hold, { name: each, account: manifest.account })) &&
      (hold.scope !== 'resource' || Date.parse(hold.since) >= createdAt),
  );
}

export function describeHolds([hold, ...more]: HoldView[]): string | undefined {
  return hold && `On hold by ${hold.held_by}${more.length > 0 ? ` (and ${more.length} more)` : ''}: ${hold.reason}`;
}

export async function whyHeld(services: Services, resource: Resource): Promise<string | undefined> {
  return describeHolds(holdsOn(resource, await allHolds(services)));
}
