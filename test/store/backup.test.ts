import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { beforeEach, expect, test, vi } from 'vitest';
import { openBackend } from '../../src/app/backend.js';
import { backup, restore } from '../../src/cli/store.js';
import { UsageError } from '../../src/domain/errors.js';
import { checkBackup, restoreBackup, writeBackup } from '../../src/store/backup.js';
import { FORMAT_VERSION } from '../../src/store/migrations.js';
import { scratchFolder } from '../support/stage.js';
import { contentsOf, embeddedSettings, seed, storeAt } from './fixtures.js';

const quiet = { event() {}, alert() {} };
const cutOff = () => {
  throw new Error('cut off');
};
const edited = (change: (text: string) => string) => (bytes: Buffer) => gzipSync(change(String(gunzipSync(bytes))));
let printed: string[];

beforeEach(() => {
  printed = [];
  vi.spyOn(console, 'log').mockImplementation((line) => printed.push(line));
  vi.spyOn(console, 'error').mockImplementation(() => {});
});

async function backedUp() {
  const settings = embeddedSettings();
  const { database } = await storeAt(settings);
  await seed(database);
  const folder = scratchFolder();
  await backup(settings, folder);
  return { settings, database, folder, file: printed.at(-1)! };
}

test('a backup of a store in use is one private file, and restores to the same rows', async () => {
  const { database, folder, file } = await backedUp();
  expect(readdirSync(folder).map((name) => join(folder, name))).toEqual([file]);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  const target = embeddedSettings();
  await restore(target, file);
  expect(await contentsOf((await storeAt(target)).database)).toEqual(await contentsOf(database));
});

test('a backup that has been through an editor is read', async () => {
  const file = join(scratchFolder(), 'first.backup.gz');
  const mark = { id: 'm', at: 1, expiresAt: null };
  const lines = [
    { coterie: 'backup', version: 1, format: 1, id: 'b', createdAt: '2026-01-01T00:00:00.000Z', consistent: true },
    { table: 'marks', row: mark },
    { counts: { marks: 1 } },
  ];
  writeFileSync(file, gzipSync(lines.map((line) => JSON.stringify(line)).join('\r\n\r\n')));
  const target = embeddedSettings();
  await restore(target, file);
  expect(await (await storeAt(target)).marks.get('m')).toEqual(mark);
});

test.each<[string, (bytes: Buffer) => Buffer | string, RegExp]>([
  ['cut in half', (bytes) => bytes.subarray(0, bytes.length / 2), /cut short/],
  ['one byte short', (bytes) => bytes.subarray(0, -1), /cut short/],
  ['without its counts', edited((text) => text.replace(/\{"counts".*\n/, '')), /end is missing/],
  ['short of a row', edited((text) => text.replace(/\{"table".*\n/s, (rows) => rows.replace(/[^\n]*\n/, ''))), /count/],
  ['two in one', (bytes) => Buffer.concat([bytes, bytes]), /after its end/],
  [
    'one endless line',
    (bytes) => Buffer.concat([bytes, ...Array(999).fill(gzipSync('x'.repeat(2 ** 20)))]),
    /over 64 MB/,
  ],
  ['empty', () => '', /not a Coterie backup/],
  ['unpacked', (bytes) => gunzipSync(bytes), /not unpacked/],
  ['some other archive', () => gzipSync('{"hello":1}\n'), /not a Coterie backup/],
  ['of a newer layout', edited((text) => text.replace('"version":1', '"version":2')), /newer Coterie/],
  ['of a newer store', edited((text) => text.replace(/"format":\d+/, '"format":999')), /newer Coterie/],
])('a file that is %s is refused before anything is written', async (_, spoil, advice) => {
  const { file } = await backedUp();
  writeFileSync(file, spoil(readFileSync(file)));
  const target = embeddedSettings();
  const failure = await restore(target, file).catch((error) => error);
  expect(failure).toBeInstanceOf(UsageError);
  expect(failure.message).toMatch(advice);
  expect(existsSync(target.COTERIE_DATA_DIR)).toBe(false);
});

test('the rows of an older format go through the migrations since', async () => {
  const checked = await checkBackup((await backedUp()).file);
  const { database, messages } = await storeAt(embeddedSettings());
  const rowsAtMigration: number[] = [];
  const watched = {
    ...database,
    async createTable(name: string, indexes: readonly (readonly string[])[]) {
      if (name === 'messages' && indexes.length > 0) rowsAtMigration.push(await messages.count({}));
      await database.createTable(name, indexes);
    },
  };
  await restoreBackup({ ...checked, header: { ...checked.header, format: 0 } }, watched, () => {});
  expect(rowsAtMigration).toContain(1000);
  expect(await database.table<any>('meta', (row) => row).get('format')).toMatchObject({ version: FORMAT_VERSION });
});

test('a store with data is not restored into, and a second restore keeps what is newer', async () => {
  const { settings, file } = await backedUp();
  await expect(restore(settings, file)).rejects.toThrow(/already holds other data/);
  const target = embeddedSettings();
  await restore(target, file);
  const { messages } = await storeAt(target);
  await messages.delete({ id: 'messages:1' });
  await restore(target, file);
  expect(printed.at(-1)).toMatch(/already/);
  expect(await messages.count({})).toBe(999);
});

test('a restore that was cut off keeps the bot from starting until it is finished', async () => {
  const { database, file } = await backedUp();
  const target = embeddedSettings();
  const store = await storeAt(target);
  await expect(restoreBackup(await checkBackup(file), store.database, cutOff)).rejects.toThrow('cut off');
  await expect(openBackend(target, quiet)).rejects.toThrow(`half filled. Run "coterie restore ${file}" again`);
  await restore(target, file);
  await (await openBackend(target, quiet)).close();
  expect(await contentsOf(store.database)).toEqual(await contentsOf(database));
});

test('a backup replaces only a backup, and only with a whole one', async () => {
  const { settings, database, folder, file } = await backedUp();
  const before = readFileSync(file);
  await expect(writeBackup({ database, consistent: true }, file, cutOff)).rejects.toThrow('cut off');
  expect([readdirSync(folder).length, readFileSync(file)]).toEqual([1, before]);
  await backup(settings, file);
  expect(readFileSync(file)).not.toEqual(before);
  writeFileSync(file, 'my notes');
  await expect(backup(settings, file)).rejects.toThrow(/not a backup/);
  expect(readFileSync(file, 'utf8')).toBe('my notes');
});

test('a destination that ends in a slash is a folder, and is made', async () => {
  const { settings, folder } = await backedUp();
  await backup(settings, `${folder}/new/daily/`);
  expect(readdirSync(join(folder, 'new', 'daily'))).toEqual([expect.stringMatching(/^coterie-.*\.backup\.gz$/)]);
});

test('a wrong path is named', async () => {
  const { settings, folder } = await backedUp();
  await expect(backup(embeddedSettings(), folder)).rejects.toThrow(/There is no database at/);
  await expect(backup(settings, join(folder, 'missing', 'file'))).rejects.toThrow(/Cannot write .*ENOENT/);
  await expect(restore(settings, join(folder, 'missing'))).rejects.toThrow(/Cannot read .*ENOENT/);
  await expect(restore(settings, folder)).rejects.toThrow(/Cannot read .*EISDIR/);
});
