import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { describe, expect, it } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { DroverClient } from '../../client/index.ts';
import { ROUTES } from '../../model/contract/routes.ts';
import { GENERATED_FOLDERS, generatedFiles } from '../../scripts/generate/files.ts';
import { Bed } from '../bed/bed.ts';
import { WHOLE_EXAMPLES } from '../bed/example-files.ts';
import { SUBJECTS } from '../conformance/families.ts';

const files = await generatedFiles();
const schemaNamed = (name) => JSON.parse(files.get(`schemas/${name}`));
const example = (path) => parse(readFileSync(`examples/${path}`, 'utf8'));

it('has no stale, missing or stray generated file', () => {
  const onDisk = GENERATED_FOLDERS.flatMap((folder) => readdirSync(folder).map((name) => `${folder}/${name}`));
  const stale = [...new Set([...onDisk, ...files.keys()])].filter(
    (path) => !existsSync(path) || readFileSync(path, 'utf8').replaceAll('\r\n', '\n') !== files.get(path),
  );
  expect(stale, 'Run "npm run generate"').toEqual([]);
});

describe('the manifest schema', () => {
  const ajv = new Ajv({ allErrors: true, strictTypes: false, validateFormats: false, code: { optimize: false } });
  const validate = ajv.compile(schemaNamed('manifest.schema.json'));
  const faultsOf = (manifest) => (validate(manifest) ? [] : validate.errors.map(({ instancePath }) => instancePath));
  const spark = (spec) => {
    const manifest = example('azure/spark.yaml');
    return { ...manifest, spec: { ...manifest.spec, ...spec } };
  };

  it.each(WHOLE_EXAMPLES)('accepts examples/%s', (path) => {
    const documents = parseAllDocuments(readFileSync(`examples/${path}`, 'utf8'), { merge: true });
    expect(documents.map((document) => faultsOf(document.toJS()))).toEqual(documents.map(() => []));
  });

  it.each(SUBJECTS)('accepts every field of $kind', ({ bases }) => {
    for (const { manifest } of Object.values(bases)) expect(faultsOf({ ...manifest, name: 'any' })).toEqual([]);
  });

  it('accepts unquoted versions, null, older names, an id in any case, and an import with no spec', () => {
    const storage_account = [
      {
        storage_container_id: 'https://a.blob.core.windows.net/b',
        storage_account_id: '/SUBSCRIPTIONS/s/resourcegroups/g/providers/microsoft.storage/storageaccounts/a',
        is_default: true,
      },
    ];
    const spec = { cluster_version: 5.1, tls_min_version: 1.2, network: null, tags: { n: 42 }, storage_account };
    expect(faultsOf(spark(spec))).toEqual([]);
    expect(faultsOf({ kind: 'alicloud_emrv2_cluster', name: 'a', region: 'cn-beijing', external_id: 'c-1' })).toEqual(
      [],
    );
  });

  it.each([
    ['an unknown field', spark({ teir: 'Standard' }), '/spec'],
    ['a wrong choice', spark({ tier: 'Gold' }), '/spec/tier'],
    ['a literal password', spark({ gateway: { username: 'a', password: 'b' } }), '/spec/gateway/password'],
    ['a store with no URL', spark({ storage_account: [{ is_default: true }] }), '/spec/storage_account/0'],
    ["another kind's field", spark({ component_version: { kafka: '3.2' } }), '/spec/component_version'],
    ['a region on Azure', { ...spark({}), region: 'cn-beijing' }, '/region'],
    ['no region on Tencent', { ...example('tencent/spot.yaml'), region: undefined }, ''],
    ['an unknown kind', { ...spark({}), kind: 'spark' }, '/kind'],
  ])('flags %s', (_, manifest, place) => {
    expect(faultsOf(manifest)).toContain(place);
  });
});

