import { describe, expect, it } from 'vitest';
import { Bed, DAY, HOUR, MINUTE } from '../bed/bed.ts';
import { LAKE, lake, running, TASK_NODES, viewsOf } from '../bed/examples.ts';

const NAME = LAKE.name;
const under = async (policy: object) => running(await lake({}, { policy }));
const RETAGGED = { tags: { team: 'intruders' } };

describe('policy.drift', () => {
  it('report shows each field with its values and first sighting, and writes only when applied', async () => {
    const { bed, meddle, status, object } = await under({ drift: 'report' });
    await meddle(RETAGGED);
    await bed.sweep();
    const since = new Date(bed.clock.now).toISOString();
    await bed.advance(DAY);
    expect(await status()).toMatchObject({
      phase: 'drifted',
      drift: [{ path: 'tags.team', declared: 'data-platform', found: 'intruders', since }],
    });
    expect([bed.writes, bed.events.map(({ type }) => type)]).toEqual([[], ['Drift Found']]);

    await bed.apply(await lake({}, { policy: { drift: 'report' } }));
    expect([(await status()).phase, object()?.tags.team]).toEqual(['ready', 'data-platform']);
  });

  it('correct mends a tag and lost nodes, and leaves added nodes until someone applies', async () => {
    const { bed, meddle, status, object, history } = await running();
    await meddle({ ...RETAGGED, nodes: { core: 2, task: 6 } });
    await bed.advance(2 * HOUR);
    expect(object()).toMatchObject({ tags: { team: 'data-platform' }, nodes: { core: 3, task: 6 } });
    expect(await status()).toMatchObject({
      phase: 'drifted',
      drift: [{ path: TASK_NODES, declared: 2, found: 6, reason: expect.stringContaining('remove') }],
    });
    expect((await history()).map(({ requested_by }) => requested_by).slice(0, -1)).toEqual(['drover:drift']);

    await bed.apply(LAKE);
    expect([(await status()).phase, object()?.nodes.task]).toEqual(['ready', 2]);
  });

  it('correct reports a vanished cluster, which an apply builds again', async () => {
    const { bed, destroy, status } = await running();
    await destroy();
    await bed.advance(HOUR);
    expect(await status()).toMatchObject({ phase: 'drifted', drift: [{ path: '(object)', found: 'absent' }] });
    expect([bed.writes, (await bed.api.plan(NAME, LAKE)).action]).toEqual([[], 'create']);
    await bed.apply(LAKE);
    expect([(await status()).phase, bed.simulation.inventory().length]).toEqual(['ready', 1]);
  });

  it('enforce also shrinks and rebuilds', async () => {
    const { bed, meddle, destroy, status } = await under({ drift: 'enforce' });
    await meddle({ nodes: { task: 6 } });
    await bed.advance(HOUR);
    await destroy();
    await bed.advance(HOUR);
    expect([bed.writes, (await status()).phase]).toEqual([['DecreaseNodes', 'RunCluster'], 'ready']);
  });

  it('never replaces without consent', async () => {
    const { bed, object } = await running();
    const external_id = object()?.id;
    await bed.finished(bed.api.deleteResource(NAME, { keep: true }));
    const other = await lake({ release_version: 'EMR-5.18.0' }, { external_id, policy: { drift: 'enforce' } });
    await bed.finished(bed.api.importResource(NAME, other));
    await bed.advance(HOUR);
    expect((await viewsOf(bed).status()).drift).toMatchObject([
      { path: 'release_version', reason: expect.stringContaining('consent') },
    ]);
    expect(bed.writes).toEqual([]);
  });

  it('leaves tags that were never declared', async () => {
    const { bed, meddle, status } = await under({ drift: 'enforce' });
    await meddle({ tags: { 'cost-centre': '42' } });
    await bed.advance(HOUR);
    expect([bed.writes, (await status()).phase]).toEqual([[], 'ready']);
  });
});

describe('policy.ignore', () => {
  it('hides drift and edits of a field, says so, and lets the rest through', async () => {
    const policy = { drift: 'enforce', ignore: [TASK_NODES] };
    const { bed, meddle, status, object } = await under(policy);
    await meddle({ nodes: { task: 6 } });
    await bed.advance(HOUR);
    const manifest = await lake({ [TASK_NODES]: 3, 'tags.team': 'other' }, { policy });
    expect(await bed.api.plan(NAME, manifest)).toMatchObject({
      changes: [{ path: 'tags.team' }],
      warnings: [expect.stringContaining('policy.ignore')],
    });
    await bed.apply(manifest);
    expect([(await status()).phase, object()?.nodes.task, object()?.tags.team]).toEqual(['ready', 6, 'other']);
  });
});

