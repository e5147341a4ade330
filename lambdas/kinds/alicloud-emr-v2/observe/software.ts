import pMap from 'p-map';
import { itemKey } from '../../../spec/paths.ts';
import type { Partly } from '../../kind.ts';
import type { ClusterApi, ConfigReply, ScriptReply } from '../api.ts';
import type { GroupFacts } from '../facts.ts';
import { readAs } from '../naming.ts';
import type { Spec } from '../schema/cluster.ts';
import { bootstrapScript, CONFIG_KEY, type Config, type Script } from '../schema/software.ts';

const ADDED_BY_THE_SERVICE = [
  'EMRHOOK',
  'EMRRUNTIME',
  'EMRRUNTIME-EXTENSION',
  'JINDOSDK',
  'KERBEROS',
  'METASTORE',
  'MYSQL',
  'SPARK-EXTENSION',
  'SPARK-NATIVE',
  'TAIHAODOCTOR',
  'TRE',
  'TRE-EXTENSION',
];

const SENSITIVE_KEY = /passw|secret|token|credential|access.?key|jaas/i;

/** An application that was never declared is not reported, so one that EMR starts to add cannot ask for a rebuild. */
export async function readApplications(api: ClusterApi, declared: Partly<Spec>[]): Promise<string[] | undefined> {
  const installed = await api.applications();
  if (installed.length === 0) return undefined;
  const chosen = installed.filter((name) => !ADDED_BY_THE_SERVICE.includes(name));
  if (declared.length === 0) return chosen.length > 0 ? chosen : installed;
  const lists = declared.map(({ applications = [] }) => applications.map((name) => name.toUpperCase()));
  const isDeclared = (name: string): boolean =>
    chosen.includes(name) ? lists.flat().includes(name) : (lists[0]?.includes(name) ?? false);
  return installed.filter(isDeclared);
}

export async function readScripts(
  api: ClusterApi,
  declared: Partly<Spec>[],
): Promise<{ spec: Partly<Script>[] | undefined; ids: Map<string, string> }> {
  const ids = new Map<string, string>();
  if (declared.length > 0 && !declared.some((spec) => spec.bootstrap_scripts)) return { spec: undefined, ids };
  const spec = (await api.scripts()).map((reply) => {
    // EMR lets names repeat. A repeat goes by its id, so that it can be seen and removed.
    const script_name = ids.has(reply.ScriptName) ? reply.ScriptId : reply.ScriptName;
    ids.set(script_name, reply.ScriptId);
    return { ...scriptOf(reply), script_name };
  });
  return { spec: spec.length > 0 ? spec : undefined, ids };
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

/** Reads the declared items only, with one list for each file and scope. */
export async function readConfigs(api: ClusterApi, declared: Partly<Spec>[], groups: GroupFacts[]): Promise<Configs> {
  if (declared.length === 0) return readChangedConfigs(api, groups);
  const files = new Map<string, Map<string | undefined, Partly<Config>>>();
  for (const config of declared.flatMap((spec) => spec.application_configs ?? [])) {
    const group = groups.find(({ id, name }) => id === config.node_group_id || name === config.node_group_name);
    if (!group && (config.node_group_id ?? config.node_group_name)) continue;
    const ApplicationName = config.application_name?.toUpperCase();
    const filter = JSON.stringify({ ApplicationName, ConfigFileName: config.config_file_name, NodeGroupId: group?.id });
    const wanted = files.get(filter) ?? new Map();
    // Of two spellings of one item, the desired one comes first and stands for both.
    if (!wanted.has(config.config_item_key)) files.set(filter, wanted.set(config.config_item_key, config));
  }
  const found = await pMap(
    files,
    async ([filter, wanted]) => {
      const ConfigItemKey = wanted.size === 1 ? [...wanted.keys()][0] : undefined;
      const items = await api.configs({ ...JSON.parse(filter), ConfigItemKey });
      return items.flatMap((item) => {
        const config = wanted.get(item.ConfigItemKey);
        return config ? [{ config, item }] : [];
      });
    },
    { concurrency: 4 },
  );
  const matches = found.flat();
  const spec = matches.map(({ config: { config_description: _, ...address }, item }) => ({
    ...address,
    ...settingOf(item),
  }));
  const items = new Map(matches.map(({ config, item }) => [itemKey(CONFIG_KEY, config), item]));
  return { spec: spec.length > 0 ? spec : undefined, items, notes: [] };
}

function settingOf({ ConfigItemValue, NodeGroupId, NodeGroupName }: ConfigReply): Partly<Config> {
  return { config_item_value: ConfigItemValue, config_scope: NodeGroupId || NodeGroupName ? 'NODE_GROUP' : 'CLUSTER' };
}

/** For an import. A value that may be a secret is left in the cloud, since a spec is stored and shown. */
async function readChangedConfigs(api: ClusterApi, groups: GroupFacts[]): Promise<Configs> {
  const changed = await api.changedConfigs();
  const sensitive = changed.filter(({ ConfigItemKey }) => SENSITIVE_KEY.test(ConfigItemKey));
  const spec = changed
    .filter((item) => !sensitive.includes(item))
    .map((item) => ({
      application_name: item.ApplicationName,
      config_file_name: item.ConfigFileName,
      config_item_key: item.ConfigItemKey,
      node_group_name: groups.find(({ id }) => id === item.NodeGroupId)?.name ?? item.NodeGroupName,
      ...settingOf(item),
    }));
  const notes = sensitive.map(
    ({ ConfigItemKey }) => `${ConfigItemKey} may hold a secret, so it is left out of the spec.`,
  );
  return { spec: spec.length > 0 ? spec : undefined, items: new Map(), notes };
}
