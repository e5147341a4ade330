import type { Shortage } from '../../../model/kind.ts';
import type { AlicloudClient } from '../client/client.ts';
import { type QuotaName, readQuotas, readVcpus } from './api.ts';
import type { Demand } from './demand.ts';
import { whatIsUnknown } from './permissions.ts';

const TITLES: Record<QuotaName, string> = { postpaid: 'pay-as-you-go', spot: 'spot' };

function quotaOf({ prepaid, spotStrategy }: Demand): QuotaName | undefined {
  if (prepaid) return undefined;
  return spotStrategy ? 'spot' : 'postpaid';
}

/** Each group counts as if all its nodes had its first type. */
export async function checkQuota(client: AlicloudClient, demands: Demand[], freed: Demand[]): Promise<Shortage[]> {
  const [first] = demands.filter(quotaOf);
  if (!first) return [];
  const shortages: Shortage[] = [];
  const unread = (error: unknown): undefined => void shortages.push({ path: [], message: whatIsUnknown(error) });
  const types = [...demands, ...freed].filter(quotaOf).flatMap((demand) => demand.types.slice(0, 1));
  const quotas = await readQuotas(client, first.zone).catch(unread);
  const vcpus = await readVcpus(client, types).catch(unread);
  if (!quotas || !vcpus) return shortages;

  for (const [name, { limit, used, zone }] of quotas) {
    const vcpusOf = (groups: Demand[]): number =>
      groups
        .filter((group) => quotaOf(group) === name && (!zone || group.zone === zone))
        .reduce((sum, { count, types: [type = ''] }) => sum + count * (vcpus.get(type) ?? 0), 0);
    const [needed, returned] = [vcpusOf(demands), Math.min(vcpusOf(freed), used)];
    const left = Math.max(limit - used + returned, 0);
    if (needed <= left) continue;
    const fact = `the new nodes need ${needed} ${TITLES[name]} vCPUs, and ${left} of the account's ${limit} are left`;
    const when = returned > 0 ? ' once the old cluster is gone' : '';
    shortages.push({ path: [], message: `${fact}${when}; raise the quota in Alibaba Cloud's Quota Center` });
  }
  return shortages;
}