describe('policy.paused', () => {
  it('stops checks, while a reconcile and an apply still work', async () => {
    const policy = { paused: true };
    const { bed, meddle, object } = await under(policy);
    await meddle(RETAGGED);
    await bed.advance(HOUR);
    expect(bed.simulation.calls).toEqual([]);
    await bed.api.reconcile(NAME);
    await bed.advance(10 * MINUTE);
    await bed.apply(await lake({ [TASK_NODES]: 3 }, { policy }));
    expect(object()).toMatchObject({ tags: { team: 'data-platform' }, nodes: { task: 3 } });
  });
});

describe('backing off', () => {
  it('leaves a field that keeps being changed back, says so, and still mends the others', async () => {
    const { bed, meddle, status, object } = await running();
    for (let round = 0; round < 48; round++) {
      await meddle(RETAGGED);
      await bed.advance(5 * MINUTE);
    }
    await meddle(RETAGGED);
    await bed.sweep();
    expect(bed.writes.length).toBeLessThan(8);
    expect((await status()).message).toMatch(/tags.team: Something has changed it back.*backing off until/);
    await meddle({ nodes: { task: 1 } });
    await bed.advance(20 * MINUTE);
    expect(object()?.nodes.task).toBe(2);
    await bed.advance(DAY);
    expect((await status()).phase).toBe('ready');
  });

  it('tries a failing correction less and less often, and mends it once it can', async () => {
    const { bed, meddle, status } = await running();
    bed.simulation.faults.push({ action: 'TagResources', fault: 'reject', times: 1000, seconds: 0 });
    await meddle(RETAGGED);
    await bed.advance(6 * HOUR);
    expect(bed.writes).toHaveLength(5);
    expect(await status()).toMatchObject({
      phase: 'drifted',
      message: expect.stringMatching(/The last correction failed \(TagResources/),
    });
    bed.simulation.faults = [];
    await bed.advance(DAY);
    expect((await status()).phase).toBe('ready');
  });
});

describe('an account with bad credentials', () => {
  it('shares no message with other accounts, whose drift is mended', async () => {
    const bed = await Bed.open({ accounts: [{ name: 'other', cloud: 'alicloud' }] });
    await bed.apply({ ...LAKE, name: 'elsewhere', account: 'other' });
    await bed.apply(LAKE);
    bed.credentials.set('alicloud/other', JSON.stringify({ access_key_id: 'revoked', access_key_secret: 'revoked' }));
    bed.services.memory.clear();
    const messages: unknown[] = [];
    const { enqueue } = bed.services;
    bed.services.enqueue = (batch) => enqueue(batch).then(() => void messages.push(...batch));
    await viewsOf(bed).meddle(RETAGGED);
    await bed.sweep();
    expect(messages.map(({ group, request }) => [group, request.names ?? request.revs.map(([name]) => name)])).toEqual(
      Array(2)
        .fill([
          ['alicloud:default', [NAME]],
          ['alicloud:other', ['elsewhere']],
        ])
        .flat(),
    );
    expect(viewsOf(bed).object()?.tags.team).toBe('data-platform');
    expect((await viewsOf(bed, 'elsewhere').status()).message).toContain('InvalidAccessKeyId');
  });
});

it('mends later drift of an object that was imported while it was still being built', async () => {
  const bed = await Bed.open({ shortestWait: 120 });
  await bed.api.putResource(LAKE.name, LAKE);
  await bed.until(() => bed.writes.length > 0);
  await bed.finished(bed.api.deleteResource(LAKE.name, { keep: true }));
  const { object, meddle } = viewsOf(bed);
  await bed.finished(bed.api.importResource(LAKE.name, await lake({ [TASK_NODES]: 4 }, { external_id: object().id })));
  await bed.advance(HOUR);

  await meddle({ tags: { team: 'intruder' } });
  await bed.advance(HOUR);

  expect(object()).toMatchObject({ tags: { team: 'data-platform' }, nodes: { task: 2 } });
});
