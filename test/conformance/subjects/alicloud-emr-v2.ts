import * as specs from '../../alicloud/specs.ts';
import { converges, local, refused, replaces, under } from '../cases.ts';
import type { Base, Benchmark, LeafCase, Subject } from '../subject.ts';

const kind = 'alicloud_emrv2_cluster';
const { MONTHLY, LOAD_RULE, POLICY, PODS, config, group, script } = specs;

const base = (spec: object): Base => ({ manifest: { kind, region: 'cn-hangzhou', spec } });

const pairs = (list: string): Record<string, LeafCase> =>
  under(`${list}.*`, { key: converges('another'), value: converges('another', 'converges') });

const SUBSCRIPTION = under('subscription_config', {
  payment_duration_unit: local('Year'),
  payment_duration: local(3),
  auto_pay_order: local(false, 'same'),
  auto_renew: converges(false, 'converges'),
  auto_renew_duration_unit: converges('Year', 'same'),
  auto_renew_duration: converges(3, 'converges'),
});

const TASK = 'node_groups.task';
const NIGHTLY = `${TASK}.auto_scaling_policy.scaling_rules.nightly`;

const SCALING_RULE = {
  rule_name: converges('renamed'),
  trigger_type: converges('METRICS_TRIGGER', undefined, {
    with: { [`${NIGHTLY}.time_trigger`]: null, [`${NIGHTLY}.metrics_trigger`]: LOAD_RULE.metrics_trigger },
  }),
  activity_type: converges('SCALE_IN'),
  adjustment_type: converges('CHANGE_IN_CAPACITY', 'converges'),
  adjustment_value: converges(6),
  min_adjustment_value: converges(2, 'converges'),
  ...under('time_trigger', {
    launch_time: converges('2:45'),
    start_time: converges(1_810_000_000_000, 'converges'),
    end_time: converges(1_910_000_000_000, 'converges'),
    launch_expiration_time: converges(0, 'converges'),
    recurrence_type: converges('DAILY', 'converges', {
      with: { [`${NIGHTLY}.time_trigger.recurrence_value`]: '1' },
      removeWith: { [`${NIGHTLY}.time_trigger.recurrence_value`]: null },
    }),
    recurrence_value: converges('TUE', 'converges'),
  }),
  ...under('metrics_trigger', {
    time_window: converges(120),
    evaluation_count: converges(3),
    cool_down_interval: converges(0, 'converges'),
    condition_logic_operator: converges('Or', 'converges'),
    'time_constraints.*.start_time': converges('9:00', 'converges'),
    'time_constraints.*.end_time': converges('20:00:00', 'converges'),
    ...under('conditions.*', {
      metric_name: converges('yarn_resourcemanager_queue_AppsPending'),
      statistics: converges('MAX'),
      comparison_operator: converges('GE'),
      threshold: converges(0.30000000000000004),
      ...pairs('tags'),
    }),
  }),
};

const ACK = {
  ack_instance_id: refused('c0other'),
  namespace: refused('other'),
  request_cpu: converges(2),
  request_memory: converges(8),
  limit_cpu: converges(8),
  limit_memory: converges(32),
  ...pairs('node_selectors'),
  ...pairs('custom_labels'),
  ...pairs('custom_annotations'),
  ...under('tolerations.*', {
    key: converges('spot', 'converges'),
    value: converges('yes', 'converges'),
    operator: converges('Exists', 'converges'),
    effect: converges('NoExecute', 'converges'),
  }),
  ...under('pvcs.*', {
    name: converges('other'),
    path: converges('/mnt/disk2'),
    data_disk_storage_class: converges('ssd'),
    data_disk_size: converges(200),
  }),
  ...under('volumes.*', {
    name: converges('other'),
    path: converges('/tmp'),
    type: converges('EmptyDir', 'converges'),
  }),
  ...under('volume_mounts.*', { name: converges('other'), path: converges('/other') }),
  pre_start_command: converges(['true'], 'converges'),
  pod_affinity: converges('{"a":2}', 'converges'),
  pod_anti_affinity: converges('{"b":2}', 'converges'),
  node_affinity: converges('{"c":2}', 'converges'),
};

