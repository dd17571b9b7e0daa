/** One row of the table: a measurement as a ratio to its baseline. */
export interface Figure {
  measure: string;
  value: number;
  baseline: number;
  unit: string;
  /** Of the ratio. A figure without one is there to be looked at. */
  target?: { atMost: number } | { atLeast: number };
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)]! + sorted[Math.ceil(middle)]!) / 2;
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median of each trial. They take turns, and at going first too, so that a noisy moment falls on all alike. */
export async function interleaved(rounds: number, trials: ((round: number) => Promise<number>)[]): Promise<number[]> {
  const samples = trials.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const offset of trials.keys()) {
      const index = (round + offset) % trials.length;
      samples[index]!.push(await trials[index]!(round));
    }
  }
  return samples.map(median);
}

export function holds({ value, baseline, target }: Figure): boolean {
  if (!target) return true;
  return 'atMost' in target ? value / baseline <= target.atMost : value / baseline >= target.atLeast;
}

export const HEADING = ['Measure', 'Result', 'Baseline', 'Ratio', 'Target'];

export function rowOf(figure: Figure): string[] {
  const { measure, value, baseline, unit, target } = figure;
  const amount = (number: number): string => `${Number(number.toPrecision(3))} ${unit}`;
  const bound = target && ('atMost' in target ? `at most ${target.atMost}×` : `at least ${target.atLeast}×`);
  const verdict = holds(figure) ? (bound ?? '') : `${bound}: **missed**`;
  return [measure, amount(value), amount(baseline), `${(value / baseline).toFixed(2)}×`, verdict];
}
