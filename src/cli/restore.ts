import { openDatabase } from '../app/backend.js';
import type { Settings } from '../app/settings.js';
import { checkBackup, restoreBackup } from '../store/backup.js';
import { totalOf } from '../store/copy.js';
import { showRows } from './kit/progress.js';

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
