import { describe, expect, it } from 'vitest';
import { ROUTES, type Route } from '../../model/contract/routes.ts';
import { gatewayOf, manifestOf, SMALL } from '../alicloud-v1/specs.ts';
import { Bed } from '../bed/bed.ts';
import { LAKE, SPARK } from '../bed/examples.ts';
import { company, lakeCalled, pending, SRE_APPROVES, session } from './company.ts';

const FORBIDDEN = { status: 403, code: 'forbidden' };
const namesIn = ({ items }) => items.map(({ name }) => name);

/** The team ads has one of everything, and each name of theirs begins with `ads-`. */
async function withAds() {
  const people = await company({ approvals: [SRE_APPROVES] });
  const { bed, ads } = people;
  await ads.putSecret('ads-key', 'Dummy-1');
  const manifest = await lakeCalled('ads-prod-lake', {}, { account: 'ads-prod' });
  await bed.finished(ads.putResource(manifest.name, manifest, { workspace: 'ads', revision: 1 }));
  await ads.putWorkspace('ads-prod', { revision: 1, reset: true });
  await ads.holdResource(manifest.name, 'theirs');
  await ads.holdAccount('ads-prod', 'theirs');
  const approval = await pending(ads.deleteResource(manifest.name));
  return { ...people, manifest, approval };
}

describe('every route', () => {
  const routes = Object.entries(ROUTES) as [string, Route][];

  /** Calls the route on what is the team ads', with a request that is otherwise in order. */
  async function call({ bed, manifest, approval }, caller, [name, route]) {
    const [operation] = (await bed.api.listOperations(manifest.name)).items;
    const subject = /secrets/.test(route.path) ? 'ads-key' : /resources/.test(route.path) ? manifest.name : 'ads-prod';
    const id = /approvals/.test(route.path) ? approval.id : name === 'getGeneration' ? '1' : operation.id;
    const path = route.path.replace('{name}', subject).replace('{id}', id).replace('{cloud}', 'alicloud');
    const planMany = { items: [{ name: 'risk-lake', manifest: { ...manifest, name: 'risk-lake', account: 'none' } }] };
    const json = { planMany, putSecret: { value: 'x' }, putWorkspace: { revision: 9 } }[name] ?? { reason: 'x' };
    const body = route.body && JSON.stringify(route.body === 'manifest' ? manifest : json);
    const reply = await bed.fetchAs(caller)(`http://bed${path}`, { method: route.method, headers: {}, body });
    return { name, status: reply.status, text: await reply.text() };
  }

  async function walk(caller) {
    const scene = await withAds();
    // A plan keeps the prices that it was told.
    const stored = () => JSON.stringify(scene.bed.table.items.filter(({ pk }) => !pk.startsWith('price#')));
    const before = stored();
    const replies = [];
    for (const route of routes) replies.push(await call(scene, session(caller), route));
    expect(stored() === before, 'nothing was stored').toBe(true);
    return { replies, allowed: replies.filter(({ status }) => status !== 403).map(({ name }) => name) };
  }

  it('but the health check is forbidden to a caller whom no rule names, and says which rule is missing', async () => {
    const { replies, allowed } = await walk('intern');
    expect(allowed).toEqual(['health']);
    for (const { text } of replies.slice(1))
      expect(JSON.parse(text)).toMatchObject({
        code: 'forbidden',
        detail: expect.stringMatching(/would need them in "admins"/),
      });
  });

  it("is forbidden to another team, or is a list with nothing of this team's in it", async () => {
    const { replies, allowed } = await walk('risk-dev');
    expect(allowed).toEqual(
      routes.flatMap(([name, { reader, path }]) => (reader && !path.includes('{') ? [name] : [])),
    );
    for (const { status, text } of replies) if (status === 200) expect(text).not.toContain('ads');
  });

  it("is open to a reader exactly if it is the reader policy's", async () => {
    const { allowed } = await walk('audit');
    expect(allowed).toEqual(routes.flatMap(([name, { reader }]) => (reader ? [name] : [])));
  });

  it('is forbidden to an approver, but for the approvals', async () => {
    const scene = await withAds();
    const allowed = [];
    for (const route of routes) if ((await call(scene, session('sre'), route)).status !== 403) allowed.push(route[0]);
    expect(allowed).toEqual(['health', 'getCaller', 'listApprovals', 'getApproval', 'approve', 'reject']);
  });

  it('is open to the team itself, but for what reaches everyone or needs somebody else', async () => {
    const scene = await withAds();
    const forbidden = [];
    for (const route of routes)
      if ((await call(scene, session('ads-dev'), route)).status === 403) forbidden.push(route[0]);
    expect(forbidden).toEqual(['approve', 'holdAll', 'releaseAll']);
  });
});

