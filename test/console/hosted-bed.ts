import { startProxy } from '../../cli/console/proxy.ts';
import { Bed, type BedOptions } from '../bed/bed.ts';

/** The console's proxy in front of a bed, where nothing moves until the test moves the clock. */
export async function hostBed(options: BedOptions = {}) {
  const bed = await Bed.open({ start: new Date().toISOString(), shortestWait: 30, sweepSeconds: 0, ...options });
  // The bed runs one thing at a time, and a page polls whenever it likes.
  let queue: Promise<unknown> = Promise.resolve();
  const inTurn = <Result>(work: () => Promise<Result>) => {
    const result = queue.then(work);
    queue = result.catch(() => undefined);
    return result;
  };
  const send = (url, request) => inTurn(() => bed.fetch(url, request));
  return { bed, inTurn, ...(await startProxy({ endpoint: 'http://127.0.0.1', port: 0, send })) };
}
