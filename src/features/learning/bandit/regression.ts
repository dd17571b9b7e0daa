import type { Random } from '../../../ports/clock.js';
import { normal } from '../chance.js';
import { sum } from '../numbers.js';
import { columnsOf, gramOf } from '../sparse.js';

export type Features = ReadonlyMap<string, number>;

interface Observation {
  features: Features;
  value: number;
  variance: number;
}

/** The weight of each feature. */
export type Weights = (feature: string) => number;

/** Bayesian linear regression, solved over the observations, which are fewer than the features might be. */
export interface Regression {
  /** How well each observation was foreseen from those before it, as a log likelihood. */
  surprises: number[];
  mean(): Weights;
  /** Weights as they might be, given what has been seen. */
  draw(random: Random): Weights;
}

function dot(a: Float64Array, b: Float64Array, length: number): number {
  let total = 0;
  for (let i = 0; i < length; i++) total += (a[i] as number) * (b[i] as number);
  return total;
}

/** Cholesky's method, in place. */
function factor(rows: Float64Array[]): void {
  for (const [i, row] of rows.entries()) {
    for (let j = 0; j <= i; j++) {
      const other = rows[j] as Float64Array;
      const left = (row[j] as number) - dot(row, other, j);
      row[j] = j < i ? left / (other[j] as number) : Math.sqrt(left);
    }
  }
}

function forward(rows: Float64Array[], values: number[]): Float64Array {
  const solved = Float64Array.from(values);
  for (const [i, row] of rows.entries()) solved[i] = ((solved[i] as number) - dot(row, solved, i)) / (row[i] as number);
  return solved;
}

function backward(rows: Float64Array[], solved: Float64Array): Float64Array {
  for (const [i, row] of [...rows.entries()].reverse()) {
    const value = (solved[i] as number) / (row[i] as number);
    solved[i] = value;
    for (let j = 0; j < i; j++) solved[j] = (solved[j] as number) - value * (row[j] as number);
  }
  return solved;
}

/** `spreadOf` says how large each feature's weight is expected to be, either way, before anything is seen. */
export function regress(observations: readonly Observation[], spreadOf: Weights): Regression {
  const columns = columnsOf(observations.map(({ features }) => features));
  const rows = gramOf(columns, observations.length, spreadOf);
  for (const [i, row] of rows.entries()) row[i] = (row[i] as number) + (observations[i]?.variance ?? 0);
  factor(rows);

  /** The weights that best explain `values`, as a change to `start`. */
  function explain(values: number[], start: Weights): Weights {
    const shares = backward(rows, forward(rows, values));
    return remembering((feature) => {
      const { holders = [], amounts = [] } = columns.get(feature) ?? {};
      const pull = sum(holders.map((holder, at) => (amounts[at] as number) * (shares[holder] as number)));
      return start(feature) + spreadOf(feature) ** 2 * pull;
    });
  }

  const values = observations.map(({ value }) => value);
  return {
    surprises: [...forward(rows, values)].map((error, i) => -(error ** 2) / 2 - Math.log(rows[i]?.[i] ?? 1)),
    mean: () => explain(values, () => 0),
    // Matheron's rule: draw from the prior, then correct the draw by how far it misses what was seen.
    draw(random) {
      const prior: Weights = remembering((feature) => spreadOf(feature) * normal(random));
      const misses = observations.map(
        ({ features, value, variance }) => value - predict(prior, features) - Math.sqrt(variance) * normal(random),
      );
      return explain(misses, prior);
    },
  };
}

export function remembering<Key, Value>(valueFor: (key: Key) => Value): (key: Key) => Value {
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

export function predict(weights: Weights, features: Features): number {
  let total = 0;
  for (const [feature, value] of features) total += weights(feature) * value;
  return total;
}
