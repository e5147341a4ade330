/** What is billed, and by all that Drover knows serves nobody. */
import type { CostReportView } from '../../../model/contract/cost.ts';
import { type Usage, usageOf } from '../../../model/cost/usage.ts';
import { counted } from '../../../model/display/counted.ts';
import type { Kind } from '../../../model/kind.ts';
import { own } from '../../../model/spec/paths.ts';
import { phaseOf } from '../../store/fleet.ts';
import type { Kept } from '../../store/records/meter.ts';
import { lockOf, type Resource } from '../../store/records/resource.ts';
import { overlapEndOf } from '../decision/overlap.ts';
import type { Services } from '../services.ts';
import { listOf } from '../text.ts';
import { runningIn } from './meter.ts';

export interface Waste extends Pick<CostReportView['waste'][number], 'cause' | 'summary'> {
  running: Usage;
}

/** A cluster whose edit failed is still of use. */
function failedObject(kind: Kind, resource: Resource): Waste | undefined {
  const { observed, incarnation } = resource;
  const isUseless = observed?.health.state === 'broken' || (incarnation?.neverReady && phaseOf(resource) === 'failed');
  if (!isUseless) return undefined;
  return {
    cause: 'failed',
    summary: 'Its object has failed, and is still billed.',
    running: runningIn(kind, resource),
  };
}

/** Only what is drift, so never what an autoscaler or `policy.ignore` accounts for. */
function surplusNodes(kind: Kind, { observed, incarnation, drift }: Resource): Waste | undefined {
  if (!observed?.spec || !incarnation) return undefined;
  const isMore = drift.some(({ declared, found }) => declared === null || Number(found) > Number(declared));
  const applied = new Map(kind.billing.groupsOf(incarnation.applied).map((group) => [group.name, group]));
  const groups = kind.billing.groupsOf(observed.spec).map((group) => {
    const { nodes = 0, range } = applied.get(group.name) ?? {};
    const found = own(observed.nodes, group.name) ?? group.nodes;
    return { ...group, nodes: range || group.range ? 0 : Math.max(found - nodes, 0) };
  });
  const count = groups.reduce((sum, { nodes }) => sum + nodes, 0);
  if (!isMore || count === 0) return undefined;
  const summary = `It has ${counted(count, 'node')} more than declared. An apply removes the surplus.`;
  return { cause: 'surplus', summary, running: usageOf(groups) };
}

function secondObject(services: Services, kind: Kind, resource: Resource): Waste | undefined {
  const { name, replacement } = resource;
  if (!replacement || services.now() < (overlapEndOf(services, resource) ?? 0)) return undefined;
  const [which, command] = replacement.stage === 'overlap' ? ['old', 'promote'] : ['new', 'abort'];
  const summary = `The ${which} object of its replacement still runs. "drover ${command} ${name}" deletes it.`;
  return { cause: 'overlap', summary, running: runningIn(kind, replacement.second) };
}

export function wasteOf(services: Services, kind: Kind, resource: Resource): Waste[] {
  if (lockOf(resource)) return [];
  const found = [failedObject(kind, resource) ?? surplusNodes(kind, resource), secondObject(services, kind, resource)];
  return found.flatMap((waste) => (waste?.running.length ? [waste] : []));
}

export function keptAfterDelete({ ids, running }: Kept): Waste {
  return { cause: 'kept', summary: `Its delete left ${listOf(ids, 5)}, which may still be billed.`, running };
}
