import type { Command, Option } from 'commander';
import { KIND_NAMES } from '../../clouds/registry.ts';
import { CLOUD_NAMES } from '../../model/accounts.ts';
import { COST_GROUPINGS } from '../../model/contract/cost.ts';
import { own } from '../../model/spec/paths.ts';

export interface Candidate {
  value: string;
  description?: string;
}

/** What may stand at the cursor. Paths are left to the shell, which knows its own quoting. */
export type Completion = { type: 'words'; items: Candidate[] } | { type: 'files' | 'folders'; items: [] };

/** Where the words before the cursor lead. */
interface Position {
  command: Command;
  operands: number;
  /** The option that would take the next word. */
  open?: Option;
  /** Whether it takes even a word that begins with a hyphen. */
  needsValue?: boolean;
  optionsEnded?: boolean;
}

const words = (values: readonly string[]): Completion => ({ type: 'words', items: values.map((value) => ({ value })) });

/** For a value that has no list of choices, by what the help calls it. */
const BY_PLACEHOLDER: Record<string, Completion> = {
  path: { type: 'files', items: [] },
  file: { type: 'files', items: [] },
  folder: { type: 'folders', items: [] },
  kind: words(KIND_NAMES),
  cloud: words(CLOUD_NAMES),
  grouping: words(COST_GROUPINGS),
};

function valuesFor(placeholder = '', choices?: string[]): Completion {
  return choices ? words(choices) : (own(BY_PLACEHOLDER, placeholder) ?? words([]));
}

const valuesOf = (option?: Option): Completion => valuesFor(option?.flags.match(/[<[](\w+)/)?.[1], option?.argChoices);

function optionsOf(command: Command): Option[] {
  const help = command.createHelp();
  return [...help.visibleOptions(command), ...help.visibleGlobalOptions(command)];
}

const optionNamed = (command: Command, flag: string): Option | undefined =>
  optionsOf(command).find(({ long, short }) => flag === long || flag === short);

function advance({ command, operands, open, needsValue, optionsEnded }: Position, word: string): Position {
  const isFlag = !optionsEnded && !needsValue && /^-./.test(word);
  if (isFlag && word === '--') return { command, operands, optionsEnded: true };
  if (isFlag) {
    // Of short flags that are written together, only the last can take the next word.
    const option = optionNamed(command, word.startsWith('--') ? word : `-${word.at(-1)}`);
    const takesValue = option?.required || option?.optional;
    return { command, operands, open: takesValue ? option : undefined, needsValue: option?.required };
  }
  if (open) return { command, operands, open: open.variadic ? open : undefined };
  if (word === 'help' && command.commands.length > 0) return { command, operands };
  const subcommand = operands === 0 ? command.commands.find((each) => each.name() === word) : undefined;
  return subcommand ? { command: subcommand, operands } : { command, operands: operands + 1, optionsEnded };
}

function operandAt({ command, operands }: Position): Completion {
  const subcommands = command.createHelp().visibleCommands(command);
  if (subcommands.length > 0 && operands === 0) {
    return {
      type: 'words',
      items: subcommands.map((each) => ({ value: each.name(), description: each.description() })),
    };
  }
  const last = command.registeredArguments.at(-1);
  const argument = command.registeredArguments[operands] ?? (last?.variadic ? last : undefined);
  return valuesFor(argument?.name(), argument?.argChoices);
}

function anythingAt(position: Position, begun: string): Completion {
  const { command, open, needsValue, optionsEnded } = position;
  if (needsValue || optionsEnded || !begun.startsWith('-')) return open ? valuesOf(open) : operandAt(position);
  const items = optionsOf(command).flatMap(({ long, short, description }) =>
    [long, short].flatMap((value) => (value ? [{ value, description }] : [])),
  );
  return { type: 'words', items };
}

/** The last word is the one at the cursor. After `--flag=`, the candidates are the values alone. */
export function complete(program: Command, typed: string[]): Completion {
  const position = typed.slice(0, -1).reduce(advance, { command: program, operands: 0 });
  const [, flag, begun = ''] = /^(?:(--[^=]+)=)?(.*)$/s.exec(typed.at(-1) ?? '') ?? [];
  const found = flag ? valuesOf(optionNamed(position.command, flag)) : anythingAt(position, begun);
  if (found.type !== 'words') return found;
  return { type: 'words', items: found.items.filter(({ value }) => value.startsWith(begun)) };
}
