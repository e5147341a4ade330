import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { readPurchases } from '../../clouds/tencentcloud/tke/activities.ts';
import { NODE_POOL } from '../../clouds/tencentcloud/tke/node-pool.ts';
import { closeServer, listenOnLoopback } from '../../simulators/loopback.ts';
import { needFiles } from '../prerequisites.ts';
import { findingsOf, SMALL } from './specs.ts';
import { useWire } from './wire.ts';

const FILES = ['tke', 'as'].map((product) => `../shared/clouds/api-definitions/tencent-${product}-responses.json`);
const TARGET = { externalId: 'cls-e55paxnt#np-e55paxnt' };

const wire = useWire();

beforeEach((context) => needFiles(context, ...FILES));

const samples = () => Object.assign({}, ...FILES.map((file) => JSON.parse(readFileSync(file, 'utf8'))));

/** For the tag service, of which there are no samples. */
const DENIED = { Response: { Error: { Code: 'UnauthorizedOperation', Message: 'Denied.' }, RequestId: 'none' } };

/** The real client, answered with the vendor's samples: the first of each action, unless another is chosen. */
async function replaying(chosen = {}) {
  const server = createServer(({ headers }, response) => {
    const action = headers['x-tc-action'];
    response.end(JSON.stringify(samples()[action]?.[chosen[action] ?? 0] ?? DENIED));
  });
  const endpoint = `http://127.0.0.1:${await listenOnLoopback(server, 0)}`;
  onTestFinished(() => closeServer(server));
  return wire.connect({ account: { endpoint } });
}

test('a pool, its scaling group and its launch configuration are joined into one spec', async () => {
  const observed = await NODE_POOL.observe(await replaying(), TARGET, []);

  expect(observed.spec).toEqual({
    cluster_id: 'cls-e55paxnt',
    name: 'tencent',
    min_size: 0,
    max_size: 3,
    desired_capacity: 2,
    enable_auto_scale: false,
    unschedulable: 0,
    node_os: 'tlinux2.4x86_64',
    node_os_type: 'GENERAL',
    deletion_protection: true,
    vpc_id: 'vpc-lceuvai4',
    subnet_ids: ['subnet-6qqolfi7'],
    retry_policy: 'IMMEDIATE_RETRY',
    scaling_mode: 'CLASSIC_SCALING',
    auto_update_instance_tags: false,
    multi_zone_subnet_policy: 'PRIORITY',
    scaling_group_name: 'product-asg-001',
    scaling_group_project_id: 0,
    default_cooldown: 300,
    termination_policies: ['OLDEST_INSTANCE'],
    auto_scaling_config: {
      instance_type: 'S3.MEDIUM4',
      system_disk_type: 'CLOUD_PREMIUM',
      system_disk_size: 50,
      data_disk: [
        {
          disk_type: 'CLOUD_PREMIUM',
          disk_size: 10,
          delete_with_instance: false,
          encrypt: false,
          throughput_performance: 0,
        },
      ],
      instance_charge_type: 'POSTPAID_BY_HOUR',
      internet_charge_type: 'TRAFFIC_POSTPAID_BY_HOUR',
      internet_max_bandwidth_out: 0,
      public_ip_assigned: false,
      ipv4_address_type: 'WanIP',
      enhanced_security_service: true,
      enhanced_monitor_service: true,
      cam_role_name: 'CVM_QcsRole',
      instance_name: 'ins-ubuntu-0',
      instance_name_style: 'UNIQUE',
      host_name_style: 'ORIGINAL',
    },
    node_config: {
      docker_graph_path: '/var/lib/docker',
      user_data: btoa('#!/bin/sh\ntouch /tmp/after'),
      pre_start_user_script: btoa('#!/bin/sh\ntouch /tmp/before'),
      is_schedule: true,
      desired_pod_num: 64,
      gpu_args: { mig_enable: false },
    },
  });
  expect(observed).toMatchObject({
    health: { state: 'ready' },
    owner: undefined,
    nodes: { nodes: 2 },
    outputs: {
      status: 'normal',
      node_count: 3,
      autoscaling_added_total: 2,
      manually_added_total: 1,
      launch_config_id: 'asc-e55paxnt',
      auto_scaling_group_id: 'asg-e55paxnt',
    },
  });
});

test.each([
  [0, 0],
  [1, 1],
  [1, 2],
])('group sample %i with launch sample %i imports as a valid spec', async (group, launch) => {
  const client = await replaying({ DescribeAutoScalingGroups: group, DescribeLaunchConfigurations: launch });
  expect(findingsOf((await NODE_POOL.observe(client, TARGET, [])).spec, false)).toEqual([]);
});

test('the sample pool is billed for its machines and both of their disks', async () => {
  const { spec } = await NODE_POOL.observe(await replaying(), TARGET, []);
  const [{ nodes, perNode }] = NODE_POOL.billing.groupsOf(spec);
  expect([nodes, ...perNode.map(({ article }) => article)]).toEqual([
    2,
    { type: 'machine', name: 'S3.MEDIUM4', payment: 'hourly' },
    { type: 'disk', name: 'CLOUD_PREMIUM', payment: 'hourly', gb: 50 },
    { type: 'disk', name: 'CLOUD_PREMIUM', payment: 'hourly', gb: 10 },
  ]);
});

test('the listed pool is discovered, and is not taken for one that Drover made', async () => {
  const client = await replaying();
  expect(await NODE_POOL.list(client, 'cls-e55paxnt')).toEqual([{ ...TARGET, name: '未命名', owner: undefined }]);
  expect(await NODE_POOL.find(client, 'plane:pool:1', 'cls-e55paxnt')).toEqual([]);
});

test("a worker outside the pool is not one of the pool's machines", async () => {
  const observed = await NODE_POOL.observe(await replaying(), TARGET, [], 'delete');
  expect(observed.facts.machines.all).toEqual([]);
});

test('a successful scale-out is no failure', async () => {
  expect((await readPurchases(await replaying(), 'asg-2umy3jbd')).failures).toEqual([]);
});

test('the simulator spells unset values as the samples do', async () => {
  const answers = {};
  const pool = await wire.create(SMALL, { owner: '' });
  const requests = [];
  wire.simulation.intercept = ({ action }, request) => void requests.push([action, request]);
  await NODE_POOL.observe(wire.client, pool, []);
  wire.simulation.intercept = undefined;
  for (const [action, request] of requests) answers[action] = wire.simulation.answer(request).reply.body.Response;

  const pick = (source, names) => names.map((name) => source[name]);
  const ofPool = [
    'DataDisks',
    'DockerGraphPath',
    'ExtraArgs',
    'GPUArgs',
    'ImageId',
    'Labels',
    'Annotations',
    'Tags',
    'Taints',
  ];
  const ofLaunch = ['InstanceMarketOptions', 'InstanceChargePrepaid', 'InternetAccessible', 'EnhancedService'];
  const { DescribeClusterNodePoolDetail: details, DescribeLaunchConfigurations: launches } = samples();
  expect(pick(answers.DescribeClusterNodePoolDetail.NodePool, ofPool)).toEqual(
    pick(details[0].Response.NodePool, ofPool),
  );
  expect(pick(answers.DescribeLaunchConfigurations.LaunchConfigurationSet[0], ofLaunch)).toEqual(
    pick(launches[0].Response.LaunchConfigurationSet[0], ofLaunch),
  );
});
