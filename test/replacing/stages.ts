/** Takes the pool to each stage of a replacement that creates first. */
import { bed, CREATE, ids, manifestOf, NEW_TYPE, untilWrite } from './pool.ts';

export const FIRST = { replace: 'create_first' };
export const MANUAL = { ...FIRST, overlap: 'manual' };
export const put = (edits, policy, rest) =>
  bed.api.putResource('pool', manifestOf(edits, policy, rest), { replace: true });
export const deleteByHand = (id) => {
  const item = bed.simulation.inventory().find((each) => id.endsWith(each.id));
  bed.simulation.holderOf(item.id).remove(item.id);
};

export async function built(policy = FIRST, rest = {}) {
  await bed.apply(manifestOf({}, policy, rest));
  return ids()[0];
}

export async function overlapping(policy = MANUAL, rest = {}) {
  const old = await built(policy, rest);
  await bed.apply(manifestOf(NEW_TYPE, policy, rest), { replace: true });
  return { old, fresh: ids()[1] };
}

export async function building(policy = FIRST) {
  const old = await built(policy);
  await put(NEW_TYPE, policy);
  await untilWrite(CREATE, 2);
  return old;
}
