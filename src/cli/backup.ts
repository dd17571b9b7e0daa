import { existsSync, statSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { resolve } from 'node:path';
import { openSnapshot } from '../app/backend.js';
import type { Settings } from '../app/settings.js';
import { UsageError } from '../domain/errors.js';
import { writeBackup } from '../store/backup.js';
import { isBackup } from '../store/backup-file.js';
import { totalOf } from '../store/copy.js';
import { showRows } from './kit/progress.js';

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
