import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { built } from '../../bin/built.js';
import { DroverClient } from '../../client/index.ts';
import { LocalSecrets } from '../../local/aws/secrets-manager.ts';
import { openJournal } from '../../local/journal.ts';
import { startLocalStack } from '../../local/stack.ts';
import { startSimulators } from '../../simulators/server.ts';
import { PATIENT, sandbox } from '../e2e/plane.ts';

/** Every write to it fails as on a full disk. */
const FULL = '/dev/full';

function scratch() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'drover-full-')));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  /** Returns how to make room again. */
  const fill = (name: string) => {
    symlinkSync(FULL, join(folder, name));
    return () => rmSync(join(folder, name));
  };
  return { folder, fill, message: `There is no room left on the disk for the data folder ${folder}.` };
}

async function start(data: string) {
  const stack = await startLocalStack({ port: 0, data });
  onTestFinished(stack.close);
  return { ...stack, client: new DroverClient({ endpoint: stack.url }) };
}

/** The command, where no file may grow beyond this size. */
function limitedTo(kibibytes: number, data: string) {
  const command = [process.execPath, 'bin/drover.js', 'local', '--port', '0', '--json', '--data', data];
  const child = spawn('bash', ['-c', `ulimit -f ${kibibytes} && exec "$@"`, 'bash', ...command]);
  onTestFinished(() => void child.kill('SIGKILL'));
  const url = async () => JSON.parse((await once(child.stdout, 'data'))[0]).url;
  return { url, ended: Promise.all([once(child, 'exit').then(([code]) => code), text(child.stderr)]) };
}

// A build must not run under the limit.
beforeAll(() => void (['cli', 'local', 'handlers'] as const).map(built));

test('a table that cannot grow ends the command with advice, and keeps what was accepted', async () => {
  const { folder, message } = scratch();
  const running = limitedTo(64, folder);
  const client = new DroverClient({ endpoint: await running.url(), attempts: 1 });
  const accepted: string[] = [];
  await expect(async () => {
    for (let index = 100; index < 400; index++) {
      await client.putWorkspace(`w${index}`, { revision: index });
      accepted.push(`w${index}`);
    }
  }).rejects.toThrow();
  const [code, printed] = await running.ended;
  expect(code).toBe(1);
  expect(printed).toContain(`Error: ${message}\n  Free some space`);
  expect(printed).not.toMatch(/IO error|LEVEL_|node_modules/);

  // Opening the table writes a file too.
  expect(await limitedTo(1, folder).ended).toEqual([1, expect.stringContaining(message)]);

  const { items } = await (await start(folder)).client.listWorkspaces();
  expect(accepted.length).toBeGreaterThan(5);
  expect(items.map(({ name }) => name)).toEqual(expect.arrayContaining(accepted));
});

test('a first start with no room at all says so', async () => {
  const { folder, message } = scratch();
  expect(await limitedTo(0, folder).ended).toEqual([1, expect.stringContaining(message)]);
});

describe.skipIf(!existsSync(FULL))('the other files', () => {
  test.each(['stack.json.new', 'secrets.json.new'])('no room for %s stops the start', async (name) => {
    const { folder, fill, message } = scratch();
    fill(name);
    await expect(start(folder)).rejects.toThrow(message);
  });

  test('no room for the simulated clouds stops the stack, and the accepted apply is kept', async () => {
    const { folder, fill, message } = scratch();
    const makeRoom = fill('clouds.json.new');
    const first = await start(folder);
    const accepted = await first.client.putResource('emr-sandbox', sandbox());
    await vi.waitUntil(() => first.failure.aborted, PATIENT);
    expect(first.failure.reason.message).toContain(message);
    await vi.waitFor(() => expect(fetch(`${first.url}/v1/health`)).rejects.toThrow(), PATIENT);
    await first.close();

    makeRoom();
    const second = await start(folder);
    expect(await second.client.getOperation('emr-sandbox', accepted.operation.id)).toMatchObject({ status: 'running' });
  });

  test('the simulators show nothing that they could not save', async () => {
    const { folder, fill } = scratch();
    fill('clouds.json.new');
    const { url, close } = await startSimulators({ dataFile: join(folder, 'clouds.json') });
    onTestFinished(close);
    const status = async (method: string) => (await fetch(`${url}/_sim/faults`, { method })).status;
    expect([await status('DELETE'), (await fetch(`${url}/_sim/inventory`)).status]).toEqual([500, 500]);
  });

  test('a secret that could not be saved is not taken for stored when its request is repeated', () => {
    const { folder, fill } = scratch();
    const failed = vi.fn();
    const { actions } = new LocalSecrets(join(folder, 'secrets.json'), () => undefined, 0, failed);
    fill('secrets.json.new');
    const create = () =>
      actions['secretsmanager.CreateSecret'].run({ Name: 'key', ClientRequestToken: 'a'.repeat(32) } as never);
    expect(create).toThrow('ENOSPC');
    expect(create).toThrow('ENOSPC');
    expect(failed).toHaveBeenCalled();
  });

  test('a line that does not fit in the log is reported, not thrown', () => {
    const { folder, fill } = scratch();
    fill('functions.log');
    const failed = vi.fn();
    const journal = openJournal(folder, () => {}, failed);
    onTestFinished(journal.close);
    journal.observe({ type: 'output', function: 'api', line: 'hello' });
    expect(failed).toHaveBeenCalledWith(expect.objectContaining({ code: 'ENOSPC' }));
  });
});
