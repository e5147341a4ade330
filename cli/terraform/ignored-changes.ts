import {
  asBlock,
  asList,
  type Block,
  childShape,
  childValue,
  itemNames,
  type Path,
  parsePath,
} from '../../lambdas/spec/paths.ts';
import type { Shape } from '../../lambdas/spec/shape.ts';
import { type Dialect, listed } from './dialects/dialect.ts';
import { subscript } from './syntax.ts';

/** The fields that the provider cannot read or would clear, and the numbers that an autoscaler owns. */
function notForTerraform(shape: Shape, dialect: Dialect, value: unknown, path: Path): Path[] {
  if (shape.type === 'list') {
    return itemNames(shape, asList(value)).flatMap((name, index) =>
      notForTerraform(shape.item, dialect, asList(value)[index], [...path, name]),
    );
  }
  if (shape.type !== 'block') return [];
  const block = asBlock(value);
  return Object.entries(shape.fields).flatMap(([name, field]) => {
    const at = [...path, name];
    if (block[name] === undefined) return listed(dialect.chosenByCloud, at) ? [at] : [];
    const isIgnored = listed(dialect.unread, at) || field.rule.autoscaled?.when(block);
    return isIgnored ? [at] : notForTerraform(field, dialect, block[name], at);
  });
}

/** `roles.worker_node.vm_size` is `roles[0].worker_node[0].vm_size`. It ends early at a set, which has no indices. */
function traversal(root: Shape, dialect: Dialect, spec: Block, path: Path, formerNames: boolean): string | undefined {
  let [shape, text] = [root, ''];
  let value: unknown = spec;
  for (const [depth, segment] of path.entries()) {
    const child = childShape(shape, segment);
    if (!child) return undefined;
    if (shape.type === 'list') {
      const index = itemNames(shape, asList(value)).indexOf(segment);
      if (index < 0) return undefined;
      text += subscript(index);
    } else if (shape.type === 'map') {
      text += subscript(segment);
    } else {
      const isItem = depth === 0 || text.endsWith(']');
      text += `${isItem ? '' : '[0]'}${depth === 0 ? '' : '.'}${(formerNames && child.rule.formerly?.[0]) || segment}`;
    }
    if (listed(dialect.sets, path.slice(0, depth + 1))) break;
    value = childValue(shape, value, segment);
    shape = child;
  }
  return text;
}

/** The entries of `lifecycle.ignore_changes`. */
export function ignoredChanges(
  shape: Shape,
  dialect: Dialect,
  spec: Block,
  policyIgnore: string[],
  formerNames: boolean,
): string[] {
  const byPolicy = policyIgnore.map(parsePath).filter((path) => path !== undefined);
  const paths = [...notForTerraform(shape, dialect, spec, []), ...byPolicy];
  return [...new Set(paths.flatMap((path) => traversal(shape, dialect, spec, path, formerNames) ?? []))];
}
