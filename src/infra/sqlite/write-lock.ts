import Libsql from 'libsql';

/**
 * Before 3.51.3, a checkpoint that begins just as another process commits can make SQLite drop pages from its log,
 * and libsql brings 3.45: https://sqlite.org/wal.html#walresetbug. SQLite's own lock lets those two overlap, so
 * every Coterie process holds this one for both. It is SQLite's lock on an empty file, and so dies with its holder.
 */
export interface WriteLock {
  /** Fails as a locked database does if someone else has it. Calls must not overlap. */
  holding<Result>(work: () => Result | Promise<Result>): Promise<Result>;
  close(): void;
}

export function openWriteLock(file: string): WriteLock {
  const native = new Libsql(file);
  native.exec('PRAGMA journal_mode = MEMORY');
  return {
    async holding(work) {
      native.exec('BEGIN IMMEDIATE');
      try {
        return await work();
      } finally {
        native.exec('ROLLBACK');
      }
    },
    close: () => void native.close(),
  };
}
