import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { KIND_NAMES } from '../../clouds/registry.ts';
import { LIMITS } from '../../model/contract/limits.ts';
import { problemView } from '../../model/contract/problems.ts';
import { ROUTES } from '../../model/contract/routes.ts';
import { Bed } from '../bed/bed.ts';
import { LAKE, lake, POOL, running, SPARK, storeSparkSecrets, TASK_NODES } from '../bed/examples.ts';

const RESOURCE = `/v1/resources/${LAKE.name}`;

async function call(bed: Bed, method: string, path: string, body?: string, headers: Record<string, string> = {}) {
  const reply = await bed.fetch(`http://bed${path}`, {
    method,
    body,
    headers,
    signal: new AbortController().signal,
    redirect: 'error',
  });
  const parsed = JSON.parse(await reply.text());
  if (reply.status >= 400) {
    expect(reply.headers.get('content-type')).toBe('application/problem+json');
    expect(problemView.parse(parsed).status).toBe(reply.status);
  }
  return { status: reply.status, body: parsed, etag: reply.headers.get('etag') ?? '' };
}

describe('a manifest', () => {
  it('may be YAML, and may leave its name to the path', async () => {
    const bed = await Bed.open();
    const { status, body } = await call(bed, 'PUT', RESOURCE, stringify({ ...LAKE, name: undefined }));
    expect([status, body.resource.name, body.operation.status]).toEqual([202, LAKE.name, 'running']);
  });

  it('gets all of its problems at once, and nothing is stored', async () => {
    const bed = await Bed.open();
    const wrong = await lake({ [TASK_NODES]: 'two', cluster_type: 'LAKE' }, { name: 'other', polcy: {}, ttl: 'soon' });
    const { status, body } = await call(bed, 'PUT', RESOURCE, JSON.stringify(wrong));
    expect([status, body.errors.map(({ path }: { path: string }) => path).sort()]).toEqual([
      422,
      ['cluster_type', 'name', TASK_NODES, 'polcy', 'ttl'],
    ]);
    expect(bed.table.items).toEqual([]);
  });

  it.each([
    ['empty', '', 400],
    ['two documents', 'a: 1\n---\nb: 2', 400],
    ['broken', '{"kind": ', 400],
    ['a list', '[]', 422],
    ['too long', `# ${'x'.repeat(LIMITS.manifestBytes)}`, 413],
    ['too deep', `${'['.repeat(5000)}${']'.repeat(5000)}`, 400],
    [
      'an alias bomb',
      `a0: &a0 [x, x]\n${Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join('\n')}`,
      400,
    ],
    ['of an unknown account', JSON.stringify({ ...LAKE, account: 'defualt' }), 422],
  ])('that is %s is refused', async (_, body, status) => {
    expect((await call(await Bed.open(), 'PUT', RESOURCE, body)).status).toBe(status);
  });
});

describe('If-Match', () => {
  it('takes the ETag, or the bare generation, and refuses a stale one', async () => {
    const { bed } = await running();
    const { etag } = await call(bed, 'GET', RESOURCE);
    const put = async (drift: string, tag: string) =>
      (await call(bed, 'PUT', RESOURCE, JSON.stringify({ ...LAKE, policy: { drift } }), { 'if-match': tag })).status;
    expect([await put('report', etag), await put('enforce', etag), await put('enforce', '"2"')]).toEqual([
      200, 412, 200,
    ]);
    expect((await call(bed, 'DELETE', RESOURCE, undefined, { 'if-match': etag })).status).toBe(412);
  });
});

describe('lists', () => {
  it('page by name and filter, and the history pages newest first', async () => {
    const { bed } = await running(LAKE, { shortestWait: 300 });
    for (const name of ['pool-c', 'pool-a', 'pool-b']) await bed.api.putResource(name, { ...POOL, name });
    const names = async (query: object) => {
      const pages = [];
      for (let next: string | null | undefined; next !== null; ) {
        const page = await bed.api.listResources({ ...query, next });
        pages.push(page.items.map(({ name }) => name).join());
        next = page.next;
      }
      return pages;
    };
    expect(await names({ limit: 2 })).toEqual(['analytics,pool-a', 'pool-b,pool-c']);
    expect(await names({ limit: 2, kind: POOL.kind })).toEqual(['pool-a,pool-b', 'pool-c']);
    expect([await names({ phase: 'ready' }), await names({ account: 'other' })]).toEqual([['analytics'], ['']]);

    for (const team of ['a', 'b']) await bed.apply(await lake({ 'tags.team': team }));
    await bed.api.deleteResource(LAKE.name);
    const generations = [];
    for await (const { generation, type } of bed.api.operations(LAKE.name)) generations.push(`${type} ${generation}`);
    expect(generations).toEqual(['delete 3', 'update 3', 'update 2', 'create 1']);
    const first = await bed.api.listOperations(LAKE.name, { limit: 3 });
    expect((await bed.api.listOperations(LAKE.name, { next: first.next ?? '' })).items).toMatchObject([
      { type: 'create' },
    ]);
  });

  it.each([`limit=${LIMITS.pageSize + 1}`, 'limit=0', 'phase=running', 'next=%00', 'kinds=x'])(
    'refuse %s',
    async (query) => {
      expect((await call(await Bed.open(), 'GET', `/v1/resources?${query}`)).status).toBe(400);
    },
  );
});

