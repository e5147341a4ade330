import type { Command } from 'commander';
import type { AccountView, DroverClient } from '../client/index.ts';
import { CliError } from './failures.ts';

export interface AccountFilter {
  account?: string;
  cloud?: string;
  region?: string;
}

export interface Place {
  account: AccountView;
  /** Without one, the control plane looks in the regions that it knows for the account. */
  region?: string;
}

/** The options that make up an `AccountFilter`. */
export function withAccountFilter(command: Command): Command {
  return command
    .option('--account <name>', 'only accounts of this name')
    .option('--cloud <cloud>', 'only accounts of this cloud')
    .option('--region <region>', 'the Alibaba or Tencent region to look in');
}

export const labelOf = ({ cloud, name }: AccountView): string => `${cloud} ${name}`;

/** Alibaba's regions are cn-hangzhou or ap-southeast-1 in form, and Tencent's ap-guangzhou. Azure is not searched by region. */
const cloudOfRegion = (region: string): string => (/^cn-|\d$/.test(region) ? 'alicloud' : 'tencentcloud');

/** With both Alibaba and Tencent accounts, a region goes only to the cloud that has it: the other would refuse. */
export async function choosePlaces(client: DroverClient, { account, cloud, region }: AccountFilter): Promise<Place[]> {
  const { items } = await client.listAccounts();
  const chosen = items.filter((each) => each.name === (account ?? each.name) && each.cloud === (cloud ?? each.cloud));
  if (chosen.length === 0) {
    const hint = `Configured accounts: ${items.map(labelOf).join(', ') || 'none'}.`;
    throw new CliError('There is no such account, or none that you may use.', { hint });
  }
  const regional = chosen.filter((each) => each.cloud !== 'azure');
  const fitting = regional.filter((each) => region !== undefined && each.cloud === cloudOfRegion(region));
  const meant = fitting.length > 0 ? fitting : regional;
  return chosen.map((each) => ({ account: each, region: meant.includes(each) ? region : undefined }));
}
