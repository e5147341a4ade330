/** Azure's public price list. It takes no credential, so it has a pipeline of its own that cannot send one. */
import { createDefaultHttpClient, createPipelineFromOptions, createPipelineRequest } from '@azure/core-rest-pipeline';
import * as z from 'zod';
import type { Account } from '../../../model/accounts.ts';
import type { Connection } from '../../../model/cloud.ts';
import { dispatchCall } from '../../kit/requests.ts';
import { jsonOf, NotSent, replyFailure, toCloudError } from './errors.ts';
import { onlyTo, originsOf, transportOf } from './session.ts';

const ACTION = 'RetailPrices_List';
const PUBLIC_ORIGIN = 'https://prices.azure.com';

/** One service has a page or two in a region. This ends a chain of links that loops. */
const MOST_PAGES = 20;

const meter = z.object({
  type: z.string(),
  currencyCode: z.string(),
  retailPrice: z.number(),
  unitOfMeasure: z.string(),
  tierMinimumUnits: z.number().catch(0),
  meterName: z.string().catch(''),
  armSkuName: z.string().catch(''),
});

/** A row that cannot be read spoils no other. */
const page = z.object({ Items: z.array(meter.optional().catch(undefined)), NextPageLink: z.string().nullish() });

export type Meter = z.infer<typeof meter>;

const quoted = (text: string): string => `'${text.replaceAll("'", "''")}'`;

function originOf(account: Account): string {
  try {
    return account.endpoint ? originsOf(account).endpoint : PUBLIC_ORIGIN;
  } catch (error) {
    throw toCloudError(ACTION, error);
  }
}

export async function listMeters(connection: Connection<unknown>, service: string, region: string): Promise<Meter[]> {
  const { account } = connection;
  const origin = originOf(account);
  const pipeline = createPipelineFromOptions(transportOf(account));
  pipeline.addPolicy(onlyTo(origin));
  const http = createDefaultHttpClient();

  async function read(url: string, timeout: number): Promise<z.infer<typeof page>> {
    try {
      const request = createPipelineRequest({ url, abortSignal: AbortSignal.timeout(timeout) });
      const reply = await pipeline.sendRequest(http, request);
      const { data } = page.safeParse(jsonOf(reply));
      if (reply.status !== 200 || !data) throw replyFailure(ACTION, reply);
      return data;
    } catch (error) {
      throw toCloudError(ACTION, error);
    }
  }

  const filter = encodeURIComponent(`serviceName eq ${quoted(service)} and armRegionName eq ${quoted(region)}`);
  let url = `${origin}/api/retail/prices?api-version=2023-01-01-preview&$filter=${filter}`;
  const meters: Meter[] = [];
  for (let pages = 0; pages < MOST_PAGES; pages++) {
    const found = await dispatchCall(connection, { action: ACTION, access: 'read' }, (timeout) => read(url, timeout));
    meters.push(...found.Items.flatMap((item) => item ?? []));
    if (!found.NextPageLink) return meters;
    url = found.NextPageLink;
  }
  throw toCloudError(ACTION, new NotSent('refused', 'TooManyPages', `the list did not end in ${MOST_PAGES} pages`));
}
