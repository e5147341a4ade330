import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { isWrite } from '../../clouds/alicloud/client/client.ts';
import { ECS_API, EMR_V1_API, VPC_API } from '../../clouds/alicloud/client/endpoints.ts';
import { EMR_V1_CLUSTER as kind } from '../../clouds/alicloud/emr-v1/cluster.ts';
import { SWITCHES } from '../../simulators/alicloud/emr-v1/switches.ts';
import { COMMON_PARAMETERS } from '../../simulators/alicloud/signature.ts';
import { VPC } from '../../simulators/alicloud/vpc.ts';
import { useCloud } from '../alicloud/cloud.ts';
import { expectRequired, statementsIn } from '../alicloud/contracts.ts';
import { needFiles } from '../prerequisites.ts';
import { running, staged, TASK } from './scenes.ts';
import {
  CORE,
  config,
  FULL,
  gatewayOf,
  group,
  MASTER,
  MODIFICATION,
  manifestOf,
  PREPAID,
  SECRETS,
  SMALL,
} from './specs.ts';

const DEFINITIONS = '../shared/clouds/api-definitions/alicloud-emr-2016-04-08.json';
const MANUAL = readFileSync('docs/clouds/alicloud-emr-v1.md', 'utf8');

const PRODUCTS = new Map([EMR_V1_API, VPC_API, ECS_API].map(({ version, product }) => [version, product]));

/** Makes every call that the kind can make, with every parameter. */
async function makeEveryCall() {
  const { bed, apply, remove, requests, stored, idsIn } = await staged(FULL);
  await apply();
  const scope = { group_id: stored().groups[1].HostGroupId, host_instance_id: idsIn('core')[0] };
  await bed.apply(manifestOf(gatewayOf({ ref: 'subject' }), 'gateway'));
  await apply({
    name: 'renamed',
    resource_group_id: 'rg-other',
    tags: { team: 'other' },
    [`${TASK}.node_count`]: 1,
    'host_group.more': group('more', 'TASK', 1),
    configs: [...FULL.configs, config('our.key', '1')],
    modify_cluster_service_config: { ...MODIFICATION, ...scope, gateway_cluster_id_list: [stored().Id] },
  });
  await bed.finished(bed.api.deleteResource('gateway'));
  await remove();
  for (const core of [2, 3]) {
    await bed.apply(manifestOf({ ...PREPAID, host_group: [MASTER, { ...CORE, node_count: core }] }));
  }
  await bed.api.discover('alicloud', 'default', { region: 'cn-hangzhou' });
  await bed.api.diagnose('alicloud', 'default', { region: 'cn-hangzhou' });
  return requests.filter(({ Version }) => PRODUCTS.has(Version));
}

const FORMS = { String: /^/, Integer: /^\d+$/, Boolean: /^(true|false)$/ };

/** Where dotted parameters depart from the definitions of one level, and of the lists in it. */
function departures(given, parameters) {
  const missing = parameters
    .filter(({ name, required }) => required && !Object.keys(given).some((each) => each.split('.')[0] === name))
    .map(({ name }) => `lacks ${name}`);
  const wrong = Object.entries(given).flatMap(([name, value]) => {
    const [head, position, member] = name.split('.');
    const { type, sub_parameters: members } = parameters.find((parameter) => parameter.name === head) ?? {};
    if (type !== 'RepeatList') return !position && FORMS[type]?.test(value) ? [] : [`has ${name}`];
    if (!/^[1-9]\d*$/.test(position) || Boolean(member) !== Boolean(members)) return [`has ${name}`];
    const prefix = `${head}.${position}.`;
    const item = Object.entries(given).flatMap(([each, text]) =>
      each.startsWith(prefix) ? [[each.slice(prefix.length), text]] : [],
    );
    return departures(Object.fromEntries(item), members ?? []).map((text) => `${text} in ${head}`);
  });
  return [...new Set([...missing, ...wrong])];
}

