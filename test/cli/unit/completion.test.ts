import { describe, expect, it } from 'vitest';
import { drover } from './command-line.ts';

/** The candidates for the end of the line, or the sort of path that is due there. */
async function completed(line: string) {
  const { stdout, requests } = await drover('--json', '__complete', '--', ...line.split(' '));
  expect(requests).toEqual([]);
  const { type, items } = JSON.parse(stdout);
  return type === 'words' ? items.map(({ value }) => value).join(' ') : `<${type}>`;
}

describe('completion', () => {
  it.each([
    ['app', 'apply approvals approve'],
    ['hold', 'hold holds'],
    ['_', ''],
    ['help ro', 'roll'],
    ['secret ', 'set list delete help'],
    ['secret set key --fr', '--from-file'],
    ['--endpoint http://127.0.0.1:1 workspace r', 'reset'],
    ['get --j', '--json'],
    ['apply --no', '--no-wait'],
    ['plan --format ', 'text markdown'],
    ['plan --format=m', 'markdown'],
    ['plan --format text ', ''],
    ['doctor --cloud az', 'azure'],
    ['init tencent', 'tencentcloud_kubernetes_node_pool'],
    ['cost --by w', 'workspace'],
    ['completion ', 'bash zsh fish'],
    ['completion bash ', ''],
    ['apply -f ', '<files>'],
    ['apply -yf a.yaml ', '<files>'],
    ['apply -f - --ye', '--yes'],
    ['apply --plan=', '<files>'],
    ['apply -m --f', ''],
    ['from-terraform ', '<files>'],
    ['from-terraform state --out ', '<folders>'],
    ['describe ', ''],
    ['describe -- --', ''],
    ['nonsense ', ''],
  ])('of "%s" is "%s"', async (line, expected) => {
    expect(await completed(line)).toBe(expected);
  });

  it('gives the script as JSON too', async () => {
    const { stdout: script } = await drover('completion', 'fish');
    expect(script).toContain('complete -c drover');
    expect(JSON.parse((await drover('completion', 'fish', '--json')).stdout)).toEqual({ shell: 'fish', script });
  });

  it('names the shells that it knows', async () => {
    expect(await drover('completion', 'csh')).toMatchObject({ code: 1, stderr: expect.stringContaining('bash, zsh') });
  });
});
