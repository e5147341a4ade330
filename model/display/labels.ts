/** A resource's tags and region, in one form for the console to show and the server to search. */
import { asBlock, type Block } from '../spec/paths.ts';

/** Its tags and, for a node pool, its Kubernetes labels, each as `key=value`. */
export function tagsOf({ tags, labels }: Block): string[] {
  return [...new Set([tags, labels].flatMap((map) => Object.entries(asBlock(map)).map((pair) => pair.join('='))))];
}

/** Azure has a location instead of a region, and takes "West Europe" for `westeurope`. */
export function regionOf({ region, spec }: { region?: string; spec: Block }): string {
  return (
    region ??
    String(spec.location ?? '')
      .replaceAll(' ', '')
      .toLowerCase()
  );
}
