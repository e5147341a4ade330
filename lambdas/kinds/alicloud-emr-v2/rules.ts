import { MOST_TAGS } from '../../clouds/alicloud/tags.ts';
import { itemKey, type Path } from '../../spec/paths.ts';
import type { Problem } from '../kind.ts';
import { groupIn } from './facts.ts';
import { hasOwnTerms, isPrepaid, startsPrepaid } from './payment.ts';
import type { Spec } from './schema/cluster.ts';
import type { Group } from './schema/groups.ts';
import type { ScalingPolicy } from './schema/scaling.ts';
import { ADDED_BY_THE_SERVICE, CONFIG_KEY, type Config, type Script } from './schema/software.ts';

/** Whether the rule is broken, the dotted field that it is about, and the fix. */
type Check = [broken: unknown, field: string, message: string];

const EXCLUSIVE_APPLICATIONS = [
  ['SPARK2', 'SPARK3'],
  ['HDFS', 'OSS-HDFS'],
];

function problems(block: Path, checks: Check[]): Problem[] {
  return checks
    .filter(([broken]) => broken)
    .map(([, field, message]) => ({ path: [...block, ...field.split('.')], message }));
}

export function installs(spec: Spec, application: string): boolean {
  return spec.applications.some((name) => name.toUpperCase() === application);
}

export function rules(spec: Spec): Problem[] {
  const nodes = spec.node_attributes;
  return [
    ...problems(
      [],
      [
        [spec.subscription_config && !isPrepaid(spec), 'subscription_config', 'needs payment_type: Subscription'],
        [
          nodes.data_disk_kms_key_id && !nodes.data_disk_encrypted,
          'node_attributes.data_disk_kms_key_id',
          'needs data_disk_encrypted: true',
        ],
        [
          nodes.system_disk_kms_key_id && !nodes.system_disk_encrypted,
          'node_attributes.system_disk_kms_key_id',
          'needs system_disk_encrypted: true',
        ],
      ],
    ),
    ...spec.node_groups.flatMap((group) => groupRules(spec, group)),
    ...(spec.application_configs ?? []).flatMap((config) => configRules(spec, config)),
    ...(spec.bootstrap_scripts ?? []).flatMap((script) => selectorRules(spec, script)),
  ];
}

function groupRules(spec: Spec, group: Group): Problem[] {
  const at = ['node_groups', group.node_group_name];
  const { node_group_type: type, ack_config: pods, spot_strategy = 'NoSpot', spot_bid_prices: bids = [] } = group;
  const prepaid = startsPrepaid(spec, group);
  const elastic = type === 'TASK' && !prepaid;
  const notElastic = 'is for TASK groups with payment_type: PayAsYouGo';
  const hasLimit = spot_strategy === 'SpotWithPriceLimit';
  const disks = [['system_disk', group.system_disk] as const, ['data_disks.0', group.data_disks?.[0]] as const];
  return [
    ...problems(at, [
      [!pods && !group.instance_types, 'instance_types', 'is required unless the group has an ack_config'],
      [prepaid && !isPrepaid(spec), 'payment_type', "needs the cluster's payment_type to be Subscription too"],
      [
        isPrepaid(spec) && !prepaid && (type === 'MASTER' || type === 'CORE'),
        'payment_type',
        `must be Subscription for the ${type} group of a Subscription cluster`,
      ],
      [group.subscription_config && !prepaid, 'subscription_config', 'needs payment_type: Subscription'],
      [spot_strategy !== 'NoSpot' && !elastic, 'spot_strategy', notElastic],
      [group.auto_scaling_policy && !elastic, 'auto_scaling_policy', notElastic],
      [hasLimit && bids.length === 0, 'spot_bid_prices', 'is required with spot_strategy: SpotWithPriceLimit'],
      [!hasLimit && bids.length > 0, 'spot_bid_prices', 'needs spot_strategy: SpotWithPriceLimit'],
      [
        group.cost_optimized_config && group.node_resize_strategy !== 'COST_OPTIMIZED',
        'cost_optimized_config',
        'needs node_resize_strategy: COST_OPTIMIZED',
      ],
      [pods && pods.request_cpu > pods.limit_cpu, 'ack_config.request_cpu', 'cannot be more than limit_cpu'],
      [
        pods && pods.request_memory > pods.limit_memory,
        'ack_config.request_memory',
        'cannot be more than limit_memory',
      ],
      ...disks.map(
        ([field, disk]): Check => [
          disk?.performance_level && disk.category !== 'cloud_essd',
          `${field}.performance_level`,
          'is for the category cloud_essd only; remove it',
        ],
      ),
    ]),
    ...policyRules([...at, 'auto_scaling_policy'], group.auto_scaling_policy ?? {}),
  ];
}

function policyRules(at: Path, { constraints = {}, scaling_rules = [] }: ScalingPolicy): Problem[] {
  const { min_capacity = 0, max_capacity = 2000 } = constraints;
  const ofRules = scaling_rules.flatMap(({ rule_name, trigger_type, time_trigger: clock, metrics_trigger: load }) => {
    const timed = trigger_type === 'TIME_TRIGGER';
    return problems(
      [...at, 'scaling_rules', rule_name],
      [
        [timed ? !clock : !load, timed ? 'time_trigger' : 'metrics_trigger', `is required with ${trigger_type}`],
        [
          timed ? load : clock,
          timed ? 'metrics_trigger' : 'time_trigger',
          `is not used with ${trigger_type}; remove it`,
        ],
        [
          clock?.end_time && clock.end_time <= (clock.start_time ?? 0),
          'time_trigger.end_time',
          'must be after start_time',
        ],
        [clock?.recurrence_value && !clock.recurrence_type, 'time_trigger.recurrence_value', 'needs a recurrence_type'],
      ],
    );
  });
  return [
    ...problems(at, [[min_capacity > max_capacity, 'constraints.min_capacity', 'cannot be more than max_capacity']]),
    ...ofRules,
  ];
}

