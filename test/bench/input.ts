// Large and odd input, which must be validated or refused by a stated limit, under a small heap.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { built } from '../../bin/built.js';
import { type Figure, seconds } from './figures.ts';
import { nameAt } from './manifests.ts';
import { DROVER, run } from './processes.ts';

const HEAP_MB = 256;
const FILE = 8_000_000;
const DOCUMENT = 260_000;
/** Has the command end with a line that gives its use of the machine. */
const REPORT = `data:text/javascript,process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())))`;

const POOL = readFileSync(new URL('../../examples/tencent/on-demand.yaml', import.meta.url), 'utf8');
const pool = (index: number): string => POOL.replace('tke-on-demand', nameAt(index));

const fill = (piece: string, bytes = FILE): string => piece.repeat(Math.floor(bytes / piece.length));
const many = (count: number, make: (index: number) => string, separator = '---\n'): string =>
  Array.from({ length: count }, (_, index) => make(index)).join(separator);
const labelled = (index: number): string =>
  pool(index).replace(
    '    example.com/tier: general',
    many(3500, (label) => `    ${(index * 3500 + label).toString(36)}x: v`, '\n'),
  );
const fileOf = (document: string): string => fill(`---\n${document}\n`);

/** Each is a folder's files. */
const SHAPES: Record<string, () => string[]> = {
  '8 MB of tiny documents': () => [fileOf('a: 1')],
  '8 MB of empty documents': () => [fill('---\n')],
  '8 MB of empty documents in 40 files': () => Array(40).fill(fill('---\n', 200_000)),
  '8 MB of line ends': () => [fileOf(fill('\r', DOCUMENT))],
  '8 MB of comments': () => [fileOf(fill('#\n', DOCUMENT))],
  '8 MB of stray brackets': () => [fileOf(fill(']', DOCUMENT))],
  '8 MB of stray commas': () => [fileOf(`[${fill(',', DOCUMENT)}]`)],
  '8 MB of open brackets': () => [fileOf(fill('[', DOCUMENT))],
  '8 MB of lists just over the limit': () => [fileOf(`[${fill('[a],', 82_000)}]`)],
  '8 MB of overlong lists': () => [fileOf(`[${fill('a,', DOCUMENT)}]`)],
  '8 MB of lists of empty manifests': () => [fileOf(`[${fill('{},', 57_000)}]`)],
  '8 MB of documents with 19,000 values': () => [fileOf(`spec: {${many(19_000, (index) => `k${index}: {}`, ',')}}`)],
  '8 MB of repeated keys': () => [fileOf(fill('key: one\n', 450))],
  '8 MB of quoted text': () => [fileOf(`kind: "${fill('x', DOCUMENT)}"`)],
  '8 MB of aliases': () => [fileOf(`a: [&a ${fill('x', 1000)}${',*a'.repeat(200)}]`)],
  '10 files of 40,000 tiny documents': () => Array(10).fill(fill('---\na: 1\n', 360_000)),
  '10 files of 8 MB of text': () => Array(10).fill(fileOf(`kind: ж${fill('x', DOCUMENT)}`)),
  '20,000 manifests on one base': () =>
    [POOL, many(19_999, (index) => `extends: 0.yaml\nname: ${nameAt(index)}\n`)].map((text) =>
      text.replace('name: tke-on-demand\n', ''),
    ),
  '588,000 labels in valid manifests': () => [0, 1].map((file) => many(84, (index) => labelled(file * 84 + index))),
  '9,800 real manifests in one file': () => [many(9800, pool)],
  '20,000 real manifests in four files': () =>
    [0, 1, 2, 3].map((file) => many(5000, (index) => pool(file * 5000 + index))),
};

async function validate(measure: string, folder: string): Promise<Figure> {
  const args = [`--max-old-space-size=${HEAP_MB}`, '--import', REPORT, DROVER, 'validate', '-f', folder];
  const { stdout, stderr, signal } = await run(process.execPath, args, { maxBuffer: 2 ** 28 }).catch((error) => error);
  const target = `a verdict under a heap of ${HEAP_MB} MB`;
  if (signal) return { measure, result: `ended by ${signal}`, target, met: false };
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.trim().split('\n').at(-1));
  const verdict =
    stderr.match(/more than \d+ \w+( \w+)*|\d+ problems? found/)?.[0] ?? stdout.match(/\d+ manifests checked/)?.[0];
  const usage = `${seconds((userCPUTime + systemCPUTime) / 1000)} of CPU, ${Math.round(maxRSS / 1024)} MiB resident`;
  return { measure, result: `${verdict ?? stderr.slice(0, 200)}; ${usage}`, target, met: verdict !== undefined };
}

export async function* input(): AsyncGenerator<Figure> {
  built('cli');
  const root = mkdtempSync(join(tmpdir(), 'drover-bench-'));
  try {
    for (const [measure, files] of Object.entries(SHAPES)) {
      const folder = join(root, 'manifests');
      mkdirSync(folder);
      for (const [index, text] of files().entries()) writeFileSync(join(folder, `${index}.yaml`), text);
      yield await validate(measure, folder);
      rmSync(folder, { recursive: true });
    }
  } finally {
    rmSync(root, { recursive: true });
  }
}
