import type { Database } from '../../ports/database.js';
import type { Snapshot } from '../../store/copy.js';
import { plainName } from '../conditions.js';
import { type Connection, connect } from './connection.js';
import { damagedFile } from './errors.js';
import { createScrubber } from './scrubber.js';
import { COLUMNS, expression, sqliteTable } from './table.js';

/** Each table is an id and a JSON document, with indexes on expressions over the document. */
export function sqliteDatabase(connection: Connection): Database {
  const scrubber = createScrubber(connection);
  return {
    label: `SQLite at ${connection.file}`,
    encrypted: connection.encrypted,
    table: (name, parse) => sqliteTable(connection, name, parse),

    async createTable(name, indexes) {
      const wanted = new Map([[name, `TABLE IF NOT EXISTS "${plainName(name)}" ${COLUMNS}`]]);
      for (const fields of indexes) {
        const index = `${name}:${fields.join(',')}`;
        wanted.set(index, `INDEX IF NOT EXISTS "${index}" ON "${name}" (${fields.map(expression).join(', ')})`);
      }
      // Looking first lets a backup begin while another program holds the write lock.
      const made = await connection.read((sql) =>
        sql.column('SELECT name FROM sqlite_schema WHERE tbl_name = ?', [name]),
      );
      for (const each of made) wanted.delete(each);
      if (wanted.size > 0) await connection.write((sql) => wanted.forEach((what) => void sql.run(`CREATE ${what}`)));
    },

    async verify() {
      // Not `quick_check`, which passes an index that has lost rows. Erasing finds its rows through the indexes.
      const [verdict] = await connection.read((sql) => sql.column('PRAGMA integrity_check(1)'));
      if (verdict !== 'ok') throw damagedFile(connection.file);
    },

    scrub: scrubber.scrub,

    async ping() {
      // A write that changes nothing, because a database that is full or locked can still be read.
      await connection.write((sql) => sql.run('PRAGMA user_version = 0'));
    },

    async close() {
      await scrubber.finish();
      await connection.close();
    },
  };
}

/** Other connections go on writing, and this one goes on seeing the database as it was at the first read. */
export async function snapshotSqlite(file: string, key?: string): Promise<Snapshot> {
  const connection = await connect(file, { key });
  await connection.read((sql) => sql.run('BEGIN'));
  const database = sqliteDatabase(connection);
  async function close(): Promise<void> {
    await connection.read((sql) => sql.run('ROLLBACK'));
    await database.close();
  }
  return { database: { ...database, close }, consistent: true };
}
