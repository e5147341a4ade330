// Follows docs/tutorial.md as a reader does: types its `sh` blocks into one shell, makes the edits of its `diff` blocks,
// and compares what is printed with the `text` block that comes next.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { PATIENT } from './plane.ts';

const TUTORIAL = readFileSync('docs/tutorial.md', 'utf8');
const USUAL_ENDPOINT = 'http://127.0.0.1:7400';

const blocksOf = (page: string) =>
  [...page.matchAll(/^```(\w+)\n(.*?)\n```$/gms)].map(([, language, text]) => ({ language, text }));

/** A line of `…` stands for any lines, and a `…` within a line for any text in that line. The rest is exact. */
function patternOf(shown: string): RegExp {
  const literal = (text: string) => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
  const lines = shown
    .split('\n')
    .map((line) => (line.trim() === '…' ? '(?:.*\\n)*' : `${line.split('…').map(literal).join('.*')}\\n`));
  return new RegExp(`^${lines.join('')}$`);
}

function expectShown(printed: string, shown: string, command: string) {
  expect(`${printed.trimEnd()}\n`, `${command}\nshould print:\n${shown}\nbut printed:\n${printed}`).toMatch(
    patternOf(shown),
  );
}

function edit(file: string, diff: string) {
  const side = (left: string) =>
    diff
      .split('\n')
      .filter((line) => !line.startsWith(left))
      .map((line) => `\n${line.slice(1)}`)
      .join('');
  const parts = readFileSync(file, 'utf8').split(`${side('+')}\n`);
  expect(parts, `the manifest should have these lines once:${side('+')}`).toHaveLength(2);
  writeFileSync(file, parts.join(`${side('-')}\n`));
}

const folder = mkdtempSync(join(tmpdir(), 'drover-tutorial-'));
const env = { PATH: process.env.PATH, HOME: folder, TMPDIR: folder, npm_config_update_notifier: 'false' };
const [start, banner, ...steps] = blocksOf(TUTORIAL);
const terminals: ChildProcess[] = [];
let greeting = '';
let endpoint: string;
let clouds: string;

/** A shell in the clone. It leads a process group, so that all that it starts can be stopped with it. */
function terminal(words: string[], more = {}) {
  const shell = spawn('bash', words, { env: { ...env, ...more }, detached: true });
  terminals.push(shell);
  return shell;
}

/** Returns a function that types one command into a new shell, and waits for its end. */
function secondTerminal() {
  const shell = terminal(['-O', 'expand_aliases'], { DROVER_ENDPOINT: endpoint });
  const exitCodes = createInterface(shell.stdout)[Symbol.asyncIterator]();
  const output = join(mkdtempSync(join(folder, 'terminal-')), 'output');
  return async (command: string) => {
    shell.stdin.write(`{ ${command}\n} </dev/null >'${output}' 2>&1; echo $?\n`);
    const code = Number((await exitCodes.next()).value);
    return { code, printed: readFileSync(output, 'utf8') };
  };
}

beforeAll(async () => {
  // The page's own command, but on a free port and with its data outside the clone.
  const first = terminal(['-c', `${start.text} --port 0 --data '${folder}/data' 2>&1`]);
  first.stdout.on('data', (chunk) => {
    greeting += chunk;
  });
  await vi.waitFor(() => expect(greeting).toContain('Ctrl-C'), PATIENT);
  [endpoint, clouds] = greeting.match(/http:\/\/127\.0\.0\.1:\d+/g);
});

afterAll(async () => {
  for (const shell of terminals.filter(({ exitCode }) => exitCode === null)) {
    const closed = once(shell, 'close');
    process.kill(-shell.pid, 'SIGTERM');
    await closed;
  }
  rmSync(folder, { recursive: true });
});

test('the stack greets the reader as the tutorial shows', () => {
  expectShown(greeting.replace(endpoint, USUAL_ENDPOINT), banner.text, start.text);
});

test("the README's manifest has the plan that the README shows", async () => {
  const [manifest, plan] = blocksOf(readFileSync('README.md', 'utf8'));
  writeFileSync(join(folder, 'workers.yaml'), manifest.text);

  const { printed } = await secondTerminal()(`node bin/drover.js plan -f '${folder}/workers.yaml'`);

  expectShown(printed, plan.text, 'drover plan');
});

test('each command of the tutorial prints what the tutorial shows', async () => {
  const type = secondTerminal();
  expect(steps.filter(({ language }) => language === 'sh').length).toBeGreaterThan(10);

  for (const [index, { language, text }] of steps.entries()) {
    if (language === 'text') expect(steps[index - 1].language, `no command prints:\n${text}`).toBe('sh');
    else if (language === 'diff') edit(join((await type('pwd')).printed.trim(), 'analytics.yaml'), text);
    else {
      expect(language).toBe('sh');
      const shown = steps[index + 1]?.language === 'text' ? steps[index + 1].text : '…';
      let all = '';
      for (const command of text.split('\n')) {
        const { code, printed } = await type(command.replace('http://127.0.0.1:PORT', clouds));
        expect(code, `${command}\n${printed}`).toBe(/^Error: /m.test(shown) ? 1 : 0);
        all += printed;
      }
      expectShown(all, shown, text);
    }
  }
});

test('the console answers at the addresses that the tutorial gives', async () => {
  const addresses = [...TUTORIAL.matchAll(/<(http:.*?)>/g)].map(([, address]) => address);
  expect(addresses).not.toEqual([]);

  for (const address of addresses) {
    expect(address.startsWith(USUAL_ENDPOINT), address).toBe(true);
    const page = await fetch(address.replace(USUAL_ENDPOINT, endpoint), { headers: { accept: 'text/html' } });
    expect([page.status, page.headers.get('content-type')], address).toEqual([200, expect.stringContaining('html')]);
  }
});
