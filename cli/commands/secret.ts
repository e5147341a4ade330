import type { Command } from 'commander';
import { LIMITS } from '../../model/contract/limits.ts';
import { relative } from '../../model/display/time.ts';
import { SECRET_NAME, SECRET_NAME_RULE } from '../../model/spec/fields.ts';
import { CliError } from '../failures.ts';
import { readTextOrFail, STANDARD_INPUT } from '../input.ts';
import { checkedWrite } from '../operations/checked-write.ts';
import { table } from '../output/table.ts';
import type { Line } from '../output/text.ts';
import { askHidden } from '../prompts.ts';
import type { Session } from '../session.ts';

const HOW_TO_GIVE_A_VALUE = 'Type it at the prompt, pipe it in, or give --from-file PATH.';

async function readValue(session: Session, name: string, file: string | undefined): Promise<string> {
  if (file === undefined && session.host.stdin.isTTY) {
    const value = await askHidden(session, `Value of ${name} (hidden): `);
    if (value && value !== (await askHidden(session, 'Once more: '))) {
      throw new CliError('The two values differ; nothing was stored.');
    }
    return value;
  }
  const text = await readTextOrFail(session.host, file ?? STANDARD_INPUT, LIMITS.secretBytes);
  // The line ending that `echo` or an editor adds is not part of the password.
  return text.replace(/\r?\n$/, '');
}

async function set(session: Session, [name = '', ...extra]: string[], file: string | undefined): Promise<void> {
  if (extra.length > 0 || name.includes('=')) {
    throw new CliError("A secret's value is never an argument, where shell history would keep it.", {
      hint: HOW_TO_GIVE_A_VALUE,
    });
  }
  if (!SECRET_NAME.test(name)) throw new CliError(`That is not a valid name: ${SECRET_NAME_RULE}.`);
  const client = await session.client();
  const value = await readValue(session, name, file);
  if (value === '') throw new CliError('The value is empty; nothing was stored.', { hint: HOW_TO_GIVE_A_VALUE });
  const secret = await client.putSecret(name, value);
  const changed = secret.changed !== false;
  const lines: Line[] = [changed ? `Stored ${name}.` : `${name} already has this value.`];
  if (secret.used_by.length > 0) {
    lines.push(
      `Used by ${secret.used_by.join(', ')}.${changed ? ' The next apply rolls it out where it can; "drover describe" shows where it takes a rebuild.' : ''}`,
    );
  }
  session.result(secret, lines);
}

async function list(session: Session): Promise<void> {
  const reply = await (await session.client()).listSecrets();
  const now = session.host.now();
  const rows = reply.items.map(({ name, updated_at, used_by }) => [
    name,
    relative(updated_at, now),
    used_by.join(', '),
  ]);
  const nothing = 'No secrets yet. Store one with "drover secret set NAME".';
  session.result(reply, rows.length > 0 ? table(['NAME', 'UPDATED', 'USED BY'], rows) : [nothing]);
}

async function remove(session: Session, name: string): Promise<void> {
  const client = await session.client();
  const isStored = async (): Promise<boolean> => (await client.listSecrets()).items.some((each) => each.name === name);
  const wasStored = await isStored();
  const reply = await checkedWrite(
    session.host,
    () => client.deleteSecret(name),
    async () => (wasStored && !(await isStored()) ? { deleted: name } : undefined),
  );
  session.result(reply, [`Deleted ${name}.`]);
}

export function register(program: Command, session: Session): void {
  const secret = program.command('secret').description('Store the values that manifests name as { secret: NAME }');
  secret
    .command('set')
    .description('Store a value from a hidden prompt, standard input or a file')
    .argument('<name>', 'the secret')
    .option('--from-file <path>', 'read the value from this file')
    // The parser's own complaint would repeat a value that was typed by mistake.
    .allowUnknownOption()
    .allowExcessArguments()
    .action((_name, { fromFile }: { fromFile?: string }, { args }: Command) => set(session, args, fromFile));
  secret
    .command('list')
    .description('List secrets and what uses them, without their values')
    .action(() => list(session));
  secret
    .command('delete')
    .description('Delete a secret that no resource uses')
    .argument('<name>', 'the secret')
    .action((name: string) => remove(session, name));
}
