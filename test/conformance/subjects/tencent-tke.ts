import type { Base, Benchmark, Edits, LeafCase, Outcome, Subject } from '../subject.ts';

const LAUNCH = 'auto_scaling_config';

const base64 = (text: string): string => Buffer.from(text).toString('base64');

function base(spec: Edits, launch: Edits = {}): Base {
  return {
    manifest: {
      kind: 'tencentcloud_kubernetes_node_pool',
      region: 'ap-guangzhou',
      spec: {
        cluster_id: 'cls-d2xdg3io',
        name: 'workers',
        vpc_id: 'vpc-4owdpnwr',
        subnet_ids: ['subnet-4o0zd840'],
        min_size: 1,
        max_size: 6,
        desired_capacity: 2,
        enable_auto_scale: false,
        delete_keep_instance: false,
        ...spec,
        [LAUNCH]: {
          instance_type: 'S5.LARGE8',
          orderly_security_group_ids: ['sg-cm7fbbf3', 'sg-5275dorp'],
          ...('password' in launch ? {} : { key_ids: ['skey-b4vakk62'] }),
          ...launch,
        },
      },
    },
  };
}

const bases = {
  small: base({ tags: { team: 'platform' } }),
  group: base({
    wait_node_ready: true,
    scale_tolerance: 80,
    retry_policy: 'NO_RETRY',
    scaling_mode: 'WAKE_UP_STOPPED_SCALING',
    auto_update_instance_tags: true,
    multi_zone_subnet_policy: 'EQUALITY',
    zones: ['ap-guangzhou-3'],
    scaling_group_project_id: 1001,
    default_cooldown: 120,
    termination_policies: ['NEWEST_INSTANCE'],
    labels: { tier: 'general' },
    taints: [{ key: 'dedicated', value: 'batch', effect: 'NoSchedule' }],
    annotations: [{ name: 'contact', value: 'platform team' }],
    unschedulable: 1,
    node_os: 'ubuntu18.04.1x86_64',
    node_os_type: 'DOCKER_CUSTOMIZE',
  }),
  named: base({ scaling_group_name: 'workers-group' }),
  guarded: { ...base({ deletion_protection: true }), undeletable: true },
  launch: base(
    {},
    {
      password: { secret: 'node-password' },
      system_disk_type: 'CLOUD_SSD',
      system_disk_size: 100,
      data_disk: [
        {
          disk_type: 'CLOUD_HSSD',
          disk_size: 500,
          snapshot_id: 'snap-a1b2c3d4',
          delete_with_instance: true,
          encrypt: true,
          throughput_performance: 100,
        },
      ],
      internet_charge_type: 'BANDWIDTH_PACKAGE',
      internet_max_bandwidth_out: 10,
      public_ip_assigned: true,
      bandwidth_package_id: 'bwp-a1b2c3d4',
      ipv4_address_type: 'HighQualityEIP',
      enhanced_security_service: false,
      enhanced_monitor_service: false,
      cam_role_name: 'nodes',
      cdc_id: 'cluster-a1b2c3d4',
      instance_name: 'worker',
      instance_name_style: 'UNIQUE',
      host_name: 'worker',
      host_name_style: 'UNIQUE',
    },
  ),
  spot: base(
    { enable_auto_scale: true },
    {
      backup_instance_types: ['SA2.LARGE8'],
      instance_charge_type: 'SPOTPAID',
      spot_instance_type: 'one-time',
      spot_max_price: '0.50',
    },
  ),
  prepaid: base(
    { min_size: 0, desired_capacity: 0 },
    {
      instance_charge_type: 'PREPAID',
      instance_charge_type_prepaid_period: 1,
      instance_charge_type_prepaid_renew_flag: 'NOTIFY_AND_AUTO_RENEW',
    },
  ),
  gpu: base({
    node_config: {
      mount_target: '/data',
      docker_graph_path: '/data/containers',
      data_disk: [
        {
          disk_type: 'CLOUD_SSD',
          disk_size: 200,
          file_system: 'xfs',
          auto_format_and_mount: true,
          mount_target: '/scratch',
          disk_partition: '/dev/vdb',
        },
      ],
      extra_args: ['max-pods=64'],
      user_data: base64('#!/bin/sh\necho after\n'),
      pre_start_user_script: base64('#!/bin/sh\necho before\n'),
      is_schedule: false,
      desired_pod_num: 32,
      gpu_args: {
        mig_enable: true,
        driver: { name: 'driver-470.run', version: '470.182.03' },
        cuda: { name: 'cuda-11.run', version: '11.4.3' },
        cudnn: { name: 'cudnn-8.tgz', version: '8.2.4', doc_name: 'doc-8.deb', dev_name: 'dev-8.deb' },
        custom_driver: { address: 'https://example.com/driver.run' },
      },
    },
  }),
};

