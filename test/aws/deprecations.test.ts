import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { CLOUD_NAMES } from '../../model/accounts.ts';
import { bundle } from '../../scripts/build/bundle.ts';
import { startSimulators } from '../../simulators/server.ts';

test("the clouds' SDKs, once bundled, make a call without a warning", async () => {
  const folder = mkdtempSync(join(tmpdir(), 'drover-probe-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const simulators = await startSimulators();
  onTestFinished(simulators.close);
  await bundle(folder, { input: 'test/aws/sdk-probe.ts' });

  // With this flag an older Node prints the warnings that Node 24 prints by default.
  const args = ['--pending-deprecation', join(folder, 'sdk-probe.mjs'), JSON.stringify(simulators.accounts)];
  expect(await promisify(execFile)(process.execPath, args, { env: {} })).toEqual({
    stdout: CLOUD_NAMES.map((name) => `${name}\n`).join(''),
    stderr: '',
  });
});
