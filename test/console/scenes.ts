// Every page and dialog of the console, on one company's fleet. The screenshots and the accessibility check share them.
import { Bed, DAY, MINUTE } from '../bed/bed.ts';
import { example, storeSparkSecrets, viewsOf } from '../bed/examples.ts';
import { edited } from '../conformance/edits.ts';
import { pending, session } from '../rules/company.ts';
import { editorOf } from './editor.ts';

const RULES = {
  admins: ['arn:aws:iam::123456789012:user/operator'],
  teams: [
    {
      name: 'data',
      callers: ['arn:aws:iam::111122223333:role/data'],
      resources: ['analytics', 'spark-*', 'hadoop-*', 'kafka-*'],
      accounts: ['default'],
    },
    {
      name: 'platform',
      callers: ['arn:aws:iam::111122223333:role/platform'],
      resources: ['tke-*', 'emr-*'],
      accounts: ['default'],
    },
  ],
};

const officeHours = (from: number, to: number) => ({
  timezone: 'Europe/Berlin',
  rules: [
    { at: `0 ${from} * * MON-FRI`, state: 'present' },
    { at: `0 ${to} * * MON-FRI`, state: 'absent' },
  ],
});

export const openEmptyBed = () =>
  Bed.open({ start: '2026-12-28T07:30:00Z', shortestWait: 120, sweepSeconds: 3600, rules: RULES });

const press = (name: string) => (page) => page.getByRole('button', { name, exact: true }).first().click();
const planning =
  (...edits: [string, string][]) =>
  async (page) => {
    await editorOf(page).edit(...edits);
    await press('Plan')(page);
    await page.getByText('Nothing changes until you apply it').waitFor({ state: 'detached' });
  };

async function populate(bed: Bed, days: number) {
  const start = (manifest, options = {}) => bed.api.putResource(manifest.name, manifest, options);
  await storeSparkSecrets(bed);
  const lake = { ...example('alicloud/data-lake'), policy: { drift: 'report' }, schedule: officeHours(7, 20) };
  await start(lake, { workspace: 'data', revision: 41 });
  await start(example('alicloud/small'));
  await start({ ...example('azure/hadoop'), schedule: officeHours(18, 23) });
  await start({ ...example('azure/kafka'), policy: { protect: true } });
  const pool = example('tencent/on-demand');
  const kafka = example('alicloud/emr-v1-kafka');
  const spark = example('azure/spark');
  await Promise.all([pool, kafka, spark].map((manifest) => start(manifest)));
  await bed.advance(days * DAY);
  await bed.settle();
  await bed.sweep();

  await viewsOf(bed).meddle({ tags: { team: 'growth' }, nodes: { task: 5 } });
  await bed.apply(await edited(pool, { node_os: 'ubuntu22.04x86_64' }), { message: 'The new kernel' });
  const overlapping = {
    ...(await edited(kafka, { emr_ver: 'EMR-3.40.0' })),
    policy: { replace: 'create_first', overlap: 'manual' },
  };
  await bed.apply(overlapping, { replace: true });
  bed.simulation.switches.set('tencentcloud.sold_out', '*');
  await bed.finished(start(example('tencent/gpu')));
  bed.simulation.switches.clear();
  await bed.sweep();

  const sandbox = await edited(example('alicloud/small'), {
    'node_groups.core.node_count': 4,
    tags: { team: 'research' },
  });
  bed.simulation.faults.push({ action: 'IncreaseNodes', fault: 'throttle', times: 2, seconds: 0 });
  await bed.apply({ ...sandbox, ttl: '30d' });
  await start(await edited(spark, { 'roles.worker_node.target_instance_count': 8 }));
  await bed.advance(2 * MINUTE);

  bed.setRules({
    ...RULES,
    approvals: [{ name: 'data', when: 'name == "analytics" && destroys', approvers: RULES.admins }],
  });
  const request = bed.as(session('data', 'ci')).deleteResource('analytics', { message: 'Replaced by the lakehouse' });
  return { kafka: kafka.name, pool: pool.name, approval: await pending(request) };
}

type Visit = (title: string, path: string, act?: (page) => Promise<unknown>) => Promise<void>;

/** The fleet runs for `days` first, a whole number of weeks from a Monday morning unless the schedules do not matter. */
export async function visitScenes(bed: Bed, visit: Visit, days: number) {
  await visit('empty', '/');
  const { kafka, pool, approval } = await populate(bed, days);
  const latest = async (name: string) =>
    `/resources/${name}/operations/${(await bed.api.listOperations(name)).items[0].id}`;
  const editor = '/resources/emr-sandbox/edit';

  await visit('fleet', '/');
  await visit('drifted', '/resources/analytics');
  await visit('failed', '/resources/tke-gpu');
  await visit('updating', '/resources/spark-etl');
  await visit('asleep', '/resources/hadoop-batch');
  await visit('outdated', `/resources/${pool}`);
  await visit('overlap', `/resources/${kafka}`);
  await visit('operation', await latest('emr-sandbox'));
  await visit('operation-failed', await latest('tke-gpu'));
  await visit('new', '/new');
  await visit('errors', editor, planning(['node_count: 4', 'node_count: many'], ['zone_id', 'zone']));
  await visit('plan', editor, planning(['node_count: 4', 'node_count: 6'], ['research', 'search']));
  await visit('replace', editor, async (page) => {
    await planning(['EMR-5.17.0', 'EMR-5.18.0'])(page);
    await press('Replace…')(page);
  });
  await visit('rollback', `/resources/${pool}/edit?generation=1`);
  await visit('approvals', '/approvals');
  await visit('approve', `/approvals/${approval.id}`, press('Approve…'));
  await visit('cost', '/cost?since=7d');
  await visit('history', '/history');
  await visit('secrets', '/secrets');
  await visit('secret', '/secrets', press('Store a secret'));
  await visit('accounts', '/accounts');
  await visit('delete', '/resources/emr-sandbox', press('Delete'));
  await visit('wake', '/resources/hadoop-batch', press('Wake'));
  await visit('roll', `/resources/${pool}`, press('Roll…'));
  await visit('promote', `/resources/${kafka}`, press('Promote…'));
  await visit('cancel', '/resources/spark-etl', press('Cancel operation'));
  await visit('hold', '/', press('Hold everything'));
  await visit('not-found', '/resources/nothing');

  await bed.api.holdAll('The network is being moved until noon');
  await bed.advance(DAY / 2 + 30 * MINUTE);
  await visit('held', '/resources/analytics');
  await visit('release', '/', press('Release'));
}

export const LOOKS = {
  light: { colorScheme: 'light', viewport: { width: 1280, height: 800 } },
  dark: { colorScheme: 'dark', viewport: { width: 1280, height: 800 } },
  phone: { colorScheme: 'light', viewport: { width: 375, height: 740 } },
} as const;

/** Opens the scene afresh, at the bed's time, and waits until all of it is there. */
export async function stage(page, bed: Bed, url: string, path: string, act = async (_page) => {}) {
  await page.goto('about:blank');
  await page.clock.setFixedTime(bed.clock.now);
  await page.addInitScript('location.protocol === "http:" && localStorage.clear()');
  await page.goto(url.replace('/#', `${path}#`));
  await page.locator('h1').waitFor();
  await act(page);
  await page.waitForLoadState('networkidle');
  await page
    .getByText(/^(Loading|Planning|Trying|Looking).*…$/)
    .first()
    .waitFor({ state: 'detached' });
}
