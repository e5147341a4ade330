// npx tsx test/console/screenshots.ts FOLDER
// Photographs every page in light, in dark and at phone width. fleet-light.png is docs/images/console.png.
import { join } from 'node:path';
import { Bed, MINUTE } from '../bed/bed.ts';
import { example, storeSparkSecrets, viewsOf } from '../bed/examples.ts';
import { launchBrowser } from './browser.ts';
import { hostBed } from './hosted-bed.ts';

const [folder = 'dist/screenshots'] = process.argv.slice(2);
const LOOKS = {
  light: { colorScheme: 'light', viewport: { width: 1280, height: 800 } },
  dark: { colorScheme: 'dark', viewport: { width: 1280, height: 800 } },
  phone: { colorScheme: 'light', viewport: { width: 375, height: 740 } },
} as const;

const bed = await Bed.open({ start: '2027-01-04T07:30:00Z', shortestWait: 30 });
const { url, close } = await hostBed(bed);
const browser = await launchBrowser();
const pages = await Promise.all(Object.values(LOOKS).map((look) => browser.newPage({ ...look, timezoneId: 'UTC' })));

async function shoot(title: string, path: string, act = async (_page) => {}) {
  for (const [index, look] of Object.keys(LOOKS).entries()) {
    const page = pages[index];
    await page.clock.setFixedTime(bed.clock.now);
    await page.goto(url.replace('/#', `${path}#`));
    await act(page);
    await page.locator('h1').waitFor();
    await page.getByText(/^(Loading|Planning).*…$/).waitFor({ state: 'detached' });
    const fullPage = (await page.locator('dialog').count()) === 0;
    await page.screenshot({ path: join(folder, `${title}-${look}.png`), fullPage, animations: 'disabled' });
    await page.goto('about:blank');
  }
}

async function populate() {
  const officeHours = (from: number, to: number) => ({
    timezone: 'Europe/Berlin',
    rules: [
      { at: `0 ${from} * * MON-FRI`, state: 'present' },
      { at: `0 ${to} * * MON-FRI`, state: 'absent' },
    ],
  });
  const start = (manifest) => bed.api.putResource(manifest.name, manifest);
  await storeSparkSecrets(bed);
  await start({ ...example('alicloud/data-lake'), policy: { drift: 'report' }, schedule: officeHours(7, 20) });
  await start({ ...example('alicloud/small'), ttl: '3d' });
  await start({ ...example('azure/hadoop'), schedule: officeHours(18, 23) });
  await start({ ...example('azure/kafka'), policy: { protect: true } });
  await start(example('tencent/on-demand'));
  await start(example('alicloud/emr-v1-kafka'));
  const spark = example('azure/spark');
  await bed.apply(spark);
  await viewsOf(bed).meddle({ tags: { team: 'growth' }, nodes: { task: 5 } });
  bed.simulation.switches.set('tencentcloud.sold_out', '*');
  await bed.finished(start(example('tencent/gpu')));
  bed.simulation.switches.clear();
  await bed.sweep();

  const sandbox = { ...example('alicloud/small'), ttl: '3d' };
  sandbox.spec.node_groups[1].node_count = 4;
  sandbox.spec.tags = { team: 'research' };
  bed.simulation.faults.push({ action: 'IncreaseNodes', fault: 'throttle', times: 2, seconds: 0 });
  await bed.apply(sandbox);
  spark.spec.roles.worker_node.target_instance_count = 8;
  await start(spark);
  await bed.advance(2 * MINUTE);
}

const press = (name: string) => (page) => page.getByRole('button', { name, exact: true }).first().click();
const planning = (edit: (text: string) => string) => async (page) => {
  const area = page.getByRole('textbox');
  await area.fill(edit(await area.inputValue()));
  await press('Plan')(page);
};
const latest = async (name: string) =>
  `/resources/${name}/operations/${(await bed.api.listOperations(name)).items[0].id}`;

await shoot('empty', '/');
await populate();
await shoot('fleet', '/');
await shoot('drifted', '/resources/analytics');
await shoot('failed', '/resources/tke-gpu');
await shoot('updating', '/resources/spark-etl');
await shoot('asleep', '/resources/hadoop-batch');
await shoot('operation', await latest('emr-sandbox'));
await shoot('operation-failed', await latest('tke-gpu'));
await shoot('new', '/new');
const editor = '/resources/emr-sandbox/edit';
await shoot(
  'errors',
  editor,
  planning((text) => text.replace('node_count: 4', 'node_count: many').replace('zone_id', 'zone')),
);
await shoot(
  'plan',
  editor,
  planning((text) => text.replace('node_count: 4', 'node_count: 6').replace('research', 'search')),
);
await shoot('replace', editor, async (page) => {
  await planning((text) => text.replace('EMR-5.17.0', 'EMR-5.18.0'))(page);
  await press('Replace…')(page);
});
await shoot('delete', '/resources/emr-sandbox', press('Delete'));
await shoot('wake', '/resources/hadoop-batch', press('Wake'));
await shoot('cancel', '/resources/spark-etl', press('Cancel operation'));
await shoot('hold', '/', press('Hold everything'));
await bed.api.holdAll('The network is being moved until noon');
await shoot('release', '/', press('Release'));

await browser.close();
await close();
await Bed.closeAll();