describe("a manifest cannot reach another team's", () => {
  async function expectForbidden(client, manifest, message) {
    const { name } = manifest;
    for (const request of [() => client.plan(name, manifest), () => client.putResource(name, manifest)])
      await expect(request()).rejects.toMatchObject({ ...FORBIDDEN, message: expect.stringMatching(message) });
  }

  it('account, and the cloud is not asked', async () => {
    const { bed, risk } = await company();
    const manifest = await lakeCalled('risk-lake', {}, { account: 'ads-prod', external_id: 'c-0123456789abcdef' });
    await expectForbidden(risk, manifest, /account ads-prod.*"accounts" of the team risk/);
    await expect(risk.importResource(manifest.name, manifest)).rejects.toMatchObject(FORBIDDEN);
    expect(bed.simulation.calls).toEqual([]);
  });

  it('secret, not even in a rule of its schedule', async () => {
    const { risk } = await company();
    const spark = JSON.parse(JSON.stringify({ ...SPARK, name: 'risk-spark' }).replaceAll('hdinsight-', 'risk-'));
    await expectForbidden(risk, { ...SPARK, name: 'risk-spark' }, /secret hdinsight-.*"secrets" of the team risk/);
    const rules = [{ at: '0 3 * * *', set: { 'gateway.password': { secret: 'ads-key' } } }];
    await expectForbidden(risk, { ...spark, schedule: { rules } }, /secret ads-key/);
  });

  it('resource as a parent, by its name or by its id', async () => {
    const { bed, risk } = await company();
    await bed.apply(manifestOf(SMALL, 'ads-parent'));
    const { external_id } = (await bed.api.getResource('ads-parent')).status;
    await expectForbidden(risk, manifestOf(gatewayOf({ ref: 'ads-parent' }), 'risk-child'), /resource ads-parent/);
    await expectForbidden(risk, manifestOf(gatewayOf(external_id), 'risk-child'), /may not use c-/i);
    const assumed = risk.plan('risk-child', manifestOf(gatewayOf({ ref: 'risk-x' }), 'risk-child'), {
      assumeRenamed: [{ from: 'ads-parent', to: 'risk-x' }],
    });
    await expect(assumed).rejects.toMatchObject(FORBIDDEN);
  });

  it('resource by renaming it', async () => {
    const { bed, risk } = await company();
    await bed.apply(await lakeCalled('ads-lake'));
    await expectForbidden(risk, { ...(await lakeCalled('risk-lake')), renamed_from: 'ads-lake' }, /resource ads-lake/);
  });

  it('object, managed or forgotten, and is not told whose it is', async () => {
    const { bed, risk, ads } = await company();
    await bed.apply(await lakeCalled('ads-lake'));
    const { external_id } = (await bed.api.getResource('ads-lake')).status;
    const copy = await lakeCalled('risk-lake', { cluster_name: 'ads-lake' });
    expect((await risk.plan(copy.name, copy)).warnings.join()).toMatch(/^The resource of another team[^"]*$/);
    await expectForbidden(risk, { ...copy, external_id }, /^(?!.*ads-lake)/);
    await bed.finished(ads.deleteResource('ads-lake', { keep: true }));
    await expect(risk.importResource(copy.name, { ...copy, external_id })).rejects.toMatchObject(FORBIDDEN);
    const found = async (client) => namesIn(await client.discover('alicloud', 'default', { region: LAKE.region }));
    expect([await found(risk), await found(ads)]).toEqual([[], ['ads-lake']]);
  });

  it('workspace, to join it, prune it or take from it', async () => {
    const { bed, risk } = await company();
    const manifest = await lakeCalled('risk-lake');
    await expect(risk.putResource(manifest.name, manifest, { workspace: 'ads' })).rejects.toThrow(
      '"workspaces" of the team risk',
    );
    await bed.apply(manifest, { workspace: 'platform' });
    await expect(risk.deleteResource(manifest.name, { workspace: 'platform' })).rejects.toMatchObject(FORBIDDEN);
    await expect(
      risk.putResource(manifest.name, manifest, { workspace: 'risk', takeOver: true }),
    ).rejects.toMatchObject(FORBIDDEN);
  });
});

describe('a team', () => {
  it('pages through its own resources, and learns no names from a shared secret', async () => {
    const { bed, risk } = await company();
    await bed.api.putSecret('risk-shared', 'Dummy-password-1');
    const spark = JSON.stringify(SPARK).replace(/hdinsight-[a-z]+-[a-z]+/g, 'risk-shared');
    await bed.api.holdAll('no need to build');
    for (const name of ['ads-a', 'ads-b', 'risk-a', 'risk-b', 'zed'])
      await bed.api.putResource(name, { ...JSON.parse(spark), name });
    const first = await risk.listResources({ limit: 1 });
    expect([namesIn(first), await risk.listResources({ next: first.next })]).toMatchObject([
      ['risk-a'],
      { items: [{ name: 'risk-b' }], next: null },
    ]);
    expect((await risk.listSecrets()).items).toMatchObject([{ used_by: ['risk-a', 'risk-b'] }]);
    await expect(risk.deleteSecret('risk-shared')).rejects.toThrow('in use by risk-a, risk-b.');
    expect((await risk.listHolds()).items).toMatchObject([{ scope: 'all' }]);
  });

  it('holds an account only if no other team uses it', async () => {
    const { risk } = await company();
    await risk.holdAccount('risk-prod', 'ours');
    await expect(risk.holdAccount('default', 'ours')).rejects.toThrow('which other teams use too');
    await expect(risk.releaseAccount('default')).rejects.toMatchObject(FORBIDDEN);
  });

  it("lifts a team mate's hold, and not an admin's", async () => {
    const { bed, risk } = await company();
    await bed.as(session('risk-ci')).holdAccount('risk-prod', 'ours');
    expect(await risk.releaseAccount('risk-prod')).toEqual({ released: true });
    await bed.api.holdAccount('risk-prod', 'incident');
    await expect(risk.releaseAccount('risk-prod')).rejects.toThrow('may not lift the hold of the admin');
  });

  it('sees a resource of its own in an account that is not, and cannot change it', async () => {
    const { bed, risk } = await company();
    await bed.apply(await lakeCalled('risk-lake', {}, { account: 'ads-prod' }));
    expect((await risk.getResource('risk-lake')).account).toBe('ads-prod');
    await expect(risk.sleep('risk-lake')).rejects.toMatchObject(FORBIDDEN);
  });
});

it('rules that name no caller leave access to IAM', async () => {
  const bed = await Bed.open({ rules: { approvals: [SRE_APPROVES] } });
  await bed.apply(await lakeCalled('any-prod-lake'));
  const { id } = await pending(bed.api.deleteResource('any-prod-lake'));
  await expect(bed.as(session('intern')).approve(id)).rejects.toMatchObject(FORBIDDEN);
});
