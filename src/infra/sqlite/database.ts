import type { Database } from '../../ports/database.js';
import type { Snapshot } from '../../store/copy.js';
import { plainName } from '../conditions.js';
import { expression } from './clauses.js';
import { type Connection, connect } from './connection.js';
import { createScrubber } from './scrubber.js';
import { sqliteTable } from './table.js';

/** Each table is an id and a JSON document, with indexes on expressions over the document. */
export function sqliteDatabase(connection: Connection): Database {
  const scrubber = createScrubber(connection);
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

    scrub: scrubber.scrub,

    async ping() {
      await connection.read((sql) => sql.column('SELECT count(*) FROM sqlite_schema'));
    },

    async close() {
      await scrubber.finish();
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
