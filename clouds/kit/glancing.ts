import pMap from 'p-map';
import { CloudError } from '../../model/cloud.ts';

/** For the part of a glance that takes a call for each item. One that the cloud refuses is left out, and so is read in full. */
export async function readEach<Item, Result>(
  items: Item[],
  read: (item: Item) => Promise<Result>,
  concurrency = 5,
): Promise<Result[]> {
  const unlessRefused = (error: unknown): Result[] => {
    if (error instanceof CloudError && error.failure.class === 'refused') return [];
    throw error;
  };
  const results = await pMap(items, (item) => read(item).then((result) => [result], unlessRefused), {
    concurrency,
  });
  return results.flat();
}
