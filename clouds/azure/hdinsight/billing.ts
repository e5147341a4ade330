import type { Article, BilledGroup, Billing } from '../../../model/billing.ts';
import type { Partly } from '../../../model/kind.ts';
import type { AzureClient } from '../client/client.ts';
import { ROLES } from './cluster-types.ts';
import { autoscaledCounts } from './footprint.ts';
import { pricesOf } from './prices.ts';
import type { Worker } from './roles-schema.ts';
import type { ClusterSpec } from './schema.ts';
import { compactLocation, usualSpelling } from './spelling.ts';

type Role = Pick<Partly<Worker>, 'vm_size' | 'target_instance_count' | 'number_of_disks_per_node' | 'autoscale'>;

const BILLED_ROLES = [...ROLES, { argument: 'edge_node', count: undefined }] as const;

function articlesOf({ location, tier }: Partly<ClusterSpec>, role: Role): BilledGroup['perNode'] {
  const { vm_size: size = '', number_of_disks_per_node: disks } = role;
  const article = (type: Article['type'], name: string): Article => ({
    type,
    name,
    payment: 'hourly',
    ...(location && { location: compactLocation(location) }),
  });
  return [
    { article: article('machine', usualSpelling(size)), count: 1 },
    ...(disks ? [{ article: article('disk', tier === 'Premium' ? 'P30' : 'S30'), count: disks }] : []),
  ];
}

function groupsOf(spec: Partly<ClusterSpec>): BilledGroup[] {
  return BILLED_ROLES.flatMap(({ argument, count }) => {
    const role: Role | undefined = spec.roles?.[argument];
    if (!role) return [];
    const counts = autoscaledCounts(role);
    return {
      name: argument,
      nodes: count ?? role.target_instance_count ?? 0,
      ...(counts.length > 0 && { range: { least: Math.min(...counts), most: Math.max(...counts) } }),
      perNode: articlesOf(spec, role),
    };
  });
}

export const BILLING: Billing<ClusterSpec, AzureClient> = {
  groupsOf,
  pricesOf,
  leavesOut: [
    'network traffic',
    'storage accounts, metastores and Log Analytics',
    "the Enterprise Security Package's surcharge",
  ],
};
