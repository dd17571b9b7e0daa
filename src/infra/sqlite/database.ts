import { SECOND } from '../../domain/time.js';
import type { Database } from '../../ports/database.js';
import type { Snapshot } from '../../store/copy.js';
import { plainName } from '../conditions.js';
import { expression } from './clauses.js';
import { type Connection, connect } from './connection.js';
import { sqliteTable } from './table.js';

/** Each table is an id and a JSON document, with indexes on expressions over the document. */
export function sqliteDatabase(connection: Connection): Database {
  let scrubAgain: NodeJS.Timeout | undefined;

  /** `secure_delete` has zeroed the rows, but the log still holds the pages as they were. */
  async function scrub(): Promise<void> {
    clearTimeout(scrubAgain);
    if (await connection.emptyLog()) return;
    // Another process is still reading those pages, as a backup does. The caller need not wait for it.
    scrubAgain = setTimeout(() => scrub().catch(() => {}), SECOND).unref();
  }

  return {
    label: `SQLite at ${connection.file}`,
    table: (name, parse) => sqliteTable(connection, name, parse),

    async createTable(name, indexes) {
      const statements = [
        `CREATE TABLE IF NOT EXISTS "${plainName(name)}" (id TEXT PRIMARY KEY NOT NULL, data TEXT NOT NULL)`,
        ...indexes.map((fields) => {
          const terms = fields.map(expression).join(', ');
          return `CREATE INDEX IF NOT EXISTS "${name}:${fields.join(',')}" ON "${name}" (${terms})`;
        }),
      ];
      await connection.write((sql) => {
        for (const statement of statements) sql.run(statement);
      });
    },

    scrub,

    async ping() {
      await connection.read((sql) => sql.column('SELECT count(*) FROM sqlite_schema'));
    },

    async close() {
      // libsql closes the file only when its statements are collected, so it would leave the newest rows in the log.
      await connection.emptyLog().catch(() => {});
      await connection.close();
    },
  };
}

/** Other connections go on writing, and this one goes on seeing the database as it was at the first read. */
export async function snapshotSqlite(file: string): Promise<Snapshot> {
  const connection = await connect(file);
  await connection.read((sql) => sql.run('BEGIN'));
  const database = sqliteDatabase(connection);
  async function close(): Promise<void> {
    await connection.read((sql) => sql.run('ROLLBACK'));
    await database.close();
  }
  return { database: { ...database, close }, consistent: true };
}
