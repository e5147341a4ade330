import { expect, it } from 'vitest';
import { openShell, POOL } from './shell.ts';

const NAME = 'tke-on-demand';
const APPLY = ['apply', '--yes', '-f', '-'];
const NEW_IMAGE = POOL.replace('tlinux3.1x86_64', 'ubuntu22.04x86_64');
const NEW_TYPE = `${POOL.replace('S5.LARGE8', 'S6.LARGE8')}policy: { replace: create_first, overlap: manual }`;

it('shows outdated nodes, and rolls them once that is confirmed', async () => {
  const { bed, drover, given } = await openShell();
  await given(POOL);
  await bed.advance(300);
  expect((await drover(APPLY, { input: NEW_IMAGE })).stdout).toContain('3 running nodes will be outdated');
  expect((await drover(['get'])).stdout).toContain('3 outdated nodes');
  expect((await drover(['describe', NAME])).stdout).toContain(`"drover roll ${NAME}"`);
  expect(await drover(['roll', NAME])).toMatchObject({ code: 1, stderr: expect.stringContaining('--yes') });
  const { code, stdout } = await drover(['roll', NAME, '--surge', '3', '--yes']);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/not drained.*Grow from 3 to 6.*Rolled in/s)]);
  expect((await drover(['roll', NAME])).stdout).toContain('No node is outdated');
});

it('says that a roll which failed is being cleaned up', async () => {
  const { bed, drover, given } = await openShell();
  await given(POOL);
  await bed.advance(300);
  await given(NEW_IMAGE);
  bed.simulation.switches.set('tencentcloud.sold_out', '*');
  const { code, stdout } = await drover(['roll', NAME, '--yes']);
  expect([code, stdout]).toEqual([1, expect.stringContaining('Drover is cleaning up after it')]);
});

it.each([
  ['promote', 'Promoted', 'S6.LARGE8'],
  ['abort', 'Back on the old object', 'S5.LARGE8'],
])('ends an overlap with %s', async (command, lastWord, type) => {
  const { bed, drover, given } = await openShell();
  await given(POOL);
  const { stdout } = await drover([...APPLY, '--replace', NAME], { input: NEW_TYPE });
  expect(stdout).toMatch(/built again, and the old object then deleted.*until "drover promote tke-on-demand"/s);
  for (const args of [['describe', NAME], ['doctor']])
    expect((await drover(args)).stdout).toMatch(/old {2}cls-\S+ \(3 nodes\)\n.*new {2}cls-/);
  expect(await drover([command, NAME])).toMatchObject({ code: 1, stderr: expect.stringContaining('--yes') });
  expect(await drover([command, NAME, '--yes'])).toMatchObject({ code: 0, stdout: expect.stringContaining(lastWord) });
  expect((await bed.api.getResource(NAME)).observed.auto_scaling_config.instance_type).toBe(type);
  expect(await drover([command, NAME])).toMatchObject({ code: 1, stdout: expect.stringContaining('no second object') });
});
