import type { DroverClient, OperationView } from '../../client/index.ts';

export async function latestOperation(client: DroverClient, name: string): Promise<OperationView | undefined> {
  return (await client.listOperations(name, { limit: 1 })).items[0];
}
