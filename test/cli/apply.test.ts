import { describe, expect, it } from 'vitest';
import { storeSparkSecrets } from '../bed/examples.ts';
import { LAKE, openShell, SANDBOX, SPARK, withTasks } from './shell.ts';

const APPLY = ['apply', '--yes', '-f', '-'];
const REBUILT = LAKE.replace('EMR-5.17.0', 'EMR-5.18.0');

describe('plan', () => {
  it('shows the diff, then the calls in order, and writes nothing', async () => {
    const { bed, drover, given, meddle } = await openShell({ sweepSeconds: 0 });
    await given(LAKE);
    meddle({ tags: { team: 'other' } });
    const { code, stdout } = await drover(['plan', '-f', '-'], { input: `${withTasks(1)}    cost: 0042\n` });
    expect(stdout).toContain('~ analytics (alicloud_emrv2_cluster) will be updated in place');
    expect(stdout).toContain('~ node_groups.task.node_count: 2 → 1\n');
    expect(stdout).toContain('~ tags.team: "other" → "data-platform"  # changed outside Drover');
    expect(stdout).toContain('+ tags.cost: "0042"');
    expect(stdout).toMatch(/1\. .*\(TagResources\)\n +2\. .*\(DecreaseNodes\) {2}destructive/);
    expect(stdout).toContain('Plan: 1 to update. 1 destructive call.');
    expect([code, bed.writes]).toEqual([0, ['RunCluster']]);
  });

  it('announces an expiry and a sleep in the headline', async () => {
    const { drover, given } = await openShell();
    await given(LAKE);
    const planOf = async (settings) => (await drover(['plan', '-f', '-'], { input: LAKE + settings })).stdout;
    expect(await planOf('ttl: 8h')).toMatch(
      /^~ .* will expire in .*\n +Destroys:\n.*expiry: .*Destroys later: analytics/s,
    );
    const asleep = 'schedule: { rules: [{ at: "0 8 * * *", state: absent }, { at: "0 20 * * *", state: present }] }';
    expect(await planOf(asleep)).toMatch(/^- .* will sleep now.*Plan: 1 to sleep.*Destroys now: analytics \(sleep\)/s);
  });

  it('tells changes, no changes and errors apart by its exit code', async () => {
    const { drover, given } = await openShell();
    await given(LAKE);
    const codeFor = async (input) => (await drover(['plan', '--detailed-exitcode', '-f', '-'], { input })).code;
    expect(await codeFor(`\ufeff${LAKE.replaceAll('\n', '\r\n')}`)).toBe(0);
    expect(await codeFor(withTasks(3))).toBe(2);
    expect(await codeFor(`${LAKE}policy: { protect: true }`)).toBe(2);
    expect(await codeFor(withTasks(-1))).toBe(1);
  });

  it("puts the server's complaints at their lines, for every manifest", async () => {
    const { drover, file } = await openShell();
    const paths = [file('spark.yaml', SPARK), file('lake.yaml', `account: nobody\n${LAKE}`)];
    const { problems } = (await drover(['plan', '--json', '-f', ...paths])).json().error;
    const line = SPARK.split('\n').findIndex((text) => text.includes('secret: hdinsight-gateway-password')) + 1;
    expect(problems).toContainEqual(expect.objectContaining({ file: paths[0], line, path: 'gateway.password' }));
    expect(problems).toContainEqual(expect.objectContaining({ file: paths[1], line: 1, path: 'account' }));
  });
});

