// What 1,000 idle resources cost in a month. The requests are counted on the bed, and the CPU time on the deployed bundles.
import { synthesizedTemplate } from '../../local/services.ts';
import { METRICS } from '../../model/contract/deployment.ts';
import { Bed } from '../bed/bed.ts';
import { SPARK } from '../bed/examples.ts';
import { edited } from '../conformance/edits.ts';
import { LOG_DOLLARS, PRICE } from './aws-prices.ts';
import { nextSweep, SWEEPS_AN_HOUR } from './beds.ts';
import { openCopier } from './copier.ts';
import { type Figure, sum } from './figures.ts';
import { deployed } from './hosted.ts';
import { openLargePlane } from './large-plane.ts';
import { copiesOf } from './manifests.ts';
import { sweepBothWays } from './sweeps.ts';
import { meterUsage } from './usage.ts';

const { namespace: _, ...CUSTOM_METRICS } = METRICS;
const COUNT = 1000;
const HOURS_A_MONTH = 30 * 24;
/** Lambda gives a whole processor at this much memory, and a share of one below. */
const MEGABYTES_PER_PROCESSOR = 1769;
/** Assumed, since no real cloud was timed: the wait of each invocation, and of each page of a list. */
const WAIT_SECONDS = { usual: 1, slow: 5 };
/** Lambda keeps five long polls of 20 seconds open on an empty queue. */
const IDLE_POLLS_AN_HOUR = (5 * 3600) / 20;
const CREDENTIALS = 3;
/** A sandbox keeps a credential for a quarter of an hour. One is at work at each sweep, and 20 at the full checks. */
const CREDENTIAL_READS_AN_HOUR = (4 + 20) * CREDENTIALS;

function standingCharges(): number {
  const resources = Object.values(synthesizedTemplate().Resources);
  const alarms = resources.filter(({ Type }) => Type === 'AWS::CloudWatch::Alarm');
  const metrics = alarms.map(({ Properties }) => Properties.Metrics?.filter((each) => each.MetricStat).length ?? 1);
  return (
    sum(metrics) * PRICE.alarmMetric +
    Object.keys(CUSTOM_METRICS).length * PRICE.metric +
    PRICE.dashboard +
    CREDENTIALS * PRICE.secret
  );
}

async function anHourOf(bed: Bed) {
  for (let sweep = 0; sweep < 2; sweep++) await nextSweep(bed);
  const used = meterUsage(bed);
  bed.simulation.calls.length = 0;
  for (let sweep = 0; sweep < SWEEPS_AN_HOUR; sweep++) await nextSweep(bed);
  return { ...used(), pages: bed.simulation.calls.filter(({ action }) => action === 'Clusters_List').length };
}

/** Dollars a month, by item. */
function billOf(hour: Awaited<ReturnType<typeof anHourOf>>, cpuMilliseconds: number, waitSeconds: number) {
  const { MemorySize } = deployed('check');
  const seconds =
    (cpuMilliseconds / 1000) * (MEGABYTES_PER_PROCESSOR / MemorySize) + (hour.invocations + hour.pages) * waitSeconds;
  const hourly = {
    'table writes': hour.writeUnits * PRICE.writeUnit,
    'table reads': hour.readUnits * PRICE.readUnit,
    Lambda: hour.invocations * PRICE.invocation + seconds * (MemorySize / 1024) * PRICE.gigabyteSecond,
    SQS: (hour.queueRequests + IDLE_POLLS_AN_HOUR) * PRICE.queueRequest,
    logs: hour.invocations * LOG_DOLLARS,
    'credential reads': CREDENTIAL_READS_AN_HOUR * PRICE.secretRequest,
  };
  const monthly = Object.entries(hourly).map(([name, dollars]) => [name, dollars * HOURS_A_MONTH]);
  return { ...Object.fromEntries(monthly), 'alarms, metrics, dashboard and secrets': standingCharges() };
}

const totalOf = (items: Record<string, number>): number => sum(Object.values(items));

export async function* bill(): AsyncGenerator<Figure> {
  const plane = await openLargePlane(COUNT);
  const { full, listed } = await sweepBothWays(plane).finally(plane.close);
  const cpu = full.cpuMilliseconds + (SWEEPS_AN_HOUR - 1) * listed.cpuMilliseconds;
  yield {
    measure: 'CPU for a sweep',
    result: `${Math.round(listed.cpuMilliseconds)} ms from the lists, ${Math.round(full.cpuMilliseconds)} ms in full`,
  };

  const bed = await Bed.open({ from: (await openCopier()).saved(COUNT), sweepSeconds: 0, direct: true });
  const idle = await anHourOf(bed);
  const items = billOf(idle, cpu, WAIT_SECONDS.usual);
  const lines = Object.entries(items).map(([name, dollars]) => `${name} ${dollars.toFixed(2)}`);
  yield {
    measure: `A month of ${COUNT}`,
    result: `$${totalOf(items).toFixed(2)} (${lines.join('; ')})`,
    target: '$12',
    met: totalOf(items) <= 12,
  };
  yield {
    measure: `With ${WAIT_SECONDS.slow} s for each wait`,
    result: `$${totalOf(billOf(idle, cpu, WAIT_SECONDS.slow)).toFixed(2)}`,
  };

  const [manifest] = copiesOf(SPARK, 1);
  await bed.api.holdResource(manifest.name, 'Benchmark');
  await bed.api.putResource(manifest.name, await edited(manifest, { tags: { team: 'other' } }));
  const held = await anHourOf(bed);
  const more =
    totalOf(billOf(held, cpu + ((SWEEPS_AN_HOUR - 1) * full.cpuMilliseconds) / COUNT, WAIT_SECONDS.usual)) -
    totalOf(items);
  yield {
    measure: 'One held operation adds',
    result: `$${more.toFixed(2)}, with ${bed.machines.running.length} executions running`,
  };
}
