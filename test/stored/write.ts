// `npx tsx test/stored/write.ts format-N` writes the fixture of a new format. A released one is never written again.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { DroverClient } from '../../client/index.ts';
import { startLocalStack } from '../../local/stack.ts';
import { Bed, MINUTE } from '../bed/bed.ts';
import { example, LAKE, POOL, SPARK, storeSparkSecrets, viewsOf } from '../bed/examples.ts';
import { companyRepliesOf, fillCompany } from './company.ts';
import { writeInFlight } from './in-flight.ts';
import { repliesOf } from './replies.ts';

const folder = join(import.meta.dirname, process.argv[2] ?? '');
mkdirSync(folder);
const write = (name: string, value: unknown) => writeFileSync(join(folder, name), `${JSON.stringify(value)}\n`);

const CREATE = 'CreateClusterNodePool';
const pool = (name: string, settings = {}) => ({ ...POOL, name, spec: { ...Object(POOL.spec), name }, ...settings });

/** Each family of kinds, and a resource in each state that lasts. */
async function writeTable(): Promise<void> {
  const bed = await Bed.open();
  await storeSparkSecrets(bed);
  for (const manifest of [LAKE, SPARK, example('alicloud/emr-v1-kafka')]) await bed.apply(manifest);
  for (const name of ['drifted', 'asleep', 'held', 'deleted', 'failed'])
    await bed.apply(pool(name, { policy: { drift: 'report' } }));
  await viewsOf(bed, 'drifted').meddle({ tags: { team: 'someone else' } });
  await bed.finished(bed.api.sleep('asleep'));
  await bed.api.holdResource('held', 'a freeze');
  await bed.finished(bed.api.deleteResource('deleted'));
  bed.mishap = ({ type, write }) => (type === 'cloud-call' && write ? 'reject' : undefined);
  await bed.finished(bed.api.deleteResource('failed'));

  bed.mishap = ({ label }) => (label === CREATE ? 'crash-before' : undefined);
  bed.simulation.calls.length = 0;
  await bed.api.putResource('tombstone', pool('tombstone'));
  await bed.until(() => bed.writes.includes(CREATE));
  await bed.finished(bed.api.deleteResource('tombstone'));
  await bed.sweep();

  bed.mishap = ({ label }) => (label === CREATE ? 'crash-after' : undefined);
  await bed.api.putResource('mid-create', pool('mid-create'));
  await bed.advance(MINUTE);
  write('table.json', { ...bed.save(), executions: [] });
  write('table-replies.json', await repliesOf(bed.api, ['deleted', 'tombstone']));
  await Bed.closeAll();
}

async function writeCompany(): Promise<void> {
  const bed = await fillCompany();
  write('company-replies.json', { ...(await repliesOf(bed.api)), ...(await companyRepliesOf(bed.api)) });
  // After the replies, since the cost report stores prices.
  write('company.json', { ...bed.save(), executions: [] });
}

async function writeDataFolder(): Promise<void> {
  const data = join(folder, 'data');
  const stack = await startLocalStack({ port: 0, speed: 120, data });
  const api = new DroverClient({ endpoint: stack.url });
  await storeSparkSecrets({ api });
  const manifests = [LAKE, SPARK, POOL, example('alicloud/emr-v1-kafka')];
  for (const manifest of manifests) await api.putResource(manifest.name, manifest);
  while ((await api.listResources({ phase: 'ready' })).items.length < manifests.length) await setTimeout(500);
  write('data-replies.json', await repliesOf(api));
  await stack.close();
  for (const passing of ['functions.log', 'lock', 'table/LOG']) rmSync(join(data, passing), { recursive: true });
}

await writeInFlight(folder);
await writeCompany();
await writeTable();
await writeDataFolder();
