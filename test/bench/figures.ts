/** One line of the report. Without a target, it is there to explain the others. */
export interface Figure {
  measure: string;
  result: string;
  target?: string;
  met?: boolean;
}

export const median = (values: number[]): number => values.toSorted((one, other) => one - other)[values.length >> 1];
export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

export const seconds = (milliseconds: number): string => `${(milliseconds / 1000).toFixed(2)} s`;
export const mebibytes = (kibibytes: number): string => `${Math.round(kibibytes / 1024)} MiB`;

export async function millisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median time of each, after one warm-up. They take turns, so that a noisy moment falls on all alike. */
export async function race(rounds: number, ...works: (() => Promise<unknown>)[]): Promise<number[]> {
  const times = works.map((): number[] => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [index, work] of works.entries()) times[index].push(await millisecondsOf(work));
  }
  return times.map((each) => median(each.slice(1)));
}
