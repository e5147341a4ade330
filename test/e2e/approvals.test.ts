// The real commands, as several callers, against the whole local stack with the fleet's rules.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { TOKEN_HEADER } from '../../model/contract/hosting.ts';
import { PATIENT, startPlane } from './plane.ts';

const session = (role, name) => `arn:aws:sts::111122223333:assumed-role/${role}/${name}`;
const [RISK, SRE, GROWTH] = [session('risk-ci', 'ann'), session('sre', 'bob'), session('growth-ci', 'cat')];
const APPLY = ['apply', '--yes', '-f', 'examples/fleet/manifests/prod/pool.yaml'];

let plane: Awaited<ReturnType<typeof startPlane>>;
beforeAll(async () => {
  plane = await startPlane({ speed: 600, rules: 'examples/fleet/rules.yaml' });
  return plane.close;
});

const envOf = (caller) => ({ PATH: process.env.PATH, DROVER_ENDPOINT: plane.url, DROVER_CALLER: caller });
const drover = (caller, ...args) =>
  new Promise<{ code: number; stdout: string; stderr: string }>((done) =>
    execFile(process.execPath, ['bin/drover.js', ...args], { env: envOf(caller) }, (error, stdout, stderr) =>
      done({ code: Number(error?.code ?? 0), stdout, stderr }),
    ),
  );

test("the fleet's manifests pass its guardrails", async () => {
  const checked = await drover('', 'validate', '-f', 'examples/fleet', '--rules', 'examples/fleet/rules.yaml');
  expect(checked).toMatchObject({ code: 0, stdout: expect.stringContaining('9 manifests checked, no problems.') });
});

test('a delete in production waits for a second person, and the events and the history name both', async () => {
  expect(await drover(GROWTH, ...APPLY)).toMatchObject({ code: 1, stderr: expect.stringContaining('team growth') });
  expect(await drover(RISK, ...APPLY, '--var', 'protect=false')).toMatchObject({ code: 0 });

  const deleting = drover(RISK, 'delete', 'risk-prod-pool', '--yes');
  const pending = async () => JSON.parse((await drover(SRE, 'approvals', '--json')).stdout).items[0];
  const { id } = await vi.waitUntil(pending, PATIENT);
  expect(await drover(RISK, 'approve', id, '--yes')).toMatchObject({ code: 1 });
  expect(await plane.sim('inventory')).toHaveLength(1);
  expect(await drover(SRE, 'approve', id, '--yes', '--message', 'Agreed.')).toMatchObject({ code: 0 });
  expect(await deleting).toMatchObject({ code: 0, stdout: expect.stringContaining(`Approved by ${SRE}`) });
  expect(await plane.sim('inventory')).toEqual([]);

  expect(plane.traces.filter(({ detailType }) => detailType?.startsWith('Approval'))).toMatchObject([
    { detailType: 'Approval Requested', detail: { approval: { id, requested_by: RISK } } },
    { detailType: 'Approval Approved', detail: { approval: { id, approved_by: [SRE] } } },
  ]);
  expect((await drover(RISK, 'history', 'risk-prod-pool')).stdout).toContain(`by ${RISK}, approved by ${SRE}`);
});

test("the console's proxy calls as DROVER_CALLER, whoever the page names", async () => {
  const args = ['bin/drover.js', 'console', '--port', '0', '--json'];
  const proxy = execFile(process.execPath, args, { env: envOf(GROWTH) });
  onTestFinished(() => void proxy.kill());
  const { origin, hash } = new URL(JSON.parse(String(await once(proxy.stdout, 'data'))).url);
  const headers = { [TOKEN_HEADER]: hash.replace('#token=', ''), 'x-drover-caller': RISK };
  const reply = await fetch(`${origin}/v1/resources/risk-prod-pool`, { headers });
  expect(await reply.json()).toMatchObject({ code: 'forbidden', detail: expect.stringContaining(GROWTH) });
});
