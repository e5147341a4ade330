import pMap from 'p-map';
import { CloudError } from '../../model/cloud.ts';

/** For the part of a glance that takes a call for each item. One that fails is left out, and so is read in full. */
export async function readEach<Item, Result>(
  items: Item[],
  read: (item: Item) => Promise<Result>,
  concurrency = 5,
): Promise<Result[]> {
  const leaveOut = (error: unknown): Result[] => {
    // A credential that is refused may have been rotated, which the engine sees to.
    if (error instanceof CloudError && error.failure.class !== 'auth') return [];
    throw error;
  };
  const results = await pMap(items, (item) => read(item).then((result) => [result], leaveOut), {
    concurrency,
  });
  return results.flat();
}
