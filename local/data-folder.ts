import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Level } from 'level';
import { SetupError } from '../infra/config.ts';
import { isOutOfRoom, writeFailure } from './write-failure.ts';

export type Mode = 'simulated' | 'real';

export interface DataFolder {
  path: string;
  close(): Promise<void>;
}

const FORMAT = 1;

/** A kill at any moment leaves the old text or the new. Only the owner may read it. */
export function replaceFile(file: string, text: string): void {
  writeFileSync(`${file}.new`, text, { mode: 0o600, flush: true });
  renameSync(`${file}.new`, file);
}

/** An empty database, for its lock: the system releases that when the process dies, however it dies. */
async function lock(path: string): Promise<Level> {
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    const database = new Level(join(path, 'lock'));
    await database.open();
    return database;
  } catch (error) {
    if (isOutOfRoom(error)) throw writeFailure(path, error);
    const { code, message } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    throw new SetupError(
      code === 'LEVEL_LOCKED'
        ? `Another local stack is using ${path}. Stop it, or give this one its own folder with --data.`
        : `${path} cannot be the data folder (${message}). Choose another with --data.`,
    );
  }
}

/** Records of simulated clusters must never be acted on in a real account, nor the other way round. */
function claim(path: string, mode: Mode): void {
  const file = join(path, 'stack.json');
  if (!existsSync(file)) replaceFile(file, JSON.stringify({ format: FORMAT, mode }));
  const found = JSON.parse(readFileSync(file, 'utf8'));
  if (found.format !== FORMAT) throw new SetupError(`${path} was written by a newer Drover. Upgrade this one.`);
  if (found.mode !== mode) {
    throw new SetupError(`${path} holds ${found.mode} resources, not ${mode} ones. Choose another folder with --data.`);
  }
}

/** With no path, the folder is a temporary one that `close` removes. */
export async function openDataFolder(given: string | undefined, mode: Mode): Promise<DataFolder> {
  const path = given === undefined ? mkdtempSync(join(tmpdir(), 'drover-')) : resolve(given);
  const held = await lock(path);
  try {
    claim(path, mode);
  } catch (error) {
    await held.close();
    throw isOutOfRoom(error) ? writeFailure(path, error) : error;
  }
  return {
    path,
    async close() {
      await held.close();
      if (given === undefined) rmSync(path, { recursive: true, force: true });
    },
  };
}
