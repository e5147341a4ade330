import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, it } from 'vitest';
import { readings } from '../../../cli/operations/polling.ts';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

const host = { now: () => 0, wait: () => setImmediate() };

it('a long watch does not keep its earlier readings in memory', async () => {
  const { signal } = new AbortController();
  const seen = [];
  for await (const reading of readings(host, async () => ({}), { signal })) {
    if (seen.push(new WeakRef(reading)) < 50) continue;
    collectGarbage();
    expect(seen.filter((each) => each.deref()).length).toBeLessThan(5);
    break;
  }
});

it('Ctrl-C ends a watch whose request hangs', async () => {
  const controller = new AbortController();
  const hang = () => new Promise(() => controller.abort());
  expect(await readings(host, hang, { signal: controller.signal }).next()).toMatchObject({ done: true });
});
