import * as z from 'zod';

export interface Tag {
  Key: string;
  Value?: string;
}

export const MOST_TAGS = 20;

const SYSTEM_KEY = /^(aliyun|acs:)|https?:\/\//;

const tagKey = z
  .string()
  .min(1)
  .max(128)
  .refine((key) => !SYSTEM_KEY.test(key), 'a tag key cannot start with aliyun or acs:, or contain a URL');

const tagValue = z
  .string()
  .max(128)
  .refine((value) => !/^acs:|https?:\/\//.test(value), 'a tag value cannot start with acs:, or contain a URL');

export const tagsSchema = z
  .record(tagKey, tagValue)
  .refine((tags) => Object.keys(tags).length <= MOST_TAGS, `a cluster has at most ${MOST_TAGS} tags`);

export function toTagList(tags: Record<string, string>): Tag[] {
  return Object.entries(tags).map(([Key, Value]) => ({ Key, Value }));
}

/** Separates the users' tags from the ownership tag, and drops the cloud's own tags. */
export function splitTags(list: Tag[], ownerKey: string): { tags: Record<string, string>; owner: string | undefined } {
  const declared = list.filter(({ Key }) => Key !== ownerKey && !SYSTEM_KEY.test(Key));
  return {
    tags: Object.fromEntries(declared.map(({ Key, Value }) => [Key, Value ?? ''])),
    owner: list.find(({ Key }) => Key === ownerKey)?.Value,
  };
}

/** Without the cloud's own tags, which not every call returns. */
export const tagMapOf = (list: Tag[]): Record<string, string> => splitTags(list, '').tags;
