import QuickLRU from 'quick-lru';

/** Keeps the results for the latest arguments: at least `count` of them, and at most twice that. */
export function remembered<Args extends (string | number)[], Result>(
  count: number,
  work: (...args: Args) => Result,
): (...args: Args) => Result {
  const results = new QuickLRU<string, Result>({ maxSize: count });
  return (...args) => {
    const key = args.join('|');
    const known = results.get(key);
    if (known !== undefined) return known;
    const result = work(...args);
    results.set(key, result);
    return result;
  };
}
