/** The vectors that hold one key, by their indexes in rising order, and what each holds. */
interface Column {
  holders: number[];
  amounts: number[];
}

export function columnsOf<Key>(vectors: readonly ReadonlyMap<Key, number>[]): Map<Key, Column> {
  const columns = new Map<Key, Column>();
  vectors.forEach((vector, index) => {
    vector.forEach((amount, key) => {
      const column = columns.get(key);
      if (!column) columns.set(key, { holders: [index], amounts: [amount] });
      column?.holders.push(index);
      column?.amounts.push(amount);
    });
  });
  return columns;
}

/** The dot product of every pair of vectors, once each key is scaled. Row `i` holds those with vectors 0 to `i`. */
export function gramOf<Key>(columns: Map<Key, Column>, count: number, scaleOf: (key: Key) => number): Float64Array[] {
  const rows = Array.from({ length: count }, (_, index) => new Float64Array(index + 1));
  for (const [key, { holders, amounts }] of columns) {
    const square = scaleOf(key) ** 2;
    if (square === 0) continue;
    for (let i = 0; i < holders.length; i++) {
      const row = rows[holders[i] as number] as Float64Array;
      const scaled = square * (amounts[i] as number);
      for (let j = 0; j <= i; j++) {
        const other = holders[j] as number;
        row[other] = (row[other] as number) + scaled * (amounts[j] as number);
      }
    }
  }
  return rows;
}