const GROUP = {
  node_group_name: converges('renamed', undefined, { at: `${TASK}.node_group_name` }),
  node_group_type: refused('GATEWAY', undefined, { at: `${TASK}.node_group_type` }),
  node_count: converges(4, undefined, { at: `${TASK}.node_count` }),
  instance_types: converges(['ecs.g6.xlarge', 'ecs.g7.xlarge'], 'refused', { at: `${TASK}.instance_types` }),
  vswitch_ids: refused(['vsw-c'], 'refused'),
  additional_security_group_ids: refused(['sg-3'], 'refused'),
  with_public_ip: refused(false, 'refused'),
  deployment_set_strategy: refused('NODE_GROUP', 'refused'),
  ...under('system_disk', {
    category: refused('cloud_ssd'),
    size: refused(120),
    performance_level: refused('PL2', 'refused'),
    count: refused(2, 'same'),
  }),
  ...under('data_disks.*', {
    category: refused('cloud_ssd'),
    size: converges(120),
    performance_level: refused('PL3', 'refused'),
    count: refused(2, 'refused'),
  }),
  payment_type: converges('Subscription', 'same', { base: 'prepaid', at: `${TASK}.payment_type` }),
  ...SUBSCRIPTION,
  spot_strategy: converges('SpotAsPriceGo', 'converges', {
    with: { [`${TASK}.spot_bid_prices`]: null },
    removeWith: { [`${TASK}.spot_bid_prices`]: null },
  }),
  'spot_bid_prices.*.instance_type': converges('ecs.g6.xlarge'),
  'spot_bid_prices.*.bid_price': converges(0.375),
  spot_instance_remedy: converges(false, 'converges'),
  node_resize_strategy: converges('PRIORITY', 'converges', {
    with: { [`${TASK}.cost_optimized_config`]: null },
    removeWith: { [`${TASK}.cost_optimized_config`]: null },
  }),
  ...under('cost_optimized_config', {
    on_demand_base_capacity: converges(0),
    on_demand_percentage_above_base_capacity: converges(50),
    spot_instance_pools: converges(1),
  }),
  'private_pool_options.match_criteria': refused('Open', 'refused'),
  'private_pool_options.private_pool_ids': refused(['crp-2'], 'refused'),
  graceful_shutdown: converges(false, 'converges'),
  auto_scaling_policy: converges({ constraints: { max_capacity: 5 } }, 'converges', {
    base: 'tuned',
    at: `${TASK}.auto_scaling_policy`,
  }),
  'auto_scaling_policy.constraints.min_capacity': converges(2, 'converges'),
  'auto_scaling_policy.constraints.max_capacity': converges(30, 'converges'),
  ...under('auto_scaling_policy.scaling_rules.*', SCALING_RULE),
  ack_config: converges({ ...PODS, tolerations: [] }, 'refused', { base: 'ack', at: 'node_groups.pods.ack_config' }),
  ...under('ack_config', ACK),
};

const CONFIG = {
  application_name: converges('YARN'),
  config_file_name: converges('core-site.xml'),
  config_item_key: converges('dfs.blocksize'),
  config_item_value: converges('1'),
  config_scope: refused('NODE_GROUP', 'same'),
  config_description: converges('Another reason', 'converges'),
  node_group_name: converges('pinned-b', 'refused'),
  node_group_id: converges('ng-pinned-b', 'refused'),
};

const SCRIPT = {
  script_name: converges('renamed'),
  script_path: converges('oss://bucket/other.sh'),
  script_args: converges('--slow', 'converges'),
  priority: local(2, 'local'),
  execution_moment: converges('AFTER_STARTED'),
  execution_fail_strategy: converges('FAILED_BLOCK'),
  ...under('node_selector', {
    node_select_type: converges('NODE', undefined, {
      with: { 'bootstrap_scripts.first.node_selector.node_names': ['master-1'] },
    }),
    node_names: converges(['pinned-a-1'], 'refused'),
    node_group_names: converges(['pinned-b'], 'converges'),
    node_group_ids: converges(['ng-pinned-b'], 'converges'),
    node_group_types: converges(['CORE', 'MASTER'], 'converges'),
  }),
};

