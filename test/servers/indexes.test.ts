import { createConnection } from 'mongoose';
import { expect, onTestFinished, test } from 'vitest';
import { storedName, toFilter } from '../../src/infra/mongo/database.js';
import { recordQueries, shapeOf, sortsFewRows } from '../store/recorded-queries.js';
import { useServers } from '../support/backends.js';

const { fresh } = await useServers();

test('MongoDB has a plan for each query that scans no collection and sorts no long list', async () => {
  const env = fresh();
  const { queries } = await recordQueries(env);
  const connection = await createConnection(env.MONGODB_URI).asPromise();
  onTestFinished(() => connection.close());
  const slow: string[] = [];
  for (const query of queries) {
    const sort = Object.fromEntries(query.orderBy.map((field) => [storedName(field), query.descending ? -1 : 1]));
    const find = { find: query.table, filter: toFilter(query.where), sort };
    const { queryPlanner } = await connection.db!.command({ explain: find, verbosity: 'queryPlanner' });
    const costly = sortsFewRows(query) ? /"COLLSCAN"/ : /"(COLLSCAN|SORT)"/;
    // MongoDB picks among its plans by racing them, and on so few rows any may win.
    const plans = [queryPlanner.winningPlan, ...queryPlanner.rejectedPlans];
    if (plans.every((plan) => costly.test(JSON.stringify(plan)))) slow.push(shapeOf(query));
  }
  expect(slow).toEqual([]);
});
