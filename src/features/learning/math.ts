import type { Random } from '../../ports/clock.js';

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** Zero for no values. */
export function mean(values: readonly number[]): number {
  return sum(values) / (values.length || 1);
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return mean(sorted.slice(Math.ceil(sorted.length / 2) - 1, Math.floor(sorted.length / 2) + 1));
}

export function rounded(value: number, places = 2): number {
  return Number(value.toFixed(places));
}

export function groupBy<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function add<Key>(totals: Map<Key, number>, key: Key, amount = 1): void {
  totals.set(key, (totals.get(key) ?? 0) + amount);
}

/** The item with the highest score, and the first such in a tie. */
export function best<Item>(items: Iterable<Item>, scoreOf: (item: Item) => number): Item | undefined {
  let found: Item | undefined;
  let highest = Number.NEGATIVE_INFINITY;
  for (const item of items) {
    const score = scoreOf(item);
    if (score > highest) [found, highest] = [item, score];
  }
  return found;
}

/** Caches the value for each key. */
export function memoize<Key, Value>(valueFor: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined) {
      value = valueFor(key);
      known.set(key, value);
    }
    return value;
  };
}

/** Mulberry32. The same seed gives the same numbers. */
export function seeded(seed: number): Random {
  let state = seed | 0;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** A generator seeded by one random number from 0 to 1, which can be stored and give the same numbers again. */
export function seededByFraction(fraction: number): Random {
  return seeded(fraction * 2 ** 32);
}

/** With mean 0 and deviation 1. */
export function normal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

export function pick<Item>(items: readonly Item[], random: Random): Item | undefined {
  return items[Math.floor(random() * items.length)];
}

export function shuffled<Item>(items: readonly Item[], random: Random): Item[] {
  const drawn = items.map((item) => ({ item, fraction: random() }));
  return drawn.sort((a, b) => a.fraction - b.fraction).map(({ item }) => item);
}

/** One column of a sparse matrix: the rows that have a value in it, in rising order, and those values. */
interface Column {
  rowIndexes: number[];
  amounts: number[];
}

export function columnsOf<Key>(vectors: readonly ReadonlyMap<Key, number>[]): Map<Key, Column> {
  const columns = new Map<Key, Column>();
  vectors.forEach((vector, index) => {
    vector.forEach((amount, key) => {
      const column = columns.get(key);
      if (!column) columns.set(key, { rowIndexes: [index], amounts: [amount] });
      column?.rowIndexes.push(index);
      column?.amounts.push(amount);
    });
  });
  return columns;
}

/** The dot product of every pair of vectors, once each key is scaled. Row `i` holds those with vectors 0 to `i`. */
export function gramMatrix<Key>(
  columns: Map<Key, Column>,
  count: number,
  scaleOf: (key: Key) => number,
): Float64Array[] {
  const rows = Array.from({ length: count }, (_, index) => new Float64Array(index + 1));
  for (const [key, { rowIndexes, amounts }] of columns) {
    const square = scaleOf(key) ** 2;
    if (square === 0) continue;
    for (let i = 0; i < rowIndexes.length; i++) {
      const row = rows[rowIndexes[i] as number] as Float64Array;
      const scaled = square * (amounts[i] as number);
      for (let j = 0; j <= i; j++) {
        const other = rowIndexes[j] as number;
        row[other] = (row[other] as number) + scaled * (amounts[j] as number);
      }
    }
  }
  return rows;
}
