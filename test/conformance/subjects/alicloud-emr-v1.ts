import {
  config,
  FULL,
  gatewayOf,
  group,
  KIND,
  MODIFICATION,
  manifestOf,
  PREPAID,
  SECRETS,
  SMALL,
} from '../../alicloud-v1/specs.ts';
import { converges, local, refused, replaces, under } from '../cases.ts';
import type { Base, Benchmark, LeafCase, Subject } from '../subject.ts';

const base = (spec: object): Base => ({ manifest: { kind: KIND, region: 'cn-hangzhou', spec } });

const FULLY = { base: 'full' };
const inTask = (field: string): Partial<LeafCase> => ({ ...FULLY, at: `host_group.task.${field}` });
const MODIFY = 'modify_cluster_service_config';

/** No manifest can know these ids beforehand. Real ones are tried in the tests of configuration. */
const unknownId = (field: string, to: unknown): LeafCase => refused(to, 'same', { ...FULLY, at: `${MODIFY}.${field}` });

const GROUPS = under('host_group.*', {
  host_group_name: converges('renamed', 'same', { at: 'host_group.task.host_group_name' }),
  host_group_type: refused('CORE', undefined, inTask('host_group_type')),
  node_count: converges(5, undefined, { at: 'host_group.task.node_count' }),
  instance_type: refused('ecs.g6.2xlarge', 'refused'),
  disk_type: refused('cloud_ssd', 'refused'),
  disk_capacity: refused(200, 'refused'),
  disk_count: refused(2, 'refused'),
  sys_disk_type: refused('cloud_ssd', 'refused'),
  sys_disk_capacity: refused(200, 'refused'),
  gpu_driver: refused('cuda10', 'refused'),
  charge_type: refused('PrePaid', 'same'),
  period: refused(3, 'refused'),
  auto_renew: refused(false, 'refused', { base: 'prepaid', at: 'host_group.core.auto_renew' }),
  instance_list: local('["i-1"]', 'local'),
  enable_graceful_decommission: local(false, 'local'),
  decommission_timeout: local(60, 'local'),
});

const SOFTWARE = {
  ...under('bootstrap_action.*', {
    name: refused('renamed'),
    path: refused('oss://scripts/other.sh'),
    arg: refused('--loud', 'refused'),
    execution_target: refused('task', 'refused'),
    execution_moment: refused('AFTER_STARTED', 'refused'),
    execution_fail_strategy: refused('FAILED_CONTINUE', 'refused'),
  }),
  ...under('configs.*', {
    service_name: refused('YARN'),
    file_name: refused('core-site'),
    config_key: refused('dfs.blocksize'),
    config_value: converges('1'),
  }),
  configs: converges([...FULL.configs, config('fs.trash.interval', '60', { file_name: 'core-site.xml' })], 'refused'),
  ...under(MODIFY, {
    service_name: converges('HIVE'),
    config_params: converges('{"yarn-site": {"yarn.log-aggregation.retain-seconds": 3600}}'),
    custom_config_params: converges('{"yarn-site": {"our.queue": {"Value": "ad-hoc"}}}', 'converges'),
    group_id: unknownId('group_id', 'G-UNKNOWN'),
    host_instance_id: unknownId('host_instance_id', 'i-unknown'),
    gateway_cluster_id_list: unknownId('gateway_cluster_id_list', ['C-UNKNOWN']),
    config_type: converges('OTHER', 'converges'),
    comment: converges('Another note', 'converges'),
    refresh_host_config: converges(false, 'converges'),
  }),
  [MODIFY]: converges({ ...MODIFICATION, config_params: { secret: 'emr-params' } }, 'refused'),
};

export const SUBJECTS: Subject[] = [
  {
    kind: KIND,
    duplicateGuard: { by: 'client-token', honouredIf: 'alicloud.v1_honours_tokens' },
    bases: {
      small: base(SMALL),
      full: base(FULL),
      prepaid: { ...base(PREPAID), undeletable: true },
      gateway: {
        ...base(gatewayOf({ ref: 'parent' })),
        parents: [manifestOf(SMALL, 'parent'), manifestOf(SMALL, 'other')],
      },
    },
    secrets: { ...SECRETS, 'emr-params': '{"yarn-site": {"our.password": "Canary-Params-5"}}' },
    leaves: {
      name: converges('renamed'),
      cluster_type: replaces('KAFKA'),
      emr_ver: replaces('EMR-4.9.0'),
      option_software_list: replaces(['HBASE', 'FLUME'], 'replaces'),
      high_availability_enable: replaces(false, 'replaces'),
      eas_enable: replaces(false, 'replaces'),
      deposit_type: replaces('FULLY_MANAGED', 'same'),
      related_cluster_id: replaces({ ref: 'other' }, 'refused'),
      zone_id: replaces('cn-hangzhou-h', undefined, { with: { vswitch_id: 'vsw-test-in-cn-hangzhou-h' } }),
      vswitch_id: replaces('vsw-other', 'refused'),
      security_group_id: replaces('sg-other', 'replaces'),
      is_open_public_ip: replaces(false, 'replaces', FULLY),
      ssh_enable: replaces(false, 'replaces', FULLY),
      master_pwd: replaces({ secret: 'emr-other' }, 'replaces'),
      key_pair_name: replaces('others', 'replaces'),
      user_defined_emr_ecs_role: replaces('OtherRole', 'replaces'),
      use_local_metadb: replaces(false, 'replaces', FULLY),
      meta_store_type: replaces('dlf', 'replaces'),
      ...under('meta_store_conf', {
        db_url: replaces('jdbc:mysql://other/hive'),
        db_user_name: replaces('other'),
        db_password: replaces({ secret: 'emr-other' }),
      }),
      charge_type: replaces('PrePaid', 'same'),
      period: refused(24, 'refused', { base: 'prepaid' }),
      ...GROUPS,
      host_group: converges([...SMALL.host_group, group('spare', 'TASK', 2)]),
      'host_group.*': converges(group('task', 'TASK', 0), 'converges', { at: 'host_group.task' }),
      ...SOFTWARE,
      resource_group_id: converges('rg-other', 'refused'),
      'tags.*': converges('changed', 'converges'),
    },
    scenarios: {
      scaleOut: { 'host_group.task.node_count': 5 },
      scaleIn: { 'host_group.task.node_count': 1 },
      multiStep: {
        name: 'renamed',
        'tags.team': 'other',
        'host_group.spare': group('spare', 'TASK', 2),
        configs: [config('dfs.replication', '3')],
      },
      replace: { emr_ver: 'EMR-4.9.0' },
    },
  },
];

export const BENCHMARK: Benchmark = {
  title: 'EMR v1',
  example: 'alicloud/emr-v1-kafka',
  rateLimited: false,
  mostCheckCalls: 200,
};
