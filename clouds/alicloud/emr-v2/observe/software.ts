import pMap from 'p-map';
import type { Partly } from '../../../../model/kind.ts';
import { itemKey } from '../../../../model/spec/paths.ts';
import { leftOut, SENSITIVE } from '../../emr/sensitive.ts';
import type { ClusterApi } from '../api.ts';
import { groupOf } from '../config-scope.ts';
import type { GroupFacts, ScriptFacts } from '../facts.ts';
import { readAs } from '../naming.ts';
import type { ConfigReply, ScriptReply } from '../replies.ts';
import type { Spec } from '../schema/cluster.ts';
import { ADDED_BY_THE_SERVICE, bootstrapScript, CONFIG_KEY, type Config, type Script } from '../schema/software.ts';

interface Scripts {
  spec: Partly<Script>[] | undefined;
  facts: ScriptFacts[];
  notes: string[];
}

interface Software {
  applications: string[] | undefined;
  hasYarn: boolean;
  scripts: Scripts;
  configs: Configs;
}

export const NO_SOFTWARE: Software = {
  applications: undefined,
  hasYarn: false,
  scripts: { spec: undefined, facts: [], notes: [] },
  configs: { spec: undefined, items: new Map(), notes: [] },
};

export async function readSoftware(api: ClusterApi, declared: Partly<Spec>[], groups: GroupFacts[]): Promise<Software> {
  const [installed, scripts, configs] = await Promise.all([
    api.applications(),
    readScripts(api, declared),
    readConfigs(api, declared, groups),
  ]);
  return { applications: applicationsOf(installed, declared), hasYarn: installed.includes('YARN'), scripts, configs };
}

/** Undeclared applications are not reported, so one that EMR adds by itself never causes a replacement. */
function applicationsOf(installed: string[], declared: Partly<Spec>[]): string[] | undefined {
  if (installed.length === 0) return undefined;
  const chosen = installed.filter((name) => !ADDED_BY_THE_SERVICE.includes(name));
  if (declared.length === 0) return chosen.length > 0 ? chosen : installed;
  const lists = declared.map(({ applications = [] }) => applications.map((name) => name.toUpperCase()));
  const isDeclared = (name: string): boolean =>
    chosen.includes(name) ? lists.flat().includes(name) : (lists[0]?.includes(name) ?? false);
  return installed.filter(isDeclared);
}

async function readScripts(api: ClusterApi, declared: Partly<Spec>[]): Promise<Scripts> {
  const importing = declared.length === 0;
  if (!importing && !declared.some((spec) => spec.bootstrap_scripts)) return NO_SOFTWARE.scripts;
  const spec: Partly<Script>[] = [];
  const facts: ScriptFacts[] = [];
  const notes: string[] = [];
  for (const reply of await api.scripts()) {
    const { script_args, ...script } = scriptOf(reply);
    // Names may repeat. A second script of the same name goes by its id, so that it can be shown and removed.
    const name = facts.some((earlier) => earlier.name === reply.ScriptName) ? reply.ScriptId : reply.ScriptName;
    const versions = declared
      .flatMap((each) => each.bootstrap_scripts ?? [])
      .filter((each) => each.script_name === name);
    // Arguments may be secret, and only those that are declared can be masked.
    const shown = importing
      ? !SENSITIVE.test(String(script_args))
      : versions.some((each) => each.script_args !== undefined);
    if (importing && !shown) notes.push(leftOut(`script_args of ${name}`));
    spec.push({ ...script, script_name: name, script_args: shown ? script_args : undefined });
    facts.push({ id: reply.ScriptId, name, declared: versions.length > 0, hasArguments: script_args !== undefined });
  }
  return { spec: spec.length > 0 ? spec : undefined, facts, notes };
}

function scriptOf(reply: ScriptReply): Partly<Script> {
  const script = readAs(bootstrapScript, reply);
  const { NodeGroupId: id, NodeGroupName: name } = reply.NodeSelector;
  const olderSpellings = { ...(id && { node_group_ids: [id] }), ...(name && { node_group_names: [name] }) };
  return { ...script, priority: undefined, node_selector: { ...olderSpellings, ...script.node_selector } };
}

interface Configs {
  spec: Partly<Config>[] | undefined;
  items: Map<string, ConfigReply>;
  notes: string[];
}

