import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { CliError, EXIT } from './failures.ts';
import { printable } from './output/text.ts';
import type { Session } from './session.ts';

function ask({ host }: Session, question: string, echo: Writable): Promise<string> {
  const reader = createInterface({ input: host.stdin, output: echo, terminal: true, historySize: 0 });
  return new Promise<string>((resolve, reject) => {
    const giveUp = (): void => {
      host.stderr.write('\n');
      reject(new CliError('Interrupted; nothing was changed.', { exitCode: EXIT.interrupted }));
    };
    reader.once('close', giveUp).question(printable(question), (answer) => {
      reader.off('close', giveUp).close();
      resolve(answer);
    });
  });
}

/** Returns only if the user agrees, now or by `--yes`. */
export async function confirm(session: Session, question: string, { yes }: { yes?: boolean }): Promise<void> {
  if (yes) return;
  if (!session.host.stdin.isTTY) {
    throw new CliError('There is no terminal to ask on, so nothing was changed.', { hint: 'Add --yes to go ahead.' });
  }
  session.stderr.print([session.narrator.screen.isTTY ? '' : 'What this would do went to standard output.']);
  const answer = await ask(session, `${question} [y/N] `, session.host.stderr);
  if (!/^y(es)?$/i.test(answer.trim())) throw new CliError('Declined; nothing was changed.');
}

export async function askHidden(session: Session, question: string): Promise<string> {
  // Asked first, so that the terminal has stopped echoing by the time the question shows.
  const answer = ask(session, '', new Writable({ write: (_chunk, _encoding, done) => done() }));
  session.host.stderr.write(printable(question));
  const value = await answer;
  session.host.stderr.write('\n');
  return value;
}
