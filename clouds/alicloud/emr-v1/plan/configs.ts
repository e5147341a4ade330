import { counted } from '../../../../model/display/counted.ts';
import { itemKey, type Path } from '../../../../model/spec/paths.ts';
import { allItemsOf, itemAt, unreadableParams } from '../config-items.ts';
import { type Facts, hasGroup, hasNode } from '../facts.ts';
import { CONFIG_KEY, type Config, type Modification, PARAMS_FORMS } from '../schema/software.ts';
import type { EmrPlannedStep, EmrUpdate } from './builder.ts';

const MODIFICATION = 'modify_cluster_service_config';

function pathOf(config: Config): Path {
  return ['configs', itemKey(CONFIG_KEY, config)];
}

function isSameItem(one: object, other: object): boolean {
  return itemKey(CONFIG_KEY, one) === itemKey(CONFIG_KEY, other);
}

function warnOfNewItem(plan: EmrUpdate, key: string): void {
  plan.warn(`Setting ${key} cannot be undone: EMR can give an item another value, but not reset it.`);
}

function configure(plan: EmrUpdate, service: string, step: EmrPlannedStep): void {
  const { services } = plan.observed.facts;
  if (!services.includes(service)) {
    for (const path of step.covers)
      plan.refuse(path, `${service} is not installed; the cluster has ${services.join(', ')}`);
    return;
  }
  plan.warn(`${service} is not restarted, so a running process keeps its old configuration.`);
  plan.add(step);
}

/** One call takes the items of one service. */
export function setConfigs(plan: EmrUpdate): void {
  const changed = (plan.desired.configs ?? []).filter((config) => plan.changes(...pathOf(config)));
  const serviceOf = (config: Config): string => config.service_name.toUpperCase();
  for (const config of changed.filter((each) => !plan.applied.configs?.some((old) => isSameItem(old, each)))) {
    warnOfNewItem(plan, config.config_key);
  }
  for (const service of new Set(changed.map(serviceOf))) {
    const configs = changed.filter((config) => serviceOf(config) === service);
    configure(plan, service, {
      step: 'setConfigs',
      input: { service, configs },
      summary: `Set ${counted(configs.length, 'configuration item')} of ${service}`,
      covers: configs.map(pathOf),
    });
  }
}

export function modificationStep(modification: Modification): EmrPlannedStep {
  const scope = modification.host_instance_id ?? modification.group_id;
  return {
    step: 'modifyService',
    input: modification,
    summary: `Modify the configuration of ${modification.service_name}${scope ? ` on ${scope}` : ''}`,
    covers: [[MODIFICATION]],
  };
}

function unknownIds(facts: Facts, modification: Modification): string[] {
  const { group_id: group, host_instance_id: node, gateway_cluster_id_list: gateways = [] } = modification;
  const messages = [
    group && !hasGroup(facts, group) && `group_id: the cluster has no group ${group}; its outputs give the ids`,
    node && !hasNode(facts, node) && `host_instance_id: the cluster has no node ${node}`,
    ...gateways.map(
      (id) => !facts.gatewayIds.includes(id) && `gateway_cluster_id_list: ${id} is not a gateway of this cluster`,
    ),
  ];
  return messages.filter((message) => typeof message === 'string');
}

export function modifyService(plan: EmrUpdate): void {
  const modification = plan.desired[MODIFICATION];
  if (!modification || !plan.changes(MODIFICATION)) return;
  // Refusing the whole block makes a vanished node show as drift, and lets other edits go ahead.
  for (const message of unknownIds(plan.observed.facts, modification)) plan.refuse([MODIFICATION], message);
  for (const name of unreadableParams(modification)) plan.refuse([MODIFICATION], `${name} ${PARAMS_FORMS[name]}`);
  configure(plan, modification.service_name.toUpperCase(), modificationStep(modification));
  const [items, applied] = [allItemsOf(modification), allItemsOf(plan.applied[MODIFICATION])];
  for (const { key } of items.filter((item) => !itemAt(applied, item))) warnOfNewItem(plan, key);
  const dropped = applied.filter((item) => !itemAt(items, item));
  if (dropped.length === 0) return;
  plan.warn(`EMR cannot reset an item, so these keep their values: ${dropped.map(({ key }) => key).join(', ')}.`);
}
