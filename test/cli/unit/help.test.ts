import { Command } from 'commander';
import { expect, it } from 'vitest';
import { addCommands } from '../../../cli/command-list.ts';
import { processHost } from '../../../cli/host.ts';
import { Session } from '../../../cli/session.ts';
import { drover } from './command-line.ts';

async function loadedFor(typed?: string) {
  const program = new Command();
  await addCommands(program, new Session(processHost, () => ({ endpoint: '' })), typed);
  return program.commands.map((command) => command.name()).filter((name) => name !== '__complete');
}

it('lists every command under its job', async () => {
  const sections = (await drover('--help')).stdout.split('\n\n').slice(3);
  const groups = Object.fromEntries(sections.map((each) => [each.split('\n')[0], each.match(/(?<=^ {2})[\w-]+/gm)]));
  expect(groups['Write manifests:']).toEqual(['init', 'validate', 'render']);
  expect(groups['Get help:']).toContain('help');
  expect(groups).not.toHaveProperty(['Commands:']);
  expect(Object.values(groups).flat()).toEqual([...(await loadedFor()), 'help']);
});

it('loads each command without the modules of the others', async () => {
  for (const name of await loadedFor()) {
    const loaded = await loadedFor(name);
    expect(loaded).toContain(name);
    expect(loaded.length, name).toBeLessThanOrEqual(3);
  }
});
