import type { Manifest } from '../bed/bed.ts';

const NAME_FIELDS = ['name', 'cluster_name'];
/** Tencent advises at most this many pools in a cluster. */
const POOLS_PER_CLUSTER = 20;

export const nameAt = (index: number): string => `bench-${String(index).padStart(5, '0')}`;

export function copiesOf(manifest: Manifest, count: number): Manifest[] {
  return Array.from({ length: count }, (_, index) => {
    const name = nameAt(index);
    const spec: Record<string, unknown> = { ...(manifest.spec as object) };
    for (const field of NAME_FIELDS) if (field in spec) spec[field] = name;
    if (spec.cluster_id) spec.cluster_id = `cls-${String(Math.floor(index / POOLS_PER_CLUSTER)).padStart(8, '0')}`;
    return { ...manifest, name, spec };
  });
}
