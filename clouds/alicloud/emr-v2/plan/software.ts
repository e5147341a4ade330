import { counted } from '../../../../model/display/counted.ts';
import type { Partly } from '../../../../model/kind.ts';
import { itemKey } from '../../../../model/spec/paths.ts';
import { groupOf } from '../config-scope.ts';
import { CONFIG_KEY, type Config, type Script } from '../schema/software.ts';
import type { ConfigScope } from '../steps/software.ts';
import type { EmrPlannedStep, EmrUpdate } from './builder.ts';

interface Batch<Action> {
  scope: ConfigScope;
  action: Action;
  configs: Partly<Config>[];
}

const nameOf = (config: Partly<Config>): string => itemKey(CONFIG_KEY, config);

/** One call takes one application, one scope and one action. */
function batchesOf<Action>(configs: Partly<Config>[], actionOf: (config: Partly<Config>) => Action): Batch<Action>[] {
  const batches = new Map<string, Batch<Action>>();
  for (const config of configs) {
    const application = config.application_name?.toUpperCase() ?? '';
    const { node_group_name: groupName, node_group_id: groupId } = groupOf(config);
    const call = {
      scope: { application, groupName, groupId },
      action: actionOf(config),
    };
    const batch = batches.get(JSON.stringify(call)) ?? { ...call, configs: [] };
    batch.configs.push(config);
    batches.set(JSON.stringify(call), batch);
  }
  return [...batches.values()];
}

function about(verb: string, { scope, configs }: Batch<string>): Pick<EmrPlannedStep, 'summary' | 'covers'> {
  const what = configs.length === 1 ? configs[0]?.config_item_key : counted(configs.length, 'item');
  const group = scope.groupName ?? scope.groupId;
  return {
    summary: `${verb} ${what} of ${scope.application}${group ? ` on node group ${group}` : ''}`,
    covers: configs.map((config) => ['application_configs', nameOf(config)]),
  };
}

export function configSteps(configs: Config[], exists: (name: string) => boolean): EmrPlannedStep[] {
  return batchesOf(configs, (config) => (exists(nameOf(config)) ? ('UPDATE' as const) : ('ADD' as const))).map(
    (batch) => ({
      step: 'setConfigs',
      input: { scope: batch.scope, action: batch.action, items: batch.configs.map(nameOf) },
      ...about('Set', batch),
    }),
  );
}

export function updateConfigs(plan: EmrUpdate): void {
  const changed = new Set(plan.changesAt('application_configs').map(({ path }) => path[1]));
  if (changed.size === 0) return;
  const { spec, facts } = plan.observed;
  const wanted = (plan.desired.application_configs ?? []).filter((config) => changed.has(nameOf(config)));
  const kept = new Set(wanted.map(nameOf));
  const removed = (spec.application_configs ?? []).filter(
    (config) => changed.has(nameOf(config)) && !kept.has(nameOf(config)),
  );
  const wayToClear = (config: Partly<Config>): 'DELETE' | 'UPDATE' =>
    facts.configs.get(nameOf(config))?.Custom || config.config_scope === 'NODE_GROUP' ? 'DELETE' : 'UPDATE';

  for (const batch of batchesOf(removed, wayToClear)) {
    const items = batch.configs.map(({ config_file_name: file = '', config_item_key: key = '' }) => ({ file, key }));
    const input = { scope: batch.scope, action: batch.action, items };
    plan.add({ step: 'clearConfigs', input, ...about(batch.action === 'DELETE' ? 'Delete' : 'Reset', batch) });
  }
  plan.add(...configSteps(wanted, (name) => facts.configs.has(name)));
  plan.warn(
    'Drover restarts no service. One that reads its configuration only at start needs a restart in the console.',
  );
}

/** The longest prefix of the wanted scripts that the cloud already has in that order. */
function inOrder(wanted: Script[], present: string[]): Script[] {
  const positions = wanted.map(({ script_name }) => present.indexOf(script_name));
  const firstMisplaced = positions.findIndex((position, index) => position <= (positions[index - 1] ?? -1));
  return firstMisplaced < 0 ? wanted : wanted.slice(0, firstMisplaced);
}

/** EMR can only append, so a script that must come after a new or moved one is deleted and created again. */
export function updateScripts(plan: EmrUpdate): void {
  const changes = plan.changesAt('bootstrap_scripts');
  if (changes.length === 0) return;
  const present = plan.observed.facts.scripts;
  // A script that nobody declared is in the desired spec only because the drift policy keeps it. It is never moved.
  const undeclared = present.filter(({ declared }) => !declared).map(({ name }) => name);
  const wanted = (plan.desired.bootstrap_scripts ?? []).filter(({ script_name }) => !undeclared.includes(script_name));
  const pathOf = (name: string): string[] => ['bootstrap_scripts', name];
  const changed = (name: string): boolean => changes.some(({ path }) => path[1] === name);
  const staying = inOrder(
    wanted,
    present.map(({ name }) => name),
  );
  const appended = wanted.slice(staying.length).map(({ script_name }) => script_name);

  for (const { name, id, hasArguments } of present) {
    const script = wanted.find(({ script_name }) => script_name === name);
    if (appended.includes(name)) {
      if (hasArguments && script?.script_args === undefined) {
        plan.refuse(
          [...pathOf(name), 'script_args'],
          'is set in the cloud, and moving the script would lose it; declare it',
        );
      }
      plan.add({
        step: 'deleteScript',
        input: { id },
        summary: `Take out script ${name}, to put it back in order`,
        covers: [],
      });
    } else if (changed(name) && !script) {
      plan.add({
        step: 'deleteScript',
        input: { id },
        summary: `Delete script ${name}`,
        covers: [pathOf(name)],
        destructive: true,
      });
    }
  }
  for (const { name, id } of present) {
    if (!changed(name) || !staying.some(({ script_name }) => script_name === name)) continue;
    plan.add({ step: 'updateScript', input: { name, id }, summary: `Update script ${name}`, covers: [pathOf(name)] });
  }
  for (const name of appended) {
    const covers = name === appended.at(-1) ? [['bootstrap_scripts']] : [pathOf(name)];
    plan.add({ step: 'appendScript', input: { name }, summary: `Add script ${name}`, covers });
  }
  plan.warn('Bootstrap scripts run on new nodes only; the present nodes do not run them again.');
}
