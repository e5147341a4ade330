import { MOST_TAGS } from '../../../clouds/alicloud/tags.ts';
import type { Plan, PlanInput } from '../../kind.ts';
import type { Facts } from '../facts.ts';
import type { Spec } from '../schema/cluster.ts';
import { convertPayment, setRenewal } from './billing.ts';
import { Draft, unpublished } from './draft.ts';
import { createGroups, growDisks, removePolicies, setGroupAttributes, setPolicies } from './groups.ts';
import { growGroups, removeGroups, shrinkGroups } from './sizes.ts';
import { updateConfigs, updateScripts } from './software.ts';

const RUNBOOK = [
  setAttributes,
  updateTags,
  joinResourceGroup,
  // Before any purchase, so that new groups and nodes are bought on the new terms.
  convertPayment,
  // Groups start empty, so that configs and scripts can name them and are in place for their first nodes.
  createGroups,
  setGroupAttributes,
  growDisks,
  updateConfigs,
  updateScripts,
  // No autoscaler may act on a group while it is being resized.
  removePolicies,
  growGroups,
  setPolicies,
  setRenewal,
  // Last, so that work has somewhere to go.
  shrinkGroups,
  removeGroups,
];

export function plan(input: PlanInput<Spec, Facts>): Plan {
  const draft = new Draft(input);
  for (const part of RUNBOOK) part(draft);
  return draft.finish();
}

function setAttributes(draft: Draft): void {
  const { cluster_name, deletion_protection } = draft.desired;
  const summaries = {
    cluster_name: `rename the cluster to ${cluster_name}`,
    deletion_protection: `turn deletion protection ${deletion_protection ? 'on' : 'off'}`,
    log_collect_strategy: 'set the log strategy',
  };
  const fields = (['cluster_name', 'deletion_protection', 'log_collect_strategy'] as const).filter((field) =>
    draft.changes(field),
  );
  if (fields.length === 0) return;
  if (fields.includes('log_collect_strategy')) draft.warn(unpublished('The parameter LogCollectStrategy'));
  draft.add({
    step: 'setAttributes',
    input: Object.fromEntries(fields.map((field) => [field, draft.desired[field]])),
    summary: fields
      .map((field) => summaries[field])
      .join(', ')
      .replace(/^./, (letter) => letter.toUpperCase()),
    covers: fields.map((field) => [field]),
  });
}

/** Removes first, to make room under the limit. */
function updateTags(draft: Draft): void {
  const changes = draft.changesAt('tags').map(({ path: [, key = ''], to }) => ({ key, to }));
  const keys = changes.filter(({ to }) => to === undefined).map(({ key }) => key);
  const tags = Object.fromEntries(changes.flatMap(({ key, to }) => (to === undefined ? [] : [[key, String(to)]])));
  const about = (verb: string, names: string[]): { summary: string; covers: string[][] } => ({
    summary: `${verb} the ${names.length === 1 ? 'tag' : 'tags'} ${names.join(', ')}`,
    covers: names.map((key) => ['tags', key]),
  });
  const { spec, owner } = draft.observed;
  const total = Object.keys({ ...spec.tags, ...tags }).length - keys.length + (owner ? 1 : 0);
  if (keys.length < changes.length && total > MOST_TAGS) {
    draft.refuse(
      ['tags'],
      `would make ${total} with those that the cluster has, Drover's own included; the limit is ${MOST_TAGS}`,
    );
  }
  if (keys.length > 0) draft.add({ step: 'removeTags', input: { keys }, ...about('Remove', keys) });
  if (keys.length < changes.length) draft.add({ step: 'setTags', input: { tags }, ...about('Set', Object.keys(tags)) });
}

function joinResourceGroup(draft: Draft): void {
  const id = draft.desired.resource_group_id;
  if (!id || !draft.changes('resource_group_id')) return;
  const summary = `Move the cluster to resource group ${id}`;
  draft.add({ step: 'joinResourceGroup', input: { id }, summary, covers: [['resource_group_id']] });
}
