import type { Permissions } from '../../../model/federation.ts';
import { ACTIONS, isRead } from '../client/actions.ts';

const callsWhere = (wanted: (action: string) => boolean): string[] =>
  Object.entries(ACTIONS).flatMap(([name, { product }]) => (wanted(name) ? `${product}:${name}` : []));

export const PERMISSIONS: Permissions = { read: callsWhere(isRead), write: callsWhere((name) => !isRead(name)) };
