import * as z from 'zod';
import { type Action, action } from '../api.ts';
import { inRegion, type Tag, tag, words } from '../emr-v2/models.ts';
import { flag, integer, word } from '../parameters.ts';
import { illegal, type Service } from './service.ts';
import type { Cluster } from './state.ts';

const MOST_TAGS = 20;

export function isUserTag({ Key }: Tag): boolean {
  return !Key.startsWith('acs:');
}

export function setTags(cluster: Cluster, given: Tag[], removed: string[] = []): void {
  const kept = cluster.tags.filter((each) => !isUserTag(each) || !removed.includes(each.Key));
  const tags = [...new Map([...kept, ...given].map((each) => [each.Key, each])).values()];
  if (tags.filter(isUserTag).length > MOST_TAGS) throw illegal(`A cluster has at most ${MOST_TAGS} tags.`);
  cluster.tags = tags;
}

export function tagActions(service: Service): Record<string, Action> {
  const resource = z.strictObject({ ...inRegion, ResourceType: z.literal('cluster') });
  const one = resource.extend({ ResourceId: z.tuple([word]) });
  const clusterOf = ({ RegionId, ResourceId: [id] }: z.infer<typeof one>): Cluster => service.cluster(RegionId, id);
  return {
    TagResources: action(one.extend({ Tag: z.array(tag) }), (request) => {
      setTags(clusterOf(request), request.Tag);
      return {};
    }),

    UntagResources: action(one.extend({ TagKey: words.optional(), All: flag.default(false) }), (request) => {
      const cluster = clusterOf(request);
      setTags(cluster, [], request.TagKey ?? (request.All ? cluster.tags.map(({ Key }) => Key) : []));
      return {};
    }),

    ListTagResources: action(one.extend({ NextToken: integer(2).optional() }), (request) => {
      const { Id: ResourceId, tags } = clusterOf(request);
      const { items, PageNumber, PageSize } = service.page(tags, { PageNumber: request.NextToken ?? 1, PageSize: 50 });
      const TagResource = items.map(({ Key, Value }) => ({
        ResourceId,
        ResourceType: 'cluster',
        TagKey: Key,
        TagValue: Value,
      }));
      return {
        TagResources: { TagResource },
        NextToken: PageNumber * PageSize < tags.length ? String(PageNumber + 1) : '',
      };
    }),

    JoinResourceGroup: action(resource.extend({ ResourceId: word, ResourceGroupId: word }), (request) => {
      service.cluster(request.RegionId, request.ResourceId).settings.ResourceGroupId = request.ResourceGroupId;
      return {};
    }),
  };
}
