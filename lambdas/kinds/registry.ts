import { EMR_V1 } from './alicloud-emr-v1/index.ts';
import { EMR_V2 } from './alicloud-emr-v2/index.ts';
import { HDINSIGHT } from './azure-hdinsight/index.ts';
import type { Family, Kind } from './kind.ts';
import { TKE } from './tencent-tke/index.ts';

const FAMILIES: Family[] = [EMR_V2, EMR_V1, HDINSIGHT, TKE];

const LOADERS = new Map(FAMILIES.flatMap(({ kinds }) => Object.entries(kinds)));

export const KIND_NAMES: readonly string[] = [...LOADERS.keys()];

export const RETIRED_KINDS: Record<string, string> = Object.assign({}, ...FAMILIES.map(({ retired }) => retired));

const loaded = new Map<string, Kind>();

export async function loadKind(name: string): Promise<Kind> {
  const load = LOADERS.get(name);
  if (!load) throw new Error(`There is no kind called ${name}.`);
  const kind = loaded.get(name) ?? (await load());
  loaded.set(name, kind);
  return kind;
}
