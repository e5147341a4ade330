import { SetupError } from '../infra/config.ts';

/** LevelDB's errors have no code, so the system's words are matched too. */
const NO_ROOM = /ENOSPC|EDQUOT|EFBIG|no space left|quota exceeded|file too large|not enough space/i;

/** LevelDB's errors wrap the one that says what happened. */
const rootOf = (error: unknown): unknown => (error instanceof Error && error.cause ? rootOf(error.cause) : error);

export const isOutOfRoom = (error: unknown): boolean => NO_ROOM.test(String(rootOf(error)));

/** For a write to the data folder that failed. */
export function writeFailure(folder: string, error: unknown): SetupError {
  const root = rootOf(error);
  const [what, remedy] = isOutOfRoom(root)
    ? [`There is no room left on the disk for the data folder ${folder}.`, 'Free some space']
    : [`The data folder ${folder} cannot be written (${root instanceof Error ? root.message : root}).`, 'Mend that'];
  return new SetupError(
    `${what}\n${remedy}, or move the folder and name it with --data. Then start "drover local" again.\n` +
      'All that it had accepted is kept, and unfinished operations will resume.',
  );
}
