// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are Drover's variables
import { readdirSync, readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { KIND_NAMES, loadKind } from '../../clouds/registry.ts';
import { manifestSchema } from '../../scripts/generate/manifest-schema.ts';
import { LAKE, POOL, SPARK } from '../bed/examples.ts';
import { SUBJECTS } from '../conformance/families.ts';

const schema = JSON.parse(JSON.stringify(manifestSchema(await Promise.all(KIND_NAMES.map(loadKind)))));
const ajv = new Ajv({ allErrors: true, strictTypes: false, validateFormats: false, code: { optimize: false } });
const validate = ajv.compile(schema);
const faultsOf = (manifest) => (validate(manifest) ? [] : validate.errors.map(({ instancePath }) => instancePath));
const withSpec = (manifest, spec) => ({ ...manifest, spec: { ...manifest.spec, ...spec } });
const overlay = (spec) => ({ extends: 'base.yaml', kind: LAKE.kind, name: 'lake', spec });

/** Each copy of `value` that has `stranger` in one place. */
function* copiesWith(value, stranger) {
  for (const [key, member] of Object.entries(typeof value === 'object' ? (value ?? {}) : {})) {
    for (const next of [stranger, ...copiesWith(member, stranger)]) {
      yield Array.isArray(value) ? value.with(Number(key), next) : { ...value, [key]: next };
    }
  }
}

const FLEET = 'examples/fleet/manifests';
const fleet = readdirSync(FLEET, { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.yaml'));

it.each(fleet)("accepts the fleet's %s", (path) => {
  expect(faultsOf(parse(readFileSync(`${FLEET}/${path}`, 'utf8'), { merge: true }))).toEqual([]);
});

it.each(SUBJECTS)('accepts a variable in place of any value of $kind', ({ bases }) => {
  const copies = Object.values(bases).flatMap(({ manifest }) => [
    ...copiesWith({ ...manifest, name: 'a' }, '${var.x}'),
  ]);
  expect(new Set(copies.flatMap(faultsOf))).toEqual(new Set());
});

it.each([
  ['a list of bases', { extends: ['a.yaml', 'b.yaml'], name: 'lake' }],
  ['a base with no name', { kind: LAKE.kind, spec: { node_attributes: { zone_id: 'cn-hangzhou-i' } } }],
  ['null for a required field', overlay({ cluster_type: null, node_attributes: null })],
  ['part of an item, and a removal', overlay({ node_groups: [{ node_group_name: 'core' }, { task: null }] })],
  ['a variable inside a name', { ...POOL, name: 'risk-${var.env}-pool' }],
  ['a variable in a key', withSpec(POOL, { labels: { '${var.domain}/tier': 'a' } })],
])('accepts %s', (_, manifest) => {
  expect(faultsOf(manifest)).toEqual([]);
});

it.each([
  ['an unknown field over a base', overlay({ clustr_type: 'OLAP' }), '/spec'],
  ['a wrong type in a base', { kind: POOL.kind, spec: { max_size: 'many' } }, '/spec/max_size'],
  ['a missing field in a whole manifest', withSpec(POOL, { vpc_id: undefined }), '/spec'],
  ['null for a required field of a whole manifest', withSpec(POOL, { vpc_id: null }), '/spec/vpc_id'],
  ['a removal with no base', withSpec(LAKE, { node_groups: [{ task: null }] }), '/spec/node_groups/0'],
  ['a whole manifest with no kind', { ...POOL, kind: undefined }, ''],
  ['an escaped variable for a choice', withSpec(SPARK, { tier: '$${var.tier}' }), '/spec/tier'],
  ['text around a variable for a block', withSpec(SPARK, { roles: 'a ${var.roles}' }), '/spec/roles'],
  ['text for a boolean', { ...POOL, policy: { protect: 'maybe' } }, '/policy/protect'],
  ['a block for a base', { extends: { path: 'a.yaml' } }, '/extends'],
])('flags %s', (_, manifest, place) => {
  expect(faultsOf(manifest)).toContain(place);
});
