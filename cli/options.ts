import { InvalidArgumentError, Option } from 'commander';
import * as z from 'zod';
import { LIMITS } from '../model/contract/limits.ts';
import { DURATION_RULE, secondsOf } from '../model/manifest/duration.ts';
import { RESOURCE_NAME, RESOURCE_NAME_RULE } from '../model/spec/fields.ts';

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function fileOption(): Option {
  // Variadic, so that `-f *.yaml` works once the shell has expanded it.
  return new Option('-f, --file <path...>', 'a manifest file, a folder of them, or - for standard input; repeatable');
}

export const yesOption = (): Option => new Option('-y, --yes', 'go ahead without asking');
export const noWaitOption = (): Option => new Option('--no-wait', 'start the work and return at once');
export const reviveOption = (): Option => new Option('--revive', 'bring back manifests that have expired');

export const rebuildOption = (): Option =>
  new Option(
    '--rebuild <name>',
    "delete this resource's object and build it again, though no edit needs that; repeatable",
  ).argParser(collect);

export function messageOption(): Option {
  const { messageLength } = LIMITS;
  const text = z.string().max(messageLength, `a message has at most ${messageLength} characters`);
  return new Option('-m, --message <text>', 'why, for the history').argParser(checkedBy(text));
}

export function workspaceOption(
  about = 'the workspace that these manifests make up, and that owns their resources',
): Option {
  return new Option('--workspace <name>', about).argParser(
    checkedBy(z.string().regex(RESOURCE_NAME, RESOURCE_NAME_RULE)),
  );
}

export function revisionOption(about = 'a number that only rises, such as "git rev-list --count HEAD"'): Option {
  return new Option('--revision <number>', about).argParser(wholeNumber(0, LIMITS.revision));
}

export const failOnHoldOption = (): Option =>
  new Option('--fail-on-hold', 'fail at once where the work would have to wait for a hold');

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

export function durationText(text: string): string {
  if (secondsOf(text) === undefined) throw new InvalidArgumentError(`It ${DURATION_RULE}.`);
  return text;
}

export function portOption(fallback: number): Option {
  return new Option('--port <port>', 'the port on 127.0.0.1; 0 picks a free one')
    .argParser(wholeNumber(0, 65_535))
    .default(fallback);
}

export function speedOption(): Option {
  return new Option('--speed <times>', 'run simulated time this many times faster').argParser(wholeNumber(1, 10_000));
}

export function checkedBy(schema: z.ZodString): (text: string) => string {
  return (text) => {
    const { error } = schema.safeParse(text);
    if (error) throw new InvalidArgumentError(`(${error.issues[0]?.message})`);
    return text;
  };
}
