import { slotsOf } from './records/replacement.ts';
import { readResource } from './resources.ts';
import { type Key, read, type Store, toItem } from './table.ts';

interface Claim {
  resource: string;
}

/** Azure ignores case in its ids, and the other clouds' ids have none. */
export const claimIdOf = (cloud: string, externalId: string): string => `${cloud}#${externalId.toLowerCase()}`;

const claimKey = (id: string): Key => ({ pk: `claim#${id}`, sk: 'claim' });

/** A claim counts only while its resource names it, so one that a crash left behind blocks nobody. */
async function inspect(store: Store, id: string): Promise<{ rev?: string; holder?: string }> {
  const claim = await read<Claim>(store, claimKey(id));
  const resource = claim && (await readResource(store, claim.value.resource))?.value;
  const isNamed = resource && slotsOf(resource).some((slot) => slot.claim?.id === id);
  return { rev: claim?.rev, holder: isNamed ? resource.name : undefined };
}

export async function holderOf(store: Store, id: string): Promise<string | undefined> {
  return (await inspect(store, id)).holder;
}

/** The resource must already name the claim. Returns who has it afterwards. */
export async function takeClaim(store: Store, id: string, resource: string): Promise<string> {
  for (;;) {
    const { rev, holder } = await inspect(store, id);
    if (holder !== undefined && holder !== resource) return holder;
    // Writing it even when it is ours changes its revision, so a release that read it earlier fails its condition.
    const claim: Claim = { resource };
    if (await store.table.put(toItem(store, claimKey(id), claim), rev ? { rev } : 'absent')) return resource;
  }
}

export async function releaseClaim(store: Store, id: string): Promise<void> {
  const { rev, holder } = await inspect(store, id);
  if (rev && holder === undefined) await store.table.delete(claimKey(id), { rev });
}

/** Both resources must name the claim. */
export async function moveClaim(store: Store, id: string, from: string, to: string): Promise<void> {
  const moved: Claim = { resource: to };
  for (;;) {
    const claim = await read<Claim>(store, claimKey(id));
    if (claim?.value.resource !== from) return;
    if (await store.table.put(toItem(store, claimKey(id), moved), { rev: claim.rev })) return;
  }
}
