import type { Keyed, Table } from '../../ports/database.js';
import type { Comparison } from '../conditions.js';
import { changedFields, comparisonsOf, filtersById, plainName } from '../conditions.js';
import type { Connection, Sql } from './connection.js';

export type Parameter = string | number | null;

export interface Clause {
  text: string;
  parameters: Parameter[];
}

/** Of every table. */
export const COLUMNS = '(id TEXT PRIMARY KEY NOT NULL, data TEXT NOT NULL)';

/** Values travel as JSON, so that they compare exactly as the stored ones do, whatever characters they hold. */
export const VALUE = "(? ->> '$')";

const SIGNS = { eq: '=', gt: '>', gte: '>=', lt: '<', lte: '<=' };

/** An index is used only where a query spells its expression the same way. */
export function expression(field: string): string {
  return field === 'id' ? 'id' : `(data ->> '$.${plainName(field)}')`;
}

function compare({ field, operator, value }: Comparison, byId: boolean): Clause {
  // A leading plus keeps SQLite from using an index for the term.
  const left = `${byId && field !== 'id' ? '+' : ''}${expression(field)}`;
  if (operator === 'notNull') return { text: `${left} IS NOT NULL`, parameters: [] };
  if (value === null) return { text: `${left} IS NULL`, parameters: [] };
  const parameters = [JSON.stringify(value)];
  if (operator !== 'in') return { text: `${left} ${SIGNS[operator]} ${VALUE}`, parameters };
  const listed = `${left} IN (SELECT value FROM json_each(?))`;
  return { text: value.includes(null) ? `(${listed} OR ${left} IS NULL)` : listed, parameters };
}

/** `byId` keeps SQLite from using an index, where the rows are named already. */
export function whereClause(where: object, byId = false): Clause {
  const comparisons = comparisonsOf(where);
  const clauses = comparisons.map((comparison) => compare(comparison, byId || filtersById(comparisons)));
  return {
    text: clauses.length > 0 ? `WHERE ${clauses.map((clause) => clause.text).join(' AND ')}` : '',
    parameters: clauses.flatMap((clause) => clause.parameters),
  };
}

export function orderClause(fields: readonly string[], descending: boolean): string {
  const terms = fields.map((field) => `${expression(field)} ${descending ? 'DESC' : 'ASC'}`);
  return terms.length > 0 ? `ORDER BY ${terms.join(', ')}` : '';
}

function setClause(changes: object): Clause {
  const fields = changedFields(changes);
  return {
    text: `SET data = json_set(data${fields.map(([field]) => `, '$.${field}', json(?)`).join('')})`,
    parameters: fields.map(([, value]) => JSON.stringify(value)),
  };
}

const NO_LIMIT = -1;
/** The most rows that one statement changes, since it runs on the event loop. */
const BATCH = 500;

export function sqliteTable<Row extends Keyed>(
  connection: Connection,
  name: string,
  parse: (row: unknown) => Row,
): Table<Row> {
  const table = `"${plainName(name)}"`;
  const insert = `INSERT INTO ${table} (id, data) VALUES (${VALUE}, ?) ON CONFLICT (id)`;
  const toRow = (data: string | undefined): Row | undefined => (data ? parse(JSON.parse(data)) : undefined);
  const toParameters = (row: Keyed): string[] => [JSON.stringify(row.id), JSON.stringify(row)];

  function load(sql: Sql, id: string): string | undefined {
    return sql.column(`SELECT data FROM ${table} WHERE id = ${VALUE}`, [JSON.stringify(id)])[0];
  }

  function save(sql: Sql, row: Keyed): void {
    sql.run(`${insert} DO UPDATE SET data = excluded.data`, toParameters(row));
  }

  /** Runs an update or a deletion on the rows that match, a batch at a time. */
  async function inBatches(action: Clause, where: object): Promise<number> {
    const filter = whereClause(where);
    const matching = `SELECT rowid FROM ${table} ${filter.text}`;
    const onRows = `${action.text} WHERE rowid IN (SELECT value FROM json_each(?))`;
    // Matched again, because a row may change between batches.
    const again = `${onRows} ${whereClause(where, true).text.replace('WHERE', 'AND')}`;
    let rest: number[] = [];
    let changed = await connection.write((sql) => {
      const rows = sql.column<number>(matching, filter.parameters);
      rest = rows.slice(BATCH);
      return rows.length > 0 ? sql.run(onRows, [...action.parameters, JSON.stringify(rows.slice(0, BATCH))]) : 0;
    });
    while (rest.length > 0) {
      const batch = JSON.stringify(rest.splice(0, BATCH));
      changed += await connection.write((sql) => sql.run(again, [...action.parameters, batch, ...filter.parameters]));
    }
    return changed;
  }

  return {
    async get(id) {
      return toRow(await connection.read((sql) => load(sql, id)));
    },

    async find(where, { orderBy = [], descending = false, limit = NO_LIMIT } = {}) {
      const filter = whereClause(where);
      const text = `SELECT data FROM ${table} ${filter.text} ${orderClause(orderBy, descending)} LIMIT ?`;
      const found = await connection.read((sql) => sql.column(text, [...filter.parameters, limit]));
      return found.map((data) => parse(JSON.parse(data)));
    },

    async count(where, limit = NO_LIMIT) {
      const filter = whereClause(where);
      const text = `SELECT count(*) FROM (SELECT 1 FROM ${table} ${filter.text} LIMIT ?)`;
      const [count = 0] = await connection.read((sql) => sql.column<number>(text, [...filter.parameters, limit]));
      return count;
    },

    async distinct(field, where) {
      const filter = whereClause(where);
      // Read back as JSON, because SQLite itself has no booleans.
      const text = `
        SELECT coalesce(data -> '$.${plainName(field)}', 'null') FROM ${table}
        WHERE rowid IN (SELECT min(rowid) FROM ${table} ${filter.text} GROUP BY ${expression(field)})`;
      const found = await connection.read((sql) => sql.column(text, filter.parameters));
      return found.map((value) => JSON.parse(value));
    },

    async insert(row) {
      const parameters = toParameters(row);
      return (await connection.write((sql) => sql.run(`${insert} DO NOTHING`, parameters))) > 0;
    },

    async put(...rows) {
      if (rows.length === 0) return;
      await connection.write((sql) => {
        for (const row of rows) save(sql, row);
      });
    },

    async patch(where, changes) {
      const [set, filter] = [setClause(changes), whereClause(where)];
      const text = `UPDATE ${table} ${set.text} ${filter.text} RETURNING data`;
      const [data] = await connection.write((sql) => sql.column(text, [...set.parameters, ...filter.parameters]));
      return toRow(data);
    },

    async update(where, changes) {
      const { text, parameters } = setClause(changes);
      return inBatches({ text: `UPDATE ${table} ${text}`, parameters }, where);
    },

    async tally(row, amounts) {
      await connection.write((sql) => {
        const data = load(sql, row.id);
        const stored = data ? JSON.parse(data) : row;
        const counts = new Map<string, number>(Object.entries(stored.counts ?? {}));
        for (const [key, amount] of Object.entries(amounts)) counts.set(key, (counts.get(key) ?? 0) + amount);
        save(sql, { ...stored, counts: Object.fromEntries(counts) });
      });
    },

    delete: (where) => inBatches({ text: `DELETE FROM ${table}`, parameters: [] }, where),
  };
}
