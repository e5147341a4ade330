import { startProxy } from '../../cli/console/proxy.ts';
import type { Bed } from '../bed/bed.ts';

/** The console's proxy in front of a bed, where nothing moves until the test moves the clock. */
export async function hostBed(bed: Bed, endpoint = 'http://127.0.0.1') {
  // The bed runs one thing at a time, and a page polls whenever it likes.
  let queue: Promise<unknown> = Promise.resolve();
  const inTurn = <Result>(work: () => Promise<Result>) => {
    const result = queue.then(work);
    queue = result.catch(() => undefined);
    return result;
  };
  const send = (url, request) => inTurn(() => bed.fetch(url, request));
  return { inTurn, ...(await startProxy({ endpoint, port: 0, send })) };
}