function noSuchGroup(spec: Spec, name: string | undefined): string {
  return `names ${name}, which is none of the node groups: ${spec.node_groups.map((group) => group.node_group_name).join(', ')}`;
}

function configRules(spec: Spec, config: Config): Problem[] {
  const { node_group_name: name, node_group_id: id } = config;
  const scoped = config.config_scope === 'NODE_GROUP';
  return problems(
    ['application_configs', itemKey(CONFIG_KEY, config)],
    [
      [scoped && !name && !id, 'node_group_name', 'is required with config_scope: NODE_GROUP'],
      [!scoped && (name || id), 'config_scope', 'must be NODE_GROUP for an item that names a group'],
      [name && id, 'node_group_id', 'says again what node_group_name says; keep one'],
      [name && !groupIn(spec, name), 'node_group_name', noSuchGroup(spec, name)],
    ],
  );
}

function selectorRules(spec: Spec, { script_name, node_selector: selector }: Script): Problem[] {
  const type = selector.node_select_type;
  const groupFields = (['node_group_names', 'node_group_ids', 'node_group_types'] as const).filter(
    (field) => selector[field]?.length,
  );
  const unknown = selector.node_group_names?.find((name) => !groupIn(spec, name));
  return problems(
    ['bootstrap_scripts', script_name, 'node_selector'],
    [
      [type === 'NODE' && !selector.node_names?.length, 'node_names', 'is required with node_select_type: NODE'],
      [type !== 'NODE' && selector.node_names?.length, 'node_names', 'needs node_select_type: NODE'],
      [
        type === 'NODE_GROUP' && groupFields.length === 0,
        'node_select_type',
        'needs node_group_names, node_group_types or node_group_ids',
      ],
      ...groupFields.map((field): Check => [type !== 'NODE_GROUP', field, 'needs node_select_type: NODE_GROUP']),
      [unknown, 'node_group_names', noSuchGroup(spec, unknown)],
    ],
  );
}

export function createRules(spec: Spec): Problem[] {
  const masters = spec.node_groups.filter(({ node_group_type }) => node_group_type === 'MASTER');
  const highlyAvailable = spec.deploy_mode === 'HA';
  return [
    ...problems(
      [],
      [
        [masters.length !== 1, 'node_groups', `needs one MASTER group, and has ${masters.length}`],
        [isPrepaid(spec) && !hasOwnTerms(spec), 'subscription_config', 'is required with payment_type: Subscription'],
        [
          highlyAvailable && !installs(spec, 'ZOOKEEPER'),
          'applications',
          'must include ZOOKEEPER with deploy_mode: HA',
        ],
        [
          Object.keys(spec.tags ?? {}).length === MOST_TAGS,
          'tags',
          `has room for ${MOST_TAGS - 1}, since Drover adds a tag of its own`,
        ],
        ...EXCLUSIVE_APPLICATIONS.map(
          (pair): Check => [
            pair.every((name) => installs(spec, name)),
            'applications',
            `cannot have both ${pair.join(' and ')}; keep one`,
          ],
        ),
      ],
    ),
    ...masters.flatMap(({ node_group_name, node_count }) =>
      problems(
        ['node_groups', node_group_name],
        [
          [highlyAvailable && node_count < 3, 'node_count', 'must be at least 3 with deploy_mode: HA'],
          [!highlyAvailable && node_count < 1, 'node_count', 'must be at least 1 for the MASTER group'],
        ],
      ),
    ),
    ...spec.node_groups.flatMap(newGroupRules),
    ...(spec.application_configs ?? []).flatMap((config) => {
      const name = config.application_name.toUpperCase();
      return problems(
        ['application_configs', itemKey(CONFIG_KEY, config)],
        [
          [
            !installs(spec, name) && !ADDED_BY_THE_SERVICE.includes(name),
            'application_name',
            `names ${name}, which is not in applications`,
          ],
        ],
      );
    }),
  ];
}

export function newGroupRules(group: Group): Problem[] {
  const required = 'is required unless the group has an ack_config';
  return problems(
    ['node_groups', group.node_group_name],
    [
      [!group.ack_config && !group.system_disk, 'system_disk', required],
      [!group.ack_config && !group.data_disks?.length, 'data_disks', required],
    ],
  );
}

/** The places that name a group by an id, which no other cluster will have. */
export function groupIdUses(spec: Spec): Path[] {
  const configs = (spec.application_configs ?? []).filter((config) => config.node_group_id);
  const scripts = (spec.bootstrap_scripts ?? []).filter((script) => script.node_selector.node_group_ids?.length);
  return [
    ...configs.map((config) => ['application_configs', itemKey(CONFIG_KEY, config), 'node_group_id']),
    ...scripts.map((script) => ['bootstrap_scripts', script.script_name, 'node_selector', 'node_group_ids']),
  ];
}
