import { describe, expect, test } from 'vitest';
import { NODE_POOL } from '../../clouds/tencentcloud/tke/node-pool.ts';
import { diff } from '../../model/spec/diff.ts';
import { parsed, SHAPE, small } from './specs.ts';

const FACTS = {
  lifeState: 'normal',
  groupId: 'asg-1',
  launchId: 'asc-1',
  addedByHand: 0,
  agents: [],
  machines: { all: ['ins-1', 'ins-2'], prepaid: [] },
};

function observation(edits, facts) {
  const spec = parsed(small(edits));
  const sizes = { min: spec.min_size, desired: spec.desired_capacity, max: spec.max_size };
  return { spec, facts: { ...FACTS, sizes, ...facts } };
}

/** `before` was applied, `edit` is asked for, and the cloud has since taken the values in `moved`. */
function planOf({ before = {}, edit = {}, moved = {}, facts = {} }) {
  const applied = parsed(small(before));
  const desired = parsed(small({ ...before, ...edit }));
  const observed = observation({ ...before, ...moved }, facts);
  const changes = diff(SHAPE, { desired, applied, observed: observed.spec }).filter(({ mode }) => mode === 'in-place');
  return NODE_POOL.plan({ desired, applied, observed, changes });
}

const inputsOf = (scenario) => planOf(scenario).steps.map(({ input }) => JSON.parse(JSON.stringify(input)));
const summariesOf = (scenario) => planOf(scenario).steps.map(({ summary }) => summary);

describe("a step's input holds only what the edit touches", () => {
  test.each([
    [{ node_os: 'tlinux3.1x86_64' }, { OsName: 'tlinux3.1x86_64', OsCustomizeType: 'GENERAL' }],
    [{ node_os_type: 'DOCKER_CUSTOMIZE' }, { OsName: 'tlinux2.4x86_64', OsCustomizeType: 'DOCKER_CUSTOMIZE' }],
    [{ node_os: 'img-a1b2c3d4' }, { OsName: 'img-a1b2c3d4', OsCustomizeType: '' }],
    [{ labels: { tier: 'web' } }, { Labels: [{ Name: 'tier', Value: 'web' }] }],
    [{ 'node_config.user_data': 'c3lu\nYw==\n' }, { UserScript: 'c3luYw==' }],
    [{ 'node_config.pre_start_user_script': 'c3luYw==' }, { PreStartUserScript: 'c3luYw==' }],
  ])('%j', (edit, request) => {
    expect(inputsOf({ before: { 'node_config.is_schedule': true }, edit })).toEqual([{ request }]);
  });
});

test.each([
  ['labels', { tier: 'web' }, { request: { Labels: [] } }],
  ['taints', [{ key: 'gpu', effect: 'NoSchedule' }], { request: { Taints: [] } }],
  ['tags', { team: 'web' }, { request: { Tags: [] } }],
  ['zones', ['ap-guangzhou-3'], { AutoScalingGroupId: 'asg-1', Zones: [] }],
  ['launch.data_disk', [{ disk_size: 50 }], { LaunchConfigurationId: 'asc-1', ClearDataDisks: true }],
])('removing the last of %s is sent', (path, value, input) => {
  expect(inputsOf({ before: { [path]: value }, edit: { [path]: null } })).toEqual([input]);
});

test('a cooldown of 0 is sent', () => {
  const scenario = { before: { default_cooldown: 300 }, edit: { default_cooldown: 0 } };
  expect(inputsOf(scenario)).toEqual([{ AutoScalingGroupId: 'asg-1', DefaultCooldown: 0 }]);
});

test('labels that someone else added survive an edit of the list', () => {
  const scenario = { before: { 'labels.tier': 'web' }, moved: { 'labels.theirs': 'x' }, edit: { 'labels.tier': null } };
  expect(inputsOf(scenario)).toEqual([{ request: { Labels: [{ Name: 'theirs', Value: 'x' }] } }]);
});

test('the primary instance type is sent once, and first', () => {
  expect(inputsOf({ edit: { 'launch.backup_instance_types': ['S6.LARGE8'] } })).toEqual([['S5.LARGE8', 'S6.LARGE8']]);
});

test("a move to on-demand is planned though the cloud's spot price was never declared", () => {
  const spot = { 'launch.spot_instance_type': 'one-time', 'launch.spot_max_price': '1' };
  const before = { 'launch.instance_charge_type': 'POSTPAID_BY_HOUR' };
  expect(inputsOf({ before, moved: { ...spot, 'launch.instance_charge_type': 'SPOTPAID' } })).toEqual([
    { LaunchConfigurationId: 'asc-1', InstanceChargeType: 'POSTPAID_BY_HOUR' },
  ]);
});

test("no bandwidth is refused while the cloud's undeclared public address needs it", () => {
  const bandwidth = 'launch.internet_max_bandwidth_out';
  const plan = planOf({
    before: { [bandwidth]: 5 },
    moved: { 'launch.public_ip_assigned': true },
    edit: { [bandwidth]: 0 },
  });
  expect(plan.steps).toEqual([]);
  expect(plan.refusals).toEqual([
    {
      path: ['auto_scaling_config', 'internet_max_bandwidth_out'],
      message: expect.stringContaining('public_ip_assigned'),
    },
  ]);
});

