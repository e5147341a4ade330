import type { Partly, Problem } from '../../../model/kind.ts';
import { overlaps } from '../../../model/spec/paths.ts';
import { type Problems, problemsIn } from '../../kit/rules.ts';
import type { PoolObservation } from './observe.ts';
import { fieldOf, type Spec } from './schema.ts';
import type { Setting } from './undeclared.ts';

const at = problemsIn();
const inLaunch = problemsIn('auto_scaling_config');

const LONGEST_VALUE_SHOWN = 100;

/** A new pool gets these from its cluster, its subnets or the autoscaler, so the old pool's need not be declared. */
const INHERITED = ['tags', 'desired_pod_num', 'zones', 'desired_capacity'];

function lossOf({ path, value }: Setting): Problem {
  const text = JSON.stringify(value);
  const found = text.length <= LONGEST_VALUE_SHOWN ? text : 'set';
  return { path, message: `is ${found} in the cloud and not in the manifest, so a new pool would lose it; declare it` };
}

export function* rebuildRules(desired: Spec, { facts }: PoolObservation): Problems {
  const losses = facts.undeclared.filter(({ path }) => !INHERITED.includes(fieldOf(path))).map(lossOf);
  yield* losses;
  const noGroup = inLaunch('orderly_security_group_ids', 'TKE may refuse a pool without a security group; name one');
  const isSaid = losses.some(({ path }) => overlaps(path, noGroup.path));
  if (!desired.auto_scaling_config.orderly_security_group_ids?.length && !isSaid) yield noGroup;
}

export function* overlapRules({ scaling_group_name: name }: Spec, live: Partly<Spec>): Problems {
  if (name && name === live.scaling_group_name) {
    yield at(
      'scaling_group_name',
      `is unique in the account, and the present pool has ${name}; give the new one another`,
    );
  }
}
