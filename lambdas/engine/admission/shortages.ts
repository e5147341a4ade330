/** Asks the cloud about stock and quota for the nodes that some work would buy. */
import { CloudError } from '../../../model/cloud.ts';
import type { Purchase, Shortage } from '../../../model/kind.ts';
import { own } from '../../../model/spec/paths.ts';
import { usesOf } from '../../../model/spec/references.ts';
import { assessmentOf, type Roll, type Update, type Work } from '../decision/decision.ts';
import { outdatedCounts } from '../decision/roll.ts';
import { isNeverReady, type Situation } from '../decision/situation.ts';
import type { Provider } from '../provider/provider.ts';

type Counts = Record<string, number>;

function growthOf({ kind, object }: Situation, { assessment: { effective, liveSpec } }: Update): Counts {
  const [declared, found] = [kind.declaredNodes(liveSpec), object.observation?.nodes ?? {}];
  // A group that an autoscaler keeps below its declared size does not grow by an edit of something else.
  const sizeOf = (group: string): number => Math.max(own(declared, group) ?? 0, own(found, group) ?? 0);
  return Object.fromEntries(
    Object.entries(kind.declaredNodes(effective)).map(([group, nodes]) => [group, Math.max(nodes - sizeOf(group), 0)]),
  );
}

/** What an update adds for good, and one batch of its roll. */
function nodesAddedBy(situation: Situation, work: Update | Roll): Counts {
  const added = new Map(Object.entries(work.action === 'update' ? growthOf(situation, work) : {}));
  for (const [group, count] of outdatedCounts(situation, assessmentOf(work)))
    added.set(group, (added.get(group) ?? 0) + Math.min(work.surge ?? 0, count));
  return Object.fromEntries([...added].filter(([, count]) => count > 0));
}

function purchaseOf(situation: Situation, work: Work): Purchase | undefined {
  const { kind, desiredSpec: spec, object } = situation;
  switch (work.action) {
    case 'create':
      return { spec, nodes: kind.declaredNodes(spec), isNew: true };
    case 'replace':
    case 'sleep': {
      const frees = work.action === 'replace' && work.createsFirst ? undefined : object.observation;
      return { spec, nodes: kind.declaredNodes(spec), isNew: true, frees };
    }
    case 'update':
    case 'roll': {
      const nodes = nodesAddedBy(situation, work);
      const bought = assessmentOf(work)?.effective ?? spec;
      return Object.keys(nodes).length > 0 ? { spec: bought, nodes, isNew: false } : undefined;
    }
    default:
      return undefined;
  }
}

/** A failed read is only a warning, except that a replacement waits for one that may pass. */
export async function shortagesOf(provider: Provider, situation: Situation, work: Work): Promise<Shortage[]> {
  const { shortages } = provider.kind;
  const purchase = shortages && purchaseOf(situation, work);
  if (!purchase || usesOf(situation.shape, purchase.spec, 'ref').length > 0) return [];
  try {
    const found = await provider.call((client) => shortages(client, purchase));
    return await Promise.all(found.map(async (each) => ({ ...each, message: await provider.scrub(each.message) })));
  } catch (error) {
    if (!(error instanceof CloudError)) throw error;
    const isFinal = error.failure.class === 'auth' || error.failure.class === 'refused';
    if (work.action === 'replace' && !isFinal) throw error;
    return [{ path: [], message: `Stock and quota could not be checked: ${error.message}` }];
  }
}

/** An object that was never ready has no capacity to lose. */
export const refusesWork = (situation: Situation, { action }: Work, { soldOut }: Shortage): boolean =>
  soldOut === true && action === 'replace' && !isNeverReady(situation);