describe('all the calls that are made', () => {
  const cloud = useCloud(EMR_V1_API);
  let made: Promise<Record<string, string>[]>;
  const tour = () => {
    made ??= makeEveryCall();
    return made;
  };
  const toEmr = async () => (await tour()).filter(({ Version }) => Version === EMR_V1_API.version);
  const definitionsFor = (context) => {
    needFiles(context, DEFINITIONS);
    return JSON.parse(readFileSync(DEFINITIONS, 'utf8'));
  };

  test("keep to the vendor's definitions", async (context) => {
    const definitions = definitionsFor(context);
    for (const request of await toEmr()) {
      const own = Object.entries(request).filter(([name]) => !COMMON_PARAMETERS.includes(name));
      expect(departures(Object.fromEntries(own), definitions[request.Action].parameters), request.Action).toEqual([]);
    }
    expect(departures({ Id: 'C-1', 'HostGroup.1.NodeCount': 'x' }, definitions.ResizeClusterV2.parameters)).toEqual(
      expect.arrayContaining([
        'has Id',
        'lacks ClusterId',
        'has NodeCount in HostGroup',
        'lacks InstanceType in HostGroup',
      ]),
    );
  });

  test('are refused by the simulator without a parameter that the definitions require', async (context) => {
    const definitions = definitionsFor(context);
    const samples = new Map((await toEmr()).map((request) => [request.Action, request]));
    for (const request of samples.values()) await expectRequired(cloud, request, definitions[request.Action]);
  });

  test("hold no '' or 0 for what is unset, but for the Arg that the API demands", async () => {
    const blanks = (await tour()).flatMap(Object.entries).filter(([, value]) => value === '' || value === '0');
    expect(blanks).toEqual([['BootstrapAction.3.Arg', '']]);
  });

  test('are exactly what the documented policy allows, whose first statement has no write', async () => {
    const [reads, writes] = statementsIn(MANUAL);
    const allowed = async (write) => {
      const calls = (await tour()).filter(({ Action }) => isWrite(Action) === write);
      return [...new Set(calls.map(({ Action, Version }) => `${PRODUCTS.get(Version)}:${Action}`))];
    };
    expect(reads.Action).toEqual((await allowed(false)).sort());
    expect(writes.Action).toEqual((await allowed(true)).sort());
    expect(new Set(writes.Action)).toEqual(new Set(Object.values(kind.steps).map(({ action }) => `emr:${action}`)));
  });
});

