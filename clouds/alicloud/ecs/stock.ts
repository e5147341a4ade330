import type { Shortage } from '../../../model/kind.ts';
import type { AlicloudClient } from '../client/client.ts';
import { isOnSale, type Offer } from './api.ts';
import type { Demand } from './demand.ts';
import { whatIsUnknown } from './permissions.ts';

export interface Stock {
  /** The demands, each with the type that it would get first. */
  demands: Demand[];
  shortages: Shortage[];
}

function offersFor({ zone, types, systemDisk, prepaid, spotStrategy, fallsBack }: Demand): Offer[] {
  const strategies = spotStrategy && fallsBack ? [spotStrategy, undefined] : [spotStrategy];
  return types.flatMap((InstanceType) =>
    strategies.map((SpotStrategy) => ({
      ZoneId: zone,
      InstanceType,
      InstanceChargeType: prepaid ? 'PrePaid' : 'PostPaid',
      SpotStrategy,
      SystemDiskCategory: systemDisk,
    })),
  );
}

function noneOnSale({ path, zone, types, prepaid, spotStrategy, fallsBack, reserved }: Demand): Shortage {
  const billing = spotStrategy && !fallsBack ? 'spot' : prepaid ? 'prepaid' : 'pay-as-you-go';
  const fact = `no ${billing} ${types.join(' or ')} is on sale in ${zone}`;
  if (reserved) return { path, message: `${fact}, so the nodes depend on the group's private pool` };
  return { path, message: `${fact}; choose another type, or try again later`, soldOut: true };
}

/** Asks about each offer once, and about a group's later types only while the earlier ones are sold out. */
export async function checkStock(client: AlicloudClient, demands: Demand[]): Promise<Stock> {
  const answers = new Map<string, Promise<boolean>>();
  const ask = (offer: Offer): Promise<boolean> => {
    const key = JSON.stringify(offer);
    const answer = answers.get(key) ?? isOnSale(client, offer);
    answers.set(key, answer);
    return answer;
  };

  async function check(demand: Demand): Promise<[Demand, Shortage?]> {
    const { path, zone, types } = demand;
    for (const offer of offersFor(demand)) {
      if (!(await ask(offer))) continue;
      const type = offer.InstanceType;
      if (type === types[0]) return [demand];
      const message = `${types[0]} is not on sale in ${zone}, so new nodes would be ${type}`;
      return [
        { ...demand, types: [type] },
        { path, message },
      ];
    }
    return [demand, noneOnSale(demand)];
  }

  const results = await Promise.all(
    demands.map((demand) =>
      check(demand).catch((error): [Demand, Shortage] => [demand, { path: [], message: whatIsUnknown(error) }]),
    ),
  );
  return { demands: results.map(([demand]) => demand), shortages: results.flatMap(([, shortage]) => shortage ?? []) };
}
