import type { World } from '../cloud.ts';
import { RpcError } from './api.ts';
import { type Fleet, type Instances, isSoldOut, vcpusIn } from './market.ts';

const REFUSALS = new Map<unknown, [code: string, message: string]>([
  ['stock', ['ResourceNotEnough', 'The zone has too few instances of this type.']],
  ['quota', ['QuotaExceeded', 'The account has reached its limit of vCPUs.']],
  ['balance', ['OperationDenied.InsufficientBalance', 'The account cannot pay for this order.']],
]);

function whatIsShort(world: World, fleet: Fleet, order: Instances[]): unknown {
  const wanted = order.filter(({ count }) => count > 0);
  if (wanted.some(({ type }) => type && isSoldOut(world, type))) return 'stock';
  const quota = Number(world.setting('alicloud.vcpu_quota'));
  const exceeds = (each: Instances): boolean =>
    each.billing !== 'prepaid' && vcpusIn([...fleet(), ...wanted], each) > quota;
  return quota > 0 && wanted.some(exceeds) ? 'quota' : world.setting('alicloud.short_of');
}

/** Every call that buys nodes starts here, in both versions of the API. */
export function refuseIfShort({ world, fleet }: { world: World; fleet: Fleet }, order: Instances[]): void {
  const refusal = REFUSALS.get(whatIsShort(world, fleet, order));
  if (refusal) throw new RpcError(...refusal);
}