describe('apply', () => {
  it('builds resources side by side, in plain lines off a terminal', async () => {
    const { drover, inCloud } = await openShell();
    const { code, stdout } = await drover(APPLY, { input: `${LAKE}---\n${SANDBOX}` });
    expect(stdout).toMatch(
      /analytics +Creating.*emr-sandbox +Creating.*Still creating.*Created in \d+m.*2 succeeded\./s,
    );
    expect(stdout).not.toContain('\u001b');
    expect([code, inCloud().nodes.task, inCloud('emr-sandbox').nodes.core]).toEqual([0, 2, 2]);
  });

  it('sends nothing while any manifest has a problem', async () => {
    const { bed, drover } = await openShell();
    const { code } = await drover(APPLY, { input: `${SANDBOX}---\naccount: nobody\n${LAKE}` });
    expect([code, bed.records]).toEqual([1, []]);
  });

  it.each([
    ['y\r', 0, 1],
    ['YES\r', 0, 1],
    ['\r', 1, 0],
    ['no\r', 1, 0],
    ['\x03', 130, 0],
    ['\x04', 130, 0],
  ])('asks on a terminal, and takes %j', async (answer, exitCode, records) => {
    const { bed, drover, file } = await openShell();
    const { code } = await drover(['apply', '-f', file('a.yaml', LAKE)], { typed: [answer] });
    expect([code, bed.records.length]).toEqual([exitCode, records]);
  });

  it('needs --yes where it cannot ask, even to change only a setting', async () => {
    const { bed, drover, given } = await openShell();
    await given(`${LAKE}policy: { protect: true }`);
    const { code, stdout, stderr } = await drover(['apply', '-f', '-'], { input: LAKE });
    expect(stdout).toContain('~ policy.protect: true → false');
    expect(stderr).toContain('Add --yes');
    expect([code, bed.records[0].manifest.policy.protect]).toEqual([1, true]);
  });

  it('has nothing to ask when nothing changes', async () => {
    const { drover, given } = await openShell();
    await given(LAKE);
    const { code, stdout } = await drover(['apply', '-f', '-'], { input: LAKE });
    expect([code, stdout]).toEqual([
      0,
      expect.stringMatching(/^Estimated total.*\nNo changes. 1 resource as declared.\n$/s),
    ]);
  });

  it('replaces only what --replace names, and holds back the rest until then', async () => {
    const { bed, drover, given, inCloud } = await openShell();
    await given(LAKE);
    const { id } = inCloud();
    const input = `${REBUILT}---\n${SANDBOX}`;
    expect((await drover(APPLY, { input })).stderr).toContain('add --replace analytics');
    expect((await drover([...APPLY, '--replace', 'emr-sandbox'], { input })).code).toBe(1);
    expect((await drover([...APPLY, '--replace', 'analytcs'], { input })).stderr).toContain('not in this plan');
    expect(bed.writes).toEqual(['RunCluster']);
    expect(await drover([...APPLY, '--replace', 'analytics'], { input })).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/must be replaced.*analytics +Replacing.*analytics +Replaced in/s),
    });
    expect((await drover(['operations', 'analytics'])).stdout).toMatch(/ replace +request +succeeded/);
    expect(inCloud().id).not.toBe(id);
  });

  it('rebuilds only what --rebuild names, and from a saved plan only with the flag again', async () => {
    const { bed, drover, given, file } = await openShell();
    await given(LAKE, SANDBOX);
    const [manifests, saved] = [file('all.yaml', `${LAKE}---\n${SANDBOX}`), file('plan.json', '')];
    const apply = (...flags: string[]) => drover(['apply', '--plan', saved, ...flags]);
    expect((await drover(['plan', '-f', manifests, '--rebuild', 'nobody'])).stderr).toContain('--rebuild names nobody');
    await drover(['plan', '-f', manifests, '--out', saved]);
    expect((await apply('--rebuild', 'analytics')).stderr).toContain('saved without a rebuild of analytics');

    const planned = await drover(['plan', '-f', manifests, '--out', saved, '--rebuild', 'analytics']);
    expect(planned.stdout).toMatch(/1 to replace, 1 unchanged.*apply --plan plan.json --rebuild analytics/s);
    expect((await apply()).stderr).toContain('add --rebuild analytics');
    expect((await apply()).stderr).toContain('needs your consent by name');
    bed.simulation.calls.length = 0;
    expect((await apply('--rebuild', 'analytics')).stdout).toContain('Replaced in');
    expect((await apply('--rebuild', 'analytics')).code).toBe(1);
    expect(bed.writes).toEqual(['DeleteCluster', 'RunCluster']);
  });

  it('removes no node that was added while the question was open', async () => {
    const { drover, given, file, inCloud, meddle } = await openShell();
    await given(LAKE);
    const answer = async () => {
      meddle({ nodes: { task: 6 } });
      return 'y\r';
    };
    const { code, stdout } = await drover(['apply', '-f', file('a.yaml', `${LAKE}    a: b`)], { typed: [answer] });
    expect(stdout).toContain('the reviewed plan did not list');
    expect([code, inCloud().nodes.task]).toEqual([1, 6]);
  });

  it('exits 1 with the cause when an operation fails, and lets the others finish', async () => {
    const { bed, drover, inCloud } = await openShell();
    const meanwhile = ({ count }) => count === 3 && bed.simulation.holderOf(inCloud().id).remove(inCloud().id);
    const { code, json, stderr } = await drover([...APPLY, '--json'], { input: `${LAKE}---\n${SANDBOX}`, meanwhile });
    const [lake, sandbox] = json().items;
    expect([code, lake.status, sandbox.status]).toEqual([1, 'failed', 'succeeded']);
    expect(stderr).toContain(lake.operation.error.message);
  });

  it('says so when a delete overtakes it', async () => {
    const { bed, drover } = await openShell();
    const meanwhile = ({ count }) => count === 2 && bed.api.deleteResource('analytics');
    const { code, stdout } = await drover(APPLY, { input: LAKE, meanwhile });
    expect(stdout).toMatch(/Stopped after .*delete/);
    expect(code).toBe(1);
  });

  it('detaches on Ctrl-C, and the command that it suggests sees the work through', async () => {
    const { drover } = await openShell();
    const args = [...APPLY, '--endpoint', 'http://127.0.0.1:9'];
    const detached = await drover(args, { input: LAKE, meanwhile: ({ interrupt }) => interrupt() });
    const [, suggested] = detached.stdout.match(/To follow it: drover (.*)/);
    expect([detached.code, suggested]).toEqual([130, 'watch analytics --endpoint http://127.0.0.1:9']);
    expect(await drover(suggested.split(' '))).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('Created in'),
    });
  });

  it('returns at once with --no-wait', async () => {
    const { bed, drover } = await openShell();
    const { code, json } = await drover([...APPLY, '--no-wait', '--json'], { input: LAKE });
    expect([code, json().items[0].status, bed.writes]).toEqual([0, 'running', []]);
  });

  it('sits out a short outage of the API, and gives up on a long one', async () => {
    for (const [failures, exitCode] of [
      [5, 0],
      [1000, 1],
    ]) {
      const { bed, drover } = await openShell();
      let polls = 0;
      const fetch = (url, request) =>
        url.includes('/operations/') && ++polls <= failures
          ? Promise.reject(new Error('reset'))
          : bed.fetch(url, request);
      const { code, stdout } = await drover(APPLY, { input: LAKE, fetch });
      expect(stdout).toContain(exitCode === 0 ? 'Created in' : 'drover watch analytics');
      expect(code).toBe(exitCode);
    }
  });

  it('skips an expired manifest until --revive', async () => {
    const { bed, drover, given, inCloud } = await openShell();
    const input = `${LAKE}ttl: 1h`;
    await given(input);
    await bed.advance(2 * 3600);
    expect(await drover(APPLY, { input })).toMatchObject({ code: 0, stdout: expect.stringContaining('--revive') });
    const { code, json } = await drover([...APPLY, '--json'], { input });
    expect([code, json().items]).toEqual([0, [{ name: 'analytics', status: 'skipped', expired: true }]]);
    expect((await drover(['watch', 'analytics'])).stdout).toContain('Expired and deleted in');
    expect(inCloud()).toBeUndefined();
    expect((await drover([...APPLY, '--revive'], { input })).code).toBe(0);
    expect(inCloud()).toBeDefined();
  });

  it('adopts the object that external_id names', async () => {
    const { bed, drover, given, inCloud } = await openShell();
    await given(LAKE);
    await drover(['delete', 'analytics', '--keep', '--yes']);
    const { code, stdout } = await drover(APPLY, { input: `external_id: ${inCloud().id}\n${LAKE}` });
    expect(stdout).toMatch(/will be adopted.*Imported in/s);
    expect([code, bed.writes]).toEqual([0, ['RunCluster']]);
  });
});

