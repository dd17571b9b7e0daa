import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import Libsql from 'libsql';
import { expect, onTestFinished, test, vi } from 'vitest';
import { UnavailableError, UsageError } from '../../src/domain/errors.js';
import { connect } from '../../src/infra/sqlite/connection.js';
import { snapshotSqlite, sqliteDatabase } from '../../src/infra/sqlite/database.js';
import { explain } from '../../src/infra/sqlite/errors.js';
import { openStore } from '../../src/store/store.js';
import { scratchFolder } from '../support/stage.js';

async function open(patienceMs?: number) {
  const folder = join(scratchFolder(), 'data');
  const file = join(folder, 'coterie.db');
  const connection = await connect(file, { patienceMs });
  const database = sqliteDatabase(connection);
  onTestFinished(database.close);
  await database.createTable('notes', [['person']]);
  return { folder, file, connection, database, notes: database.table<any>('notes', (row) => row) };
}

function lock(file: string) {
  const other = new Libsql(file);
  other.exec('BEGIN IMMEDIATE');
  return () => void other.exec('ROLLBACK');
}

/** In another process, because closing a file would drop the locks that this one holds on it. */
function filesHolding(folder: string, text: string): string[] {
  const script = `console.log(JSON.stringify(fs.readdirSync('.').filter((f) => fs.readFileSync(f).includes('${text}'))))`;
  return JSON.parse(execFileSync(process.execPath, ['-e', script], { cwd: folder, encoding: 'utf8' }));
}

/** Rows that grow and move between pages, which is what leaves stray copies of them. */
async function churn(notes: any) {
  for (let n = 0; n < 2000; n++) {
    const person = n % 3 === 0 ? 'leaver' : 'stayer';
    await notes.insert({ id: `${n}`, person, text: `${person}-said `.repeat(1 + ((n * 7) % 30)) });
    await notes.patch({ id: `${n - ((n * 11) % 30)}` }, { more: 'x'.repeat((n * 13) % 300) });
  }
}

test('the folder and its files are private', async () => {
  const { folder } = await open();
  const modes = ['.', ...readdirSync(folder)].map((name) => statSync(join(folder, name)).mode & 0o777);
  expect(modes).toEqual([0o700, 0o600, 0o600, 0o600, 0o600]);
});

test('text with a lone surrogate survives, and is told apart from its replacement', async () => {
  const { notes } = await open();
  await notes.put({ id: 'a\ud83d', person: '\udc00' }, { id: 'a\ufffd', person: '\ufffd' });
  expect(await notes.find({ person: '\udc00' })).toEqual([{ id: 'a\ud83d', person: '\udc00' }]);
});

test('while another program holds the lock, timers and reads go on, and writes then land in order', async () => {
  const { file, notes } = await open();
  await notes.put({ id: 'a', n: 0 });
  const unlock = lock(file);
  const writes = [];
  for (let n = 0; n < 5; n++) {
    writes.push(notes.patch({ id: 'a', n }, { n: n + 1 }));
    await delay(10);
  }
  expect(await notes.get('a')).toEqual({ id: 'a', n: 0 });
  unlock();
  expect((await Promise.all(writes)).map((row) => row.n)).toEqual([1, 2, 3, 4, 5]);
});

test('a lock that stays is reported, and the next write is not affected', async () => {
  const { file, notes, database } = await open(50);
  const unlock = lock(file);
  await expect(notes.insert({ id: 'refused' })).rejects.toThrow(/locked by another program/);
  await expect(database.ping()).rejects.toThrow(/locked by another program/);
  unlock();
  await database.ping();
  await notes.insert({ id: 'accepted' });
  expect(await notes.find({})).toEqual([{ id: 'accepted' }]);
});

test("a checkpoint never overlaps another connection's write, in either order", async () => {
  const { file, connection, notes } = await open(50);
  const unlock = lock(`${file}-lock`);
  await expect(connection.emptyLog()).rejects.toThrow(/locked/);
  await expect(connection.rebuild()).rejects.toThrow(/locked/);
  await expect(notes.put({ id: 'a' })).rejects.toThrow(/locked/);
  unlock();
  await connection.write(() => expect(() => lock(`${file}-lock`)).toThrow(/locked/));
  expect(await connection.emptyLog()).toBe(true);
});

test('an index that has lost a row counts as damage', async () => {
  const { file, database, notes } = await open();
  await notes.put({ id: 'a', person: 'dana', other: 'eli' });
  await database.verify!();
  new Libsql(file).exec(`PRAGMA writable_schema = ON;
    UPDATE sqlite_schema SET sql = replace(sql, '$.person', '$.other') WHERE name = 'notes:person'`);
  const reopened = sqliteDatabase(await connect(file));
  await expect(reopened.verify!().finally(reopened.close)).rejects.toThrow(/is damaged/);
});