const withoutKey = (disk: string): Partial<LeafCase> => ({
  with: { [`node_attributes.${disk}_kms_key_id`]: null },
  removeWith: { [`node_attributes.${disk}_kms_key_id`]: null },
});

const leaves: Record<string, LeafCase> = {
  cluster_name: converges('renamed'),
  cluster_type: replaces('CUSTOM'),
  release_version: replaces('EMR-5.18.0'),
  deploy_mode: replaces('NORMAL', 'replaces'),
  security_mode: replaces('NORMAL', 'replaces'),
  applications: replaces(['HADOOP-COMMON', 'HDFS']),
  resource_group_id: converges('rg-other', 'refused'),
  deletion_protection: converges(false, 'converges'),
  log_collect_strategy: converges('{"open":[],"close":["all"]}', 'refused'),
  payment_type: converges('Subscription', 'same', { base: 'small', with: { subscription_config: MONTHLY } }),
  ...SUBSCRIPTION,
  ...under('node_attributes', {
    vpc_id: replaces('vpc-2'),
    zone_id: replaces('cn-hangzhou-j'),
    security_group_id: replaces('sg-9'),
    ram_role: replaces('OtherRole', 'replaces'),
    key_pair_name: replaces('other-keys', 'refused'),
    data_disk_encrypted: replaces(false, 'replaces', withoutKey('data_disk')),
    data_disk_kms_key_id: replaces('key-3', 'replaces'),
    system_disk_encrypted: replaces(false, 'replaces', withoutKey('system_disk')),
    system_disk_kms_key_id: replaces('key-4', 'replaces'),
  }),
  'node_groups.*': converges(group('task', 'TASK', 0), 'converges', { base: 'small', at: TASK }),
  ...under('node_groups.*', GROUP),
  application_configs: converges([config('YARN', 'yarn-site.xml', 'other', '')], 'converges', {
    base: 'secrets',
    at: 'application_configs',
  }),
  ...under('application_configs.*', CONFIG),
  bootstrap_scripts: converges(specs.CONFIGURED.bootstrap_scripts.toReversed(), 'converges', {
    base: 'configured',
    at: 'bootstrap_scripts',
  }),
  ...under('bootstrap_scripts.*', SCRIPT),
  'tags.*': converges('platform', 'converges'),
};

export const SUBJECTS: Subject[] = [
  {
    kind,
    duplicateGuard: { by: 'client-token' },
    bases: {
      small: base({ ...specs.SMALL, payment_type: 'PayAsYouGo' }),
      tuned: base(specs.TUNED),
      configured: base(specs.CONFIGURED),
      secrets: base(specs.WITH_SECRETS),
      protected: { ...base(specs.PROTECTED), undeletable: true },
      prepaid: { ...base(specs.PREPAID), undeletable: true },
      ack: base(specs.ON_ACK),
    },
    secrets: specs.SECRETS,
    leaves,
    scenarios: {
      scaleOut: { [`${TASK}.node_count`]: 5 },
      scaleIn: { [`${TASK}.node_count`]: 1 },
      multiStep: {
        cluster_name: 'renamed',
        'tags.tier': 'gold',
        'node_groups.core.data_disks.0.size': 120,
        'node_groups.burst': group('burst', 'TASK', 2, { auto_scaling_policy: POLICY }),
        application_configs: [config('YARN', 'yarn-site.xml', 'yarn.acl.enable', 'true')],
        bootstrap_scripts: [script('prepare')],
        [`${TASK}.node_count`]: 3,
      },
      replace: { release_version: 'EMR-5.18.0' },
    },
  },
];

export const BENCHMARK: Benchmark = {
  title: 'EMR v2',
  example: 'alicloud/data-lake',
  rateLimited: false,
  mostCheckCalls: 200,
};
