import type { Path } from '../../../spec/paths.ts';
import { factsOf } from '../facts.ts';
import { hasOwnTerms, isPrepaid, startsPrepaid, termsOf } from '../payment.ts';
import type { Subscription } from '../schema/billing.ts';
import type { Group } from '../schema/groups.ts';
import type { Draft } from './draft.ts';

const RENEWAL_FIELDS = ['auto_renew', 'auto_renew_duration', 'auto_renew_duration_unit'];

/** The terms for an order. Without any, the change at `path` is refused. */
export function orderTerms(draft: Draft, group: Group | undefined, path: Path): Partial<Subscription> {
  const terms = termsOf(draft.desired, group);
  if (!terms) draft.refuse(path, 'needs a subscription order; add a subscription_config that says for how long');
  else draft.warn(orderWarning(terms));
  return terms ?? {};
}

export function orderWarning({
  payment_duration,
  payment_duration_unit,
  auto_pay_order,
}: Partial<Subscription>): string {
  const payment = auto_pay_order === false ? 'and waits until someone pays it' : 'paid from the account at once';
  return `This places a ${payment_duration}-${payment_duration_unit?.toLowerCase()} subscription order, ${payment}. Prepaid nodes cannot be removed.`;
}

function convertsWithCluster({ node_group_type }: Group): boolean {
  return node_group_type === 'MASTER' || node_group_type === 'CORE';
}

/** Whether the group is prepaid once this plan has made its conversions and created its groups. */
export function willBePrepaid(draft: Draft, group: Group): boolean {
  const facts = factsOf(draft.observed, group.node_group_name);
  if (!facts) return startsPrepaid({ ...draft.observed.spec, ...draft.desired }, group);
  return facts.prepaid || isPrepaid(group) || (draft.changes('payment_type') && convertsWithCluster(group));
}

export function convertPayment(draft: Draft): void {
  const paymentOf = ({ node_group_name }: Group): Path => ['node_groups', node_group_name, 'payment_type'];
  const converting = draft.desired.node_groups.filter(
    (group) => factsOf(draft.observed, group.node_group_name)?.prepaid === false && willBePrepaid(draft, group),
  );
  if (draft.changes('payment_type')) {
    const terms = orderTerms(draft, undefined, ['payment_type']);
    const groups = converting.map((group) => ({
      group: group.node_group_name,
      terms: termsOf(draft.desired, group) ?? {},
    }));
    draft.add({
      step: 'convertCluster',
      input: { terms, groups },
      summary: `Convert the cluster and its groups ${groups.map(({ group }) => group).join(', ')} to a subscription`,
      covers: [['payment_type'], ...converting.map(paymentOf)],
    });
    return;
  }
  for (const group of converting.filter((each) => draft.changes(...paymentOf(each)))) {
    draft.add({
      step: 'convertGroup',
      input: { group: group.node_group_name, terms: orderTerms(draft, group, paymentOf(group)) },
      summary: `Convert node group ${group.node_group_name} to a subscription`,
      covers: [paymentOf(group)],
    });
  }
}

/** One call sets the renewal of the cluster and of the nodes in each group that is concerned. */
export function setRenewal(draft: Draft): void {
  const { desired, observed } = draft;
  const changedAt = (...block: Path): Path[] =>
    RENEWAL_FIELDS.map((field) => [...block, 'subscription_config', field]).filter((path) => draft.changes(...path));
  const ofGroup = ({ node_group_name: name }: Group): Path[] =>
    factsOf(observed, name) ? changedAt('node_groups', name) : [];
  const ofCluster = changedAt();
  const covers = [...ofCluster, ...desired.node_groups.flatMap(ofGroup)];
  if (covers.length === 0) return;

  const { auto_renew, auto_renew_duration, auto_renew_duration_unit } = {
    ...observed.spec.subscription_config,
    ...desired.subscription_config,
  };
  const terms = { auto_renew, auto_renew_duration, auto_renew_duration_unit };
  for (const group of desired.node_groups.filter(
    (each) => auto_renew && !hasOwnTerms(each) && ofGroup(each).length > 0,
  )) {
    const path = ['node_groups', group.node_group_name, 'subscription_config'];
    draft.refuse(path, "cannot be removed, or its nodes would stop renewing; give it the cluster's values instead");
  }
  const groups = desired.node_groups
    .filter((group) => willBePrepaid(draft, group))
    .filter((group) => ofGroup(group).length > 0 || (ofCluster.length > 0 && !hasOwnTerms(group)))
    .map((group) => ({
      group: group.node_group_name,
      terms: { ...(ofGroup(group).length === 0 ? terms : {}), ...group.subscription_config },
    }));
  draft.add({ step: 'setRenewal', input: { terms, groups }, summary: 'Set how the subscription renews', covers });
}
