/** The reads about stock, quota and prices. Drover goes on without any that the account may not make. */
import { ACTIONS, type Reply, type Requests } from '../client/actions.ts';
import type { TencentClient } from '../client/client.ts';
import { isDenied } from '../client/failures.ts';

/** For each read, what it tells, and a small request that shows whether it is allowed. */
const READS = {
  DescribeSubnets: { tells: "which zones a pool's subnets are in", probe: { Limit: '1' } },
  DescribeZoneInstanceConfigInfos: {
    tells: 'whether an instance type is sold out, or what it costs',
    probe: { Filters: [{ Name: 'instance-type', Values: ['S5.LARGE8'] }] },
  },
  DescribeAccountQuota: {
    tells: 'whether the quota of machines is enough',
    probe: { Filters: [{ Name: 'quota-type', Values: ['PostPaidQuotaSet'] }] },
  },
  DescribeAccountLimits: { tells: 'whether Auto Scaling has room for a new pool', probe: {} },
  InquiryPriceCreateDisks: {
    tells: 'what a disk costs',
    probe: { DiskChargeType: 'POSTPAID_BY_HOUR', DiskType: 'CLOUD_PREMIUM', DiskSize: 50 },
  },
} satisfies { [Name in keyof Requests]?: { tells: string; probe: Requests[Name] } };

type Read = keyof typeof READS;

const NAMES = Object.keys(READS) as Read[];

export class Supply {
  readonly #client: TencentClient;
  readonly #denied = new Set<Read>();

  constructor(client: TencentClient) {
    this.#client = client;
  }

  /** Each read that has been denied so far, and what is not known for that. */
  get denials(): { permission: string; unknown: string }[] {
    return NAMES.filter((name) => this.#denied.has(name)).map((name) => ({
      permission: `${ACTIONS[name].product}:${name}`,
      unknown: READS[name].tells,
    }));
  }

  /** Undefined if it is denied. */
  async read<Name extends Read>(name: Name, request: Requests[Name]): Promise<Reply<Name> | undefined> {
    try {
      return await this.#client.call(name, request);
    } catch (error) {
      if (!isDenied(error)) throw error;
      this.#denied.add(name);
      return undefined;
    }
  }
}

export async function deniedSupplyReads(client: TencentClient): Promise<string[]> {
  const supply = new Supply(client);
  await Promise.all(NAMES.map((name) => supply.read(name, READS[name].probe)));
  return supply.denials.map(({ permission, unknown }) => `${permission}: a plan cannot tell ${unknown}.`);
}
