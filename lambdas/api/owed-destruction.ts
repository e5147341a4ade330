/** What a release or a retry would go on to destroy. It goes by the record alone, and so may name too much, but not too little. */
import type { DestructionView, ResourceView } from '../../model/contract/views.ts';
import type { Kind } from '../../model/kind.ts';
import type { Block } from '../../model/spec/paths.ts';
import { consentsTo } from '../engine/admission/consent.ts';
import type { DesiredState } from '../engine/decision/desired-state.ts';
import { isClearingDue } from '../engine/decision/overlap.ts';
import { DATA, secondObjectLoss } from '../engine/requests/preview/destroys.ts';
import type { Services } from '../engine/services.ts';
import type { Authority } from '../store/records/authority.ts';
import { lockOf, type Resource } from '../store/records/resource.ts';

type Loss = Omit<DestructionView, 'at'>;

interface Outlook {
  desired: DesiredState;
  /** With the schedule's values. */
  spec: Block;
  due: ResourceView['status']['due'];
}

function authoritiesOf(resource: Resource): Authority[] {
  const lock = lockOf(resource);
  const failed = Object.values(resource.failures).filter(({ cancelled }) => !cancelled);
  return [...(lock && !lock.cancelledBy ? [lock] : []), ...failed].map(({ authority }) => authority);
}

function lossOfObject(resource: Resource, authorities: Authority[], due: Outlook['due']): Loss | undefined {
  const has = (type: Authority['type']): boolean => due === type || authorities.some((each) => each.type === type);
  const { incarnation, manifest } = resource;
  if (has('expiry')) return { cause: 'expiry', summary: `It expires, and is deleted ${DATA}.` };
  if (has('delete') && manifest.policy.on_delete !== 'keep')
    return { cause: 'delete', summary: `It is deleted, ${DATA}.` };
  if (has('sleep')) return { cause: 'sleep', summary: `It goes to sleep, which deletes its object, ${DATA}.` };
  const replaces = authorities.some((authority) => consentsTo(authority, incarnation));
  return replaces
    ? { cause: 'replace', summary: `It is replaced, which deletes its present object, ${DATA}.` }
    : undefined;
}

function lossOfNodes(kind: Kind, resource: Resource, authorities: Authority[], { desired, spec }: Outlook): Loss[] {
  const { incarnation, scheduleDoneAt } = resource;
  const hasFired = desired.firings.some(({ rule, at }) => rule.set && at > scheduleDoneAt);
  const isOwed = hasFired || authorities.some(({ type }) => type === 'apply' || type === 'schedule');
  const removals = isOwed && incarnation && !incarnation.neverReady ? kind.removals(incarnation.applied, spec) : [];
  const rolls = authorities.some(({ type }) => type === 'roll');
  return [
    ...removals.map((removal): Loss => ({ cause: 'shrink', summary: `It ${removal}.` })),
    ...(rolls ? [{ cause: 'roll', summary: 'Its outdated nodes are replaced.' } as const] : []),
  ];
}

export function owedDestruction(
  services: Services,
  kind: Kind,
  resource: Resource,
  outlook: Outlook,
): DestructionView[] | undefined {
  const authorities = authoritiesOf(resource);
  const object = resource.incarnation && lossOfObject(resource, authorities, outlook.due);
  const clears = isClearingDue(services, resource) || authorities.some(({ type }) => type === 'clear');
  const second = clears ? secondObjectLoss(resource) : undefined;
  const losses: Loss[] = [
    ...(object ? [object] : lossOfNodes(kind, resource, authorities, outlook)),
    ...(second ? [{ cause: 'promote', summary: second } as const] : []),
  ];
  return losses.length > 0 ? losses.map((loss) => ({ ...loss, at: null })) : undefined;
}
