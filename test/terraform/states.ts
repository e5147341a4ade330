import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { openShell } from '../cli/shell.ts';

export const POOL = 'tencentcloud_kubernetes_node_pool';
export const LAKE = 'alicloud_emrv2_cluster';
export const SPARK = 'azurerm_hdinsight_spark_cluster';

/** Attributes in each provider's manner: blocks as lists, and zero values for what was not set. */
export const pool = (changes = {}, launch = {}) => ({
  id: 'cls-d2xdg3io#np-380ay1o8',
  cluster_id: 'cls-d2xdg3io',
  name: 'general',
  min_size: 0,
  max_size: 6,
  vpc_id: 'vpc-1',
  subnet_ids: ['subnet-1'],
  status: 'normal',
  node_count: 2,
  scaling_group_project_id: 0,
  scaling_mode: null,
  labels: {},
  zones: [],
  auto_scaling_config: [
    { instance_type: 'S5.LARGE8', password: '', key_ids: ['skey-1'], data_disk: [], spot_max_price: '', ...launch },
  ],
  ...changes,
});

export const group = (changes = {}) => ({
  node_group_name: 'master',
  node_group_type: 'MASTER',
  node_count: 1,
  instance_types: ['ecs.g7.xlarge'],
  vswitch_ids: ['vsw-1'],
  spot_strategy: '',
  with_public_ip: false,
  subscription_config: [],
  system_disk: [{ category: 'cloud_essd', size: 80, count: 0, performance_level: '' }],
  data_disks: [{ category: 'cloud_essd', size: 80, count: 3, performance_level: '' }],
  ...changes,
});

export const lake = (changes = {}) => ({
  id: 'c-b933c5aac8fe1234',
  cluster_name: 'lake',
  cluster_type: 'DATALAKE',
  release_version: 'EMR-5.17.0',
  applications: ['HDFS', 'YARN'],
  node_attributes: [{ vpc_id: 'vpc-1', zone_id: 'cn-hangzhou-i', security_group_id: 'sg-1', data_disk_kms_key_id: '' }],
  node_groups: [group()],
  ...changes,
});

export const config = (key, value) => ({
  application_name: 'HDFS',
  config_file_name: 'hdfs-site.xml',
  config_item_key: key,
  config_item_value: value,
  config_scope: '',
  node_group_id: '',
});

export const script = (script_args, selector = {}) => ({
  script_name: 'setup',
  script_path: 'oss://bucket/setup.sh',
  script_args,
  priority: 1,
  execution_moment: 'BEFORE_INSTALL',
  execution_fail_strategy: 'FAILED_BLOCK',
  node_selector: [{ node_select_type: 'CLUSTER', node_group_name: '', node_group_names: [], ...selector }],
});

export function spark(changes = {}, head = {}) {
  const node = { vm_size: 'Standard_E4_V3', username: 'ops', password: 'Canary-Node-1', subnet_id: '', ssh_keys: null };
  return {
    id: '/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/data/providers/Microsoft.HDInsight/clusters/etl',
    name: 'etl',
    resource_group_name: 'data',
    location: 'westeurope',
    cluster_version: '5.1.3000.0',
    tier: 'Standard',
    component_version: [{ spark: '3.3' }],
    gateway: [{ username: 'ambari', password: 'Canary-Gateway-1' }],
    storage_account: [
      { storage_container_id: 'https://a.blob.core.windows.net/b', storage_account_key: 'Canary', is_default: true },
    ],
    roles: [
      {
        head_node: [{ ...node, ...head }],
        worker_node: [{ ...node, target_instance_count: 3 }],
        zookeeper_node: [node],
      },
    ],
    ...changes,
  };
}

const stepOf = (key) =>
  typeof key === 'number' ? { type: 'index', value: { value: key, type: 'number' } } : { type: 'get_attr', value: key };

export function resource(type, attributes, { sensitive = [], instance = {}, ...rest } = {}) {
  const sensitive_attributes = sensitive.map((path) => path.map(stepOf));
  return {
    mode: 'managed',
    type,
    name: 'this',
    instances: [{ attributes, sensitive_attributes, ...instance }],
    ...rest,
  };
}

export const state = (...resources) => ({ version: 4, resources });

export function plan(type, change, expressions = {}, provider = {}) {
  const identity = { mode: 'managed', type, name: 'this' };
  const module = { resources: [{ ...identity, provider_config_key: 'cloud', expressions }] };
  return {
    format_version: '1.2',
    resource_changes: [{ ...identity, module_address: 'module.data["a.b"]', change }],
    configuration: {
      provider_config: { cloud: { expressions: provider } },
      root_module: { module_calls: { data: { module } } },
    },
  };
}

/** A shell whose `move` runs from-terraform on a document, and reads back what that wrote. */
export async function openMover() {
  const shell = await openShell({ sweepSeconds: 0, shortestWait: 120 });
  const out = join(shell.folder, 'out');
  async function move(document, ...args) {
    const input = typeof document === 'string' ? document : JSON.stringify(document);
    const result = await shell.drover(['from-terraform', '-', '--out', out, ...args], { input });
    const names = readdirSync(shell.folder).includes('out') ? readdirSync(out).sort() : [];
    const texts = names.map((name) => readFileSync(join(out, name), 'utf8'));
    const manifests = texts.map((text) => parse(text));
    const everything = [result.stdout, result.stderr, ...names, ...texts].join('\n');
    return { ...result, names, texts, manifests, spec: manifests[0]?.spec, everything };
  }
  return { ...shell, out, move };
}
