import { describe, expect, test } from 'vitest';
import { factsOf, loweredFloors } from '../../../model/rules/facts.ts';
import { leavesOf } from '../../../model/spec/paths.ts';
import { shapeOf } from '../../../model/spec/shape.ts';
import { SUBJECTS } from '../../conformance/families.ts';
import { EMR, EMR_V1, POOL, PUBLIC_POOL, SPARK, scheduleOf, starterWith, taskGroup, valid } from './manifests.ts';

describe.each(SUBJECTS)('$kind', ({ kind: kindName, bases }) => {
  test.each(Object.entries(bases))('covers the nodes and types that %s declares', async (_name, base) => {
    const { kind, manifest } = await valid({ name: 'subject', ...base.manifest });
    const { mostNodes } = kind.footprint(manifest.spec);
    const declared = kind.declaredNodes(manifest.spec);
    const types = leavesOf(shapeOf(kind.schema), manifest.spec)
      .filter(
        ({ path }) =>
          path.some((name) => /^(backup_)?instance_types?$|^vm_size$/.test(name)) && !path.includes('spot_bid_prices'),
      )
      .map(({ value }) => value);

    expect(Object.keys(mostNodes)).toEqual(Object.keys(declared));
    for (const [group, nodes] of Object.entries(declared)) expect(mostNodes[group]).toBeGreaterThanOrEqual(nodes);
    expect(factsOf(kind, manifest).instance_types).toEqual([...new Set(types)].sort());
  });

  test('has a footprint for an incomplete spec', async () => {
    const { kind, manifest } = await starterWith(kindName);
    expect(factsOf(kind, { ...manifest, spec: {} })).toMatchObject({ nodes: 0, instance_types: [], prepaid: false });
  });
});

const HADOOP = 'azurerm_hdinsight_hadoop_cluster';
const KAFKA = 'azurerm_hdinsight_kafka_cluster';
const AUTOSCALE = 'roles.worker_node.autoscale';
const SUBSCRIPTION = {
  payment_type: 'Subscription',
  subscription_config: { payment_duration: 1, payment_duration_unit: 'Month' },
};
const FIXED_POOL = { enable_auto_scale: false, desired_capacity: 2 };
const upTo = (max_capacity) => ({ auto_scaling_policy: { constraints: { max_capacity } } });
const workersAt = (time, target_instance_count) => ({ days: ['Monday'], time, target_instance_count });

const NETWORK = '/subscriptions/1/resourceGroups/example/providers/Microsoft.Network/virtualNetworks/data';
const IN_A_NETWORK = Object.fromEntries(
  ['head_node', 'worker_node', 'zookeeper_node'].flatMap((role) => [
    [`roles.${role}.virtual_network_id`, NETWORK],
    [`roles.${role}.subnet_id`, `${NETWORK}/subnets/nodes`],
  ]),
);
const OUTBOUND = {
  ...IN_A_NETWORK,
  'network.connection_direction': 'Outbound',
  'storage_account."https://example.blob.core.windows.net/risk-dev-a".storage_account_id':
    '/subscriptions/1/resourceGroups/example/providers/Microsoft.Storage/storageAccounts/example',
};
const ACK = {
  ack_instance_id: 'c1',
  namespace: 'emr',
  request_cpu: 1,
  request_memory: 1,
  limit_cpu: 1,
  limit_memory: 1,
};