const both = (outcome: Outcome) => (to: unknown, rest?: Partial<LeafCase>) => ({
  to,
  change: outcome,
  remove: outcome,
  ...rest,
});
const converges = both('converges');
const replaces = both('replaces');
const local = both('local');
const required = { remove: 'refused' } as const;

function under(prefix: string, entries: Record<string, unknown>) {
  return Object.fromEntries(Object.entries(entries).map(([path, value]) => [`${prefix}.${path}`, value]));
}

const inLaunch = (edits: Edits): Edits => under(LAUNCH, edits);
const SPOT = inLaunch({ instance_charge_type: 'SPOTPAID', spot_max_price: '0.50' });
const NO_SPOT = inLaunch({ spot_instance_type: null, spot_max_price: null });
const NO_THROUGHPUT = inLaunch({ 'data_disk.0.throughput_performance': null });
const NO_PACKAGE = inLaunch({ bandwidth_package_id: null });

const launchLeaves: Record<string, LeafCase> = {
  instance_type: replaces('S6.LARGE8', required),
  backup_instance_types: converges(['S6.LARGE8', 'SA2.LARGE8']),
  system_disk_type: converges('CLOUD_BSSD'),
  system_disk_size: converges(200),
  data_disk: converges([{ disk_size: 50 }, { disk_size: 60 }]),
  'data_disk.*.disk_type': converges('CLOUD_TSSD', { removeWith: NO_THROUGHPUT }),
  'data_disk.*.disk_size': converges(600, { removeWith: NO_THROUGHPUT }),
  'data_disk.*.snapshot_id': converges('snap-e5f6a7b8'),
  'data_disk.*.delete_with_instance': converges(false),
  'data_disk.*.encrypt': converges(false),
  'data_disk.*.throughput_performance': converges(200),
  instance_charge_type: converges('POSTPAID_BY_HOUR', { base: 'spot', with: NO_SPOT, removeWith: NO_SPOT }),
  instance_charge_type_prepaid_period: converges(12, required),
  instance_charge_type_prepaid_renew_flag: converges('DISABLE_NOTIFY_AND_MANUAL_RENEW'),
  // It has one value, so the only change is to gain it.
  spot_instance_type: {
    base: 'small',
    at: `${LAUNCH}.spot_instance_type`,
    to: 'one-time',
    with: SPOT,
    change: 'converges',
    remove: 'converges',
    removeWith: SPOT,
  },
  spot_max_price: converges('0.75', required),
  internet_charge_type: converges('BANDWIDTH_POSTPAID_BY_HOUR', { with: NO_PACKAGE, removeWith: NO_PACKAGE }),
  internet_max_bandwidth_out: converges(20, { removeWith: inLaunch({ public_ip_assigned: null }) }),
  public_ip_assigned: converges(false),
  bandwidth_package_id: converges('bwp-e5f6a7b8', required),
  ipv4_address_type: converges('AntiDDoSEIP'),
  password: replaces({ secret: 'other-node-password' }, { removeWith: inLaunch({ key_ids: ['skey-b4vakk62'] }) }),
  key_ids: replaces(['skey-e5f6a7b8'], { removeWith: inLaunch({ password: { secret: 'node-password' } }) }),
  orderly_security_group_ids: converges(['sg-5275dorp', 'sg-cm7fbbf3'], required),
  enhanced_security_service: converges(true),
  enhanced_monitor_service: replaces(true),
  cam_role_name: replaces('other-nodes'),
  cdc_id: replaces('cluster-e5f6a7b8'),
  instance_name: converges('machine', { removeWith: inLaunch({ instance_name_style: null }) }),
  instance_name_style: converges('ORIGINAL'),
  host_name: converges('machine', { removeWith: inLaunch({ host_name_style: null }) }),
  host_name_style: converges('ORIGINAL'),
};

