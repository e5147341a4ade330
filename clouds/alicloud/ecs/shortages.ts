import type { Partly, Purchase, Shortage } from '../../../model/kind.ts';
import type { AlicloudClient } from '../client/client.ts';
import type { Demand } from './demand.ts';
import { checkQuota } from './quota.ts';
import { checkStock } from './stock.ts';

/** Each group of a spec, with as many nodes as `nodes` gives for it. */
type DemandsOf<Spec> = (spec: Spec | Partly<Spec>, nodes: Record<string, number>) => Demand[];

const takesInstances = ({ count, types }: Demand): boolean => count > 0 && types.length > 0;

export async function ecsShortages<Spec>(
  client: AlicloudClient,
  { spec, nodes, frees }: Purchase<Spec>,
  demandsOf: DemandsOf<Spec>,
): Promise<Shortage[]> {
  const freed = frees ? demandsOf(frees.spec, frees.nodes).filter(takesInstances) : [];
  const stock = await checkStock(client, demandsOf(spec, nodes).filter(takesInstances));
  const found = [...stock.shortages, ...(await checkQuota(client, stock.demands, freed))];
  // Every group meets the same denied read.
  return [...new Map(found.map((shortage) => [JSON.stringify(shortage), shortage])).values()];
}