describe('the OpenAPI document and the event schema', () => {
  const document = schemaNamed('openapi.json');
  const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema(document, 'api');
  const operations = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ path, method: method.toUpperCase(), ...operation })),
  );
  const faultsOf = ({ schema }, value) => {
    const inDocument = JSON.parse(JSON.stringify(schema).replaceAll('"#/', '"api#/'));
    return ajv.validate(inDocument, value) ? [] : ajv.errors;
  };

  it('lists every route, with its parameters as they are parsed', () => {
    expect(operations.map(({ operationId }) => operationId).sort()).toEqual(Object.keys(ROUTES).sort());
    expect(document.paths['/v1/resources/{name}'].delete.parameters).toMatchObject([
      { name: 'name', in: 'path', required: true },
      { name: 'keep', in: 'query', required: false, schema: { type: 'boolean', default: false } },
      ...['workspace', 'revision', 'message', 'fail_on_hold'].map((name) => ({ name, in: 'query' })),
      { name: 'If-Match', in: 'header' },
      { name: 'Idempotency-Key', in: 'header' },
    ]);
  });

  it("describes the requests, replies and events of a cluster's life", async () => {
    const bed = await Bed.open({ sweepSeconds: 0, rules: { approvals: [{ when: 'ttl != ""', approvers: ['*'] }] } });
    const exchanges = [];
    const fetch = async (url, request) => {
      const reply = await bed.fetch(url, request);
      const text = await reply.text();
      exchanges.push({ path: new URL(url).pathname, ...request, status: reply.status, reply: JSON.parse(text) });
      return new Response(text, reply);
    };
    const api = new DroverClient({ endpoint: 'http://bed', fetch });
    const manifest = example('alicloud/data-lake.yaml');
    const { name } = manifest;
    await api.plan(name, manifest);
    await bed.finished(api.putResource(name, manifest));
    await expect(api.putResource(name, { ...manifest, ttl: '1d' })).rejects.toHaveProperty('approval');
    await api.putSecret('any', 'value');
    await api.listResources();
    await api.discover('alicloud', 'default');
    await bed.finished(api.deleteResource(name));
    await api.listOperations(name);
    await expect(api.getResource(name)).rejects.toThrow();

    expect(exchanges.map(({ status }) => status)).toEqual([200, 202, 202, 200, 200, 200, 202, 200, 404]);
    for (const { path, method, body, status, reply } of exchanges) {
      const { requestBody, responses } = operations.find(
        (each) => each.method === method && new RegExp(`^${each.path.replace(/\{\w+\}/g, '[^/]+')}$`).test(path),
      );
      const { content } = status < 400 ? responses[status] : document.components.responses.Problem;
      expect(faultsOf(Object.values(content)[0], reply), path).toEqual([]);
      if (body) expect(faultsOf(requestBody.content['application/json'], JSON.parse(body)), path).toEqual([]);
    }

    const isEvent = ajv.compile(schemaNamed('event.schema.json'));
    const events = bed.events.map(({ type, detail }) => ({ source: 'drover', 'detail-type': type, detail, id: '1' }));
    expect(events.map((event) => isEvent(event))).toEqual([true, true, true, true, true]);
    expect(isEvent({ ...events[0], detail: {} })).toBe(false);
  });
});

describe('the reference', () => {
  it("gives each field's type, default and way of changing", () => {
    const page = files.get('docs/reference/tencentcloud_kubernetes_node_pool.md');
    expect(page).toContain('| `system_disk_size` | integer (20 to 2048) | `50` | in place | In GB. |');
    expect(page).toContain('| `cluster_id` | text | required | replaces |');
    expect(page).toContain('| `password` | `{ secret: NAME }` |  | replaces, write-only |');
    expect(page).toContain('| `delete_keep_instance` | boolean | `true` | no call |');
  });

  it('links each block to its own heading', () => {
    for (const text of [...files].filter(([path]) => path.startsWith('docs/reference/')).map(([, page]) => page)) {
      const anchors = [...text.matchAll(/^### (.*)$/gm)].map(([, heading]) => heading.replace(/[^\w]/g, ''));
      expect([...text.matchAll(/\]\(#(\w+)\)/g)].map(([, anchor]) => anchor).sort()).toEqual(anchors.sort());
    }
  });
});
