/** What a pool is billed for. */
import type { Article, BilledGroup, Billing } from '../../../model/billing.ts';
import type { Partly } from '../../../model/kind.ts';
import type { TencentClient } from '../client/client.ts';
import { LAUNCH_DEFAULTS, type Launch } from './launch-schema.ts';
import { pricesOf, type Terms } from './prices.ts';
import { GROUP, type Spec } from './schema.ts';

function paymentOf({ instance_charge_type: charge }: Partly<Launch>): Article['payment'] {
  if (charge === 'PREPAID') return 'prepaid';
  return charge === 'SPOTPAID' ? 'spot' : 'hourly';
}

/** A term that is 0 or false is left out, since the cloud reports those where a manifest is silent. */
function withTerms(article: Article, terms: Terms): Article {
  const given = Object.entries(terms).filter(([, value]) => value);
  return given.length > 0 ? { ...article, terms: Object.fromEntries(given) } : article;
}

function articlesOf(launch: Partly<Launch>): Article[] {
  const payment = paymentOf(launch);
  const terms: Terms = {
    months: payment === 'prepaid' ? (launch.instance_charge_type_prepaid_period ?? 1) : undefined,
    dedicated: Boolean(launch.cdc_id) || launch.instance_charge_type === 'CDCPAID',
  };
  // There are no spot disks: those of a spot machine are paid by the hour.
  const disk = (name: string, gb: number, throughput?: number): Article =>
    withTerms({ type: 'disk', name, payment: payment === 'spot' ? 'hourly' : payment, gb }, { ...terms, throughput });
  const {
    instance_type: name = '',
    system_disk_type: systemType = LAUNCH_DEFAULTS.system_disk_type,
    system_disk_size: systemSize = LAUNCH_DEFAULTS.system_disk_size,
    data_disk: dataDisks = [],
  } = launch;
  return [
    withTerms({ type: 'machine', name, payment }, terms),
    disk(systemType, systemSize),
    ...dataDisks.flatMap(({ disk_type = 'CLOUD_PREMIUM', disk_size, throughput_performance }) =>
      disk_size ? disk(disk_type, disk_size, throughput_performance) : [],
    ),
  ];
}

function tallied(articles: Article[]): BilledGroup['perNode'] {
  const lines = new Map<string, BilledGroup['perNode'][number]>();
  for (const article of articles) {
    const key = JSON.stringify(article);
    lines.set(key, { article, count: (lines.get(key)?.count ?? 0) + 1 });
  }
  return [...lines.values()];
}

function groupsOf(spec: Partly<Spec>): BilledGroup[] {
  const nodes = spec.desired_capacity ?? spec.min_size ?? 0;
  const range = { least: spec.min_size ?? nodes, most: spec.max_size ?? nodes };
  const perNode = tallied(articlesOf(spec.auto_scaling_config ?? {}));
  return [{ name: GROUP, nodes, ...(spec.enable_auto_scale !== false && { range }), perNode }];
}

export const BILLING: Billing<Spec, TencentClient> = {
  groupsOf,
  pricesOf,
  leavesOut: [
    'network traffic',
    'public addresses and bandwidth',
    "TKE's cluster fee",
    'paid images',
    'data disks that outlive their machines',
  ],
};
