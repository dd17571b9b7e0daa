import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { z } from 'zod';
import { Tally } from '../../src/domain/bookkeeping.js';
import { UnavailableError } from '../../src/domain/errors.js';
import type { Database, Table } from '../../src/ports/database.js';
import { FORMAT_VERSION, migrate } from '../../src/store/migrations.js';
import { openStore } from '../../src/store/store.js';

const Item = z.object({
  id: z.string(),
  name: z.string().nullable().default(null),
  rank: z.number().nullable().default(null),
  done: z.boolean().default(false),
  extra: z.unknown().optional(),
});
type Item = z.infer<typeof Item>;

const item = (id: string, fields: Partial<Item> = {}) => Item.parse({ id, ...fields });
const ids = (rows: Item[]) => rows.map((row) => row.id);
const times = <T>(length: number, make: (index: number) => T) => Array.from({ length }, (_, index) => make(index));

const AWKWARD = ['', 'a\0b', `'; DROP TABLE items; --`, '"quoted" \\ \n', '$name', '{"$ne":null}', '陈🎲', '1', 'null'];

/** `fresh` makes an empty database, and returns the way to open a connection to it. */
export function databaseContract(fresh: () => () => Promise<Database>) {
  let connect: () => Promise<Database>;
  let database: Database;
  let other: Database;
  let items: Table<Item>;
  const itemsVia = (index: number) => (index % 2 ? database : other).table('items', Item.parse);

  beforeEach(async () => {
    connect = fresh();
    [database, other] = await Promise.all([connect(), connect()]);
    await database.createTable('items', [['name', 'rank']]);
    items = database.table('items', Item.parse);
  });
  afterEach(() => Promise.all([database.close(), other.close()]));

  describe('rows', () => {
    test('an id is taken once, and put replaces the whole row', async () => {
      expect(await items.get('a')).toBeUndefined();
      expect(await items.insert(item('a', { extra: 1 }))).toBe(true);
      expect(await items.insert(item('a', { extra: 2 }))).toBe(false);
      expect(await items.get('a')).toEqual(item('a', { extra: 1 }));
      await items.put();
      await items.put(item('a', { rank: 1 }), item('b'), item('a', { rank: 2 }));
      expect(await items.find({}, { orderBy: ['id'] })).toEqual([item('a', { rank: 2 }), item('b')]);
    });

    test.each(AWKWARD)('%j is only ever text: as an id, a value and a change', async (text) => {
      await items.put(item('a', { name: 'a' }), item(text, { name: text }));
      expect(ids(await items.find({ name: text }))).toEqual([text]);
      expect(ids(await items.find({ id: { in: [text] } }))).toEqual([text]);
      expect(await items.distinct('name', { id: text })).toEqual([text]);
      await items.patch({ id: text }, { extra: text });
      expect(await items.get(text)).toEqual(item(text, { name: text, extra: text }));
    });

    test('nested JSON comes back as it went in', async () => {
      const extra = { 'a.b': [0.1, -3, 2 ** 53 - 1, 1e-9, null], $set: { $inc: {} }, empty: [], absent: undefined };
      await items.insert(item('inserted', { extra }));
      await items.put(item('put', { extra }), item('patched', { extra: { old: true } }));
      await items.patch({ id: 'patched' }, { extra });
      expect((await items.find({})).map((row) => row.extra)).toEqual([extra, extra, extra]);
    });

    test('a row that does not fit its schema is not handed out', async () => {
      await items.put({ id: 'a', rank: 'first' } as never);
      await expect(items.get('a')).rejects.toThrow(z.ZodError);
    });
  });

  describe('queries', () => {
    test('agree with a plain filter and sort', async () => {
      const names = [null, '', 'A', 'a', 'ab', 'é'];
      const ranks = [null, -1, 0, 1.5, 2, 10, 1_800_000_000_000.25];
      const rows = names.flatMap((name, n) =>
        ranks.map((rank, r) => item(`${n}${r}`, { name, rank, done: (n + r) % 2 === 0 })),
      );
      await items.put(...rows);
      const conditionOn = (values: unknown[]) => {
        const value = fc.constantFrom(...values);
        const range = fc.record({ gt: value, gte: value, lt: value, lte: value }, { requiredKeys: [] });
        return fc.oneof(value, fc.record({ in: fc.array(value, { maxLength: 3 }) }), range);
      };
      const holds = (value: any, condition: any) => {
        if (condition === null || typeof condition !== 'object') return value === condition;
        if (condition.in) return condition.in.includes(value);
        const { gt, gte, lt, lte } = condition;
        if ([value, gt, gte, lt, lte].includes(null)) return false;
        const checks = { gt: value > gt, gte: value >= gte, lt: value < lt, lte: value <= lte };
        return Object.entries(checks).every(([bound, passes]) => passes || !(bound in condition));
      };
      const fields = { name: conditionOn(names), rank: conditionOn(ranks), done: conditionOn([true, false]) };
      const wheres = fc.record(fields, { requiredKeys: [] });
      const agree = fc.asyncProperty(wheres, fc.boolean(), fc.nat(50), async (where: any, descending, limit) => {
        const matches = rows.filter((row: any) => Object.keys(where).every((key) => holds(row[key], where[key])));
        const sorted = descending ? matches.toReversed() : matches;
        const found = await items.find(where, { orderBy: ['name', 'rank'], descending, limit });
        expect(ids(found)).toEqual(ids(sorted.slice(0, limit)));
        expect(await items.count(where)).toBe(matches.length);
        expect(await items.count(where, limit)).toBe(Math.min(limit, matches.length));
        expect((await items.distinct('done', where)).sort()).toEqual([...new Set(matches.map((r) => r.done))].sort());
        expect(new Set(await items.distinct('name', where))).toEqual(new Set(matches.map((row) => row.name)));
      });
      await fc.assert(agree, { seed: 1, numRuns: 200 });
    });

    test('a field that an older row lacks is null', async () => {
      await items.put({ id: 'old' } as Item);
      expect(ids(await items.find({ name: null }))).toEqual(['old']);
      expect(await items.find({ rank: { lt: 5 } })).toEqual([]);
    });

    test('a list may be long', async () => {
      await items.put(item('7'), item('x'));
      expect(ids(await items.find({ id: { in: times(40_000, String) } }))).toEqual(['7']);
    });

    test.each([{ name: undefined }, { name: { $ne: 'x' } }, { name: { in: [{ $gt: '' }] } }, { $where: '1' }])(
      'the condition %j is refused, and deletes nothing',
      async (where) => {
        await items.put(item('a', { name: 'a' }));
        await expect(items.delete(where as never)).rejects.toThrow(TypeError);
        expect(await items.count({})).toBe(1);
      },
    );
  });

  describe('changes', () => {
    beforeEach(() => items.put(item('a', { name: 'x', rank: 1 }), item('b', { name: 'x', rank: 2 }), item('c')));

    test('patch changes the given fields only, and only if the row matches', async () => {
      expect(await items.patch({ id: 'a', rank: 2 }, { done: true })).toBeUndefined();
      expect(await items.patch({ id: 'nobody' }, { done: true })).toBeUndefined();
      const patched = await items.patch({ id: 'a', rank: 1 }, { id: 'a', rank: null, done: true, name: undefined });
      expect(patched).toEqual(item('a', { name: 'x', done: true }));
      expect(await items.patch({ id: 'a' }, {})).toEqual(patched);
      expect(ids(await items.find({ done: true }))).toEqual(['a']);
    });

    test('update and delete count the rows that match, changed or not', async () => {
      expect(await items.update({ name: 'x' }, { rank: 2 })).toBe(2);
      expect(await items.update({ name: 'y' }, { rank: 3 })).toBe(0);
      expect(await items.delete({ rank: 2 })).toBe(2);
      await database.scrub();
      expect(ids(await items.find({}))).toEqual(['c']);
    });

    test('tally adds under any name, and keeps the row that came first', async () => {
      await database.createTable('tallies', []);
      const tallies = database.table('tallies', Tally.parse);
      await tallies.tally({ id: '$t', expiresAt: null }, {});
      await tallies.tally({ id: '$t', expiresAt: 1 }, { 'a.b': 1, $c: 0.5, constructor: 2, '': 1 });
      await tallies.tally({ id: '$t', expiresAt: 2 }, { 'a.b': 2, $c: -1, a: 1 });
      const counts = { 'a.b': 3, $c: -0.5, constructor: 2, '': 1, a: 1 };
      expect(await tallies.get('$t')).toEqual({ id: '$t', expiresAt: null, counts });
    });
  });

  describe('races between connections', () => {
    test('one insert wins, and one conditional patch', async () => {
      const inserted = await Promise.all(times(20, (n) => itemsVia(n).insert(item('a', { rank: 0 }))));
      const patched = await Promise.all(times(20, (n) => itemsVia(n).patch({ id: 'a', rank: 0 }, { rank: n + 1 })));
      expect(inserted.filter(Boolean)).toHaveLength(1);
      expect(patched.filter(Boolean)).toEqual([await items.get('a')]);
    });

    test('no tally is lost, and no put fails, while a row is being created', async () => {
      await database.createTable('tallies', []);
      const tallies = (n: number) => (n % 2 ? database : other).table('tallies', Tally.parse);
      await Promise.all(
        times(200, (n) => tallies(n).tally({ id: `${Math.floor(n / 10)}`, expiresAt: null }, { n: 1 })),
      );
      await Promise.all(times(200, (n) => itemsVia(n).put(item(`${Math.floor(n / 10)}`))));
      expect((await tallies(0).find({})).map((row) => row.counts.n)).toEqual(times(20, () => 10));
      expect(await items.count({})).toBe(20);
    });

    test('two processes can set up the store at once', async () => {
      const [first, second] = await Promise.all([openStore(database), openStore(other)]);
      await first.marks.insert({ id: 'm', at: 1, expiresAt: null });
      expect(await second.marks.count({})).toBe(1);
      expect(await other.table<any>('meta', (row) => row).get('format')).toMatchObject({ version: FORMAT_VERSION });
    });
  });

  test('a store from a newer release is refused', async () => {
    await migrate(
      database,
      times(FORMAT_VERSION + 1, () => async () => {}),
    );
    await expect(openStore(other)).rejects.toThrow(/Upgrade Coterie/);
  });

  test('rows outlive the connection, which is unavailable once closed', async () => {
    await items.put(item('a'));
    await database.ping();
    await database.close();
    await expect(items.get('a')).rejects.toThrow(UnavailableError);
    await expect(database.ping()).rejects.toThrow(UnavailableError);
    database = await connect();
    expect(await itemsVia(1).get('a')).toEqual(item('a'));
  });
}
