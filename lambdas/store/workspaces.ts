import type { WorkspaceView } from '../../model/contract/views.ts';
import { type Key, read, readPartition, type Store, type Stored, toItem } from './table.ts';

const PARTITION = 'workspaces';
const keyOf = (name: string): Key => ({ pk: PARTITION, sk: name });

export function readWorkspace(store: Store, name: string): Promise<Stored<WorkspaceView> | undefined> {
  return read(store, keyOf(name));
}

export function listWorkspaces(store: Store): Promise<WorkspaceView[]> {
  return readPartition(store, PARTITION);
}

/** False if someone else has written since `before` was read. */
export function writeWorkspace(
  store: Store,
  before: Stored<WorkspaceView> | undefined,
  value: WorkspaceView,
): Promise<boolean> {
  return store.table.put(toItem(store, keyOf(value.name), value), before ? { rev: before.rev } : 'absent');
}