test.each([
  [EMR, 'with nothing special', {}, { nodes: 3, instance_types: ['ecs.g7.xlarge'], public_ip: false, prepaid: false }],
  [EMR, 'under a scaling policy', taskGroup('task', upTo(40)), { nodes: 43 }],
  [EMR, 'under a policy without a bound', taskGroup('task', { auto_scaling_policy: {} }), { nodes: 2003 }],
  [EMR, 'with an empty policy on its core', { 'node_groups.core.auto_scaling_policy': {} }, { nodes: 3 }],
  [
    EMR,
    'with pods',
    taskGroup('pods', { ack_config: ACK, instance_types: ['ecs.c7.large'] }),
    { nodes: 5, instance_types: ['ecs.g7.xlarge'] },
  ],
  [EMR, 'with one public group', { 'node_groups.master.with_public_ip': true }, { public_ip: true }],
  [EMR, 'by subscription', SUBSCRIPTION, { prepaid: true }],
  [
    EMR_V1,
    'with nothing special',
    {},
    { nodes: 3, instance_types: ['ecs.g6.xlarge'], public_ip: false, prepaid: false },
  ],
  [EMR_V1, 'with a public master', { is_open_public_ip: true }, { public_ip: true }],
  [EMR_V1, 'prepaid', { charge_type: 'PrePaid' }, { prepaid: true }],
  [EMR_V1, 'with one prepaid group', { 'host_group.core.charge_type': 'PrePaid' }, { prepaid: true }],
  [SPARK, 'with nothing special', {}, { nodes: 8, public_ip: true, prepaid: false }],
  [
    SPARK,
    'scaled by load',
    { [`${AUTOSCALE}.capacity`]: { min_instance_count: 3, max_instance_count: 20 } },
    { nodes: 25 },
  ],
  [
    SPARK,
    'scaled by the clock',
    { [`${AUTOSCALE}.recurrence`]: { timezone: 'UTC', schedule: [workersAt('08:00', 30), workersAt('18:00', 4)] } },
    { nodes: 35 },
  ],
  [
    SPARK,
    'that starts above its clock',
    { [`${AUTOSCALE}.recurrence`]: { timezone: 'UTC', schedule: [workersAt('08:00', 1)] } },
    { nodes: 8 },
  ],
  [SPARK, 'in a virtual network', IN_A_NETWORK, { public_ip: true }],
  [SPARK, 'with an outbound connection', OUTBOUND, { public_ip: false }],
  [
    HADOOP,
    'with edge nodes',
    {
      'roles.edge_node': {
        target_instance_count: 4,
        vm_size: 'Standard_D3_V2',
        install_script_action: [{ name: 'a', uri: 'https://example.com/a' }],
      },
    },
    { nodes: 12 },
  ],
  [
    KAFKA,
    'with a REST proxy',
    {
      'roles.kafka_management_node': { vm_size: 'Standard_D4_V2', password: { secret: 'ssh' } },
      rest_proxy: { security_group_id: '00000000-0000-0000-0000-000000000000', security_group_name: 'a' },
    },
    { nodes: 10 },
  ],
  [POOL, 'with nothing special', {}, { nodes: 5, instance_types: ['S5.LARGE8'], public_ip: false, prepaid: false }],
  [POOL, 'autoscaled from a size', { desired_capacity: 2 }, { nodes: 5 }],
  [POOL, 'of a fixed size', FIXED_POOL, { nodes: 2 }],
  [POOL, 'that leaves its size to the cloud', { enable_auto_scale: false }, { nodes: 5 }],
  [
    POOL,
    'with backups',
    { 'auto_scaling_config.backup_instance_types': ['S6.LARGE8'] },
    { instance_types: ['S5.LARGE8', 'S6.LARGE8'] },
  ],
  [POOL, 'with public nodes', PUBLIC_POOL, { public_ip: true }],
  [POOL, 'with bandwidth alone', { 'auto_scaling_config.internet_max_bandwidth_out': 10 }, { public_ip: false }],
  [
    POOL,
    'with prepaid nodes',
    {
      'auto_scaling_config.instance_charge_type': 'PREPAID',
      'auto_scaling_config.instance_charge_type_prepaid_period': 1,
    },
    { prepaid: true },
  ],
  [
    POOL,
    'with prepaid bandwidth',
    { 'auto_scaling_config.internet_charge_type': 'BANDWIDTH_PREPAID' },
    { prepaid: true },
  ],
])('%s %s', async (kindName, _about, values, facts) => {
  const { kind, manifest } = await starterWith(kindName, values);
  expect(factsOf(kind, manifest)).toMatchObject(facts);
});

