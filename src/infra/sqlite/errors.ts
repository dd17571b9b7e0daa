import { dirname } from 'node:path';
import { messageOf, UnavailableError, UsageError } from '../../domain/errors.js';

/** "SQLITE_IOERR_WRITE" is of the kind "IOERR". */
function kindOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null)?.code;
  // libsql reports a file that it cannot open with a message alone.
  if (!code && messageOf(error).includes('Unable to open connection')) return 'CANTOPEN';
  return typeof code === 'string' ? /^SQLITE_([A-Z]+)/.exec(code)?.[1] : undefined;
}

export function isLocked(error: unknown): boolean {
  return ['BUSY', 'LOCKED', 'PROTOCOL'].includes(kindOf(error) ?? '');
}

function adviceOn(error: unknown, file: string): string | undefined {
  if (isLocked(error)) return 'is locked by another program. Close that program, or let it finish.';
  switch (kindOf(error)) {
    case 'FULL':
      return 'cannot grow because the disk is full. Free some space.';
    case 'IOERR':
      return 'cannot be read or written. Check that the disk is healthy, and not full or over a quota.';
    case 'READONLY':
    case 'CANTOPEN':
    case 'PERM':
      return `cannot be opened for writing. Let this user write to it and to ${dirname(file)}, or change COTERIE_DATA_DIR.`;
    case 'CORRUPT':
    case 'NOTADB':
      return 'is damaged, or is not a SQLite file. Move it away with its -wal and -shm files, then run "coterie restore" or start afresh.';
    default:
      return undefined;
  }
}

/** Turns the failures that an operator can mend into advice, and leaves bugs as they are. */
export function explain(error: unknown, file: string): unknown {
  const advice = adviceOn(error, file);
  return advice ? new UnavailableError(`The database ${file} ${advice}`, { cause: error }) : error;
}

export function explainFolder(error: unknown, folder: string): UsageError {
  return new UsageError(
    `Cannot keep the database in ${folder} (${messageOf(error)}). Set COTERIE_DATA_DIR to a folder that this user can write to.`,
    { cause: error },
  );
}
