import { digest } from '../../../model/spec/digest.ts';
import { releaseClaim } from '../../store/claims.ts';
import { keepGeneration } from '../../store/generations.ts';
import { fileEntry } from '../../store/history.ts';
import { deleteHolds } from '../../store/holds.ts';
import { fileReadings } from '../../store/ledger.ts';
import { archive } from '../../store/operations.ts';
import type { Resource } from '../../store/records/resource.ts';
import { emptyOutbox, isRemoved } from '../../store/records/resource.ts';
import { hasUndelivered, updateResource } from '../../store/resources.ts';
import type { Stored } from '../../store/table.ts';
import type { Services } from '../services.ts';
import { leaveParents } from './parents.ts';

const MOST = { operations: 3, events: 40 };

/** No new work starts while this holds, so that an outage of the event bus cannot make an item grow without end. */
export function isBackedUp({ outbox }: Resource): boolean {
  return outbox.operations.length >= MOST.operations || outbox.events.length >= MOST.events;
}

/** A later hold is on the next resource of that name. */
function endHolds(services: Services, { name, lastOperationAt }: Resource): Promise<boolean> {
  return deleteHolds(
    services,
    (hold) => hold.scope === 'resource' && hold.name === name && Date.parse(hold.since) <= lastOperationAt,
  );
}

/** Each delivery may be repeated. What fails stays in the outbox for the next check. */
export async function deliver(services: Services, stored: Stored<Resource>): Promise<Stored<Resource> | undefined> {
  const resource = stored.value;
  if (!hasUndelivered(resource)) return stored;
  const { operations, entries = [], readings = [], events, claims, claimsSettleAt } = resource.outbox;
  const claimsHaveSettled = services.now() >= (claimsSettleAt ?? 0);
  const sent = emptyOutbox();
  try {
    await Promise.all([
      ...operations.map((each) => archive(services, each)),
      ...entries.map((each) => fileEntry(services, each)),
      fileReadings(services, readings),
      ...claims.map((id) => releaseClaim(services, id)),
    ]);
    if (isRemoved(resource))
      await Promise.all([
        leaveParents(services, resource),
        endHolds(services, resource),
        keepGeneration(services, resource, resource.lastOperationAt),
      ]);
    sent.operations = operations;
    sent.entries = entries;
    sent.readings = readings;
    if (claimsHaveSettled) sent.claims = claims;
    if (events.length > 0) await services.publish(events);
    sent.events = events;
  } catch (error) {
    services.log.warn('The outbox could not be emptied', { resource: resource.name, error: String(error) });
  }
  return updateResource(services, stored, ({ outbox }) => {
    outbox.operations = outbox.operations.filter(({ id }) => !sent.operations.some((each) => each.id === id));
    const unfiled = outbox.entries?.filter(({ id }) => !sent.entries?.some((each) => each.id === id));
    outbox.entries = unfiled?.length ? unfiled : undefined;
    const unread = outbox.readings?.filter(
      (reading) => !sent.readings?.some((each) => digest(each) === digest(reading)),
    );
    outbox.readings = unread?.length ? unread : undefined;
    outbox.events = outbox.events.filter(({ detail }) => !sent.events.some((each) => each.detail.id === detail.id));
    if (outbox.claimsSettleAt !== claimsSettleAt) return;
    outbox.claims = outbox.claims.filter((id) => !sent.claims.includes(id));
    if (outbox.claims.length === 0) outbox.claimsSettleAt = undefined;
  });
}
