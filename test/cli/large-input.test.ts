import { spawnSync } from 'node:child_process';
import { describe, expect, it, vi } from 'vitest';
import { Allowance, MOST_READ } from '../../cli/manifests/allowance.ts';
import { inOrder } from '../../cli/manifests/order.ts';
import { readDocuments } from '../../model/manifest/documents.ts';
import { drover } from './unit/command-line.ts';
import { pool, repository } from './unit/repository.ts';

vi.mock('node:v8', () => ({ getHeapStatistics: () => ({ heap_size_limit: 256 * 2 ** 20 }) }));

const listOf = (count: number, item: string) => `[${Array(count).fill(item)}]`;
const ALIASED = `---\na: [&a ${'x'.repeat(1000)}${',*a'.repeat(200)}]\n`;

describe('the limits for one command', () => {
  it.each([
    ['documents', { 'a.json': listOf(10_000, '1'), 'b.json': listOf(10_001, '1') }],
    ['document markers', { 'a.yaml': `\0\n${'---\n'.repeat(30_000)}`, 'b.yaml': '...\n'.repeat(30_000) }],
    ['lines', { 'a.yaml': '\n'.repeat(1_500_000), 'b.yaml': '\n'.repeat(500_001) }],
    ['bytes', { 'a.yaml': ALIASED.repeat(90), 'b.yaml': ALIASED.repeat(90) }],
    ['bytes of unreadable documents', { 'a.yaml': `---\n"${'x'.repeat(200_000)}\n`.repeat(3) }],
    ['problems', { 'a.json': listOf(7000, '{}'), 'b.json': listOf(7000, '{}') }],
  ])('count the %s of all its files', async (unit, files) => {
    await expect(repository(files).read()).rejects.toThrow(`more than ${MOST_READ[unit]} ${unit},`);
  });

  it('allow the most values, and not one more', () => {
    const [document] = readDocuments(`a: ${listOf(998, '{}')}`);
    const allowance = new Allowance();
    for (let values = 0; values < MOST_READ.values; values += 1000) allowance.spendOn(document, 'a.yaml');
    expect(() => allowance.spend('values', 1, 'b.yaml')).toThrow('up to b.yaml has more than 600000 values');
  });

  it('count a base that is only reached by extends', async () => {
    const { read } = repository({ 'a.yaml': 'extends: base.yaml\nname: a', 'base.yaml': ALIASED.repeat(180) });
    await expect(read({ paths: ['a.yaml'] })).rejects.toThrow(/base.yaml has more than \d+ bytes/);
  });

  it('stop a plan before any request, even with --keep-going', async () => {
    const { at } = repository({ 'a.yaml': pool('a'), 'b.yaml': ALIASED.repeat(180) });
    const result = await drover('plan', '-f', at(''), '--keep-going');
    expect(result).toMatchObject({ code: 1, requests: [], stderr: expect.stringContaining('limit for one command') });
  });
});

it.each([
  [256, 'more than 20000 documents'],
  [512, 'more than 40000 documents'],
])('has limits that grow with the heap: %d MiB', (heap, verdict) => {
  const args = [`--max-old-space-size=${heap}`, '--max-semi-space-size=16', 'bin/drover.js', 'validate', '-f', '-'];
  const input = `---\n${listOf(15_000, '1')}\n`.repeat(3);
  expect(spawnSync(process.execPath, args, { input, encoding: 'utf8' }).stderr).toContain(verdict);
});

it('orders a chain of thousands of references', () => {
  const chain = Array.from({ length: 20_000 }, (_, index) => ({ name: `${index}`, after: [`${index + 1}`] }));
  expect(inOrder(chain).ordered.map(({ name }) => name)).toEqual(chain.map(({ name }) => name).reverse());
});

it.each([
  ['8 MB of tiny documents', '---\na: 1\n'.repeat(900_000), 1, 'more than 50000 document markers'],
  [
    '3,000 manifests',
    Array.from({ length: 3000 }, (_, index) => pool(`p${index}`)).join('---\n'),
    0,
    '3000 manifests checked',
  ],
])('gives a verdict on %s under a small heap', (_, input, code, verdict) => {
  const args = ['--max-old-space-size=64', 'bin/drover.js', 'validate', '-f', '-'];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { input, encoding: 'utf8' });
  expect([status, (stdout + stderr).slice(-300)]).toEqual([code, expect.stringContaining(verdict)]);
});
