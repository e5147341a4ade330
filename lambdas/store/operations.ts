import type { OperationView, Page } from '../../model/contract/views.ts';
import { lockOf } from './records/resource.ts';
import { readResource } from './resources.ts';
import { read, type Store, toItem } from './table.ts';
import { pageOf, stampOf, stretchesOf } from './timeline.ts';

const partitionOf = (name: string): string => `history#${name}`;

export async function archive(store: Store, operation: OperationView): Promise<void> {
  const key = { pk: partitionOf(operation.resource), sk: operation.id };
  await store.table.put(toItem(store, key, operation), 'anything');
}

/** An operation stays on its resource until it is archived, so the resource must be read before the archive. */
async function unarchived(store: Store, name: string): Promise<OperationView[]> {
  const resource = (await readResource(store, name))?.value;
  const lock = lockOf(resource);
  return [...(lock ? [lock.operation] : []), ...(resource?.outbox.operations ?? [])];
}

async function underFormerName(store: Store, name: string, id: string): Promise<OperationView | undefined> {
  const [, ...former] = await stretchesOf(store, partitionOf, name);
  const stretch = former.find(({ since = 0, until = 0 }) => id >= stampOf(since) && id < stampOf(until + 1));
  return stretch && (await read<OperationView>(store, { pk: stretch.pk, sk: id }))?.value;
}

export async function readOperation(store: Store, name: string, id: string): Promise<OperationView | undefined> {
  const operation =
    (await unarchived(store, name)).find((each) => each.id === id) ??
    (await read<OperationView>(store, { pk: partitionOf(name), sk: id }))?.value ??
    (await underFormerName(store, name, id));
  return operation && { ...operation, resource: name };
}

/** Newest first. */
export async function listOperations(
  store: Store,
  name: string,
  limit: number,
  after: string | undefined,
): Promise<Page<OperationView>> {
  const [recent, stretches] = await Promise.all([unarchived(store, name), stretchesOf(store, partitionOf, name)]);
  const { items, next } = await pageOf(store, stretches, { limit, after }, recent);
  return { items: items.map((operation) => ({ ...operation, resource: name })), next };
}
