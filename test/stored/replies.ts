import type { DroverClient } from '../../client/index.ts';

/** All that the API tells of what is stored. `gone` names resources of which only the history is left. */
export async function repliesOf(api: DroverClient, gone: string[] = []) {
  const names = (await api.listResources()).items.map(({ name }) => name);
  return {
    resources: await Promise.all(names.map((name) => api.getResource(name))),
    history: await Promise.all([...names, ...gone].map((name) => api.listOperations(name))),
    secrets: await api.listSecrets(),
    holds: await api.listHolds(),
  };
}