test('one prepaid group makes an EMR v2 cluster prepaid', async () => {
  const { kind } = await starterWith(EMR);
  expect(kind.footprint({ node_groups: [{ payment_type: 'Subscription' }] }).prepaid).toBe(true);
});

describe('under a schedule', () => {
  const count = (group, nodes) => ({ [`node_groups.${group}.node_count`]: nodes });
  const THREE_GROUPS = { ...taskGroup('a'), ...taskGroup('b'), ...taskGroup('c') };

  test.each([
    ['a group counts at its largest', EMR, taskGroup('a'), [count('a', 30), count('a', 0)], { nodes: 33 }],
    [
      'rules for different groups add up',
      EMR,
      THREE_GROUPS,
      [count('a', 10), count('b', 20), count('c', 30)],
      { nodes: 63 },
    ],
    [
      'one rule switches the autoscaler on and another raises its bound',
      POOL,
      FIXED_POOL,
      [{ max_size: 90 }, { enable_auto_scale: true }],
      { nodes: 90 },
    ],
    ['a bound alone adds no node to a fixed pool', POOL, FIXED_POOL, [{ max_size: 90 }], { nodes: 2 }],
    ['a rule gives public addresses', POOL, {}, [PUBLIC_POOL], { public_ip: true }],
    [
      'a rule brings a type',
      POOL,
      {},
      [{ 'auto_scaling_config.backup_instance_types': ['S6.LARGE8'] }],
      { instance_types: ['S5.LARGE8', 'S6.LARGE8'] },
    ],
  ])('%s', async (_about, kindName, values, sets, facts) => {
    const { kind, manifest } = await starterWith(kindName, values, scheduleOf(...sets));
    expect(factsOf(kind, manifest)).toMatchObject(facts);
  });
});

const between = (min_instance_count) => ({ [AUTOSCALE]: { capacity: { min_instance_count, max_instance_count: 9 } } });
const byTheClock = { [AUTOSCALE]: { recurrence: { timezone: 'UTC', schedule: [workersAt('08:00', 2)] } } };
const WORKERS = { 'roles.worker_node.target_instance_count': 3 };
const SCALING_POOL = { enable_auto_scale: true, desired_capacity: undefined, min_size: 1 };

test.each([
  [SPARK, 'a new autoscaler below the count', WORKERS, { ...WORKERS, ...between(2) }, [['worker_node', 2]]],
  [SPARK, 'a new autoscaler at the count', WORKERS, { ...WORKERS, ...between(3) }, []],
  [SPARK, 'a new count by the clock', WORKERS, { ...WORKERS, ...byTheClock }, [['worker_node', 2]]],
  [POOL, 'switching the autoscaler on', FIXED_POOL, SCALING_POOL, [['nodes', 1]]],
  [POOL, 'a lower minimum', SCALING_POOL, { ...SCALING_POOL, min_size: 0 }, [['nodes', 0]]],
  [POOL, 'switching it off', SCALING_POOL, FIXED_POOL, []],
  [EMR, 'a new group with a policy', {}, taskGroup('task', upTo(40)), []],
])('the floors that %s lowers by %s', async (kindName, _, before, after, floors) => {
  const [stored, edited] = [await starterWith(kindName, before), await starterWith(kindName, after)];
  expect(loweredFloors(stored.kind, stored.manifest, edited.manifest)).toEqual(floors);
});

test('a rule can lower a floor', async () => {
  const stored = await starterWith(POOL, SCALING_POOL);
  const { kind, manifest } = await starterWith(POOL, SCALING_POOL, scheduleOf({ min_size: 0 }));
  expect(loweredFloors(kind, stored.manifest, manifest)).toContainEqual(['nodes', 0]);
  expect(loweredFloors(kind, manifest, manifest)).toEqual([]);
});
