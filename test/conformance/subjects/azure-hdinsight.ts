import { CLUSTER_TYPES, type ClusterType } from '../../../clouds/azure/hdinsight/cluster-types.ts';
import { basesOf, DATABASE_PRODUCTS, GROUP, IDENTITY, NETWORK, SECRETS, SSH_KEY, secret } from '../../azure/bases.ts';
import type { Benchmark, LeafCase, Subject } from '../subject.ts';

type Cases = Record<string, LeafCase>;

const replaces = (to, more: Partial<LeafCase> = {}): LeafCase => ({ to, change: 'replaces', ...more });
const converges = (to, more: Partial<LeafCase> = {}): LeafCase => ({ to, change: 'converges', ...more });
const refused = (to, more: Partial<LeafCase> = {}): LeafCase => ({ to, change: 'refused', ...more });
const under = (prefix: string, cases: Cases): Cases =>
  Object.fromEntries(Object.entries(cases).map(([path, each]) => [`${prefix}.${path}`, each]));

const OTHER_PASSWORD = secret('other');
const OTHER_IDENTITY = `${IDENTITY}-other`;
const OTHER_UUID = '99999999-9999-4999-8999-999999999999';
const OTHER_ACCOUNT = `${GROUP}/Microsoft.Storage/storageAccounts/other`;
const WORKERS = 'roles.worker_node.target_instance_count';
const AUTOSCALE = 'roles.worker_node.autoscale';

function scriptCases(list: string, change: 'replaces' | 'converges'): Cases {
  return under(`${list}.*`, {
    name: { to: 'renamed', change },
    uri: { to: 'https://example.com/other.sh', change },
    parameters: { to: OTHER_PASSWORD, change, remove: change },
  });
}

function nodeCases(role: string): Cases {
  const at = (name: string): string => `roles.${role}.${name}`;
  const login = { [at('password')]: secret('ssh') };
  return under(`roles.${role}`, {
    vm_size: replaces('Standard_E16_V3'),
    username: replaces('operator'),
    password: replaces(OTHER_PASSWORD, { remove: 'replaces', removeWith: { [at('ssh_keys')]: [SSH_KEY] } }),
    ssh_keys: replaces([SSH_KEY, `${SSH_KEY}-second`], { remove: 'replaces', removeWith: login }),
    virtual_network_id: replaces(`${NETWORK}-other`, {
      with: { [at('subnet_id')]: `${NETWORK}-other/subnets/nodes` },
      remove: 'replaces',
      removeWith: { [at('subnet_id')]: null },
    }),
    subnet_id: replaces(`${NETWORK}/subnets/other`, { remove: 'refused' }),
    ...scriptCases('script_actions', 'replaces'),
  });
}

const metastoreCases = (product: string): Cases =>
  under(`metastores.${product}`, {
    server: replaces('other.database.windows.net'),
    database_name: replaces('other'),
    username: replaces('other'),
    password: replaces(OTHER_PASSWORD, { remove: 'refused' }),
  });

const workspaceCases = (field: string): Cases => ({
  [field]: converges({ log_analytics_workspace_id: OTHER_UUID, primary_key: OTHER_PASSWORD }, { remove: 'converges' }),
  [`${field}.log_analytics_workspace_id`]: converges(OTHER_UUID),
  [`${field}.primary_key`]: converges(OTHER_PASSWORD, { remove: 'refused' }),
});

const SHARED: Cases = {
  name: replaces('conformance-renamed'),
  resource_group_name: replaces('other-group'),
  location: replaces('North Europe'),
  // Only one version can be built, so the service turns any other away before the old cluster is touched.
  cluster_version: { to: '5.2', change: 'refused' },
  tier: replaces('Premium'),
  tls_min_version: replaces('1.3', { remove: 'replaces' }),
  'tags.*': converges('other', { remove: 'converges' }),
  'gateway.username': replaces('other'),
  'gateway.password': converges(OTHER_PASSWORD, { remove: 'refused' }),
  ...nodeCases('head_node'),
  ...nodeCases('worker_node'),
  ...nodeCases('zookeeper_node'),
  [WORKERS]: converges(5),
  ...under('storage_account.*', {
    storage_container_url: replaces('https://conformance.blob.core.windows.net/other'),
    storage_account_key: replaces(OTHER_PASSWORD, { remove: 'refused' }),
    is_default: replaces(true, { base: 'full', with: { 'storage_account_gen2.is_default': false } }),
    storage_account_id: replaces(OTHER_ACCOUNT, { remove: 'replaces' }),
  }),
  ...under('storage_account_gen2', {
    filesystem_id: replaces('https://lake.dfs.core.windows.net/other'),
    storage_account_id: replaces(OTHER_ACCOUNT),
    user_assigned_identity_id: replaces(OTHER_IDENTITY),
    is_default: { to: false, change: 'refused' },
  }),
  ...Object.assign({}, ...DATABASE_PRODUCTS.map(metastoreCases)),
  ...under('network', {
    connection_direction: replaces('Inbound', { with: { 'network.private_link_enabled': false }, remove: 'refused' }),
    private_link_enabled: replaces(false, { remove: 'replaces' }),
  }),
  ...under('private_link_configuration', {
    name: replaces('other'),
    group_id: replaces('gateway'),
    ...under('ip_configuration', {
      name: replaces('other'),
      primary: replaces(false, { remove: 'replaces' }),
      private_ip_address: replaces('10.0.0.9', { remove: 'replaces' }),
      private_ip_allocation_method: replaces('dynamic', { remove: 'replaces' }),
      subnet_id: replaces(`${NETWORK}/subnets/other`, { remove: 'replaces' }),
    }),
  }),
  ...under('compute_isolation', {
    compute_isolation_enabled: replaces(false, { remove: 'replaces' }),
    host_sku: replaces('ESv3-Type2', { remove: 'replaces' }),
  }),
  ...under('disk_encryption', {
    encryption_algorithm: replaces('RSA-OAEP-256', { remove: 'replaces' }),
    encryption_at_host_enabled: replaces(false, { remove: 'replaces' }),
    key_vault_key_id: replaces('https://vault.vault.azure.net/keys/disks/0002', { remove: 'replaces' }),
    key_vault_managed_identity_id: replaces(OTHER_IDENTITY, { remove: 'refused' }),
  }),
  // Azure has retired it, so no cluster is deleted for a rebuild that needs it.
  ...under('security_profile', {
    aadds_resource_id: refused(`${GROUP}/Microsoft.AAD/domainServices/other.example.com`),
    domain_name: refused('other.example.com'),
    domain_username: refused('other@example.com'),
    domain_user_password: refused(OTHER_PASSWORD, { remove: 'refused' }),
    ldaps_urls: refused(['ldaps://other.example.com:636']),
    msi_resource_id: refused(OTHER_IDENTITY),
    cluster_users_group_dns: refused(['others'], { remove: 'refused' }),
  }),
  ...workspaceCases('monitor'),
  ...workspaceCases('extension'),
};