it('a misspelt parameter does not turn a forget into a delete', async () => {
  const { bed } = await running();
  expect(await call(bed, 'DELETE', `${RESOURCE}?kep=true`)).toMatchObject({
    status: 400,
    body: { detail: expect.stringContaining('did you mean keep') },
  });
});

it('a secret that is refused is not quoted', async () => {
  const bed = await Bed.open();
  for (const body of [
    'Canary',
    '{"value": Canary}',
    '{"Canary": "x"}',
    '{"value": ["Canary"]}',
    JSON.stringify({ value: 'Canary'.repeat(20_000) }),
  ]) {
    const reply = await call(bed, 'PUT', '/v1/secrets/name', body);
    expect([reply.status >= 400, JSON.stringify(reply).includes('Canary')]).toEqual([true, false]);
  }
});

describe('no input makes the API answer 500', () => {
  const odd = fc.oneof(
    fc.jsonValue({ maxDepth: 2, stringUnit: 'binary' }),
    fc.constantFrom(
      '',
      '__proto__',
      'constructor',
      -1,
      1e21,
      0.5,
      [],
      {},
      [null],
      { secret: 'x' },
      { ref: LAKE.name },
      ...KIND_NAMES,
    ),
  );

  function placesIn(value: unknown, place: string[] = []): string[][] {
    const inner =
      typeof value === 'object' && value !== null
        ? Object.entries(value).flatMap(([key, member]) => placesIn(member, [...place, key]))
        : [];
    return place.length > 0 ? [place, ...inner] : inner;
  }

  it('whatever is asked of whichever route', async () => {
    const { bed } = await running();
    const word = fc.oneof(
      fc.constantFrom(LAKE.name, 'default', 'alicloud'),
      fc.string({ minLength: 1, unit: 'binary' }).map((text) => `x${text}`),
    );
    const query = fc.dictionary(
      fc.constantFrom('limit', 'next', 'for', 'keep', 'approve', 'assume', 'region', 'parent', 'toString'),
      fc.oneof(word, fc.constantFrom('1', '3h')),
      { maxKeys: 2 },
    );
    const body = fc.oneof(
      fc.string({ unit: 'binary' }),
      odd.map((value) => JSON.stringify(value)),
      odd.map((value) => JSON.stringify({ value })),
      odd.map((reason) => JSON.stringify({ reason })),
    );
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...Object.values(ROUTES)),
        word,
        query,
        body,
        async ({ method, path }, name, parameters, text) => {
          const address = `${path.replace(/{\w+}/g, () => encodeURIComponent(name))}?${new URLSearchParams(parameters)}`;
          expect((await call(bed, method, address, text)).status, bed.logs.at(-1)).toBeLessThan(500);
        },
      ),
      { seed: 11, numRuns: 600 },
    );
  });

  it.each([LAKE, SPARK, POOL])('whatever stands anywhere in a $kind', async (example) => {
    const settings = {
      policy: { ignore: ['tags.other'] },
      timeouts: { create: '2h' },
      ttl: '8h',
      schedule: { timezone: 'UTC', rules: [{ at: '0 7 * * *', state: 'present', set: { 'tags.shift': 'day' } }] },
    };
    const whole = { ...example, ...settings };
    const bed = await Bed.open({ shortestWait: 300 });
    await storeSparkSecrets(bed);
    await bed.apply(whole);
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...placesIn(whole)),
        odd,
        fc.constantFrom(example.name, 'fresh'),
        async (place, value, name) => {
          const manifest = structuredClone({ ...whole, name });
          place.slice(0, -1).reduce((block, key) => block[key], manifest)[place.at(-1) ?? ''] = value;
          expect(
            (await call(bed, 'POST', `/v1/resources/${name}/plan`, JSON.stringify(manifest))).status,
            bed.logs.at(-1),
          ).toBeLessThan(500);
        },
      ),
      { seed: 12, numRuns: 400 },
    );
  });
});