test('the manual lists every switch', () => {
  expect(MANUAL.match(/(?<=^\| `)alicloud\.\w+/gm)).toEqual(Object.keys({ ...SWITCHES, ...VPC.switches }));
});

async function createRequestOf(spec) {
  const { apply, sent } = await staged(spec);
  await apply();
  return sent('CreateClusterV2')[0];
}

describe('a create', () => {
  test('carries its token, tags, resource group, VPC and secrets, and its scripts in order', async () => {
    const request = await createRequestOf(FULL);
    expect(request).toMatchObject({
      ClientToken: expect.stringMatching(/^\w{16,64}$/),
      'Tag.1.Key': 'team',
      'Tag.3.Key': 'drover-owner',
      ResourceGroupId: 'rg-data',
      NetType: 'vpc',
      VpcId: 'vpc-test',
      MasterPwd: SECRETS['emr-password'],
      'Config.2.ConfigValue': SECRETS['emr-config'],
      'HostGroup.3.GpuDriver': 'cuda9',
      'BootstrapAction.1.Name': 'packages',
      'BootstrapAction.1.ExecutionFailStrategy': 'FAILED_BLOCKED',
      'BootstrapAction.2.Name': 'agent',
      'BootstrapAction.3.Name': 'bare',
    });
    expect(JSON.parse(request.MetaStoreConf).dbPassword).toBe(SECRETS['emr-database']);
  });

  test('of a Kafka cluster says false aloud, and gives no period', async () => {
    const request = await createRequestOf({ ...SMALL, cluster_type: 'KAFKA' });
    expect(request).toMatchObject({
      HighAvailabilityEnable: 'false',
      UseLocalMetaDb: 'false',
      IsOpenPublicIp: 'false',
    });
    expect(Object.keys(request).filter((name) => /Period|AutoRenew|AutoPay/.test(name))).toEqual([]);
  });

  test("that is prepaid pays, and gives each prepaid group its own period or the cluster's", async () => {
    const request = await createRequestOf(PREPAID);
    expect(request).toMatchObject({ AutoPayOrder: 'true', Period: '12', 'HostGroup.2.AutoRenew': 'true' });
    expect([1, 2, 3].map((position) => request[`HostGroup.${position}.Period`])).toEqual(['12', '6', undefined]);
  });

  test('is followed by the modification, whose comment does not displace its custom items', async () => {
    const { bed, apply, sent } = await staged({ ...SMALL, modify_cluster_service_config: MODIFICATION });
    await apply();
    expect(bed.writes).toEqual(['CreateClusterV2', 'ModifyClusterServiceConfig']);
    expect(sent('ModifyClusterServiceConfig')[0]).toMatchObject({
      ConfigParams: MODIFICATION.config_params,
      CustomConfigParams: MODIFICATION.custom_config_params,
      Comment: MODIFICATION.comment,
      ConfigType: 'COMMON',
      RefreshHostConfig: 'true',
    });
  });
});

describe('an update', () => {
  test('creates a first task group, and then fills it with all its disk settings', async () => {
    const { bed, apply, sent, stored } = await running({ ...SMALL, host_group: [MASTER, CORE] });
    await apply({ [TASK]: group('task', 'TASK', 2) });
    expect(bed.writes).toEqual(['CreateClusterHostGroup', 'ResizeClusterV2']);
    expect(sent('ResizeClusterV2')[0]).toMatchObject({
      'HostGroup.1.HostGroupId': stored().groups[2].HostGroupId,
      'HostGroup.1.NodeCount': '2',
      'HostGroup.1.DiskType': 'cloud_essd',
      'HostGroup.1.DiskCapacity': '80',
      'HostGroup.1.DiskCount': '4',
      'HostGroup.1.SysDiskType': 'cloud_essd',
      'HostGroup.1.SysDiskCapacity': '120',
    });
  });

  test('pays for added prepaid nodes, with the period and renewal of their group', async () => {
    const { apply, sent } = await running(PREPAID);
    await apply({ 'host_group.core.node_count': 5 });
    expect(sent('ResizeClusterV2')).toMatchObject([
      {
        AutoPayOrder: 'true',
        'HostGroup.1.NodeCount': '3',
        'HostGroup.1.Period': '6',
        'HostGroup.1.AutoRenew': 'true',
      },
    ]);
  });

  test('releases by id alone, and each group with its own graceful settings', async () => {
    const graceful = { enable_graceful_decommission: true };
    const tasks = [
      group('patient', 'TASK', 2, { ...graceful, decommission_timeout: 300 }),
      group('abrupt', 'TASK', 2, { decommission_timeout: 60 }),
      group('usual', 'TASK', 2, graceful),
    ];
    const { apply, sent, idsIn } = await running({ ...SMALL, host_group: [MASTER, CORE, ...tasks] });
    const last = tasks.map(({ host_group_name: name }) => JSON.stringify(idsIn(name).slice(1)));
    await apply({ host_group: [MASTER, CORE, ...tasks.map((task) => ({ ...task, node_count: 1 }))] });
    const fields = ['InstanceIdList', 'ReleaseNumber', 'EnableGracefulDecommission', 'DecommissionTimeout'];
    expect(sent('ReleaseClusterHostGroup').map((request) => fields.map((name) => request[name]))).toEqual([
      [last[0], undefined, 'true', '300'],
      [last[1], undefined, undefined, undefined],
      [last[2], undefined, 'true', '3600'],
    ]);
  });

  test('sets configs in one call for each service, with custom items apart', async () => {
    const { apply, sent } = await running();
    const hive = config('hive.execution.engine', 'tez', { service_name: 'hive', file_name: 'hive-site.xml' });
    await apply({ configs: [config('dfs.replication', '3'), hive, config('our.key', '"a"&b=集群')] });
    const [hdfs, second, ...more] = sent('ModifyClusterServiceConfig');
    expect([hdfs.ConfigParams, hdfs.CustomConfigParams, second.ConfigParams].map((json) => JSON.parse(json))).toEqual([
      { 'hdfs-site': { 'dfs.replication': '3' } },
      { 'hdfs-site': { 'our.key': { Value: '"a"&b=集群' } } },
      { 'hive-site': { 'hive.execution.engine': 'tez' } },
    ]);
    expect([second.ServiceName, more]).toEqual(['HIVE', []]);
  });
});
