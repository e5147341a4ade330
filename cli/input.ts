import { createReadStream } from 'node:fs';
import { CliError, messageOf } from './failures.ts';
import type { Host } from './host.ts';

export const STANDARD_INPUT = '-';

/** Reads a file, or standard input for `-`, up to the limit. An error's message is meant to follow the file's name. */
export async function readText(host: Host, path: string, mostBytes: number): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of path === STANDARD_INPUT ? host.stdin : createReadStream(path)) {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes > mostBytes) break;
    }
  } catch (error) {
    throw new CliError(`cannot be read: ${messageOf(error)}`);
  }
  if (bytes > mostBytes) throw new CliError(`is larger than the limit of ${mostBytes} bytes`);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks));
  } catch {
    throw new CliError('is not UTF-8 text; save it again as UTF-8');
  }
}

export function displayName(path: string): string {
  return path === STANDARD_INPUT ? '(standard input)' : path;
}

/** For a command that reads just one input, and has no other problems to gather. */
export function readTextOrFail(host: Host, path: string, mostBytes: number): Promise<string> {
  return readText(host, path, mostBytes).catch((error) => {
    throw new CliError(`${displayName(path)} ${messageOf(error)}.`);
  });
}