const WEEKENDS = {
  timezone: 'UTC',
  schedule: [{ days: ['Saturday'], time: '10:00', target_instance_count: 4 }],
};

const BY_FEATURE: Record<string, Cases> = {
  'load-autoscale': {
    [`${AUTOSCALE}.capacity`]: converges(
      { min_instance_count: 2, max_instance_count: 4 },
      {
        remove: 'converges',
        removeWith: { [`${AUTOSCALE}.recurrence`]: WEEKENDS },
      },
    ),
    [`${AUTOSCALE}.capacity.min_instance_count`]: converges(2),
    [`${AUTOSCALE}.capacity.max_instance_count`]: converges(12),
  },
  'schedule-autoscale': {
    [AUTOSCALE]: converges({ recurrence: WEEKENDS }, { remove: 'converges' }),
    ...under(`${AUTOSCALE}.recurrence`, {
      timezone: converges('China Standard Time'),
      'schedule.*.days': converges(['Sunday']),
      'schedule.*.time': converges('10:30'),
      'schedule.*.target_instance_count': converges(8),
    }),
  },
  'edge-node': {
    'roles.edge_node': converges(
      {
        vm_size: 'Large',
        target_instance_count: 3,
        install_script_action: [{ name: 'a', uri: 'https://example.com/a.sh' }],
      },
      { remove: 'converges' },
    ),
    ...under('roles.edge_node', {
      target_instance_count: converges(2),
      vm_size: converges('Standard_E16_V3'),
      ...scriptCases('install_script_action', 'converges'),
      ...scriptCases('uninstall_script_actions', 'converges'),
      ...under('https_endpoints.*', {
        access_modes: converges(['WebPage', 'Api'], { remove: 'converges' }),
        destination_port: converges(9999, { remove: 'converges' }),
        disable_gateway_auth: converges(false, { remove: 'converges' }),
        private_ip_address: converges('10.0.0.31', { remove: 'converges' }),
        sub_domain_suffix: converges('alt', { remove: 'converges' }),
      }),
    }),
  },
  'encryption-in-transit': { encryption_in_transit_enabled: replaces(false, { remove: 'replaces' }) },
  zones: { zones: replaces(['2'], { remove: 'replaces' }) },
  brokers: {
    ...nodeCases('kafka_management_node'),
    'roles.kafka_management_node.username': { to: 'other', change: 'local', remove: 'local' },
    'roles.worker_node.number_of_disks_per_node': replaces(4),
    'rest_proxy.security_group_id': replaces(OTHER_UUID),
    'rest_proxy.security_group_name': replaces('others'),
  },
};

/** What Azure has retired gets a base of its own, so that the others can be rebuilt. */
function basesWithRetiredApart(type: ClusterType): Subject['bases'] {
  const { small, attached, full } = basesOf(type);
  const { extension, ...attachedSpec } = attached.manifest.spec;
  const { security_profile, ...fullSpec } = full.manifest.spec;
  const base = (spec: object) => ({ manifest: { kind: type.name, spec } });
  return {
    small,
    attached: base(attachedSpec),
    full: base(fullSpec),
    retired: base({ ...small.manifest.spec, tier: 'Premium', extension, security_profile }),
  };
}

export const SUBJECTS: Subject[] = CLUSTER_TYPES.map((type) => ({
  kind: type.name,
  duplicateGuard: { by: 'name' },
  bases: basesWithRetiredApart(type),
  secrets: SECRETS,
  leaves: Object.assign(
    { ...SHARED, [`component_version.${type.component.argument}`]: { to: '9.9', change: 'refused' } },
    ...type.features.map((feature) => BY_FEATURE[feature]),
  ),
  scenarios: {
    scaleOut: { [WORKERS]: 6 },
    scaleIn: type.features.includes('brokers') ? undefined : { [WORKERS]: 3 },
    multiStep: { 'tags.team': 'other', [WORKERS]: 6, 'gateway.password': OTHER_PASSWORD },
    replace: { 'roles.worker_node.vm_size': 'Standard_E16_V3' },
  },
}));

export const BENCHMARK: Benchmark = {
  title: 'HDInsight',
  example: 'azure/spark',
  rateLimited: true,
  mostCheckCalls: 20,
};