test('a full disk is named, loses nothing, and passes', async () => {
  const { connection, notes } = await open();
  const limitPages = (pages: number) => connection.read((sql) => sql.column(`PRAGMA max_page_count = ${pages}`));
  await notes.put({ id: 'a' });
  await limitPages(1);
  const failure = await notes.put({ id: 'b' }, { id: 'c', text: 'x'.repeat(100_000) }).catch((error) => error);
  expect(failure).toBeInstanceOf(UnavailableError);
  expect(failure.message).toMatch(/disk is full/);
  await limitPages(10_000);
  await notes.put({ id: 'd' });
  expect(await notes.find({})).toEqual([{ id: 'a' }, { id: 'd' }]);
});

test('a database that may not be written to is named', async () => {
  const { connection, notes } = await open();
  await connection.read((sql) => sql.run('PRAGMA query_only = ON'));
  await expect(notes.put({ id: 'a' })).rejects.toThrow(/cannot be opened for writing.*COTERIE_DATA_DIR/);
});

test('a read-only folder is named, though libsql has no name for its code', () => {
  const SQLITE_READONLY_DIRECTORY = 1544;
  const error = new Libsql.SqliteError('readonly', 'UNKNOWN_SQLITE_ERROR_1544', SQLITE_READONLY_DIRECTORY);
  expect(String(explain(error, 'data/coterie.db'))).toMatch(/cannot be opened for writing/);
});

test('a place or a file that cannot hold a database gets advice', async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'notes.txt'), 'not a database '.repeat(100));
  mkdirSync(join(folder, 'folder.db'));
  await expect(connect(join(folder, 'notes.txt'))).rejects.toThrow(/damaged.*coterie restore/);
  await expect(connect(join(folder, 'notes.txt', 'coterie.db'))).rejects.toThrow(UsageError);
  await expect(connect(join(folder, 'folder.db'))).rejects.toThrow(/cannot be opened/);
});

test("another program's database is refused, and left as it was", async () => {
  const file = join(scratchFolder(), 'coterie.db');
  new Libsql(file).exec('CREATE TABLE meta (key, value)');
  const before = readFileSync(file);
  await expect(connect(file)).rejects.toThrow(/another program's database.*COTERIE_DATA_DIR/);
  expect(readFileSync(file)).toEqual(before);
});

test('a row that was edited by hand is named, without its text', async () => {
  const { database } = await open();
  const { marks } = await openStore(database);
  await marks.put({ id: 'm', at: 'a secret' } as any);
  await expect(marks.get('m')).rejects.toThrow(/: the field "at" of "m" in marks is not valid\. Mend/);
});

test('a store that another program has locked can still be opened and read', async () => {
  const { file, database } = await open(50);
  await openStore(database);
  onTestFinished(lock(file));
  expect(await (await openStore(database)).messages.count({})).toBe(0);
});

test('scrub leaves no deleted text in any file', async () => {
  const { folder, database, notes } = await open();
  await churn(notes);
  await notes.delete({ person: 'leaver' });
  expect(filesHolding(folder, 'leaver')).not.toEqual([]);
  await database.scrub();
  expect(filesHolding(folder, 'leaver')).toEqual([]);
  expect(await notes.count({ person: 'stayer' })).toBe(1333);
});

test('a flood of scrubs rebuilds the file once, and once more before it is closed', async () => {
  const { connection, database } = await open();
  const rebuild = vi.spyOn(connection, 'rebuild');
  const stopped = vi.spyOn(performance, 'now').mockImplementation(() => rebuild.mock.calls.length);
  onTestFinished(() => stopped.mockRestore());
  for (let n = 0; n < 20; n++) await database.scrub();
  expect(rebuild).toHaveBeenCalledTimes(1);
  await database.close();
  expect(rebuild).toHaveBeenCalledTimes(2);
});

test('a large file is scrubbed by the time that it is closed', async () => {
  const { folder, database, notes } = await open();
  await churn(notes);
  await notes.put({ id: 'large', text: 'x'.repeat(33 * 1024 * 1024) });
  await notes.delete({ person: 'leaver' });
  await database.scrub();
  await database.close();
  expect(filesHolding(folder, 'leaver')).toEqual([]);
});

test('a snapshot does not change, and the scrub that it holds up finishes after it', async () => {
  const { folder, file, database, notes } = await open();
  await notes.put({ id: 'a', person: 'leaver' });
  const snapshot = await snapshotSqlite(file);
  const then = snapshot.database.table<any>('notes', (row) => row);
  expect(await then.count({})).toBe(1);
  await notes.delete({});
  await database.scrub();
  expect(await then.count({})).toBe(1);
  await snapshot.database.close();
  await expect.poll(() => filesHolding(folder, 'leaver'), { interval: 300 }).toEqual([]);
});
