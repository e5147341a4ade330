import { describe, expect, it } from 'vitest';
import { example, openShell } from './shell.ts';

const [PARENT, GATEWAY] = example('alicloud/emr-v1-hadoop.yaml').split(/^---\n/m);
const REFERENCE_LINE = GATEWAY.split('\n').findIndex((line) => line.includes('ref: warehouse')) + 1;
const BOTH = `${GATEWAY}---\n${PARENT}`;
const APPLY = ['apply', '--yes', '-f', '-'];

describe('a parent and its dependant', () => {
  it('come up from one apply, whichever is written first, even with nobody watching', async () => {
    const { bed, drover, inCloud } = await openShell();
    expect((await drover([...APPLY, '--no-wait'], { input: BOTH })).code).toBe(0);
    await bed.settle();
    expect(inCloud('warehouse-gateway')).toBeDefined();
    expect((await drover(['plan', '--detailed-exitcode', '-f', '-'], { input: BOTH })).code).toBe(0);
  });

  it.each([[[]], [['--no-wait']]])('go the other way round (%j)', async (flags) => {
    const { bed, drover, given } = await openShell();
    await given(BOTH);
    const { code, stdout } = await drover(['delete', '--yes', ...flags, 'warehouse', 'warehouse-gateway']);
    expect(stdout).toMatch(/warehouse-gateway +Deleted.*\nwarehouse +Deleting/s);
    await bed.settle();
    expect([code, bed.simulation.inventory()]).toEqual([0, []]);
  });

  it('both stay when only the parent is named', async () => {
    const { bed, drover, given } = await openShell();
    await given(BOTH);
    const { code, stdout } = await drover(['delete', '--yes', 'warehouse']);
    expect(stdout).toMatch(/Error: .*warehouse-gateway/);
    expect([code, bed.simulation.inventory().length]).toEqual([1, 2]);
  });

  it('is refused at the reference when the parent is nowhere', async () => {
    const { drover } = await openShell();
    const { json } = await drover([...APPLY, '--json'], { input: GATEWAY });
    expect(json().error.problems).toMatchObject([{ line: REFERENCE_LINE, path: 'related_cluster_id' }]);
  });

  it("reports the parent's problem alone, and not its absence as well", async () => {
    const { drover } = await openShell();
    const { json } = await drover([...APPLY, '--json'], { input: `${BOTH}account: nobody` });
    expect(json().error.problems).toMatchObject([{ resource: 'warehouse', path: 'account' }]);
  });

  it('does not send the dependant of a parent that was not accepted', async () => {
    const { drover, file, given } = await openShell();
    const path = file('plan', '');
    await drover(['plan', '-f', '-', '--out', path], { input: BOTH });
    await given(PARENT);
    const { json } = await drover(['apply', '--plan', path, '--json']);
    expect(json().items.map(({ status }) => status)).toEqual(['error', 'skipped']);
  });

  it('ends with a failure for both when the parent cannot be built', async () => {
    const { bed, drover } = await openShell();
    bed.simulation.switches.set('alicloud.v1_create_fails', true);
    const { code, json } = await drover([...APPLY, '--json'], { input: BOTH });
    expect([code, ...json().items.map(({ status }) => status)]).toEqual([1, 'failed', 'failed']);
  });

  it('cannot form a cycle', async () => {
    const { drover } = await openShell();
    const other = GATEWAY.replaceAll('warehouse-gateway', 'other').replace('ref: warehouse', 'ref: warehouse-gateway');
    const input = `${GATEWAY.replace('ref: warehouse', 'ref: other')}---\n${other}`;
    expect((await drover(['validate', '-f', '-'], { input })).stderr).toContain(
      `:${REFERENCE_LINE}: warehouse-gateway: related_cluster_id: closes a cycle of references (warehouse-gateway → other → warehouse-gateway)`,
    );
  });
});
