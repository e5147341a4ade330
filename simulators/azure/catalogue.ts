const REGIONS = [
  'Australia East',
  'Brazil South',
  'Canada Central',
  'Central India',
  'Central US',
  'East Asia',
  'East US',
  'East US 2',
  'France Central',
  'Germany West Central',
  'Japan East',
  'Korea Central',
  'North Central US',
  'North Europe',
  'South Central US',
  'Southeast Asia',
  'Sweden Central',
  'Switzerland North',
  'UK South',
  'West Europe',
  'West US',
  'West US 2',
  'West US 3',
];

export function regionCalled(location: string): string | undefined {
  const key = (name: string): string => name.replace(/ /g, '').toUpperCase();
  return REGIONS.find((region) => key(region) === key(location));
}

/** The component of each kind in HDInsight 5.1, the only version that is sold. */
export const COMPONENTS = new Map([
  ['hadoop', '3.3'],
  ['spark', '3.3'],
  ['hbase', '2.4'],
  ['kafka', '3.2'],
  ['interactivehive', '3.1'],
]);

export const BUILD = '5.1.3000.0';

/** Only `large` is on record; the others are guesses, which a client must not depend on. */
const ALIASES = new Map([
  ['extrasmall', 'standard_a1_v2'],
  ['small', 'standard_a1_v2'],
  ['medium', 'standard_a2_v2'],
  ['large', 'standard_a4_v2'],
  ['extralarge', 'standard_a8_v2'],
]);

export const realSize = (size: string): string => ALIASES.get(size.toLowerCase()) ?? size.toLowerCase();

type Size = [name: string, cores: number];

/** `#` stands for the number of cores. */
const byCores = (names: string[], counts: number[]): Size[] =>
  names.flatMap((name) => counts.map((cores): Size => [`Standard_${name.replace('#', String(cores))}`, cores]));

/** The older series are numbered by model, which `#` stands for. */
const byModel = (names: string[], models: Record<number, number>): Size[] =>
  names.flatMap((name) => Object.entries(models).map(([model, cores]): Size => [name.replace('#', model), cores]));

const D_MODELS = { 1: 1, 2: 2, 3: 4, 4: 8, 11: 2, 12: 4, 13: 8, 14: 16 };

/** All that the Terraform provider lists, and the newer sizes of the same families. */
export const SIZES: Size[] = [
  ...byModel(['A#'], { 5: 2, 6: 4, 7: 8, 8: 8, 9: 16, 10: 8, 11: 16 }),
  ...byModel(['Standard_A#'], { 3: 4 }),
  ...byModel(['Standard_D#'], D_MODELS),
  ...byModel(['Standard_D#_v2', 'Standard_DS#_v2'], { ...D_MODELS, 5: 16 }),
  ...byModel(['Standard_G#', 'Standard_GS#'], { 1: 2, 2: 4, 3: 8, 4: 16, 5: 32 }),
  ...byCores(['A#_v2'], [1, 2, 4, 8]),
  ...byCores(['A#m_v2'], [2, 4, 8]),
  ...byCores(['D#_v3', 'D#s_v3'], [2, 4, 8, 16, 32, 48, 64]),
  ...byCores(['E#_v3', 'E#s_v3'], [2, 4, 8, 16, 20, 32, 48, 64]),
  ...byCores(['E#i_v3', 'E#is_v3'], [64]),
  ...[
    '#_v4',
    '#s_v4',
    '#a_v4',
    '#as_v4',
    '#d_v4',
    '#ds_v4',
    '#_v5',
    '#s_v5',
    '#as_v5',
    '#ads_v5',
    '#d_v5',
    '#ds_v5',
  ].flatMap((name) => [
    ...byCores([`D${name}`], [2, 4, 8, 16, 32, 48, 64, 96]),
    ...byCores([`E${name}`], [2, 4, 8, 16, 20, 32, 48, 64, 96]),
  ]),
  ...byCores(['F#s_v2'], [2, 4, 8, 16, 32, 48, 64, 72]),
  ...byCores(['L#s_v2', 'L#s_v3', 'L#as_v3'], [8, 16, 32, 48, 64]),
  ...byCores(['NC#'], [24]),
];

const CORES = new Map(SIZES.map(([name, cores]) => [name.toLowerCase(), cores]));

/** Undefined for a size that is not on offer. */
export const coresOf = (size: string): number | undefined => CORES.get(realSize(size));

/** The quota that a size counts against. Azure starts most of these names in upper case, and some in lower. */
export function familyOf(size: string): string {
  const name = realSize(size).replace('standard_', '').toUpperCase();
  if (/^A\d+$/.test(name)) return Number(name.slice(1)) > 7 ? 'standardA8_A11Family' : 'standardA0_A7Family';
  const series = name.replace(/\d+M?/, '').replace('_', '');
  return series === 'EV3' ? 'standardEv3Family' : `Standard${series}Family`;
}
