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

/** The older D series is numbered by model, not by cores. */
const D_SERIES_CORES: Record<string, number> = { 1: 1, 2: 2, 3: 4, 4: 8, 5: 16, 11: 2, 12: 4, 13: 8, 14: 16 };

/** Undefined for a size that is not on offer, such as the first A series. */
export function coresOf(size: string): number | undefined {
  const [, series, number = '', generation] = realSize(size).match(/^standard_(a|ds?|e|f|l)(\d+)[a-z]*_v(\d)$/) ?? [];
  if (series?.startsWith('d') && generation === '2') return D_SERIES_CORES[number];
  return [1, 2, 4, 8, 16, 20, 32, 48, 64, 96].find((cores) => cores === Number(number));
}
