/** What a node of either version of EMR is billed for. */
import type { Article, BilledGroup } from '../../../model/billing.ts';

export interface Disks {
  category?: string | undefined;
  size?: number | undefined;
  performance_level?: string | undefined;
  count?: number | undefined;
}

export interface NodeHardware {
  type: string | undefined;
  payment: Article['payment'];
  zone: string | undefined;
  systemDisk: Disks | undefined;
  dataDisks: Disks[];
}

export const LEAVES_OUT = ['network traffic', 'OSS and other services that the cluster uses'];

const ESSD = 'cloud_essd';

function diskArticles(disks: Disks, { payment, terms, name: instance_type }: Article): BilledGroup['perNode'] {
  const { size, performance_level = 'PL1', count = 1 } = disks;
  const name = disks.category?.toLowerCase();
  // Local disks are in the price of their instance type.
  if (!name || name.startsWith('local')) return [];
  const prepaid = payment === 'prepaid';
  const article: Article = {
    type: 'disk',
    name,
    // The disks of a spot instance are pay-as-you-go.
    payment: prepaid ? 'prepaid' : 'hourly',
    ...(size && { gb: size }),
    // ECS gives a disk's monthly price only as part of an instance's.
    terms: { ...(name === ESSD && { performance_level }), ...(prepaid && { ...terms, instance_type }) },
  };
  return [{ article, count }];
}

export function articlesOf({ type, payment, zone, systemDisk, dataDisks }: NodeHardware): BilledGroup['perNode'] {
  if (!type) return [{ article: { type: 'machine', name: '', payment }, count: 1 }];
  // EMR v1 may write a type in upper case, and ECS does not.
  const name = type.toLowerCase();
  // ECS prices no instance without a system disk, and each type takes only some categories.
  const system_disk = systemDisk?.category?.toLowerCase() ?? ESSD;
  const terms = { system_disk, ...(payment === 'spot' && zone && { zone }) };
  const machine: Article = { type: 'machine', name, payment, terms };
  return [
    { article: machine, count: 1 },
    ...[systemDisk ?? {}, ...dataDisks].flatMap((disks) => diskArticles(disks, machine)),
    { article: { type: 'fee', name, payment }, count: 1 },
  ];
}
