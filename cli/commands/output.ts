import type { Command } from 'commander';
import type { ResourceView } from '../../client/index.ts';
import { own } from '../../model/spec/paths.ts';
import { CliError } from '../failures.ts';
import { outputsOf } from '../output/resources.ts';
import { warningLine } from '../output/text.ts';
import type { Session } from '../session.ts';

function noObject(session: Session, { name, status: { phase, message, operation } }: ResourceView): CliError {
  const lack = `${name} has no outputs`;
  if (operation) {
    return new CliError(`${lack}, since it is ${phase} and no object has been seen.`, {
      hint: `Wait for that with: ${session.commandLine('watch', name)}`,
    });
  }
  if (phase === 'asleep') {
    return new CliError(`${lack}, since it is asleep.`, { hint: `Wake it with: ${session.commandLine('wake', name)}` });
  }
  return new CliError(`${lack}, since it has no object in the cloud${message ? `: ${message}` : '.'}`, {
    hint: `See more with: ${session.commandLine('describe', name)}`,
  });
}

/** Why the outputs may be incomplete or out of date. */
function caveatAbout({ name, status: { phase, check_error } }: ResourceView): string | undefined {
  if (check_error) return `The checks of ${name} are failing, so its outputs may be out of date.`;
  if (phase === 'ready' || phase === 'drifted') return undefined;
  return `${name} ${phase === 'failed' ? 'has' : 'is'} ${phase}, so its outputs may change.`;
}

async function output(session: Session, name: string, key: string | undefined): Promise<void> {
  const resource = await (await session.client()).getResource(name);
  const outputs = outputsOf(resource);
  const keys = Object.keys(outputs);
  if (keys.length === 0) throw noObject(session, resource);
  const caveat = caveatAbout(resource);
  if (caveat) session.stderr.print([warningLine(caveat)]);
  if (key === undefined)
    return session.result(
      outputs,
      keys.map((each) => `${each}=${outputs[each]}`),
    );
  const value = own(outputs, key);
  if (value === undefined)
    throw new CliError(`${name} has no output "${key}".`, { hint: `It has ${keys.join(', ')}.` });
  session.result(value, [String(value)]);
}

export function register(program: Command, session: Session): void {
  program
    .command('output')
    .description("Print a resource's cloud id, endpoints and other outputs, for scripts")
    .argument('<name>', 'the resource')
    .argument('[key]', 'print only this value; by default, KEY=VALUE on each line')
    .action((name: string, key: string | undefined) => output(session, name, key));
}
