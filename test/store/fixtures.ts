import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { openDatabase } from '../../src/app/backend.js';
import { readSettings, type Settings } from '../../src/app/settings.js';
import type { Database } from '../../src/ports/database.js';
import { rawTable } from '../../src/store/copy.js';
import { TABLE_NAMES } from '../../src/store/migrations.js';
import { openStore } from '../../src/store/store.js';
import { scratchFolder } from '../support/stage.js';

export const embeddedSettings = () => readSettings({ COTERIE_DATA_DIR: join(scratchFolder(), 'data') });

export async function storeAt(settings: Settings) {
  const database = await openDatabase(settings);
  onTestFinished(database.close);
  return openStore(database);
}

/** Rows in every table, and several pages of messages. */
export async function seed(database: Database, messages = 1000) {
  for (const name of TABLE_NAMES) {
    const rows = Array.from({ length: name === 'messages' ? messages : 3 }, (_, n) => ({
      id: `${name}:${n}`,
      text: `line\n\u2028"${n}" 陈🎲\0`,
      nested: { 'a.b': [n, null], $c: {} },
    }));
    await rawTable(database, name).put(...rows);
  }
}

export async function contentsOf(database: Database) {
  const tables = TABLE_NAMES.map((name) => rawTable(database, name).find({}, { orderBy: ['id'] }));
  return Promise.all(tables);
}
