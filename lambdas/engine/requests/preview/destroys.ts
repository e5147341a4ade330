import type { DestructionView } from '../../../../model/contract/views.ts';
import type { Kind, Plan } from '../../../../model/kind.ts';
import { cronOf, type Rule, withValues } from '../../../../model/manifest/schedule.ts';
import type { Block } from '../../../../model/spec/paths.ts';
import { shapeOf } from '../../../../model/spec/shape.ts';
import { lockOf, type Resource } from '../../../store/records/resource.ts';
import { isProtected } from '../../admission/protection.ts';
import type { Work } from '../../decision/decision.ts';
import { overrideInForce } from '../../decision/desired-state.ts';
import { expiryOf } from '../../decision/expiry.ts';
import { overlapEndOf, overlapSeconds } from '../../decision/overlap.ts';
import type { Situation } from '../../decision/situation.ts';
import { iso, type Services } from '../../services.ts';
import { clip } from '../../text.ts';
import type { Proposal } from '../proposal.ts';

type Later = Omit<DestructionView, 'at'> & { at: number };

export const DATA = 'with the data on its own disks';

type Now = Omit<DestructionView, 'at'>;

export function secondObjectLoss({ name, replacement }: Resource): string | undefined {
  if (!replacement) return undefined;
  const which = [replacement.stage === 'overlap' ? 'old' : 'new', 'object', replacement.second.incarnation?.externalId];
  return `Deletes the ${which.filter(Boolean).join(' ')} of ${name}, ${DATA}.`;
}

function createFirstLoss({ name, manifest: { policy } }: Resource): string {
  const seconds = overlapSeconds(policy);
  const when =
    seconds === Infinity
      ? `"drover promote ${name}" then deletes`
      : `${seconds > 0 ? `${policy.overlap} after` : 'Once'} that is ready, deletes`;
  return `Builds another object for ${name}. ${when} the present one, ${DATA}.`;
}

const rolled = (plan: Plan | undefined): Now[] =>
  (plan?.steps ?? []).flatMap(({ destructive, summary }) => (destructive ? [{ cause: 'roll', summary }] : []));

/** Whether the work has the second object of a replacement deleted too. */
function clearsSecond({ replacement }: Resource, { action }: Work): boolean {
  if (action === 'sleep' || action === 'delete') return true;
  // A replacement goes on with the new object that is being built, and needs the room of any other.
  return (action === 'replace') !== (replacement?.stage === 'building');
}

export function destroyedNow(situation: Situation, work: Work): Now[] {
  const { resource, object } = situation;
  const own = ownDestroyedNow(situation, work);
  const forgets = work.action === 'delete' && !work.teardown && object.state !== 'absent';
  const summary = clearsSecond(resource, work) && !forgets ? secondObjectLoss(resource) : undefined;
  const cause = work.action === 'sleep' || work.action === 'delete' ? work.action : 'replace';
  return summary ? [{ cause, summary }, ...own] : own;
}

function ownDestroyedNow(situation: Situation, work: Work): Now[] {
  const { kind, resource } = situation;
  const { name } = resource;
  switch (work.action) {
    case 'replace': {
      const deleteFirst = `Deletes the object of ${name}, ${DATA}, and builds another.`;
      return [{ cause: 'replace', summary: work.createsFirst ? createFirstLoss(resource) : deleteFirst }];
    }
    case 'roll':
      return rolled(work.plan);
    case 'sleep':
      return [{ cause: 'sleep', summary: `Puts ${name} to sleep, which deletes its object, ${DATA}.` }];
    case 'delete':
      return work.teardown ? [{ cause: 'delete', summary: `Deletes the object of ${name}, ${DATA}.` }] : [];
    case 'update': {
      const { plan, observed, effective, liveSpec } = work.assessment;
      // An object in transition has no steps yet, but the specs already tell.
      const summaries =
        observed && !plan.wait
          ? plan.steps.flatMap(({ destructive, summary }) => (destructive ? [clip(summary, 300)] : []))
          : kind.removals(liveSpec, effective).map((removal) => `The edit ${removal}.`);
      return [...summaries.map((summary): Now => ({ cause: 'shrink', summary })), ...rolled(work.roll)];
    }
    default:
      return [];
  }
}

/** Whether it will need destructive steps that have no id yet, and so cannot be approved. */
export function mustWait({ kind, resource }: Situation, work: Work): boolean {
  if ((work.action !== 'update' && work.action !== 'nothing') || !work.assessment) return false;
  const { plan, observed, effective, liveSpec } = work.assessment;
  // A running write whose effect does not show yet will leave more than was read.
  const coming = observed && !plan.wait ? lockOf(resource) && resource.intent?.applied : liveSpec;
  return coming !== undefined && kind.removals(coming, effective).length > 0;
}

