import { expect, it } from 'vitest';
import { HOUR } from '../bed/bed.ts';
import { lake, running } from '../bed/examples.ts';
import { NAME, QUICK } from './office.ts';

it('does not call an object deleted that was kept just before its expiry could delete it', async () => {
  const { bed, object } = await running(await lake({}, { ttl: '2h' }), QUICK);
  await bed.until(() => bed.machines.running.length > 0, 3 * HOUR);

  await bed.finished(bed.api.deleteResource(NAME, { keep: true }));

  expect(object()).toBeDefined();
  expect(bed.events.map(({ type }) => type)).toContain('Resource Expiring');
  expect(bed.events.map(({ type }) => type)).not.toContain('Resource Expired');
});

it('refuses to keep an object whose delete has been sent', async () => {
  const { bed } = await running(await lake({}, { ttl: '2h' }), QUICK);
  await bed.until(() => bed.writes.includes('DeleteCluster'), 3 * HOUR);

  await expect(bed.api.deleteResource(NAME, { keep: true })).rejects.toMatchObject({ code: 'conflict' });
});