describe('with the autoscaler on', () => {
  const before = { enable_auto_scale: true };
  const moved = { desired_capacity: 5 };

  test.each([
    [{}, []],
    [{ name: 'other' }, ['Set name']],
    [{ max_size: 9 }, ['Set the bounds to 1–9 nodes']],
    [
      { max_size: 4 },
      ['Shrink from 5 to 4 nodes', 'Set the bounds to 1–4 nodes, which leaves no room for the present 5'],
    ],
    [{ desired_capacity: 3 }, ['Shrink from 5 to 3 nodes']],
    [{ enable_auto_scale: false }, ['Turn the autoscaler off', 'Shrink from 5 to 2 nodes']],
  ])('and at 5 nodes, %j plans %j', (edit, summaries) => {
    expect(summariesOf({ before, moved, edit })).toEqual(summaries);
  });
});

test('nodes are bought after the new settings, and the autoscaler starts last', () => {
  const edit = {
    enable_auto_scale: true,
    desired_capacity: 4,
    node_os: 'tlinux3.1x86_64',
    'launch.system_disk_size': 80,
  };
  expect(summariesOf({ edit })).toEqual([
    'Set system_disk_size for new nodes',
    'Set node_os',
    'Grow from 2 to 4 nodes',
    'Turn the autoscaler on',
  ]);
});

test('the security agent is installed in batches of 100, where it is missing', () => {
  const agents = Array.from({ length: 151 }, (_, index) => ({
    machine: `ins-${index}`,
    agent: index ? undefined : 'a',
  }));
  const flag = 'launch.enhanced_security_service';
  expect(summariesOf({ before: { [flag]: false }, edit: { [flag]: true }, facts: { agents } })).toEqual([
    'Install the security agent on 100 of the running nodes',
    'Install the security agent on 50 of the running nodes',
    'Set enhanced_security_service for new nodes',
  ]);
});

test.each([
  [{ desired_capacity: 1 }, []],
  [{ desired_capacity: 1, 'launch.data_disk': [{ disk_size: 50 }] }, ['outlive', 'new nodes only']],
  [{ min_size: 4, desired_capacity: null }, ['bounds exclude']],
  [{ labels: { tier: 'web' } }, ['reach running nodes']],
  [{ taints: [{ key: 'gpu', effect: 'NoExecute' }] }, ['reach running nodes']],
  [{ 'launch.system_disk_size': 80 }, ['new nodes only']],
  [{ node_os: 'tlinux3.1x86_64' }, ['new nodes only']],
  [{ 'launch.enhanced_security_service': false }, ['running nodes as well']],
  [{ desired_capacity: 3, name: 'other' }, []],
])('%j warns of %j', (edit, warnings) => {
  expect(planOf({ edit }).warnings).toEqual(warnings.map((text) => expect.stringContaining(text)));
});

describe('an edit that cannot be undone', () => {
  const prepaid = { 'launch.instance_charge_type': 'PREPAID', 'launch.instance_charge_type_prepaid_period': 1 };
  const groups = 'launch.orderly_security_group_ids';
  const isWarned = ({ warnings }) => warnings.some((warning) => warning.includes('cannot be undone'));

  test.each([
    [{}, prepaid, true],
    [prepaid, { desired_capacity: 3 }, true],
    [prepaid, { enable_auto_scale: true }, true],
    [prepaid, { 'launch.instance_charge_type_prepaid_period': 36 }, true],
    [{ [groups]: null }, { [groups]: ['sg-1'] }, true],
    [prepaid, { name: 'other', max_size: 9 }, false],
    [{}, { [groups]: ['sg-1'], desired_capacity: 3 }, false],
  ])('from %j, %j: %s', (before, edit, warned) => {
    expect(isWarned(planOf({ before, edit }))).toBe(warned);
  });

  test('includes the create of a prepaid pool', () => {
    expect([prepaid, {}].map((edits) => isWarned(NODE_POOL.planCreate(parsed(small(edits)))))).toEqual([true, false]);
  });
});

describe('a delete', () => {
  const deleting = (declared, live, facts) => NODE_POOL.planDelete(parsed(small(declared)), observation(live, facts));
  const prepaid = { machines: { all: ['ins-1', 'ins-2'], prepaid: ['ins-2'] } };

  test('keeps the machines by default, and warns of their bill', () => {
    expect(deleting({ delete_keep_instance: null })).toMatchObject({
      steps: [{ input: { keepMachines: true }, destructive: true }],
      kept: ['ins-1', 'ins-2'],
      warnings: [expect.stringContaining('keep their bill')],
    });
  });

  test("heeds the cloud's deletion protection, not the manifest's", () => {
    expect(deleting({}, { deletion_protection: true })).toMatchObject({
      steps: [],
      refusals: [{ path: ['deletion_protection'] }],
    });
    expect(deleting({ deletion_protection: true }, { deletion_protection: false }).steps).toHaveLength(1);
  });

  test('may keep a prepaid machine but never destroys one, whatever new nodes would be', () => {
    expect(deleting({}, {}, prepaid)).toMatchObject({
      steps: [],
      refusals: [{ message: expect.stringContaining('ins-2') }],
    });
    expect(deleting({ delete_keep_instance: true }, {}, prepaid).steps).toHaveLength(1);
  });
});