/** Each earlier state is compared under this rule, so that only its own fields count. */
export function removalsByRule(kind: Kind, bases: Block[], rules: Rule[], { set }: Rule): string[] {
  if (!set) return [];
  const shape = shapeOf(kind.schema);
  const sets = [{}, ...rules.flatMap((rule) => (rule.set ? [rule.set] : []))];
  for (const spec of bases.flatMap((base) => sets.map((earlier) => withValues(shape, base, earlier)))) {
    const removals = kind.removals(spec, withValues(shape, spec, set));
    if (removals.length > 0) return removals;
  }
  return [];
}

/** An object that this work does not bring to its manifest may have more than is declared. */
function appliedAfter({ resource }: Situation, work: Work | undefined): Block | undefined {
  if (!work) return resource.incarnation?.applied;
  return work.action === 'update' ? work.assessment.settled : undefined;
}

function destroyedByRules(situation: Situation, work: Work | undefined): Later[] {
  const { kind, resource, declared, readAt } = situation;
  const applied = appliedAfter(situation, work);
  const bases = applied ? [declared.spec, applied] : [declared.spec];
  const { rules = [], timezone = 'UTC' } = resource.manifest.schedule ?? {};
  return rules.flatMap((rule): Later[] => {
    const at = cronOf(rule, timezone).nextRun(new Date(readAt))?.getTime();
    if (at === undefined) return [];
    if (rule.state === 'absent') {
      const summary = `The rule "${rule.at}" puts ${resource.name} to sleep, which deletes its object, ${DATA}.`;
      return isProtected(resource) ? [] : [{ cause: 'sleep', at, summary }];
    }
    const removals = removalsByRule(kind, bases, rules, rule);
    return removals.map((removal) => ({ cause: 'shrink', at, summary: `The rule "${rule.at}" ${removal}.` }));
  });
}

function destroyedLater(services: Services, situation: Situation, work: Work | undefined): Later[] {
  const { resource, readAt } = situation;
  const { name, manifest } = resource;
  if (manifest.policy.paused) return [];
  const later = destroyedByRules(situation, work);
  if (isProtected(resource)) return later;

  const isPromoted = resource.replacement?.stage === 'overlap' && resource.replacement.clearing === 'asked';
  const overlapEnd = isPromoted ? readAt : overlapEndOf(services, resource);
  if (overlapEnd !== undefined && work?.action !== 'sleep' && work?.action !== 'replace')
    later.push({ cause: 'promote', at: overlapEnd, summary: `The overlap ends. ${secondObjectLoss(resource)}` });
  const ends = overrideInForce(resource, readAt)?.ends;
  if (ends && !ends.present && ends.at > readAt)
    later.push({
      cause: 'sleep',
      at: ends.at,
      summary: `The wake of ${name} ends, which deletes its object, ${DATA}.`,
    });
  const expiry = expiryOf(services, resource);
  if (expiry === undefined) return later;
  const summary = `${name} expires: the resource and its object are deleted, ${DATA}.`;
  return [...later.filter(({ at }) => at < expiry), { cause: 'expiry', at: expiry, summary }];
}

/** All that this work destroys, and then the manifest. */
export function destructionsOf(services: Services, situation: Situation, work: Work | undefined): DestructionView[] {
  const now = work ? destroyedNow(situation, work).map((each) => ({ ...each, at: null })) : [];
  const later = work?.action === 'delete' ? [] : destroyedLater(services, situation, work);
  return [...now, ...later.sort((one, other) => one.at - other.at).map((each) => ({ ...each, at: iso(each.at) }))];
}

/** The same for an apply, which marks what it adds to the stored manifest's, or brings to an object that it adopts. */
export function destructionsOfApply(
  services: Services,
  { old, adopts }: Pick<Proposal, 'old' | 'adopts'>,
  situation: Situation,
  work: Work | undefined,
): DestructionView[] {
  const all = destructionsOf(services, situation, work);
  if (!old && !adopts) return all;
  const before = old
    ? destroyedLater(
        services,
        { ...situation, resource: old, declared: { ...situation.declared, spec: old.manifest.spec } },
        undefined,
      )
    : [];
  const isNew = ({ at, summary }: DestructionView): boolean =>
    at !== null && !before.some((each) => each.summary === summary && each.at <= Date.parse(at));
  return all.map((each) => (isNew(each) ? { ...each, new: true } : each));
}
