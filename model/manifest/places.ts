import { isAlias, isMap, isNode, isScalar, isSeq, type Pair } from 'yaml';
import { type Anchors, isMergeKey } from './expand.ts';

export interface Place {
  offset?: number;
  isBlank: boolean;
}

const followed = (node: unknown, anchors: Anchors): unknown => (isAlias(node) ? anchors.get(node) : node);

/** Looks in a block, then in what it merges. A single block may be written as a list of one. */
function pairIn(given: unknown, name: string, anchors: Anchors): Pair | undefined {
  const node = followed(given, anchors);
  const firstIn = (nodes: unknown[]): Pair | undefined =>
    nodes.map((each) => pairIn(each, name, anchors)).find(Boolean);
  if (isSeq(node)) return firstIn(node.items);
  if (!isMap(node)) return undefined;
  const merges = node.items.filter(({ key }) => isMergeKey(key)).map(({ value }) => value);
  return node.items.find(({ key }) => isScalar(key) && key.source === name) ?? firstIn(merges);
}

/** Where that is written or, if nothing is there, the nearest block around it. */
export function placeOf(root: unknown, pointer: readonly (string | number)[], anchors: Anchors): Place {
  let node = root;
  let start = root;
  for (const segment of pointer.map(String)) {
    const list = followed(node, anchors);
    const item = isSeq(list) ? list.items[Number(segment)] : undefined;
    const pair = item ? undefined : pairIn(node, segment, anchors);
    if (item) [start, node] = [item, item];
    else if (pair) [start, node] = [pair.key, pair.value];
    // A list of one may be written as the block alone.
    else if (segment !== '0') break;
  }
  return {
    offset: isNode(start) ? start.range?.[0] : undefined,
    isBlank: isScalar(node) && node.value === null && !node.source,
  };
}
