import * as z from 'zod';
import type { Receipt, Target } from '../../../model/kind.ts';
import type { AlicloudClient } from '../client/client.ts';
import { EMR_V1_API, VPC_API } from '../client/endpoints.ts';
import { isRefusal } from '../client/errors.ts';
import type { Parameters } from '../client/parameters.ts';
import type { Tag } from '../client/tags.ts';
import { wrapped } from '../client/wrapped.ts';
import * as replies from './replies.ts';

const PAGE_SIZE = 50;

interface Listing<Item> {
  action: string;
  /** The two names that the list is wrapped in. */
  members: [outer: string, inner: string];
  item: z.ZodType<Item>;
}

const CLUSTERS: Listing<replies.ListedCluster> = {
  action: 'ListClusters',
  members: ['Clusters', 'ClusterInfo'],
  item: replies.listedCluster,
};
const GROUPS: Listing<replies.GroupReply> = {
  action: 'ListClusterHostGroup',
  members: ['HostGroupList', 'HostGroup'],
  item: replies.group,
};
const OPERATIONS: Listing<replies.OperationReply> = {
  action: 'ListClusterOperation',
  members: ['ClusterOperationList', 'ClusterOperation'],
  item: replies.operation,
};

/** Reads until it has the reported total: the page limit is undocumented, so a short page need not be the last. */
async function listAll<Item>(client: AlicloudClient, listing: Listing<Item>, filter: Parameters): Promise<Item[]> {
  const [outer, inner] = listing.members;
  const reply = z
    .looseObject({})
    .transform((body): unknown => ({ total: body.TotalCount ?? body.Total, items: body[outer] }))
    .pipe(z.object({ total: z.coerce.number(), items: wrapped(inner, listing.item) }));
  const all: Item[] = [];
  for (let PageNumber = 1; ; PageNumber++) {
    const parameters = { ...filter, PageNumber, PageSize: PAGE_SIZE };
    const { total, items } = await client.call(EMR_V1_API, listing.action, parameters, reply);
    all.push(...items);
    if (all.length >= total || items.length === 0) return all;
  }
}

export function listClusters(client: AlicloudClient, filter: Parameters): Promise<replies.ListedCluster[]> {
  return listAll(client, CLUSTERS, filter);
}

/** Undefined if the vSwitch does not exist. VPC may report that as a success with no id in it. */
export async function readVSwitch(client: AlicloudClient, VSwitchId: string): Promise<replies.VSwitch | undefined> {
  try {
    const found = await client.call(VPC_API, 'DescribeVSwitchAttributes', { VSwitchId }, replies.vSwitch);
    return found.VSwitchId === VSwitchId ? found : undefined;
  } catch (error) {
    if (isRefusal(error, /^InvalidVSwitchId\.NotFound$/i)) return undefined;
    throw error;
  }
}

/** Which part of a cluster a service's configuration is read for. */
export interface ConfigScope {
  ServiceName: string;
  GroupId?: string;
  HostInstanceId?: string;
}

/** The calls about one cluster. */
export class ClusterApi {
  readonly #client: AlicloudClient;
  readonly #id: string;

  constructor(client: AlicloudClient, { externalId }: Target) {
    this.#client = client;
    this.#id = externalId;
  }

  /** Undefined once it is gone. A released cluster still reads for a time. */
  async cluster(): Promise<replies.ClusterReply | undefined> {
    try {
      const reply = z.object({ ClusterInfo: replies.cluster });
      const { ClusterInfo } = await this.#client.call(EMR_V1_API, 'DescribeClusterV2', { Id: this.#id }, reply);
      return ClusterInfo.Status === 'RELEASED' ? undefined : ClusterInfo;
    } catch (error) {
      if (isRefusal(error, /^ClusterId\.NotFound$/)) return undefined;
      throw error;
    }
  }

  /** The cluster's entry in the list, if it matches the filter. The list has no filter by id. */
  async listing(filter: { Name: string; ResourceGroupId?: string }): Promise<replies.ListedCluster | undefined> {
    return (await listClusters(this.#client, filter)).find(({ Id }) => Id === this.#id);
  }

  async groups(): Promise<replies.GroupReply[]> {
    const groups = await listAll(this.#client, GROUPS, { ClusterId: this.#id });
    return groups.filter(({ Status }) => Status !== 'DELETED');
  }

  operations(): Promise<replies.OperationReply[]> {
    return listAll(this.#client, OPERATIONS, { ClusterId: this.#id });
  }

  configItems(scope: ConfigScope): Promise<replies.ConfigItem[]> {
    const parameters = { ClusterId: this.#id, ...scope };
    return this.#client.call(EMR_V1_API, 'DescribeClusterServiceConfig', parameters, replies.serviceConfig);
  }

  async tags(): Promise<Tag[]> {
    const all: Tag[] = [];
    let NextToken: string | undefined;
    do {
      const parameters = { ResourceType: 'cluster', ResourceId: [this.#id], NextToken };
      const page = await this.#client.call(EMR_V1_API, 'ListTagResources', parameters, replies.tagPage);
      all.push(...page.TagResources);
      NextToken = page.NextToken;
    } while (NextToken);
    return all;
  }
}

export async function write(client: AlicloudClient, action: string, parameters: Parameters): Promise<Receipt> {
  const { RequestId } = await client.call(EMR_V1_API, action, parameters, z.object({ RequestId: z.string() }));
  return { requestId: RequestId };
}
