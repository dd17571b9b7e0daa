import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { createConnection } from 'mongoose';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { openBackend, openSnapshot } from '../../src/app/backend.js';
import { backup, migrate, restore } from '../../src/cli/store.js';
import { copyStore, rawTable } from '../../src/store/copy.js';
import { contentsOf, embeddedSettings, seed, storeAt } from '../store/fixtures.js';
import { useServers } from '../support/backends.js';
import { startMongo } from '../support/servers.js';
import { scratchFolder } from '../support/stage.js';

const { mongo, redis } = await useServers();

const quiet = { event() {}, alert() {} };
let printed: string[];

beforeEach(() => {
  printed = [];
  for (const stream of ['log', 'error'] as const) vi.spyOn(console, stream).mockImplementation((l) => printed.push(l));
});

async function stores(messages?: number) {
  const embedded = embeddedSettings();
  const settings = { ...embedded, MONGODB_URI: `${mongo.url}/${randomUUID()}`, REDIS_URL: redis.url };
  const [source, target] = [await storeAt(embedded), await storeAt(settings)];
  await seed(source.database, messages);
  return { settings, source, target };
}

test('migrate copies every row, and a second run keeps what is newer', async () => {
  const { settings, source, target } = await stores();
  await migrate(settings);
  expect(await contentsOf(target.database)).toEqual(await contentsOf(source.database));
  await target.messages.delete({ id: 'messages:1' });
  await target.messages.update({ id: 'messages:2' }, { text: 'newer' });
  const newer = await contentsOf(target.database);
  await migrate(settings);
  expect(printed.at(-1)).toMatch(/already/);
  expect(await contentsOf(target.database)).toEqual(newer);
});

test('migrate goes on after kill -9, even if the source has changed meanwhile', async () => {
  const { settings, source, target } = await stores(10_000);
  const script = `import { migrate } from './src/cli/store.js'; await migrate(${JSON.stringify(settings)});`;
  const child = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script], { stdio: 'ignore' });
  const exited = once(child, 'exit');
  await expect.poll(() => target.messages.count({}, 3), { timeout: 50_000 }).toBe(3);
  child.kill('SIGKILL');
  await exited;
  await expect(openBackend(settings, quiet)).rejects.toThrow(/half filled. Run "coterie migrate"/);

  await source.messages.delete({ id: 'messages:0' });
  await source.messages.update({ id: 'messages:1' }, { text: 'edited' });
  await migrate(settings);
  await (await openBackend(settings, quiet)).close();
  expect(await contentsOf(target.database)).toEqual(await contentsOf(source.database));
});

test('migrate refuses a target with other data, and a missing target', async () => {
  const { settings, target } = await stores();
  await rawTable(target.database, 'spaces').put({ id: 'theirs' });
  await expect(migrate(settings)).rejects.toThrow(/already holds other data/);
  expect((await contentsOf(target.database)).flat()).toEqual([{ id: 'theirs' }]);
  await expect(migrate(embeddedSettings())).rejects.toThrow(/Set MONGODB_URI/);
});

test('counts that do not match fail the migration', async () => {
  const { source, target } = await stores();
  const table = (name: string, parse: any) => ({ ...target.database.table<any>(name, parse), async put() {} });
  await expect(copyStore(source.database, { ...target.database, table }, () => {})).rejects.toThrow(/0 rows of/);
});

test('a backup goes from SQLite to MongoDB and back', async () => {
  const { settings, source } = await stores();
  const file = join(scratchFolder(), 'coterie.backup.gz');
  await backup({ ...settings, MONGODB_URI: undefined }, file);
  await restore(settings, file);
  await backup(settings, file);
  expect(printed.at(-2)).toMatch(/no snapshots/);
  const back = embeddedSettings();
  await restore(back, file);
  expect(await contentsOf((await storeAt(back)).database)).toEqual(await contentsOf(source.database));
});

test('a replica set is read as of one moment', async () => {
  const member = await startMongo(['--replSet', 'coterie']);
  const settings = { ...embeddedSettings(), MONGODB_URI: `${member.url}/?directConnection=true`, REDIS_URL: redis.url };
  onTestFinished(member.stop);
  const admin = await createConnection(settings.MONGODB_URI, { dbName: 'admin' }).asPromise();
  await admin.db!.command({ replSetInitiate: {} });
  await expect.poll(async () => (await admin.db!.command({ hello: 1 })).isWritablePrimary).toBe(true);
  await admin.close();
  const store = await storeAt(settings);
  await seed(store.database, 3);

  const snapshot = await openSnapshot(settings);
  onTestFinished(snapshot.database.close);
  const before = await contentsOf(snapshot.database);
  await store.messages.delete({});
  expect(snapshot.consistent).toBe(true);
  expect(before.flat()).toContainEqual(expect.objectContaining({ id: 'messages:0' }));
  expect(await contentsOf(snapshot.database)).toEqual(before);
});
