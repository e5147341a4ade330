import * as z from 'zod';
import { type Action, action } from '../api.ts';
import { inCluster, words } from '../emr-v2/models.ts';
import { flag, json, word } from '../parameters.ts';
import type { CreateRequest } from './models.ts';
import { start } from './operations.ts';
import { illegal, requireGroup, type Service } from './service.ts';
import type { Cluster, ConfigItem } from './state.ts';

const REQUIRED_SERVICES = new Map([
  ['HADOOP', ['HDFS', 'YARN', 'HIVE', 'SPARK', 'TEZ']],
  ['KAFKA', ['ZOOKEEPER', 'KAFKA']],
  ['FLINK', ['HDFS', 'YARN', 'ZOOKEEPER', 'FLINK']],
  ['DRUID', ['HDFS', 'ZOOKEEPER', 'DRUID']],
]);

/** A sample of the items that services have by themselves. Any other item is custom. */
const BUILT_IN: ConfigItem[] = [
  { service: 'HDFS', file: 'hdfs-site', key: 'dfs.replication', value: '2' },
  { service: 'HDFS', file: 'core-site', key: 'fs.trash.interval', value: '1440' },
  { service: 'YARN', file: 'yarn-site', key: 'yarn.nodemanager.resource.memory-mb', value: '11584' },
  { service: 'YARN', file: 'yarn-site', key: 'yarn.log-aggregation.retain-seconds', value: '604800' },
  { service: 'HIVE', file: 'hive-site', key: 'hive.execution.engine', value: 'mr' },
  { service: 'KAFKA', file: 'server.properties', key: 'log.retention.hours', value: '168' },
  { service: 'KAFKA', file: 'server.properties', key: 'num.partitions', value: '1' },
].map((item) => ({ ...item, custom: false }));

export function servicesOf({ ClusterType, OptionSoftWareList }: CreateRequest): Set<string> {
  const required = REQUIRED_SERVICES.get(ClusterType) ?? [ClusterType];
  return new Set([...required, 'GANGLIA', ...OptionSoftWareList.map((name) => name.toUpperCase())]);
}

type Setting = Omit<ConfigItem, 'custom'>;

function addressOf({ service, file, key }: Setting): string {
  return JSON.stringify([service, file, key]);
}

function requireService({ services }: Cluster, name: string): void {
  if (!services.includes(name)) throw illegal(`The service ${name} is not installed.`);
}

export function setItem(cluster: Cluster, item: Setting): void {
  requireService(cluster, item.service);
  const isSame = (other: Setting): boolean => addressOf(other) === addressOf(item);
  const others = cluster.configs.filter((other) => !isSame(other) || other.scope !== item.scope);
  cluster.configs = [...others, { ...item, custom: !BUILT_IN.some(isSame) }];
}

const inScope = z.strictObject({
  ...inCluster,
  ServiceName: word,
  GroupId: word.optional(),
  HostInstanceId: word.optional(),
});

/** The scopes that hold here, each overriding those before it. */
function scopesOf(cluster: Cluster, { GroupId, HostInstanceId }: z.infer<typeof inScope>): (string | undefined)[] {
  if (GroupId) requireGroup(cluster, GroupId);
  if (!HostInstanceId) return [undefined, GroupId];
  const group = cluster.groups.find(({ nodes }) => nodes.some(({ InstanceId }) => InstanceId === HostInstanceId));
  if (!group) throw illegal(`The host ${HostInstanceId} does not exist.`);
  return [undefined, String(group.HostGroupId), HostInstanceId];
}

const value = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const files = (item: z.ZodType<string>): z.ZodType<Record<string, Record<string, string>>> =>
  json(z.record(word, z.record(word, item)));

const modifyRequest = inScope.extend({
  ConfigParams: files(value),
  CustomConfigParams: files(z.object({ Value: value }).transform(({ Value }) => Value)).optional(),
  ConfigType: word.optional(),
  Comment: word.optional(),
  RefreshHostConfig: flag.optional(),
  GatewayClusterIdList: words.optional(),
});

function modify(service: Service, request: z.infer<typeof modifyRequest>): object {
  const { RegionId, ServiceName, ConfigType, RefreshHostConfig, GatewayClusterIdList } = request;
  const cluster = service.idleCluster(RegionId, request.ClusterId);
  requireService(cluster, ServiceName);
  const scope = scopesOf(cluster, request).at(-1);
  const gateways = (GatewayClusterIdList ?? []).map((id) => service.cluster(RegionId, id));
  if (gateways.some(({ settings }) => settings.RelatedClusterId !== cluster.Id)) {
    throw illegal('GatewayClusterIdList names a cluster that is no gateway of this one.');
  }
  const items = [request.ConfigParams, request.CustomConfigParams ?? {}]
    .flatMap((params) => Object.entries(params))
    .flatMap(([file, values]) =>
      Object.entries(values).map(([key, value]) => ({ service: ServiceName, file, key, value })),
    );
  for (const item of items) {
    setItem(cluster, { ...item, scope });
    for (const gateway of gateways) setItem(gateway, item);
  }
  start(
    cluster,
    { type: 'CONFIGURE', ConfigType, RefreshHostConfig, GatewayClusterIdList },
    service.world,
    request.Comment,
  );
  return {};
}

function describe(service: Service, request: z.infer<typeof inScope>): object {
  const { ServiceName } = request;
  const cluster = service.cluster(request.RegionId, request.ClusterId);
  requireService(cluster, ServiceName);
  const layers = scopesOf(cluster, request).flatMap((scope) => cluster.configs.filter((item) => item.scope === scope));
  const effective = new Map([...BUILT_IN, ...layers].map((item) => [addressOf(item), item]));
  const items = [...effective.values()].filter((item) => item.service === ServiceName);
  const ConfigValue = [...new Set(items.map(({ file }) => file))].map((ConfigName) => {
    const ConfigItemValue = items
      .filter(({ file }) => file === ConfigName)
      .map((item) => ({ ItemName: item.key, Value: item.value, IsCustom: item.custom }));
    return { ConfigName, ConfigItemValueList: { ConfigItemValue } };
  });
  return { Config: { ServiceName, ConfigValueList: { ConfigValue } } };
}

export function configActions(service: Service): Record<string, Action> {
  return {
    ModifyClusterServiceConfig: action(modifyRequest, (request) => modify(service, request)),
    DescribeClusterServiceConfig: action(inScope, (request) => describe(service, request)),
  };
}
