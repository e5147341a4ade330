import * as z from 'zod';
import { field, inPlace, replaces, sameIgnoringCase, secret, withOutputs } from '../../../model/spec/fields.ts';
import { refusesRemoval } from '../../kit/removal.ts';
import { type ClusterType, where } from './cluster-types.ts';
import { whyNotAPassword } from './passwords.ts';
import { rolesSchema } from './roles-schema.ts';
import { identityId, resourceId, sameLocation, sameVersion, subnetId, TAG_NAME, uuid } from './spelling.ts';

const text = z.string().min(1);
const anyCase = { same: sameIgnoringCase };
const storageAccountId = resourceId('Microsoft.Storage/storageAccounts');

function storageUrl(service: 'blob' | 'dfs'): z.ZodString {
  const example = `https://ACCOUNT.${service}.core.windows.net/NAME`;
  return z
    .string()
    .regex(
      new RegExp(`^https://[a-z0-9]+(\\.[a-z0-9]+)?\\.${service}\\.[a-z0-9.-]+/[a-z0-9$][a-z0-9-]*$`),
      `must be a URL such as ${example}, in lower case with nothing after the name; a resource id will not do`,
    );
}

const blobStorage = z.strictObject({
  storage_container_url: field(storageUrl('blob'), "The container's URL.", { formerly: ['storage_container_id'] }),
  storage_account_key: field(secret.optional(), "The account's access key. A new cluster needs it."),
  is_default: field(z.boolean(), "Whether this is the cluster's default file system."),
  storage_account_id: field(storageAccountId.optional(), "The account's resource id. An outbound network needs it.", {
    ...anyCase,
    formerly: ['storage_resource_id'],
  }),
});

const lakeStorage = z.strictObject({
  filesystem_id: field(storageUrl('dfs'), "The file system's URL."),
  storage_account_id: field(storageAccountId, "The account's resource id.", {
    ...anyCase,
    formerly: ['storage_resource_id'],
  }),
  user_assigned_identity_id: field(identityId, 'The managed identity that may read and write it.', {
    ...anyCase,
    formerly: ['managed_identity_resource_id'],
  }),
  is_default: field(z.boolean(), "Whether this is the cluster's default file system."),
});

const gateway = z.strictObject({
  username: replaces(text, 'The user for Ambari and the HTTPS endpoint.'),
  password: inPlace(secret.optional(), 'Its password. A new version of the secret is rolled out by the next apply.', {
    refuses: refusesRemoval('a cluster always has a gateway login; keep it in the manifest'),
    refusesValue: whyNotAPassword,
  }),
});

const jdbcText = z.string().regex(/^[^;={}]+$/, 'becomes part of a JDBC URL, so it cannot hold ; = { or }');

const metastore = z.strictObject({
  server: field(jdbcText, "The SQL server's host name."),
  database_name: field(jdbcText, 'The database.'),
  username: field(text, 'The SQL user.'),
  password: field(secret.optional(), 'Its password. A new cluster needs it.'),
});

const metastores = z.strictObject({
  hive: field(metastore.optional(), "Hive's table definitions."),
  oozie: field(metastore.optional(), "Oozie's jobs."),
  ambari: field(metastore.optional(), "Ambari's own data."),
});

const network = z.strictObject({
  connection_direction: field(
    z.enum(['Inbound', 'Outbound']).default('Inbound'),
    'Whether the HDInsight service calls into the network, or the cluster calls out to it.',
  ),
  private_link_enabled: field(z.boolean().default(false), 'Uses Private Link. Needs `Outbound`.'),
});

const ipConfiguration = z.strictObject({
  name: field(text, 'A name for it.'),
  primary: field(z.boolean().optional(), 'Whether it is the primary one.'),
  private_ip_address: field(z.ipv4().optional(), 'The address, where it is static.'),
  private_ip_allocation_method: field(z.enum(['dynamic', 'static']).optional(), 'How the address is chosen.'),
  subnet_id: field(subnetId.optional(), 'The subnet that it comes from.', anyCase),
});

const privateLink = z.strictObject({
  name: field(text, 'A name for the configuration.'),
  group_id: field(text, 'What it leads to, such as `headnode` or `gateway`.'),
  ip_configuration: field(ipConfiguration, 'Its private address.'),
});

const computeIsolation = z.strictObject({
  compute_isolation_enabled: field(z.boolean().default(false), 'Runs the nodes on dedicated hosts.'),
  host_sku: field(text.optional(), "The hosts' SKU.", anyCase),
});

export const KEY_URL = /^(https:\/\/[^/\s]+)\/keys\/([\w-]+)\/(\w+)$/;
export const KEY_ALGORITHMS = ['RSA-OAEP', 'RSA-OAEP-256', 'RSA1_5'] as const;

const diskEncryption = z.strictObject({
  encryption_algorithm: field(z.enum(KEY_ALGORITHMS).optional(), 'How the key wraps the disk keys.'),
  encryption_at_host_enabled: field(z.boolean().default(false), 'Encrypts temporary disks and caches on the host.'),
  key_vault_key_id: field(
    z.string().regex(KEY_URL, 'must name a version: https://VAULT.vault.azure.net/keys/NAME/VERSION').optional(),
    'A key of your own.',
    anyCase,
  ),
  key_vault_managed_identity_id: field(identityId.optional(), 'The managed identity that may use it.', anyCase),
});

