/** Warnings about the nodes that some work buys, outdates or leaves behind. */

import { CloudError } from '../../../../model/cloud.ts';
import { counted } from '../../../../model/display/counted.ts';
import { nodesIn } from '../../../../model/nodes.ts';
import { lockOf } from '../../../store/records/resource.ts';
import { shortagesOf } from '../../admission/shortages.ts';
import { plansOf, type Replace } from '../../decision/decision.ts';
import { groupsOutdatedBy, outdatedCounts } from '../../decision/roll.ts';
import type { Situation } from '../../decision/situation.ts';
import type { Provider } from '../../provider/provider.ts';
import { describeProblems } from '../../text.ts';
import type { Proposal } from '../proposal.ts';
import type { Review } from '../review.ts';

function outdatingWarnings({ situation, work }: Review): string[] {
  if (work.action !== 'update' || work.roll) return [];
  const { assessment } = work;
  const count = nodesIn(Object.fromEntries(outdatedCounts(situation, assessment)));
  if (count === 0 || groupsOutdatedBy(assessment.plan.steps, assessment).length === 0) return [];
  const remedy = `"drover roll ${situation.resource.name}" replaces them, and policy.roll makes that part of the apply`;
  return [`${counted(count, 'running node')} will be outdated. ${remedy}.`];
}

function overlapWarnings({ kind, desiredSpec, object }: Situation, { createsFirst, assessment }: Replace): string[] {
  if (!createsFirst) return [];
  const [had, gets] = [nodesIn(object.observation?.nodes), nodesIn(kind.declaredNodes(desiredSpec))];
  const warnings = [
    gets < had &&
      `The new object starts with the ${counted(gets, 'node')} that the manifest declares. The old one has ${had}.`,
    kind.nameOf(desiredSpec) === kind.nameOf(assessment.liveSpec) &&
      'Both objects will have the same name. Should the cloud refuse that, the old one stays; give the new one another.',
  ];
  return warnings.filter((warning) => warning !== false);
}

/** Better to hear of it now than once a new object or a batch of nodes has been bought. */
async function drainWarnings(provider: Provider, { situation, work }: Review): Promise<string[]> {
  const { kind, resource, target } = situation;
  const { draining } = kind;
  const removes = plansOf(work).some(({ steps }) => steps.some((step) => step.removes));
  if (!draining || !resource.manifest.policy.drain || !target || !removes) return [];
  try {
    const ids = (await provider.listNodes(target)).slice(0, 1).map(({ id }) => id);
    if (ids.length > 0) await provider.call((client) => draining.inspect(client, target, ids));
    return [];
  } catch (error) {
    if (!(error instanceof CloudError)) throw error;
    return [`The drain would fail, and no node would be removed: ${error.message}`];
  }
}

export async function nodeWarnings({ provider, changed }: Proposal, review: Review): Promise<string[]> {
  const { situation, work, unread } = review;
  const shortages = review.shortages ?? (unread ? [] : await shortagesOf(provider, situation, work));
  const endsRoll = changed && lockOf(situation.resource)?.authority.type === 'roll';
  return [
    ...shortages.map((shortage) => describeProblems([shortage])),
    ...outdatingWarnings(review),
    ...(work.action === 'replace' ? overlapWarnings(situation, work) : []),
    ...(endsRoll ? ['This apply ends the running roll, whose size and settings are put back first.'] : []),
    ...(await drainWarnings(provider, review)),
  ];
}