interface ConfigFile {
  filter: { ApplicationName?: string; ConfigFileName?: string; NodeGroupId: string | undefined };
  configs: Partly<Config>[];
}

function byFile(configs: Partly<Config>[], groups: GroupFacts[]): ConfigFile[] {
  const files = new Map<string, ConfigFile>();
  for (const config of configs) {
    const { node_group_id, node_group_name } = groupOf(config);
    const group = groups.find(({ id, name }) => id === node_group_id || name === node_group_name);
    if (!group && (node_group_id ?? node_group_name)) continue;
    const ApplicationName = config.application_name?.toUpperCase();
    const filter = { ApplicationName, ConfigFileName: config.config_file_name, NodeGroupId: group?.id };
    const file = files.get(JSON.stringify(filter)) ?? { filter, configs: [] };
    file.configs.push(config);
    files.set(JSON.stringify(filter), file);
  }
  return [...files.values()];
}

async function readFile(api: ClusterApi, { filter, configs }: ConfigFile): Promise<[Partly<Config>, ConfigReply][]> {
  const keys = [...new Set(configs.map(({ config_item_key }) => config_item_key))];
  const items = await api.configs({ ...filter, ConfigItemKey: keys.length === 1 ? keys[0] : undefined });
  return items.flatMap((item): [Partly<Config>, ConfigReply][] => {
    // The desired spec may name an item's group while the applied one gives its id. Report it as desired.
    const spellings = configs.filter(({ config_item_key }) => config_item_key === item.ConfigItemKey);
    const secret = spellings
      .map(({ config_item_value }) => config_item_value)
      .find((value) => typeof value === 'object');
    const config = { ...spellings[0], ...settingOf(item), config_description: undefined };
    return spellings.length > 0
      ? [[secret ? { ...config, config_item_value: { secret: secret.secret } } : config, item]]
      : [];
  });
}

/** Reads the declared items only, with one list for each file and scope. */
async function readConfigs(api: ClusterApi, declared: Partly<Spec>[], groups: GroupFacts[]): Promise<Configs> {
  if (declared.length === 0) return readChangedConfigs(api, groups);
  const files = byFile(
    declared.flatMap((spec) => spec.application_configs ?? []),
    groups,
  );
  const found = (await pMap(files, (file) => readFile(api, file), { concurrency: 4 })).flat();
  // An edit of the scope alone finds two items under one name. The one that was applied goes last, so that it counts.
  const desired = new Map(declared[0]?.application_configs?.map((config) => [itemKey(CONFIG_KEY, config), config]));
  const moves = ([config]: (typeof found)[number]): number =>
    Number((desired.get(itemKey(CONFIG_KEY, config))?.config_scope ?? 'CLUSTER') !== config.config_scope);
  found.sort((one, other) => moves(one) - moves(other));
  const items = new Map(found.map(([config, item]) => [itemKey(CONFIG_KEY, config), item]));
  return { spec: found.length > 0 ? found.map(([config]) => config) : undefined, items, notes: [] };
}

function settingOf({ ConfigItemValue, NodeGroupId, NodeGroupName }: ConfigReply): Partly<Config> {
  return { config_item_value: ConfigItemValue, config_scope: NodeGroupId || NodeGroupName ? 'NODE_GROUP' : 'CLUSTER' };
}

/** For an import. A value that may be a secret is left in the cloud, since a spec is stored and shown. */
async function readChangedConfigs(api: ClusterApi, groups: GroupFacts[]): Promise<Configs> {
  const changed = await api.changedConfigs();
  const sensitive = changed.filter(({ ConfigItemKey }) => SENSITIVE.test(ConfigItemKey));
  const spec = changed
    .filter((item) => !sensitive.includes(item))
    .map((item) => ({
      application_name: item.ApplicationName,
      config_file_name: item.ConfigFileName,
      config_item_key: item.ConfigItemKey,
      node_group_name: groups.find(({ id }) => id === item.NodeGroupId)?.name ?? item.NodeGroupName,
      ...settingOf(item),
    }));
  const notes = sensitive.map(({ ConfigItemKey }) => leftOut(ConfigItemKey));
  return { spec: spec.length > 0 ? spec : undefined, items: new Map(), notes };
}
