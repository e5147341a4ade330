import { Argument, type Command } from 'commander';
import { addCommands } from '../command-list.ts';
import { complete } from '../completion/candidates.ts';
import { SCRIPTS, type Shell } from '../completion/scripts.ts';
import type { Session } from '../session.ts';

async function answer(program: Command, session: Session, words: string[]): Promise<void> {
  // A word that is still being typed may be the start of another command.
  await addCommands(program, session, words.length > 1 ? words[0] : undefined);
  const completion = complete(program, words);
  const lines = completion.items.map(({ value, description }) => (description ? `${value} ${description}` : value));
  session.result(completion, [completion.type, ...lines]);
}

export function register(program: Command, session: Session): void {
  program
    .command('completion')
    .description('Print the script that completes commands and flags in a shell')
    .addArgument(new Argument('<shell>', 'your shell').choices(Object.keys(SCRIPTS)))
    .action((shell: Shell) => session.result({ shell, script: `${SCRIPTS[shell]}\n` }, SCRIPTS[shell].split('\n')));
  program
    .command('__complete', { hidden: true })
    .argument('[word...]')
    .action((words: string[]) => answer(program, session, words));
}
