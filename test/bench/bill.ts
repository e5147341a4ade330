// What an idle fleet costs, from the requests of one sweep.
import { synthesizedTemplate } from '../../local/services.ts';
import { sizeOf } from '../bed/memory-table.ts';
import { sum } from './figures.ts';
import { deployed } from './hosted.ts';

/** What one sweep and its checks were seen to do. */
export interface Usage {
  /** Requests by IAM action. */
  requests: Record<string, number>;
  items: { summary?: string }[];
  checks: number;
  cpuMilliseconds: number;
}

/** US dollars in us-east-1, with no free tier. */
const PRICE = {
  writeUnit: 0.625e-6,
  readUnit: 0.125e-6,
  invocation: 0.2e-6,
  gigabyteSecond: 0.0000133334,
  /** A standard request, and the surcharge for a fair queue. */
  queueRequest: 0.5e-6,
  logGigabyte: 0.5,
  secretRequest: 5e-6,
  secret: 0.4,
  alarmMetric: 0.1,
  metric: 0.3,
  dashboard: 3,
};

const SWEEPS_A_MONTH = (30 * 24 * 60) / 5;
/** Lambda gives a whole processor at this much memory, and a share of one below. */
const MEGABYTES_PER_PROCESSOR = 1769;
/** Assumed, since no real cloud was timed: each invocation waits this long for AWS and the cloud. */
const WAIT_SECONDS = 1;
/** Assumed: Lambda's own start and report lines. */
const LOG_BYTES = 700;
/** Lambda keeps five long polls of 20 seconds open on an empty queue. */
const IDLE_POLLS = (5 * 300) / 20;
/** Each of 20 sandboxes reads three credentials again after three sweeps. */
const CREDENTIALS = 3;
const CREDENTIAL_READS = (20 * CREDENTIALS) / 3;

function standingCharges(): number {
  const resources = Object.values(synthesizedTemplate().Resources);
  const alarms = resources.filter(({ Type }) => Type === 'AWS::CloudWatch::Alarm');
  const watched = sum(
    alarms.map(({ Properties }) => Properties.Metrics?.filter((each) => each.MetricStat).length ?? 1),
  );
  return watched * PRICE.alarmMetric + 3 * PRICE.metric + PRICE.dashboard + CREDENTIALS * PRICE.secret;
}

/** Dollars a month, by item. */
export function monthlyBill({ requests, items, checks, cpuMilliseconds }: Usage): Record<string, number> {
  const itemReads = sum(items.map((item) => Math.ceil(sizeOf(item) / 4096)));
  // The index is read with eventual consistency, at half the price. The keys add about 60 bytes to each summary.
  const indexReads = sum(items.map(({ summary }) => summary.length + 60)) / 8192;
  const { MemorySize } = deployed('check');
  const invocations = checks + 1;
  const billedSeconds = (cpuMilliseconds / 1000) * (MEGABYTES_PER_PROCESSOR / MemorySize) + invocations * WAIT_SECONDS;
  const perSweep = {
    'table writes': requests['dynamodb:PutItem'] * PRICE.writeUnit,
    'table reads': (itemReads + indexReads) * PRICE.readUnit,
    Lambda: invocations * PRICE.invocation + billedSeconds * (MemorySize / 1024) * PRICE.gigabyteSecond,
    SQS: (requests['sqs:SendMessage'] + 2 * checks + IDLE_POLLS) * PRICE.queueRequest,
    logs: ((invocations * LOG_BYTES) / 2 ** 30) * PRICE.logGigabyte,
    'credential reads': CREDENTIAL_READS * PRICE.secretRequest,
  };
  const monthly = Object.entries(perSweep).map(([name, dollars]) => [name, dollars * SWEEPS_A_MONTH]);
  return { ...Object.fromEntries(monthly), 'alarms, metrics, dashboard and secrets': standingCharges() };
}
