import type { Dialect } from '../model/dialect.ts';
import type { Family, KindEntry, Starter } from '../model/family.ts';
import type { Permissions, TrustTemplate } from '../model/federation.ts';
import type { Kind } from '../model/kind.ts';
import type { TrialRecipe } from '../model/trial.ts';
import { EMR_V1 } from './alicloud/emr-v1/index.ts';
import { EMR_V2 } from './alicloud/emr-v2/index.ts';
import { HDINSIGHT } from './azure/hdinsight/index.ts';
import { TKE } from './tencentcloud/tke/index.ts';

export const FAMILIES: readonly Family[] = [EMR_V2, EMR_V1, HDINSIGHT, TKE];

type Registered = KindEntry & Pick<Family, 'cloud' | 'surveySize'>;

const ENTRIES: Registered[] = FAMILIES.flatMap(({ cloud, surveySize, kinds }) =>
  kinds.map((entry) => ({ ...entry, cloud, surveySize })),
);

export const KIND_NAMES: readonly string[] = ENTRIES.map(({ name }) => name);

export const RETIRED_KINDS: Record<string, string> = Object.assign({}, ...FAMILIES.map(({ retired }) => retired));

function entryOf(name: string): Registered {
  const entry = ENTRIES.find((each) => each.name === name);
  if (!entry) throw new Error(`There is no kind called ${name}.`);
  return entry;
}

export const titleOf = (name: string): string => entryOf(name).title;

export const cloudOf = (name: string): Family['cloud'] => entryOf(name).cloud;

export const surveySizeOf = (name: string): number => entryOf(name).surveySize;

export const kindsOn = (cloud: Family['cloud']): string[] => KIND_NAMES.filter((name) => cloudOf(name) === cloud);

const kinds = new Map<string, Kind>();

export async function loadKind(name: string): Promise<Kind> {
  const kind = kinds.get(name) ?? (await entryOf(name).loadKind());
  kinds.set(name, kind);
  return kind;
}

export const loadStarter = async (name: string): Promise<Starter> => entryOf(name).loadStarter();

export const loadDialect = async (name: string): Promise<Dialect> => entryOf(name).loadDialect();

export const loadTrialRecipe = async (name: string): Promise<TrialRecipe> =>
  (await entryOf(name).loadTrialRecipe()) as TrialRecipe;

const TRUST_TEMPLATES: Record<Family['cloud'], () => Promise<{ template: TrustTemplate }>> = {
  alicloud: () => import('./alicloud/trust.ts'),
  azure: () => import('./azure/trust.ts'),
  tencentcloud: () => import('./tencentcloud/trust.ts'),
};

export const loadTrustTemplate = async (cloud: Family['cloud']): Promise<TrustTemplate> =>
  (await TRUST_TEMPLATES[cloud]()).template;

/** What all the families of a cloud need between them. */
export async function permissionsOn(cloud: Family['cloud']): Promise<Permissions> {
  const all = await Promise.all(FAMILIES.filter((each) => each.cloud === cloud).map((each) => each.loadPermissions()));
  const merged = (access: keyof Permissions): string[] => [...new Set(all.flatMap((each) => each[access]))].sort();
  return { read: merged('read'), write: merged('write') };
}
