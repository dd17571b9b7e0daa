import type { Random } from '../../ports/clock.js';
import { normal } from '../chance.js';
import { add, gramOf } from '../numbers.js';

/** Sparse, and scaled so that each feature's weight is expected to be about 1 either way. */
export type Features = ReadonlyMap<string, number>;

export interface Observation {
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

export function regress(observations: readonly Observation[]): Regression {
  const rows = gramOf(observations.map(({ features }) => features));
  for (const [i, row] of rows.entries()) row[i] = (row[i] as number) + (observations[i]?.variance ?? 0);
  factor(rows);

  function explain(values: number[]): Weights {
    const shares = backward(rows, forward(rows, values));
    const weights = new Map<string, number>();
    for (const [i, { features }] of observations.entries()) {
      for (const [feature, value] of features) add(weights, feature, value * (shares[i] as number));
    }
    return (feature) => weights.get(feature) ?? 0;
  }

  const values = observations.map(({ value }) => value);
  return {
    surprises: [...forward(rows, values)].map((error, i) => -(error ** 2) / 2 - Math.log(rows[i]?.[i] ?? 1)),
    mean: () => explain(values),
    // Matheron's rule: draw from the prior, then correct the draw by how far it misses what was seen.
    draw(random) {
      const drawn = new Map<string, number>();
      const prior: Weights = (feature) => {
        if (!drawn.has(feature)) drawn.set(feature, normal(random));
        return drawn.get(feature) ?? 0;
      };
      const correction = explain(
        observations.map(
          ({ features, value, variance }) => value - predict(prior, features) - Math.sqrt(variance) * normal(random),
        ),
      );
      return (feature) => prior(feature) + correction(feature);
    },
  };
}

export function predict(weights: Weights, features: Features): number {
  let total = 0;
  for (const [feature, value] of features) total += weights(feature) * value;
  return total;
}
