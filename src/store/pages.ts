import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { Field, Keyed, Table, Where } from '../ports/database.js';

const PAGE = 500;

/** Every row that matches, in order, a page at a time. The first field of the order must be a number. */
export async function* rowsOf<Row extends Keyed>(
  table: Table<Row>,
  where: Where<Row>,
  orderBy: readonly [Field<Row>, ...Field<Row>[]],
): AsyncGenerator<Row> {
  const [key] = orderBy;
  let remaining = where;
  for (;;) {
    const page = await table.find(remaining, { orderBy, limit: PAGE });
    const edge = page[PAGE - 1]?.[key];
    if (edge === undefined) return yield* page;
    // Rows that share the last key may run over the end of the page, so they are read together.
    yield* page.filter((row) => row[key] !== edge);
    yield* await table.find({ ...where, [key]: edge }, { orderBy });
    remaining = { ...where, [key]: { gt: edge } };
    // The embedded database works on the event loop.
    await letOthersRun();
  }
}
