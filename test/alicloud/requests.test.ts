import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { isWrite } from '../../clouds/alicloud/client/client.ts';
import { EMR_V2_API } from '../../clouds/alicloud/client/endpoints.ts';
import { EMR_V2_CLUSTER as kind } from '../../clouds/alicloud/emr-v2/cluster.ts';
import { UNPUBLISHED_ACTIONS } from '../../clouds/alicloud/emr-v2/plan/builder.ts';
import { ECS } from '../../simulators/alicloud/ecs.ts';
import { SWITCHES } from '../../simulators/alicloud/emr-v2/switches.ts';
import { COMMON_PARAMETERS } from '../../simulators/alicloud/signature.ts';
import { needFiles } from '../prerequisites.ts';
import { useCloud } from './cloud.ts';
import { Cluster, recordRequests } from './cluster.ts';
import { expectRequired, statementsIn } from './contracts.ts';
import { CONFIGURED, group, MONTHLY, ON_ACK, POLICY, PREPAID, SECRETS, SMALL, TUNED, WITH_SECRETS } from './specs.ts';

const cloud = useCloud();

const DEFINITIONS = '../shared/clouds/api-definitions/alicloud-emr-2021-03-20.json';
const MANUAL = readFileSync('docs/clouds/alicloud-emr-v2.md', 'utf8');

/** The vendor's SDK has these actions, though its list of definitions does not. */
const ONLY_IN_THE_SDK = ['DeleteNodeGroup', 'GetManagedScalingPolicy', 'UpdateNodeGroupAttributes'];

const TASK = 'node_groups.task';

/** Makes every call that the kind can make. */
async function tour() {
  const requests = recordRequests(cloud);
  const tuned = await Cluster.create(cloud, TUNED);
  await tuned.apply({
    cluster_name: 'renamed',
    deletion_protection: true,
    log_collect_strategy: '{"open":[]}',
    resource_group_id: 'rg-2',
    tags: { tier: 'gold' },
    'node_groups.master.data_disks.0.size': 600,
    'node_groups.more': { ...TUNED.node_groups[1], node_group_name: 'more' },
    [`${TASK}.graceful_shutdown`]: false,
  });
  await tuned.roll('task');
  await tuned.apply({ [TASK]: null, deletion_protection: false });
  await tuned.run(kind.planDelete(TUNED, await tuned.observe()));

  const configured = await Cluster.create(cloud, CONFIGURED);
  await kind.observe(cloud.client, configured.target, []);
  await configured.apply({ 'bootstrap_scripts.first.script_args': '-v', application_configs: null });
  await configured.apply({ bootstrap_scripts: CONFIGURED.bootstrap_scripts.toReversed() });
  await configured.apply({ payment_type: 'Subscription', subscription_config: MONTHLY });

  const prepaid = await Cluster.create(cloud, PREPAID);
  await prepaid.apply({
    [`${TASK}.payment_type`]: 'Subscription',
    [`${TASK}.node_count`]: 3,
    'subscription_config.auto_renew_duration': 3,
  });
  await kind.find(cloud.client, 'owner');
  await kind.list(cloud.client);
  await kind.missingPermissions(cloud.client);
  await kind.shortages(cloud.client, { spec: SMALL, nodes: { task: 1 }, isNew: false });
  return requests;
}

const isToEmr = ({ Version }) => Version === EMR_V2_API.version;

