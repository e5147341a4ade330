import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { ACTIONS, VERSIONS } from '../../clouds/tencentcloud/client/actions.ts';
import { NODE_POOL } from '../../clouds/tencentcloud/tke/node-pool.ts';
import { ACTIONS_BY_VERSION } from '../../simulators/tencentcloud/index.ts';
import { newGroup, newLaunch } from '../../simulators/tencentcloud/parameters.ts';
import { SUBJECTS } from '../conformance/subjects/tencent-tke.ts';
import { useWire } from './wire.ts';

const wire = useWire();

/** The SDK's interfaces for one product: name, then member, then its type and whether it is required. */
function modelsOf(product) {
  const folder = `${product}/v${VERSIONS[product].replaceAll('-', '')}`;
  const script = createRequire(import.meta.url).resolve(
    `tencentcloud-sdk-nodejs/tencentcloud/services/${folder}/${product}_models.js`,
  );
  const source = readFileSync(script.replace(/\.js$/, '.d.ts'), 'utf8').replace(/\/\*\*.*?\*\//gs, '');
  const membersOf = (body) =>
    [...body.matchAll(/(\w+)(\??): (.+);/g)].map(([, name, mark, type]) => [name, { type, required: !mark }]);
  const interfaces = [...source.matchAll(/export interface (\w+) \{(.*?)\}/gs)];
  const empty = [...source.matchAll(/export type (\w+) = null;()/g)];
  return Object.fromEntries(
    [...interfaces, ...empty].map(([, name, body]) => [name, Object.fromEntries(membersOf(body))]),
  );
}

const MODELS = Object.fromEntries(Object.keys(VERSIONS).map((product) => [product, modelsOf(product)]));

const jsonSchemaOf = (schema) => z.toJSONSchema(schema, { io: 'input' });

function schemaOfValue(value) {
  if (value === null) return {};
  if (Array.isArray(value)) return { type: 'array', items: { anyOf: value.map(schemaOfValue) } };
  if (typeof value !== 'object') return { type: typeof value };
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  return {
    type: 'object',
    properties: Object.fromEntries(members.map(([name, member]) => [name, schemaOfValue(member)])),
  };
}

/** Where a JSON Schema has a member or a type that the SDK's type does not. */
function departures(models, type, schema, at = type) {
  if (schema.anyOf) return schema.anyOf.flatMap((each) => departures(models, type, each, at));
  if (Array.isArray(schema.type))
    return schema.type.flatMap((each) => departures(models, type, { ...schema, type: each }, at));
  if ([undefined, 'null'].includes(schema.type)) return [];
  const [, item] = /^Array<(.+)>$/.exec(type) ?? [];
  if (item && schema.type === 'array') return departures(models, item, schema.items, at);
  if (schema.type !== 'object' || !models[type]) {
    return type.split(' | ').includes(schema.type.replace('integer', 'number')) ? [] : [`${at} is not ${schema.type}`];
  }
  return Object.entries(schema.properties ?? {}).flatMap(([name, member]) => {
    const known = models[type][name];
    return known ? departures(models, known.type, member, `${at}.${name}`) : [`${at}.${name} does not exist`];
  });
}

test('the comparison notices a wrong name and a wrong type', () => {
  const reply = { NodePool: { AutoScalingGroupId: 'asg-1', Labels: [{ Name: 1 }] } };
  expect(departures(MODELS.tke, 'DescribeClusterNodePoolDetailResponse', schemaOfValue(reply), 'reply')).toEqual([
    'reply.NodePool.AutoScalingGroupId does not exist',
    'reply.NodePool.Labels.Name is not number',
  ]);
});

test("the comparison reaches the innermost members of the client's replies", () => {
  const models = { ...MODELS.tke, CUDNN: { ...MODELS.tke.CUDNN, DocName: undefined } };
  const reply = jsonSchemaOf(ACTIONS.DescribeClusterNodePoolDetail.reply);
  expect(departures(models, 'DescribeClusterNodePoolDetailResponse', reply, 'reply')).toEqual([
    'reply.NodePool.GPUArgs.CUDNN.DocName does not exist',
  ]);
});

test.each(Object.entries(ACTIONS))('%s is sent, checked and read as the SDK defines it', (name, { product, reply }) => {
  const models = MODELS[product];
  const accepted = jsonSchemaOf(ACTIONS_BY_VERSION[VERSIONS[product]][name].parameters);
  const required = Object.entries(models[`${name}Request`]).filter(([, member]) => member.required);
  expect(departures(models, `${name}Request`, accepted)).toEqual([]);
  expect(accepted.required ?? []).toEqual(expect.arrayContaining(required.map(([member]) => member)));
  expect(departures(models, `${name}Response`, jsonSchemaOf(reply))).toEqual([]);
});

test('the two JSON strings in a create hold only what Auto Scaling defines', () => {
  expect(departures(MODELS.as, 'CreateAutoScalingGroupRequest', jsonSchemaOf(newGroup))).toEqual([]);
  expect(departures(MODELS.as, 'CreateLaunchConfigurationRequest', jsonSchemaOf(newLaunch))).toEqual([]);
});

test("the simulator's replies hold only what the SDK defines", async () => {
  const requests = [];
  wire.simulation.intercept = ({ action, write }, request) => {
    if (!write && action in ACTIONS) requests.push({ action, request });
  };
  const pools = [];
  for (const { manifest } of Object.values(SUBJECTS[0].bases)) pools.push(await wire.create(manifest.spec));
  wire.simulation.switches.set('tencentcloud.sold_out', '*');
  pools.push(await wire.create(SUBJECTS[0].bases.small.manifest.spec));
  for (const pool of pools) {
    await NODE_POOL.observe(wire.client, pool, [{ auto_scaling_config: { enhanced_security_service: false } }]);
    await NODE_POOL.observe(wire.client, pool, [], 'delete');
  }
  await NODE_POOL.list(wire.client, undefined);
  await NODE_POOL.draining.inspect(wire.client, pools[0], []);
  const { spec } = SUBJECTS[0].bases.small.manifest;
  await NODE_POOL.shortages(wire.client, { spec, nodes: { nodes: 1 }, isNew: true });
  await NODE_POOL.missingPermissions(wire.client);

  wire.simulation.intercept = undefined;
  const found = requests.flatMap(({ action, request }) => {
    const { Response } = wire.simulation.answer(request).reply.body;
    return departures(MODELS[ACTIONS[action].product], `${action}Response`, schemaOfValue(Response));
  });
  expect(new Set(requests.map(({ action }) => action)).size).toBe(17);
  expect(found).toEqual([]);
});
