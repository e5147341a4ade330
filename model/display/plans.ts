/** The words for a plan, which the CLI and the console share. */

import type { ApprovalView } from '../contract/approvals.ts';
import type { PlanView } from '../contract/plans.ts';
import type { DestructionView } from '../contract/views.ts';
import { relative } from './time.ts';

const FATES = {
  create: 'will be created',
  adopt: 'will be adopted',
  wake: 'will wake as a new object',
  update: 'will be updated in place',
  rename: 'will be renamed, with no write to the cloud',
  settings: 'will change in Drover only',
  replace: 'must be replaced: deleted and built again',
  sleep: 'will sleep now: its object is deleted',
  expire: 'will expire now: it is deleted',
  none: 'is up to date',
};

const CREATES_FIRST = 'must be replaced: built again, and the old object then deleted';

/** What applying a plan comes to at once, in a word. */
export type Verdict = keyof typeof FATES;

const VERBS: Partial<Record<string, string>> = {
  replace: 'be replaced',
  expiry: 'expire',
  delete: 'be deleted',
  roll: 'roll its nodes',
  promote: 'lose its old object',
};

export function verdictOf({ action, purpose, adopts, renames, changes }: PlanView): Verdict {
  if (action === 'replace') return action;
  if (purpose === 'replace' || purpose === 'sleep' || purpose === 'expire') return purpose;
  if (adopts) return 'adopt';
  if (purpose === 'wake') return purpose;
  if (action === 'none' && renames) return 'rename';
  return action === 'none' && changes.length > 0 ? 'settings' : action;
}

/** The first destruction of each cause, less the one that the verdict names. */
function furtherDestruction(plan: PlanView): DestructionView[] {
  const verdict = verdictOf(plan);
  const named = verdict === 'expire' ? 'expiry' : verdict;
  return plan.destroys
    .filter(({ cause }) => cause !== named)
    .filter(({ cause }, index, all) => all.findIndex((other) => other.cause === cause) === index);
}

/** What follows the resource's name, such as `will be created, and will sleep in 11h and expire in 2d`. */
export function headline(plan: PlanView, now: number): string {
  const verdict = verdictOf(plan);
  if (verdict === 'none' && plan.left_alone) return 'is left alone, since its manifest is unchanged';
  const further = furtherDestruction(plan).map(
    ({ cause, at }) => `${VERBS[cause] ?? cause} ${at && Date.parse(at) - now >= 1000 ? relative(at, now) : 'now'}`,
  );
  const usual = verdict === 'replace' && plan.creates_first ? CREATES_FIRST : FATES[verdict];
  if (further.length === 0) return usual;
  // Settings that lead to a destruction do not stay "in Drover only".
  const fate = verdict === 'settings' ? 'gets new settings' : usual;
  return `${fate}, and will ${new Intl.ListFormat('en-GB').format(further)}`;
}

/** A plan's `action` says what an apply does, but not what these do. */
const REQUEST_FATES: Record<Exclude<ApprovalView['request'], 'apply'>, string> = {
  import: 'will be adopted',
  delete: 'will be deleted',
  forget: 'will be forgotten, and left running and billed',
  sleep: 'will sleep: its object is deleted',
  wake: 'will be woken',
  retry: 'will have what failed tried again',
  roll: 'will have its outdated nodes replaced',
  promote: 'will keep its new object: the old one is deleted',
  abort: 'will go back to its old object: the new one is deleted',
};

export function requestHeadline({ request, plan }: ApprovalView, now: number): string {
  return request === 'apply' ? headline(plan, now) : REQUEST_FATES[request];
}

/** A shrink and a roll take nodes. Every other cause takes a whole object, and so will one that is added later. */
export function deletesObject(destroys: DestructionView[]): boolean {
  return destroys.some((each) => each.cause !== 'shrink' && each.cause !== 'roll' && (each.at === null || each.new));
}

/** Only a secret can change while its reference stays the same. */
export function isNewSecretVersion({ from, to }: PlanView['changes'][number]): boolean {
  return JSON.stringify(from) === JSON.stringify(to);
}