function departures({ Action, ...request }, definition) {
  const names = Object.keys(request).filter((name) => !COMMON_PARAMETERS.includes(name));
  const missing = definition.parameters.filter(
    ({ name, required }) => required && !names.some((given) => given.split('.')[0] === name),
  );
  const wrong = names.filter((name) => {
    const [head, position] = name.split('.');
    const type = definition.parameters.find((parameter) => parameter.name === head)?.type;
    if (type === 'Array') return !/^[1-9]\d*$/.test(position);
    // The definitions call every object Json. The SDK sends it as JSON text in these two actions, and dotted elsewhere.
    const asText = ['RunCluster', 'UpdateScript'].includes(Action);
    if (type === 'Json') return asText ? !/^[[{]/.test(request[name]) || position : !/^[A-Z]/.test(position ?? '');
    return position || !{ String: /./, Integer: /^\d+$/, Boolean: /^(true|false)$/ }[type]?.test(request[name]);
  });
  return [...missing.map(({ name }) => `${Action} lacks ${name}`), ...wrong.map((name) => `${Action} has ${name}`)];
}

test("requests keep to the vendor's definitions, but for what a plan calls unpublished", async (context) => {
  needFiles(context, DEFINITIONS);
  const definitions = JSON.parse(readFileSync(DEFINITIONS, 'utf8'));
  const requests = (await tour()).filter(isToEmr);
  const defined = requests.filter(({ Action }) => definitions[Action]);
  const others = new Set(requests.map(({ Action }) => Action).filter((action) => !definitions[action]));
  expect(others).toEqual(new Set([...UNPUBLISHED_ACTIONS, ...ONLY_IN_THE_SDK]));
  expect(new Set(defined.flatMap((request) => departures(request, definitions[request.Action])))).toEqual(
    new Set(['RunCluster has LogCollectStrategy', 'UpdateClusterAttribute has LogCollectStrategy']),
  );
});

test("the simulator needs each parameter that the vendor's definitions require", async (context) => {
  needFiles(context, DEFINITIONS);
  const definitions = JSON.parse(readFileSync(DEFINITIONS, 'utf8'));
  const samples = new Map((await tour()).filter(isToEmr).map((request) => [request.Action, request]));
  for (const request of samples.values()) await expectRequired(cloud, request, definitions[request.Action]);
});

test('the documented policy allows exactly the calls that are made, and its first statement no write', async () => {
  const [reads, writes] = statementsIn(MANUAL);
  const requests = await tour();
  const made = (write) => {
    const calls = requests.filter(({ Action }) => isWrite(Action) === write);
    return [...new Set(calls.map((call) => `${isToEmr(call) ? 'emr' : 'ecs'}:${call.Action}`))].sort();
  };
  expect(reads.Action).toEqual(made(false));
  expect(writes.Action).toEqual(made(true));
  expect(new Set(Object.values(kind.steps).map(({ action }) => `emr:${action}`))).toEqual(new Set(made(true)));
});

test('the manual lists every switch', () => {
  expect(MANUAL.match(/(?<=^\| `)alicloud\.\w+/gm)).toEqual(Object.keys({ ...SWITCHES, ...ECS.switches }));
});

async function requestOf(action, spec, edits) {
  const requests = recordRequests(cloud);
  const cluster = await Cluster.create(cloud, spec);
  if (edits) await cluster.apply(edits);
  return requests.find(({ Action }) => Action === action);
}

test('a create carries its token, tags and resource group, says false aloud, and sends nothing that is unset', async () => {
  const master = group('master', 'MASTER', 1, { with_public_ip: false });
  const request = await requestOf('RunCluster', {
    ...SMALL,
    resource_group_id: 'rg-1',
    deletion_protection: false,
    node_groups: [master],
  });
  expect(request).toMatchObject({ ClientToken: 'small', ResourceGroupId: 'rg-1', DeletionProtection: 'false' });
  expect(Object.keys(request).filter((name) => /Payment|Subscription|Scripts|Configs/.test(name))).toEqual([]);
  expect(JSON.parse(request.Tags)).toEqual([
    { Key: 'team', Value: 'data' },
    { Key: 'drover-owner', Value: 'owner' },
  ]);
  expect(JSON.parse(request.NodeGroups)).toEqual([
    {
      NodeGroupName: 'master',
      NodeGroupType: 'MASTER',
      NodeCount: 1,
      InstanceTypes: ['ecs.g7.xlarge', 'ecs.g6.xlarge'],
      VSwitchIds: ['vsw-b', 'vsw-a'],
      WithPublicIp: false,
      SystemDisk: { Category: 'cloud_essd', Size: 80 },
      DataDisks: [{ Category: 'cloud_essd', Size: 80 }],
    },
  ]);
});

test('a pay-as-you-go group of a prepaid cluster carries no period', async () => {
  const groups = JSON.parse((await requestOf('RunCluster', PREPAID)).NodeGroups);
  expect(groups.map((each) => each.SubscriptionConfig?.AutoPayOrder)).toEqual([true, true, undefined]);
});

test('a group on ACK is marked as such, and drops the instance types that Terraform demands', async () => {
  const [master, pods] = ON_ACK.node_groups;
  const request = await requestOf('RunCluster', {
    ...ON_ACK,
    node_groups: [master, { ...pods, instance_types: ['ecs.g7.xlarge'] }],
  });
  expect(JSON.parse(request.NodeGroups)[1]).toEqual({
    NodeGroupName: 'pods',
    NodeGroupType: 'TASK',
    NodeCount: 2,
    VSwitchIds: ['vsw-a'],
    IaaSType: 'K8S',
    AckConfig: expect.objectContaining({ AckInstanceId: 'c0ack', RequestCpu: 1.5 }),
  });
});

test('a first task group is created with its settings inside NodeGroup, and then filled', async () => {
  const requests = recordRequests(cloud);
  const cluster = await Cluster.create(cloud, { ...PREPAID, node_groups: PREPAID.node_groups.slice(0, 2) });
  await cluster.apply({ [TASK]: group('task', 'TASK', 2) });
  const [create, grow] = requests.filter(({ Action }) => isWrite(Action)).slice(1);
  expect(create).toMatchObject({
    'NodeGroup.InstanceTypes.2': 'ecs.g6.xlarge',
    'NodeGroup.NodeCount': '0',
    'NodeGroup.VSwitchIds.1': 'vsw-b',
    'NodeGroup.DataDisks.1.Size': '80',
    'NodeGroup.SubscriptionConfig.AutoRenewDuration': '2',
  });
  expect(grow).toMatchObject({ Action: 'IncreaseNodes', IncreaseNodeCount: '2' });
});

test('added subscription nodes are paid for and renew', async () => {
  expect(await requestOf('IncreaseNodes', PREPAID, { 'node_groups.core.node_count': 3 })).toMatchObject({
    PaymentDuration: '1',
    PaymentDurationUnit: 'Month',
    AutoPayOrder: 'true',
    AutoRenew: 'true',
  });
});

test("the policy of a group that is added later has the API's own key case", async () => {
  const edits = { 'node_groups.more': group('more', 'TASK', 1, { auto_scaling_policy: POLICY }) };
  const request = await requestOf('PutAutoScalingPolicy', SMALL, edits);
  expect(request).toMatchObject({ 'Constraints.MaxCapacity': '20', 'ScalingRules.1.TimeTrigger.LaunchTime': '01:30' });
  expect(Object.keys(request).filter((name) => /(^|\.)[a-z]/.test(name))).toEqual([]);
});

test("a config's description reaches the cloud, though the create call has no place for it", async () => {
  expect(await requestOf('UpdateApplicationConfigs', CONFIGURED)).toMatchObject({
    'ApplicationConfigs.1.ConfigDescription': 'Safer',
  });
});

test('a secret reaches the cloud as it is, and is in no plan', async () => {
  const cluster = await Cluster.create(cloud, SMALL);
  const { application_configs, bootstrap_scripts } = WITH_SECRETS;
  const { steps } = await cluster.apply({ application_configs, bootstrap_scripts });
  const { configs, scripts } = cloud.stored(cluster.target.externalId);
  expect([configs.at(-1).ConfigItemValue, scripts[0].ScriptArgs]).toEqual(Object.values(SECRETS));
  expect(
    JSON.stringify([
      steps,
      (await cluster.plan({ bootstrap_scripts: [{ ...bootstrap_scripts[0], execution_moment: 'AFTER_STARTED' }] }))
        .steps,
    ]),
  ).not.toContain('Canary');
});