const nodeLeaves: Record<string, LeafCase> = {
  mount_target: replaces('/mnt'),
  docker_graph_path: replaces('/mnt/containers'),
  data_disk: replaces([{ disk_size: 50 }, { disk_size: 60 }]),
  'data_disk.*.disk_type': replaces('CLOUD_BSSD'),
  'data_disk.*.disk_size': replaces(300),
  'data_disk.*.file_system': replaces('ext4'),
  'data_disk.*.auto_format_and_mount': replaces(false),
  'data_disk.*.mount_target': replaces('/mnt'),
  'data_disk.*.disk_partition': replaces('/dev/vdc'),
  extra_args: replaces(['max-pods=32']),
  user_data: converges(base64('#!/bin/sh\necho later\n')),
  pre_start_user_script: converges(base64('#!/bin/sh\necho sooner\n')),
  is_schedule: replaces(true),
  desired_pod_num: replaces(64),
  'gpu_args.mig_enable': replaces(false),
  'gpu_args.driver.name': replaces('driver-525.run'),
  'gpu_args.driver.version': replaces('525.105.17'),
  'gpu_args.cuda.name': replaces('cuda-12.run'),
  'gpu_args.cuda.version': replaces('12.0.1'),
  'gpu_args.cudnn.name': replaces('cudnn-9.tgz'),
  'gpu_args.cudnn.version': replaces('9.0.0'),
  'gpu_args.cudnn.doc_name': replaces('doc-9.deb'),
  'gpu_args.cudnn.dev_name': replaces('dev-9.deb'),
  'gpu_args.custom_driver.address': replaces('https://example.com/other.run'),
};

const poolLeaves: Record<string, LeafCase> = {
  cluster_id: replaces('cls-e55paxnt', required),
  name: converges('renamed', required),
  min_size: converges(0, required),
  max_size: converges(8, required),
  desired_capacity: converges(4, { remove: 'local' }),
  enable_auto_scale: converges(true),
  wait_node_ready: local(false, { with: { scale_tolerance: null }, removeWith: { scale_tolerance: null } }),
  scale_tolerance: local(50),
  vpc_id: replaces('vpc-lceuvai4', required),
  subnet_ids: replaces(['subnet-6qqolfi7'], required),
  retry_policy: replaces('INCREMENTAL_INTERVALS'),
  scaling_mode: replaces('CLASSIC_SCALING'),
  auto_update_instance_tags: replaces(false),
  multi_zone_subnet_policy: converges('PRIORITY'),
  scaling_group_name: converges('renamed-group', required),
  zones: converges(['ap-guangzhou-4']),
  scaling_group_project_id: converges(1002),
  default_cooldown: converges(0),
  termination_policies: converges(['OLDEST_INSTANCE']),
  'labels.*': converges('batch'),
  'taints.*.key': converges('reserved', required),
  'taints.*.value': converges('spot'),
  'taints.*.effect': converges('NoExecute', required),
  taints: converges([{ key: 'spot', value: 'true', effect: 'PreferNoSchedule' }]),
  'annotations.*.name': converges('owner', required),
  'annotations.*.value': converges('data team', required),
  annotations: converges([{ name: 'owner', value: 'data team' }]),
  'tags.*': converges('data'),
  unschedulable: replaces(0),
  node_os: converges('tlinux3.1x86_64'),
  node_os_type: converges('GENERAL'),
  deletion_protection: converges(false),
  delete_keep_instance: local(true),
};

export const SUBJECTS: Subject[] = [
  {
    kind: 'tencentcloud_kubernetes_node_pool',
    duplicateGuard: { by: 'nothing' },
    bases,
    secrets: { 'node-password': 'Canary-node-1', 'other-node-password': 'Canary-node-2' },
    leaves: { ...poolLeaves, ...under(LAUNCH, launchLeaves), ...under('node_config', nodeLeaves) },
    scenarios: {
      scaleOut: { desired_capacity: 4 },
      scaleIn: { desired_capacity: 1 },
      multiStep: { min_size: 7, desired_capacity: 8, max_size: 10 },
      replace: inLaunch({ instance_type: 'S6.LARGE8' }),
    },
  },
];

export const BENCHMARK: Benchmark = {
  title: 'TKE',
  example: 'tencent/on-demand',
  rateLimited: true,
  mostCheckCalls: 40,
};