describe('a saved plan', () => {
  async function saved(input) {
    const shell = await openShell();
    await shell.given(LAKE);
    const path = shell.file('my plan', '');
    const { stdout } = await shell.drover(['plan', '-f', '-', '--out', path], { input });
    return { ...shell, path, stdout };
  }

  it('applies without a question, destructive steps included, and only once', async () => {
    const { drover, path, inCloud } = await saved(withTasks(1));
    expect((await drover(['apply', '--plan', path])).code).toBe(0);
    expect(inCloud().nodes.task).toBe(1);
    expect(await drover(['apply', '--plan', path])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('plan again'),
    });
  });

  it('does not overwrite a resource that was created since', async () => {
    const { drover, path, given } = await saved(SANDBOX);
    await given(`${SANDBOX}ttl: 9d`);
    expect((await drover(['apply', '--plan', path])).stdout).toContain('plan again');
  });

  it('sends none of its resources if one is stale', async () => {
    const { bed, drover, path, given } = await saved(`${SANDBOX}---\n${withTasks(3)}`);
    await given(`${LAKE}ttl: 9d`);
    const { code, json } = await drover(['apply', '--plan', path, '--json']);
    expect(json().items).toMatchObject([
      { name: 'emr-sandbox', status: 'skipped' },
      { name: 'analytics', status: 'error', problems: [{ message: expect.stringContaining('plan again') }] },
    ]);
    expect([code, bed.records.length, bed.writes]).toEqual([1, 1, ['RunCluster']]);
  });

  it('sends nothing if the cloud now needs a destructive call that it did not list', async () => {
    const { bed, drover, path, meddle } = await saved(`${SANDBOX}---\n${withTasks(3)}`);
    meddle({ nodes: { task: 6 } });
    const { code, stdout } = await drover(['apply', '--plan', path]);
    expect(stdout).toContain('analytics: It now needs what this plan did not list');
    expect([code, bed.records.length]).toEqual([1, 1]);
  });

  describe('and a password that is changed', () => {
    async function planned() {
      const shell = await openShell();
      await storeSparkSecrets(shell.bed);
      await shell.given(SPARK);
      const path = shell.file('plan', '');
      await shell.drover(['plan', '-f', '-', '--out', path], { input: `${SPARK}    cost: low\n` });
      shell.bed.simulation.calls.length = 0;
      const rotate = () => shell.bed.api.putSecret('hdinsight-gateway-password', 'Another-Password-2');
      return { ...shell, path, rotate };
    }

    it('after it was saved', async () => {
      const { bed, drover, path, rotate } = await planned();
      await rotate();
      const { code, stdout } = await drover(['apply', '--plan', path]);
      expect(stdout).toContain('The secret hdinsight-gateway-password has changed');
      expect([code, bed.writes, bed.records[0].generation]).toEqual([1, [], 1]);
    });

    it('between the check and the request', async () => {
      const { bed, drover, path, rotate } = await planned();
      const fetch = async (url, request) => {
        if (request.method === 'PUT') await rotate();
        return bed.fetch(url, request);
      };
      const { code, stdout } = await drover(['apply', '--plan', path], { fetch });
      expect(stdout).toMatch(/Error: .*secret.*lan again/);
      expect([code, bed.writes, bed.records[0].generation]).toEqual([1, [], 1]);
    });
  });

  it('still needs --replace, as the command that it suggests shows', async () => {
    const { drover, path, stdout } = await saved(REBUILT);
    expect(stdout).toContain("drover apply --plan 'my plan' --replace analytics");
    expect((await drover(['apply', '--plan', path])).stderr).toContain('needs your consent');
  });

  it('is refused by another control plane, and is not confused with a manifest', async () => {
    const { drover, path, file } = await saved(SANDBOX);
    const elsewhere = await drover(['apply', '--plan', path], { env: { DROVER_ENDPOINT: 'http://127.0.0.1:9' } });
    expect(elsewhere.stderr).toContain('was made against http://127.0.0.1:7400');
    expect((await drover(['apply', '--plan', file('a.yaml', LAKE)])).stderr).toContain('a.yaml is not a plan');
  });
});
