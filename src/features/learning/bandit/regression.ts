import type { Random } from '../../../ports/clock.js';
import { columnsOf, gramMatrix, memoize, normal, sum } from '../math.js';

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
  /** The log likelihood of each observation, given those before it. */
  logLikelihoods: number[];
  mean(): Weights;
  /** The posterior standard deviation of a weighted sum of features. */
  spread(features: Features): number;
  /** A sample from the posterior. */
  draw(random: Random): Weights;
}

function dot(a: Float64Array, b: Float64Array, length: number): number {
  let total = 0;
  for (let i = 0; i < length; i++) total += (a[i] as number) * (b[i] as number);
  return total;
}

/** Cholesky's method, in place. */
function cholesky(rows: Float64Array[]): void {
  for (const [i, row] of rows.entries()) {
    for (let j = 0; j <= i; j++) {
      const other = rows[j] as Float64Array;
      const left = (row[j] as number) - dot(row, other, j);
      row[j] = j < i ? left / (other[j] as number) : Math.sqrt(left);
    }
  }
}

function forwardSubstitute(rows: Float64Array[], values: number[]): Float64Array {
  const solved = Float64Array.from(values);
  for (const [i, row] of rows.entries()) solved[i] = ((solved[i] as number) - dot(row, solved, i)) / (row[i] as number);
  return solved;
}

function backSubstitute(rows: Float64Array[], solved: Float64Array): Float64Array {
  for (const [i, row] of [...rows.entries()].reverse()) {
    const value = (solved[i] as number) / (row[i] as number);
    solved[i] = value;
    for (let j = 0; j < i; j++) solved[j] = (solved[j] as number) - value * (row[j] as number);
  }
  return solved;
}

/** `priorSd` gives the prior standard deviation of each feature's weight. */
export function regress(observations: readonly Observation[], priorSd: Weights): Regression {
  const columns = columnsOf(observations.map(({ features }) => features));
  const rows = gramMatrix(columns, observations.length, priorSd);
  for (const [i, row] of rows.entries()) row[i] = (row[i] as number) + (observations[i]?.variance ?? 0);
  cholesky(rows);

  /** The weights that best explain `values`, as a change to `start`. */
  function solve(values: number[], start: Weights): Weights {
    const dualWeights = backSubstitute(rows, forwardSubstitute(rows, values));
    return memoize((feature) => {
      const { rowIndexes = [], amounts = [] } = columns.get(feature) ?? {};
      const gradient = sum(
        rowIndexes.map((rowIndex, at) => (amounts[at] as number) * (dualWeights[rowIndex] as number)),
      );
      return start(feature) + priorSd(feature) ** 2 * gradient;
    });
  }

  const values = observations.map(({ value }) => value);
  return {
    logLikelihoods: [...forwardSubstitute(rows, values)].map(
      (error, i) => -(error ** 2) / 2 - Math.log(rows[i]?.[i] ?? 1),
    ),
    mean: () => solve(values, () => 0),
    spread(features) {
      const covariances = observations.map((one) =>
        predict((feature) => (one.features.get(feature) ?? 0) * priorSd(feature) ** 2, features),
      );
      const prior = sum([...features].map(([feature, amount]) => (amount * priorSd(feature)) ** 2));
      const explained = forwardSubstitute(rows, covariances);
      return Math.sqrt(Math.max(0, prior - dot(explained, explained, explained.length)));
    },
    // Matheron's rule: draw from the prior, then correct the draw by how far it misses what was seen.
    draw(random) {
      const prior: Weights = memoize((feature) => priorSd(feature) * normal(random));
      const residuals = observations.map(
        ({ features, value, variance }) => value - predict(prior, features) - Math.sqrt(variance) * normal(random),
      );
      return solve(residuals, prior);
    },
  };
}

export function predict(weights: Weights, features: Features): number {
  let total = 0;
  for (const [feature, value] of features) total += weights(feature) * value;
  return total;
}
