import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { CoterieError, UsageError } from '../domain/errors.js';
import type { Database, Keyed, Table } from '../ports/database.js';
import { migrate, TABLE_NAMES } from './migrations.js';

/** A database to read from. */
export interface Snapshot {
  database: Database;
  /** Whether it stays as it was at one moment, whatever is written meanwhile. */
  consistent: boolean;
}

/** Rows by table. */
export type Counts = Record<string, number>;

export type TableDone = (table: string, rows: number) => void;

export const PAGE_ROWS = 500;

/** Rows are copied as they are stored, with no defaults filled in and no field dropped. */
export const AnyRow = z.looseObject({ id: z.string() });

/** Kept in a store that `migrate` or `restore` fills. `source` tells a second run whether it is the same work. */
const Filling = z.object({ id: z.literal('filling'), source: z.string(), command: z.string(), done: z.boolean() });
type Filling = z.infer<typeof Filling>;

const fillings = (database: Database): Table<Filling> => database.table('meta', Filling.parse);

export const rawTable = (database: Database, name: string): Table<Keyed> => database.table<Keyed>(name, AnyRow.parse);

export async function* pagesOf(table: Table<Keyed>): AsyncGenerator<Keyed[]> {
  let last: Keyed | undefined;
  do {
    const page = await table.find(last ? { id: { gt: last.id } } : {}, { orderBy: ['id'], limit: PAGE_ROWS });
    if (page.length > 0) yield page;
    last = page[PAGE_ROWS - 1];
  } while (last);
}

/** This is what lets a second run overwrite: no bot can have written to a store that is half filled. */
export async function refuseIfHalfFilled(database: Database): Promise<void> {
  const filling = await fillings(database).get('filling');
  if (filling && !filling.done) {
    throw new UsageError(`${database.label} is half filled. Run "${filling.command}" again to finish.`);
  }
}

/** Marks do not count: a bot that was started and never spoken to leaves some. */
async function isEmpty(database: Database): Promise<boolean> {
  const tables = TABLE_NAMES.filter((name) => name !== 'marks').map((name) => rawTable(database, name));
  return (await Promise.all(tables.map((table) => table.count({}, 1)))).every((count) => count === 0);
}

/** Runs `work` on a store that is empty, or that the same source has half filled. False if it is done already. */
export async function fill(
  target: Database,
  { source, command }: Pick<Filling, 'source' | 'command'>,
  work: () => Promise<void>,
): Promise<boolean> {
  await migrate(target);
  const earlier = await fillings(target).get('filling');
  if (await isEmpty(target)) await rawTable(target, 'marks').delete({});
  else if (earlier?.source !== source) {
    throw new UsageError(
      `${target.label} already holds other data, and nothing was changed. Name an empty store: another database in MONGODB_URI, or for the embedded store another COTERIE_DATA_DIR.`,
    );
  } else if (earlier.done) return false;

  await fillings(target).put({ id: 'filling', source, command, done: false });
  await work();
  await fillings(target).patch({ id: 'filling' }, { done: true });
  return true;
}

export async function verifyCount(target: Database, name: string, expected: number): Promise<void> {
  const found = await rawTable(target, name).count({});
  if (found === expected) return;
  throw new CoterieError(
    `${target.label} has ${found} rows of ${name}, not ${expected}. Stop every Coterie that uses it, and run this again.`,
  );
}

async function sameRowsIn(table: Table<Keyed>, page: Keyed[]): Promise<Map<string, Keyed>> {
  const rows = await table.find({ id: { in: page.map((row) => row.id) } });
  return new Map(rows.map((row) => [row.id, row]));
}

/** Compares instead of keeping a cursor, so a second run is right even if the source has changed since the first. */
async function mirror(source: Table<Keyed>, target: Table<Keyed>): Promise<number> {
  for await (const page of pagesOf(target)) {
    const kept = await sameRowsIn(source, page);
    const gone = page.map((row) => row.id).filter((id) => !kept.has(id));
    if (gone.length > 0) await target.delete({ id: { in: gone } });
  }
  for await (const page of pagesOf(source)) {
    const copied = await sameRowsIn(target, page);
    await target.put(...page.filter((row) => !isDeepStrictEqual(row, copied.get(row.id))));
  }
  return source.count({});
}

/** Copies every table, and checks its count. Undefined if an earlier run has finished, and nothing was copied. */
export async function copyStore(source: Database, target: Database, progress: TableDone): Promise<Counts | undefined> {
  const counts: Counts = {};
  const copied = await fill(target, { source: source.label, command: 'coterie migrate' }, async () => {
    for (const name of TABLE_NAMES) {
      counts[name] = await mirror(rawTable(source, name), rawTable(target, name));
      await verifyCount(target, name, counts[name]);
      progress(name, counts[name]);
    }
  });
  return copied ? counts : undefined;
}

export function totalOf(counts: Counts): number {
  return Object.values(counts).reduce((sum, count) => sum + count, 0);
}
