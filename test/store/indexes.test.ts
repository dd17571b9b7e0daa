import { join } from 'node:path';
import Libsql from 'libsql';
import { expect, test } from 'vitest';
import { orderClause, whereClause } from '../../src/infra/sqlite/table.js';
import { recordQueries, shapeOf, sortsFewRows } from './recorded-queries.js';

test('SQLite scans no table and sorts no long list', async () => {
  const { queries, folder } = await recordQueries();
  const database = new Libsql(join(folder, 'coterie.db'));
  const slow = queries.flatMap((query) => {
    const { text, parameters } = whereClause(query.where);
    const select = `SELECT data FROM ${query.table} ${text} ${orderClause(query.orderBy, query.descending)}`;
    const steps = database.prepare(`EXPLAIN QUERY PLAN ${select}`).all(parameters) as { detail: string }[];
    const plan = steps.map(({ detail }) => detail).join('; ');
    const sorts = plan.includes('TEMP B-TREE FOR ORDER BY') && !sortsFewRows(query);
    const ignoresIds = query.where.id !== undefined && !plan.includes('(id=?)');
    return sorts || ignoresIds || plan.includes(`SCAN ${query.table}`) ? [`${shapeOf(query)}: ${plan}`] : [];
  });
  database.close();
  expect(slow).toEqual([]);
});
