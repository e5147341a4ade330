import { groupedBy } from '../../../model/batches.ts';
import type { HoldView } from '../../../model/contract/views.ts';
import { isAmong } from '../../../model/rules/callers.ts';
import { summaries } from '../../store/fleet.ts';
import { deleteHolds, type HoldScope, writeHold } from '../../store/holds.ts';
import { readPlane, writePlane } from '../../store/plane.ts';
import { living } from '../../store/records/resource.ts';
import { readChecked, readResource } from '../../store/resources.ts';
import { Access } from '../admission/access.ts';
import { allHolds, holdsOn, tableIdentity } from '../admission/holds.ts';
import type { Caller } from '../caller.ts';
import { checkMessages, groupOf } from '../checks/messages.ts';
import { fileEntryAhead } from '../lifecycle/history.ts';
import { iso, type Services } from '../services.ts';
import { noSuchResource } from './refusal.ts';

/** Those on what the caller has. It leaves out any hold whose resource has gone. */
export async function listHolds(services: Services, access: Access): Promise<HoldView[]> {
  const isVisible = ({ scope, name = '' }: HoldScope): boolean => scope === 'all' || access.has(`${scope}s`, name);
  const holds = (await allHolds(services)).filter(isVisible);
  const names = new Set(holds.flatMap(({ scope, name }) => (scope === 'resource' && name ? [name] : [])));
  const resources = await readChecked(services, [...names]);
  const standing = new Set(resources.flatMap(({ resource }) => holdsOn(resource, holds)));
  return holds.filter((hold) => hold.scope !== 'resource' || standing.has(hold));
}

async function refuseUnlessHere(services: Services, name: string): Promise<void> {
  const resource = (await readResource(services, name))?.value;
  if (!living(resource) || resource?.renamedTo) throw noSuchResource(name, resource);
}

function entryOf(event: 'hold' | 'release', { scope, name }: HoldScope): Parameters<typeof fileEntryAhead>[2] {
  const subject = { all: 'the whole control plane', account: `the account ${name}`, resource: 'it' }[scope];
  const summary = event === 'hold' ? `Put ${subject} on hold.` : `Released ${subject}.`;
  return { event, summary, ...(scope !== 'all' && { [scope]: name }) };
}

export async function hold(services: Services, where: HoldScope, caller: Caller, reason: string): Promise<HoldView> {
  const { scope, name = '' } = where;
  // A hold on a misspelt name would protect nothing.
  if (scope === 'resource') await refuseUnlessHere(services, name);
  const view = { ...where, reason, held_by: caller.name, since: iso(services.now()) };
  await fileEntryAhead(services, { ...caller, message: reason }, entryOf('hold', where));
  await writeHold(services, view);
  // A rename that began meanwhile may have moved the holds already.
  if (scope === 'resource') await refuseUnlessHere(services, name);
  return view;
}

async function acceptRestoredTable(services: Services): Promise<boolean> {
  const [plane, table] = await Promise.all([readPlane(services), tableIdentity(services)]);
  if (plane.table === table) return false;
  await writePlane(services, { ...plane, table });
  return true;
}

/** The index may lag behind an operation that has only just stopped. The next sweep finds that one. */
async function resumeHeldWork(services: Services, { scope, name }: HoldScope): Promise<void> {
  const waiting = [];
  for await (const summary of summaries(services)) {
    if (summary.held && (scope !== 'account' || summary.account === name)) waiting.push(summary);
  }
  const accounts = groupedBy(waiting, groupOf);
  await services.enqueue(
    accounts.flatMap((each) =>
      checkMessages(
        each[0],
        each.map((summary) => summary.name),
      ),
    ),
  );
}

/** Lifts the caller's own holds in this place or, if there are none, everyone's. */
export async function release(services: Services, where: HoldScope, caller: Caller): Promise<boolean> {
  const isHere = ({ scope, name }: HoldView): boolean => scope === where.scope && name === where.name;
  const isOwn = (hold: HoldView): boolean => isHere(hold) && hold.held_by === caller.name;
  const here = (await allHolds(services)).filter(isHere);
  const isLifted = here.some(isOwn) ? isOwn : isHere;
  const admins = here.filter((each) => isLifted(each) && isAmong(services.rules?.admins, each.held_by));
  for (const { held_by } of admins) new Access(services, caller).requireAdmin(`lift the hold of the admin ${held_by}`);
  if (here.length > 0) await fileEntryAhead(services, caller, entryOf('release', where));
  const lifted = await deleteHolds(services, isLifted);
  const released = (where.scope === 'all' && (await acceptRestoredTable(services))) || lifted;
  if (released) await resumeHeldWork(services, where);
  return released;
}
