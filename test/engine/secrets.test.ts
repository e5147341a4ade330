import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { redact } from '../../lambdas/engine/provider/redaction.ts';
import { lockOf } from '../../lambdas/store/records/resource.ts';
import { Bed, HOUR } from '../bed/bed.ts';
import { LAKE, lake, POOL, running, SPARK, storeSparkSecrets, TASK_NODES } from '../bed/examples.ts';
import { edited } from '../conformance/edits.ts';

const GATEWAY = 'hdinsight-gateway-password';

describe('secrets', () => {
  it('are all named at once, and each once, where they are missing, and nothing is stored', async () => {
    const bed = await Bed.open();
    const refusal = await bed.api.putResource(SPARK.name, SPARK).catch((error) => error);
    expect(refusal.errors).toHaveLength(3);
    expect(refusal.errors[0]).toMatchObject({
      path: 'gateway.password',
      message: expect.stringContaining(`drover secret set ${GATEWAY}`),
    });
    expect(bed.records).toEqual([]);
  });

  it('list their users, ignore an identical value, and cannot be deleted while in use', async () => {
    const { bed } = await running(SPARK);
    const again = await bed.api.putSecret(GATEWAY, 'Canary-1 gateway-password');
    expect([again.changed, again.used_by, (await bed.api.plan(SPARK.name, SPARK)).action]).toEqual([
      false,
      [SPARK.name],
      'none',
    ]);
    await expect(bed.api.deleteSecret(GATEWAY)).rejects.toThrow(`in use by ${SPARK.name}`);
    await bed.finished(bed.api.deleteResource(SPARK.name));
    await bed.api.deleteSecret(GATEWAY);
    expect((await bed.api.listSecrets()).items.map(({ name }) => name)).not.toContain(GATEWAY);
  });

  it('roll out a new version at the next apply, and not before', async () => {
    const { bed } = await running(SPARK);
    await bed.api.putSecret(GATEWAY, 'Canary-2 gateway-password');
    await bed.advance(HOUR);
    expect(bed.writes).toEqual([]);
    expect(await bed.api.plan(SPARK.name, SPARK)).toMatchObject({
      action: 'update',
      changes: [{ path: 'gateway.password', to: { secret: GATEWAY } }],
    });
    await bed.apply(SPARK);
    expect([bed.writes.length, (await bed.api.plan(SPARK.name, SPARK)).action]).toEqual([1, 'none']);
  });

  it('only warn of a new version that is used at create alone', async () => {
    const { bed } = await running(SPARK);
    await bed.api.putSecret('hdinsight-ssh-password', 'Canary-2 ssh-password');
    const plan = await bed.api.plan(SPARK.name, SPARK);
    expect(plan).toMatchObject({ action: 'none', changes: [] });
    expect(plan.warnings[0]).toContain('only used at create');
    const { action, warnings } = await bed.api.plan(SPARK.name, SPARK, { rebuild: true });
    expect([action, warnings.join()]).toEqual(['replace', expect.not.stringContaining('keeps the old one')]);
  });

  it('that have gone stop a replacement before it deletes', async () => {
    const { bed } = await running(SPARK);
    const request = bed.api.putResource(
      SPARK.name,
      await edited(SPARK, { 'roles.worker_node.vm_size': 'Standard_E16_V3' }),
      { replace: true },
    );
    await request;
    await bed.services.vault.remove('hdinsight-storage-key');
    bed.services.memory.clear();
    expect((await bed.finished(request))?.error?.message).toMatch(/^Nothing was deleted.*hdinsight-storage-key/);
    expect(bed.writes).toEqual([]);
  });

  it('that the cloud would refuse stop a replacement before it deletes, and are not quoted', async () => {
    const { bed } = await running(POOL);
    await bed.api.putSecret('weak', 'Canary');
    const manifest = await edited(POOL, {
      'auto_scaling_config.key_ids': null,
      'auto_scaling_config.password': { secret: 'weak' },
    });
    const { message } = await bed.api.putResource(POOL.name, manifest, { replace: true }).catch((error) => error);
    expect([message, bed.writes]).toEqual([expect.stringMatching(/the secret weak must have 8 to 30 [^C]*$/), []]);
  });

  it('are found though the first reads after a write miss them', async () => {
    const bed = await Bed.open();
    await storeSparkSecrets(bed);
    const { vault } = bed.services;
    const { read } = vault;
    let misses = 2;
    vault.read = async (name, version) => (name === GATEWAY && misses-- > 0 ? undefined : read(name, version));
    expect((await bed.api.plan(SPARK.name, SPARK)).action).toBe('create');
    misses = 2;
    expect((await bed.api.putSecret(GATEWAY, 'Canary-1 gateway-password')).changed).toBe(false);
  });

  it('that were missed are looked for again by the next request', async () => {
    const bed = await Bed.open();
    await storeSparkSecrets(bed);
    const { vault } = bed.services;
    const { read } = vault;
    vault.read = async () => undefined;
    const lagging = { status: 503, message: expect.stringContaining('does not show its value yet') };
    await expect(bed.api.plan(SPARK.name, SPARK)).rejects.toMatchObject(lagging);
    await expect(bed.api.putResource(SPARK.name, SPARK)).rejects.toMatchObject(lagging);
    await bed.advance(60);
    await expect(bed.api.putResource(SPARK.name, SPARK)).rejects.toThrow('there is no secret called');
    vault.read = read;
    expect((await bed.apply(SPARK))?.status).toBe('succeeded');
  });

  it.each(['plan', 'send'])('that are too new to show are waited for by the %s task', async (task) => {
    const bed = await Bed.open();
    await storeSparkSecrets(bed);
    const request = bed.api.putResource(SPARK.name, SPARK);
    await request;
    const { vault, memory, now } = bed.services;
    const { read } = vault;
    const showsAt = now() + 20_000;
    let misses = 0;
    const isRunning = () => (lockOf(bed.records[0]).stage.type === 'sending') === (task === 'send');
    // No value is kept, as when each task meets a new instance.
    memory.get = (key) => (key.startsWith('secret ') ? undefined : Map.prototype.get.call(memory, key));
    vault.read = async (name, version) => {
      if (now() >= showsAt || !isRunning()) return read(name, version);
      misses++;
    };
    expect([(await bed.finished(request))?.status, misses > 0]).toEqual(['succeeded', true]);
  });

  it('cannot be deleted while the index lags behind a new user, and can once that has let go', async () => {
    const { bed } = await running(SPARK);
    const stale = await bed.table.queryFleet({});
    bed.table.queryFleet = async () => stale;
    await bed.api.putSecret('next', 'Canary-2 gateway-password');
    await bed.apply(await edited(SPARK, { 'gateway.password': { secret: 'next' } }));
    await expect(bed.api.deleteSecret('next')).rejects.toThrow(`in use by ${SPARK.name}`);
    await bed.apply(SPARK);
    await bed.api.deleteSecret('next');
    expect(bed.table.items.filter(({ sk }) => sk === 'next')).toEqual([]);
  });

  it('are not read by a check', async () => {
    const { bed, status } = await running(SPARK);
    bed.services.vault.read = () => Promise.reject(new Error('A check read a secret.'));
    bed.services.memory.clear();
    await bed.advance(HOUR);
    expect(await status()).toMatchObject({ phase: 'ready', message: null });
  });

  it('are taken out of text in every spelling that a request has', () => {
    const spellings = [
      String,
      JSON.stringify,
      encodeURIComponent,
      (text: string) => new URLSearchParams({ p: JSON.stringify({ text }) }).toString(),
    ];
    fc.assert(
      fc.property(fc.string({ unit: 'grapheme' }), fc.constantFrom(...spellings), (rest, spell) => {
        const value = `Canary${rest}`;
        expect(redact(`refused: ${spell(value)}`, [value])).not.toContain('Canary');
      }),
      { seed: 7 },
    );
  });
});

describe('a rotated credential', () => {
  it('is picked up as soon as the old one is turned away', async () => {
    const bed = await Bed.open();
    const good = bed.credentials.get('alicloud/default') ?? '';
    bed.credentials.set('alicloud/default', JSON.stringify({ ...JSON.parse(good), access_key_secret: 'expired' }));
    expect((await bed.finished(bed.api.putResource(LAKE.name, LAKE)))?.error?.code).toBe('SignatureDoesNotMatch');
    bed.credentials.set('alicloud/default', good);
    expect(await bed.apply(await lake({ [TASK_NODES]: 3 }))).toMatchObject({
      status: 'succeeded',
      steps: [{ attempts: 1 }],
    });
  });
});
