import { mean } from '../features/learning/math.js';

const SIZE = { columns: 60, rows: 13 };
const RATINGS = { lowest: 2, highest: 5 };
/** Each point is a moving average over this share of the conversations. */
const SMOOTHING = 0.1;

interface Curve {
  mark: string;
  ratings: readonly number[];
}

function rowOf({ ratings }: Curve, column: number): number {
  const middle = ((column + 0.5) / SIZE.columns) * ratings.length;
  const reach = Math.max(1, (SMOOTHING / 2) * ratings.length);
  const rating = mean(ratings.slice(Math.max(0, Math.floor(middle - reach)), Math.ceil(middle + reach)));
  const height = (rating - RATINGS.lowest) / (RATINGS.highest - RATINGS.lowest);
  return Math.round((1 - Math.max(0, height)) * (SIZE.rows - 1));
}

/** Mean rating against conversations, as lines of text. Where curves meet, the earlier one shows. */
export function ratingChart(curves: readonly Curve[]): string[] {
  const columns = Array.from({ length: SIZE.columns }, (_, column) => curves.map((curve) => rowOf(curve, column)));
  const rows = Array.from({ length: SIZE.rows }, (_, row) => {
    const rating = RATINGS.highest - (row / (SIZE.rows - 1)) * (RATINGS.highest - RATINGS.lowest);
    const axis = row % 2 === 0 ? `${rating.toFixed(1)} ┤` : '    │';
    return `${axis}${columns.map((heights) => curves[heights.indexOf(row)]?.mark ?? ' ').join('')}`.trimEnd();
  });
  const total = `${curves[0]?.ratings.length ?? 0} conversations`;
  return [...rows, `    └${'─'.repeat(SIZE.columns)}`, `     1${total.padStart(SIZE.columns - 1)}`];
}