const securityProfile = z.strictObject({
  aadds_resource_id: field(resourceId('Microsoft.AAD/domainServices'), 'The Entra Domain Services domain.', anyCase),
  domain_name: field(text, 'Its DNS name.', anyCase),
  domain_username: field(text, 'The user that joins the nodes to it.', anyCase),
  domain_user_password: field(secret.optional(), 'Its password. A new cluster needs it.'),
  ldaps_urls: field(
    z.array(z.string().regex(/^ldaps:\/\/\S+$/, 'must start with ldaps://')).min(1),
    'The domain controllers.',
    { unordered: true },
  ),
  msi_resource_id: field(identityId, 'The managed identity that may work in the domain.', anyCase),
  cluster_users_group_dns: field(z.array(text).optional(), 'Groups whose members may use the cluster.', {
    unordered: true,
  }),
});

const workspace = z.strictObject({
  log_analytics_workspace_id: field(uuid, "The workspace's own id, not its resource id.", anyCase),
  primary_key: field(secret.optional(), "The workspace's key. Switching on or changing needs it."),
});

const restProxy = z.strictObject({
  security_group_id: field(uuid, 'The Entra group whose members may use the proxy.', anyCase),
  security_group_name: field(text, "That group's name."),
});

const tags = z.record(
  z.string().regex(TAG_NAME, 'a tag name has 1 to 512 characters, and none of < > % & \\ ? /'),
  z.string().max(256),
);

const version = z.string().regex(/^\d+(\.\d+){1,3}$/, 'must be a version such as 5.1');

export const CLUSTER_NAME = '[A-Za-z0-9][A-Za-z0-9-]{1,57}[A-Za-z0-9]';
export const GROUP_NAME = String.raw`[\p{L}\p{Nd}_().-]{0,89}[\p{L}\p{Nd}_()-]`;
export const TLS_VERSIONS = ['1.0', '1.1', '1.2', '1.3'] as const;

const address = {
  name: replaces(
    z
      .string()
      .regex(new RegExp(`^${CLUSTER_NAME}$`), 'has 3 to 59 letters, digits and hyphens, with no hyphen at an end'),
    'Becomes `NAME.azurehdinsight.net`, so it is unique across Azure.',
    anyCase,
  ),
  resource_group_name: replaces(
    z
      .string()
      .regex(new RegExp(`^${GROUP_NAME}$`, 'u'), 'has up to 90 letters, digits and _ - . ( ), and no final dot'),
    'A resource group that already exists.',
    anyCase,
  ),
  location: replaces(
    z.string().regex(/^[A-Za-z][A-Za-z0-9 ]{1,63}$/, 'must be a region such as westeurope or "West Europe"'),
    'The region, by either of its names.',
    { same: sameLocation },
  ),
};

export const OUTPUTS = ['https_endpoint', 'ssh_endpoint', 'kafka_rest_proxy_endpoint'];

export function clusterSchema(type: ClusterType) {
  const component = field(version, `The version of ${type.title}.`, { same: sameVersion });
  const cluster = z.strictObject({
    ...address,
    cluster_version: replaces(version, 'The HDInsight version. Only its first two numbers are compared.', {
      same: sameVersion,
    }),
    tier: replaces(z.enum(['Standard', 'Premium']), '`Premium` is for `security_profile`.'),
    tls_min_version: replaces(z.enum(TLS_VERSIONS).optional(), 'The oldest TLS that the gateway accepts.', {
      read: 'sometimes',
    }),
    component_version: replaces(z.strictObject({ [type.component.argument]: component }), 'What the cluster runs.'),
    tags: inPlace(tags.optional(), 'Up to 49 tags; the 50th is the mark of ownership.'),
    gateway: inPlace(gateway.optional(), 'The HTTPS login. A new cluster needs it.', {
      read: 'sometimes',
      refuses: refusesRemoval('a cluster always has a gateway login; keep it in the manifest'),
    }),
    roles: replaces(rolesSchema(type), 'The nodes.'),
    storage_account: replaces(z.array(blobStorage).optional(), 'Blob containers. They outlive the cluster.', {
      key: 'storage_container_url',
      open: true,
    }),
    storage_account_gen2: replaces(lakeStorage.optional(), 'A Data Lake Gen2 file system. It outlives the cluster.'),
    metastores: replaces(metastores.optional(), 'SQL databases of your own, which outlive the cluster.', {
      read: 'sometimes',
    }),
    network: replaces(network.optional(), 'How the cluster and the HDInsight service reach each other.', {
      resetsTo: network.parse({}),
    }),
    private_link_configuration: replaces(privateLink.optional(), 'A Private Link service in front of the cluster.'),
    compute_isolation: replaces(computeIsolation.optional(), 'Dedicated hosts.', {
      resetsTo: computeIsolation.parse({}),
    }),
    disk_encryption: replaces(diskEncryption.optional(), "Encryption of the nodes' disks.", {
      resetsTo: diskEncryption.parse({}),
    }),
    security_profile: replaces(securityProfile.optional(), 'The Enterprise Security Package, which Azure has retired.'),
    monitor: inPlace(workspace.optional(), 'Sends logs and metrics to a Log Analytics workspace.'),
    extension: inPlace(workspace.optional(), 'The Azure Monitor preview integration, which Azure has retired.'),
    ...where(type, 'encryption-in-transit', {
      encryption_in_transit_enabled: replaces(z.boolean().optional(), 'Encrypts traffic between the nodes.', {
        resetsTo: false,
      }),
    }),
    ...where(type, 'zones', {
      zones: replaces(z.array(text).optional(), 'Availability zones.', { unordered: true }),
    }),
    ...where(type, 'brokers', {
      rest_proxy: replaces(restProxy.optional(), 'The Kafka REST proxy. Needs `roles.kafka_management_node`.'),
    }),
  });
  return withOutputs(OUTPUTS, cluster);
}

export type ClusterSpec = z.infer<ReturnType<typeof clusterSchema>>;
export type Metastore = z.infer<typeof metastore>;
