/** What a resource is found by. The server searches what the console shows. */
import { asBlock, type Block } from '../spec/paths.ts';

/** Its tags and, for a node pool, its Kubernetes labels, each as `key=value`. */
export function tagsOf({ tags, labels }: Block): string[] {
  return [...new Set([tags, labels].flatMap((map) => Object.entries(asBlock(map)).map((pair) => pair.join('='))))];
}

/** Azure has a location in its place, and takes "West Europe" for `westeurope`. */
export function regionOf({ region, spec }: { region?: string; spec: Block }): string {
  return (
    region ??
    String(spec.location ?? '')
      .replaceAll(' ', '')
      .toLowerCase()
  );
}
