import { counted } from '../../../model/display/counted.ts';
import type { Problems } from '../../kit/rules.ts';

// A group goes by its name, so a wrong name reads as one group to buy and another to remove.

export interface GroupOutline {
  name: string;
  type: string;
  count: number;
  /** EMR can never take its nodes away again. */
  permanent: boolean;
}

const named = (groups: GroupOutline[], name: string): GroupOutline | undefined =>
  groups.find((group) => group.name === name);

function describe(groups: GroupOutline[]): string {
  return groups.map(({ name, type, count }) => `${name} (${type}, ${counted(count, 'node')})`).join(', ');
}

/** Why the groups in the spec's list `field` are not those of the cluster that it is to adopt. */
export function* adoptedGroupRules(field: string, declared: GroupOutline[], live: GroupOutline[]): Problems {
  if (live.length === 0) return;
  const advice = `its groups are ${describe(live)}; use those names`;
  const undeclared = live.filter(({ name }) => !named(declared, name));
  const missing = declared.filter(({ name }) => !named(live, name));
  for (const { name, type, permanent } of declared) {
    const found = named(live, name);
    const isMisnamed = found ? found.type !== type : permanent || undeclared.some((group) => group.type === type);
    if (isMisnamed)
      yield { path: [field, name], message: `the cluster has no ${type} group called ${name}; ${advice}` };
  }
  for (const { name, type, count, permanent } of undeclared) {
    if (!permanent || count === 0 || missing.some((group) => group.type === type)) continue;
    yield { path: [field], message: `lacks the cluster's ${type} group ${name}; ${advice}` };
  }
}

/** Refuses a permanent group beside one of its type that is not `isKnown`, since that is most likely the same group. */
export function* secondGroupRules(
  field: string,
  added: GroupOutline,
  live: GroupOutline[],
  isKnown: (name: string) => boolean,
): Problems {
  const others = live.filter(({ name, type, count }) => type === added.type && count > 0 && !isKnown(name));
  if (!added.permanent || others.length === 0) return;
  yield {
    path: [field, added.name],
    message: `would buy a ${added.type} group beside ${describe(others)}; use that name, and apply it before you add a group`,
  };
}

export function permanentGrowth({ name, type }: GroupOutline): string {
  return `Adding nodes to ${name} cannot be undone: EMR never shrinks or removes a ${type} group.`;
}
