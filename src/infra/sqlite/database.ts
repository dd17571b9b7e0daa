import type { Database } from '../../ports/database.js';
import { plainName } from '../conditions.js';
import { expression } from './clauses.js';
import type { Connection } from './connection.js';
import { sqliteTable } from './table.js';

/** Each table is an id and a JSON document, with indexes on expressions over the document. */
export function sqliteDatabase(connection: Connection): Database {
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

    async scrub() {
      await connection.emptyLog();
    },

    async ping() {
      await connection.read((sql) => sql.column('SELECT count(*) FROM sqlite_schema'));
    },

    close: () => connection.close(),
  };
}
