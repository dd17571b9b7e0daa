import { existsSync, statSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { resolve } from 'node:path';
import { embeddedFile, openDatabase, openSnapshot, openStoreAlone } from '../app/backend.js';
import type { Settings } from '../app/settings.js';
import { UsageError } from '../domain/errors.js';
import { FEATURES } from '../features/list.js';
import { checkBinary } from '../infra/sqlite/errors.js';
import { systemClock } from '../ports/clock.js';
import { eraseSpace } from '../privacy/eraser.js';
import { checkBackup, restoreBackup, writeBackup } from '../store/backup.js';
import { isBackup } from '../store/backup-file.js';
import { copyStore, totalOf } from '../store/copy.js';
import { isKnownSpace } from '../store/spaces.js';
import type { Store } from '../store/store.js';
import { counted, listed } from '../text/format.js';
import { ENV_FILE, newEncryptionKey, readEnvFile, saveEnvFile, withAnswers } from './shared/env-file.js';
import { showRows } from './shared/output.js';

// `backup`, `restore`, `migrate`, `encrypt` and `erase`, which work on the store and start no app.

async function fileFor(destination: string, encrypted: boolean): Promise<string> {
  const dated = `coterie-${new Date().toISOString().slice(0, 19).replaceAll(':', '')}Z.backup.${encrypted ? 'enc' : 'gz'}`;
  if (/[/\\]$/.test(destination)) {
    // If it cannot be made, writing the file says so.
    await mkdir(destination, { recursive: true, mode: 0o700 }).catch(() => {});
    return resolve(destination, dated);
  }
  if (!existsSync(destination)) return resolve(destination);
  if (statSync(destination).isDirectory()) return resolve(destination, dated);
  if (statSync(destination).isFile() && (await isBackup(destination))) return resolve(destination);
  throw new UsageError(`${destination} exists and is not a backup, so it was left alone. Give another name.`);
}

/** Writes the whole store to a file, or to a dated file in a folder, and prints that file's path. */
export async function backup(settings: Settings, destination: string = '.'): Promise<void> {
  const key = settings.COTERIE_ENCRYPTION_KEY;
  const file = await fileFor(destination, key !== undefined);
  const snapshot = await openSnapshot(settings);
  const writing = writeBackup(snapshot, file, showRows, key);
  const counts = await writing.finally(snapshot.database.close);
  console.error(`Saved ${totalOf(counts)} rows from ${snapshot.database.label}.`);
  console.error(
    key
      ? 'It is encrypted, and restoring it takes COTERIE_ENCRYPTION_KEY.'
      : 'It is not encrypted. "coterie encrypt" makes a key for that.',
  );
  if (totalOf(counts) === 0) console.error('That store is empty. Check that these are the settings that the bot uses.');
  else if (!snapshot.consistent) {
    console.error(
      'A MongoDB without a replica set has no snapshots: turns taken during the backup may be in it only in part. For an exact copy, stop Coterie first.',
    );
  }
  console.log(file);
}

/** Fills an empty store from a backup. The store is not touched until the whole file has been checked. */
export async function restore(settings: Settings, file: string): Promise<void> {
  const backup = await checkBackup(file, settings.COTERIE_ENCRYPTION_KEY);
  const target = await openDatabase(settings);
  const restoring = restoreBackup(backup, target, showRows);
  console.log(
    (await restoring.finally(target.close))
      ? `Restored ${totalOf(backup.counts)} rows to ${target.label}. The count of every table matches.`
      : `This backup has been restored to ${target.label} already. Nothing was written, so that newer data there is kept.`,
  );
}

/** Copies the embedded store to MongoDB, and leaves it as it is. */
export async function migrate(settings: Settings): Promise<void> {
  if (!settings.MONGODB_URI) {
    throw new UsageError('There is nowhere to migrate to. Set MONGODB_URI and REDIS_URL, and run this again.');
  }
  const { database: source } = await openSnapshot({ ...settings, MONGODB_URI: undefined });
  try {
    const target = await openDatabase(settings);
    const copying = copyStore(source, target, showRows);
    const counts = await copying.finally(target.close);
    console.log(
      counts
        ? `Copied ${totalOf(counts)} rows from ${source.label} to ${target.label}. The count of every table matches.`
        : `${source.label} has been migrated to ${target.label} already. Nothing was copied, so that newer data there is kept.`,
    );
  } finally {
    await source.close();
  }
}

/** Saved before it is used, so that nothing is ever encrypted with a key that is then lost. */
async function makeKey(): Promise<string> {
  const key = newEncryptionKey();
  await saveEnvFile(withAnswers(readEnvFile() ?? '', { COTERIE_ENCRYPTION_KEY: key }));
  console.log(`Wrote a new COTERIE_ENCRYPTION_KEY to ${ENV_FILE}. Keep a copy elsewhere: nothing opens without it.`);
  return key;
}

/** Encrypts the embedded store, and makes a key first if there is none. */
export async function encrypt(settings: Settings): Promise<void> {
  const file = embeddedFile(settings);
  const given = settings.COTERIE_ENCRYPTION_KEY;
  if (settings.MONGODB_URI || !existsSync(file)) {
    if (!given) await makeKey();
    console.log(
      settings.MONGODB_URI
        ? "Backups are encrypted from now on. Coterie cannot encrypt MongoDB's files: use an encrypted disk, or the server's own encryption."
        : `There is no database at ${file} yet. It will be encrypted from the start, as will backups.`,
    );
    return;
  }
  checkBinary();
  const { encryptFile, keyFor } = await import('../infra/sqlite/encryption.js');
  // A store that is encrypted already needs its own key, and not a new one.
  if (keyFor(file, given)) return console.log(`${file} is encrypted already.`);
  await encryptFile(file, async () => given ?? makeKey());
  console.log(
    `Encrypted ${file}. Later backups are encrypted too. Earlier ones are not: make a new one, and delete them.`,
  );
}

async function contentsOf(store: Store, space: string): Promise<string> {
  return listed([
    counted(await store.messages.count({ space }), 'message'),
    counted(await store.channels.count({ space }), 'channel'),
    'all that was remembered, learned and set there',
  ]);
}

async function eraseFrom(store: Store, space: string, confirmed: boolean): Promise<string> {
  if (!(await isKnownSpace(store, space))) {
    throw new UsageError(
      `${store.database.label} holds nothing of ${JSON.stringify(space)}. A space is local, discord:SERVER_ID, discord:dm:USER_ID or slack:WORKSPACE_ID.`,
    );
  }
  const contents = await contentsOf(store, space);
  if (!confirmed) return `This would erase from ${space}: ${contents}. It cannot be undone. To do it, add --yes.`;
  await eraseSpace({ store, clock: systemClock, features: FEATURES }, space);
  return `Erased from ${space}: ${contents}. Backups keep what they held.`;
}

export async function erase(settings: Settings, space: string, { yes = false }: { yes?: boolean }): Promise<void> {
  const store = await openStoreAlone(settings);
  console.log(await eraseFrom(store, space, yes).finally(store.database.close));
}
