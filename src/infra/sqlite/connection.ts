import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setImmediate as nextTurnOfLoop } from 'node:timers/promises';
import Libsql from 'libsql';
import BackgroundLibsql from 'libsql/promise';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { UnavailableError } from '../../domain/errors.js';
import { SECOND } from '../../domain/time.js';
import type { Backoff } from '../../util/async.js';
import { retry } from '../../util/async.js';
import { keyFor } from './encryption.js';
import { explain, explainFolder, foreignFile, isLocked } from './errors.js';
import type { Parameter } from './table.js';
import { COLUMNS } from './table.js';

/**
 * Before 3.51.3, a checkpoint that begins just as another process commits can make SQLite drop pages from its log,
 * and libsql brings 3.45: https://sqlite.org/wal.html#walresetbug. SQLite's own lock lets those two overlap, so
 * every Coterie process holds this one for both. It is SQLite's lock on an empty file, and so dies with its holder.
 */
interface WriteLock {
  /** Fails as a locked database does if someone else has it. Calls must not overlap. */
  holding<Result>(work: () => Result | Promise<Result>): Promise<Result>;
  close(): void;
}

function openWriteLock(file: string): WriteLock {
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

/** Statements inside one read or one transaction. */
export interface Sql {
  /** Returns the number of rows changed. */
  run(text: string, parameters?: Parameter[]): number;
  /** The first column of every row. */
  column<Value = string>(text: string, parameters?: Parameter[]): Value[];
}

export interface Connection {
  readonly file: string;
  readonly encrypted: boolean;
  read<Result>(work: (sql: Sql) => Result): Promise<Result>;
  /** One transaction. Writes land in the order of the calls, even when they have to wait for a lock. */
  write<Result>(work: (sql: Sql) => Result): Promise<Result>;
  /** Moves the write-ahead log into the file and empties it. False if another connection is in the way. */
  emptyLog(): Promise<boolean>;
  /** Writes the file anew, off the event loop. Reads go on, and writes wait. */
  rebuild(): Promise<void>;
  close(): Promise<void>;
}

type Attempt<Result> = () => Result | Promise<Result>;

const PATIENCE_MS = 15 * SECOND;
const LONGEST_PAUSE_MS = 100;
const LONGEST_RUN_MS = 25;

/** With `synchronous = NORMAL` a commit survives a crash of the process without waiting for the disk. */
const SET_UP = `
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = NORMAL;
  PRAGMA secure_delete = ON;
  PRAGMA journal_size_limit = 16777216;`;

/** SQLite gives its side files the mode of the main one. */
function createPrivately(file: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    // Never opens a file that exists: closing it would drop the locks that this process holds on it.
    writeFileSync(file, '', { flag: 'wx', mode: 0o600 });
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (code !== 'EEXIST' || syscall !== 'open') throw explainFolder(error, dirname(file));
  }
}

/** Tables whose names begin with `_` are the queue's, or those of a tool that replicates the file. */
function isForeign(sql: Sql): boolean {
  const tables = sql.column("SELECT sql FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB '_*'");
  return tables.length > 0 && !tables.some((definition) => definition.includes(COLUMNS));
}

function cachedStatements(native: Libsql.Database): Sql {
  const cache = new LRUCache<string, Libsql.Statement>({ max: 500, memoMethod: (text) => native.prepare(text) });
  function use<Result>(text: string, call: (statement: Libsql.Statement) => Result): Result {
    try {
      return call(cache.memo(text));
    } catch (error) {
      // libsql does not reset a statement that failed, and may run it next time with its old parameters.
      cache.delete(text);
      throw error;
    }
  }
  return {
    run: (text, parameters = []) => use(text, (statement) => statement.run(parameters).changes),
    column: <Value>(text: string, parameters: Parameter[] = []) =>
      use(text, (statement) => statement.pluck().all(parameters) as Value[]),
  };
}

/** Each statement runs on the event loop, and awaiting one lets no socket or timer in. So a run of them must pause. */
function createBreather(): () => Promise<void> | undefined {
  let busy: { since: number; over: Promise<void> } | undefined;
  const breathe = (): Promise<void> | undefined => {
    busy ??= {
      since: performance.now(),
      over: nextTurnOfLoop().then(() => {
        busy = undefined;
      }),
    };
    return performance.now() - busy.since < LONGEST_RUN_MS ? undefined : busy.over.then(breathe);
  };
  return breathe;
}

/** SQLite's own `busy_timeout` would wait for a lock on the event loop, so the waiting is done here. */
function whenUnlocked<Result>(file: string, deadline: number, work: Attempt<Result>): Promise<Result> {
  const backoff: Backoff = (error, attempt) =>
    isLocked(error) && performance.now() < deadline ? Math.min(2 ** (attempt - 1), LONGEST_PAUSE_MS) : undefined;
  return retry(work, backoff).catch((error) => Promise.reject(explain(error, file)));
}

async function vacuum(file: string, options: Libsql.Options): Promise<void> {
  const background = new BackgroundLibsql(file, options);
  try {
    // libsql would build the copy in memory.
    await background.exec('PRAGMA temp_store = FILE; PRAGMA secure_delete = ON; VACUUM');
  } finally {
    background.close();
  }
}

export async function connect(
  file: string,
  { key, patienceMs = PATIENCE_MS }: { key?: string; patienceMs?: number } = {},
): Promise<Connection> {
  createPrivately(file);
  const encryptionKey = keyFor(file, key);
  const options = { encryptionKey } as Libsql.Options;
  const native = await whenUnlocked(file, 0, () => new Libsql(file, options));
  const sql = cachedStatements(native);
  const inOrder = pLimit(1);
  const breathe = createBreather();

  async function patiently<Result>(attempt: Attempt<Result>, since: number = performance.now()): Promise<Result> {
    const pause = breathe();
    if (pause) await pause;
    return whenUnlocked(file, since + patienceMs, () => {
      if (!native.open) throw new UnavailableError(`The database ${file} has been closed.`);
      return attempt();
    });
  }

  function transaction<Result>(work: (sql: Sql) => Result): Result {
    // Locking first keeps prepared statements from meeting a lock, after which they would block every commit.
    native.exec('BEGIN IMMEDIATE');
    try {
      const result = work(sql);
      native.exec('COMMIT');
      return result;
    } finally {
      if (native.inTransaction) native.exec('ROLLBACK');
    }
  }

  async function setUp(): Promise<WriteLock> {
    // Before anything is written to the file, or beside it.
    if (await patiently(() => isForeign(sql))) throw foreignFile(file);
    await patiently(() => native.exec(SET_UP));
    createPrivately(`${file}-lock`);
    return patiently(() => openWriteLock(`${file}-lock`));
  }

  const lock = await setUp().catch((error) => {
    native.close();
    throw error;
  });

  function exclusively<Result>(attempt: Attempt<Result>): Promise<Result> {
    return inOrder((since) => patiently(() => lock.holding(attempt), since), performance.now());
  }
  return {
    file,
    encrypted: encryptionKey !== undefined,
    read: (work) => patiently(() => work(sql)),
    write: (work) => exclusively(() => transaction(work)),
    emptyLog: () => exclusively(() => sql.column<number>('PRAGMA wal_checkpoint(TRUNCATE)')[0] === 0),
    rebuild: () => exclusively(() => vacuum(file, options)),
    close: () =>
      inOrder(() => {
        if (!native.open) return;
        native.close();
        lock.close();
      }),
  };
}
