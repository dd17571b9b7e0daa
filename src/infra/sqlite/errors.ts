import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { messageOf, UnavailableError, UsageError } from '../../domain/errors.js';
import { unsupportedMachine } from '../../util/binaries.js';

/** npm calls the binary for each kind of machine optional, so `--omit=optional` installs none. */
export function checkBinary(): void {
  const machine = unsupportedMachine('libsql');
  if (machine) {
    const ways = process.platform === 'win32' ? 'with the x64 build of Node, in WSL or in Docker' : 'in Docker';
    throw new UsageError(
      `The embedded store has no binary for ${machine}. Install and run Coterie ${ways}, or set MONGODB_URI and REDIS_URL.`,
    );
  }
  try {
    // Not `import`: on Node 20, its failure is also thrown where nothing can catch it.
    createRequire(import.meta.url)('libsql');
  } catch (error) {
    throw new UsageError(
      `SQLite's binary for this machine cannot be loaded (${messageOf(error).split('\n')[0]}). Install Coterie again, without --omit=optional, or set MONGODB_URI and REDIS_URL.`,
    );
  }
}

/** SQLite's primary result codes. */
const KINDS: Record<number, string> = {
  3: 'PERM',
  5: 'BUSY',
  6: 'LOCKED',
  8: 'READONLY',
  10: 'IOERR',
  11: 'CORRUPT',
  13: 'FULL',
  14: 'CANTOPEN',
  15: 'PROTOCOL',
  26: 'NOTADB',
};

const DAMAGED =
  'is damaged, or is not a SQLite file. Move it away with its -wal and -shm files, then run "coterie restore" or start afresh.';

/** By number, because libsql has no name for some extended codes. Their low byte is the primary code. */
function kindOf(error: unknown): string | undefined {
  // libsql reports a file that it cannot open with a message alone.
  if (messageOf(error).includes('Unable to open connection')) return 'CANTOPEN';
  return KINDS[((error as { rawCode?: number } | null)?.rawCode ?? 0) & 0xff];
}

export function isLocked(error: unknown): boolean {
  return ['BUSY', 'LOCKED', 'PROTOCOL'].includes(kindOf(error) ?? '');
}

/** A wrong key looks the same to SQLite as a file of another kind. */
export function isUnreadable(error: unknown): boolean {
  return kindOf(error) === 'NOTADB';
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
      return DAMAGED;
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

export function damagedFile(file: string): UnavailableError {
  return new UnavailableError(`The database ${file} ${DAMAGED}`);
}

export function foreignFile(file: string): UsageError {
  return new UsageError(
    `${file} is another program's database, and was left alone. Move it away, or set COTERIE_DATA_DIR to another folder.`,
  );
}
