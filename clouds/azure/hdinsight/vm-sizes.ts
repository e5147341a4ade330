/** What the name of a VM size says of its cores and of its quota. */
import { resolvedSize } from './spelling.ts';

export interface VmSize {
  cores: number;
  /** As a region's usages name it, in lower case. */
  family: string;
}

const D_MODELS = { 1: 1, 2: 2, 3: 4, 4: 8, 5: 16, 11: 2, 12: 4, 13: 8, 14: 16, 15: 20 };
const G_MODELS = { 1: 2, 2: 4, 3: 8, 4: 16, 5: 32 };

/** In the older series the number is a model. In all others it is the cores. */
const MODELS: Record<string, Record<number, number>> = {
  a: { 0: 1, 1: 1, 2: 2, 3: 4, 4: 8, 5: 2, 6: 4, 7: 8, 8: 8, 9: 16, 10: 8, 11: 16 },
  d: D_MODELS,
  ds: D_MODELS,
  dv2: D_MODELS,
  dsv2: D_MODELS,
  g: G_MODELS,
  gs: G_MODELS,
};

/** Undefined for an alias whose size Azure does not publish. */
export function vmSizeOf(name: string): VmSize | undefined {
  const parts = resolvedSize(name).match(/^standard_([a-z]+)(\d+)([a-z]*)(?:_(v\d+))?$/);
  if (!parts) return undefined;
  const [, letters, digits, features, version = ''] = parts;
  const number = Number(digits);
  // The A sizes with more memory share the quota of the plain ones.
  const series = `${letters}${letters === 'a' ? '' : features}${version}`;
  const cores = MODELS[series] ? MODELS[series][number] : number;
  const family = series === 'a' ? (number < 8 ? 'a0_a7' : 'a8_a11') : series;
  return cores === undefined ? undefined : { cores, family: `standard${family}family` };
}
