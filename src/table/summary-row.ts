// Finds a row of sums or means in a short table, where every value is at hand and one column is seldom proof enough.
import { estimateTotalCoincidence, getResolution, getTotalCandidate, MAX_COINCIDENCE } from './decoding/total-row.ts';

export interface ShortColumn {
  name: string;
  /** By row; NaN where missing. */
  values: number[];
  /** The parameter that reads the column, if any. */
  parameter?: string;
}

export interface SummaryRow {
  statistic: 'sum' | 'mean';
  row: number;
  column: ShortColumn;
}

interface Match {
  column: ShortColumn;
  /** Roughly, the probability that an ordinary value matches this closely. */
  coincidence: number;
}

const MIN_MEAN_PARTS = 3;

function describeColumn(column: ShortColumn, rowCount: number) {
  const values = column.values.slice(0, rowCount).filter((value) => !Number.isNaN(value));
  return {
    column,
    name: column.name,
    values,
    sum: values.reduce((total, value) => total + value, 0),
    sumOfSquares: values.reduce((total, value) => total + value ** 2, 0),
    minimum: Math.min(...values),
    maximum: Math.max(...values),
  };
}

type ColumnStatistics = ReturnType<typeof describeColumn>;

function matchSum(statistics: ColumnStatistics, row: number): Match | undefined {
  const { column, values, sum, sumOfSquares, minimum, maximum } = statistics;
  const value = column.values[row];
  let coincidence = value === getTotalCandidate(statistics) ? estimateTotalCoincidence(statistics) : 1;
  // With both signs, any row may be the total, and the sum of the others has the variance of a random walk.
  if (minimum < 0 && maximum > 0 && value !== 0) {
    const [gap, resolution] = [Math.abs(sum - 2 * value), getResolution(value)];
    const rootSumOfSquares = Math.sqrt(sumOfSquares - value ** 2);
    if (gap <= 2 * resolution && Number.isFinite(rootSumOfSquares))
      coincidence = Math.min(coincidence, (values.length * Math.max(gap, resolution)) / rootSumOfSquares);
  }
  return coincidence < 1 ? { column, coincidence } : undefined;
}

function matchMean({ column, values, sum, sumOfSquares }: ColumnStatistics, row: number): Match | undefined {
  const [value, partCount] = [column.values[row], values.length - 1];
  const mean = (sum - value) / partCount;
  const deviation = Math.sqrt((sumOfSquares - value ** 2) / partCount - mean ** 2);
  if (partCount < MIN_MEAN_PARTS || !(Math.abs(value - mean) <= deviation / 10)) return undefined;
  const resolution = Math.max(getResolution(value), 1e-6 * deviation);
  if (!(Math.abs(value - mean) <= resolution)) return undefined;
  // Any ordinary row is as likely as another to have the most decimal places.
  const hasMostDigits = values.filter((other) => getResolution(other) <= getResolution(value)).length === 1;
  return { column, coincidence: Math.min(1, resolution / deviation) / (hasMostDigits ? values.length : 1) };
}

const isRead = ({ column }: { column: ShortColumn }) => column.parameter !== undefined;

/** The product of the coincidences, times the number of ways to choose as many of the `unreadCount` columns. */
function combineMatches(matches: Match[], unreadCount: number): number {
  const unread = matches.filter((match) => !isRead(match)).sort((a, b) => a.coincidence - b.coincidence);
  return [
    ...matches.filter(isRead).map(({ coincidence }) => coincidence),
    ...unread.map(({ coincidence }, rank) => Math.min(1, (coincidence * (unreadCount - rank)) / (rank + 1))),
  ].reduce((product, factor) => product * factor, 1);
}

/** Without constant columns, and without unread multiples of earlier columns, which add no evidence. */
function selectInformativeColumns(columns: ShortColumn[], rowCount: number): ColumnStatistics[] {
  const varying = columns
    .map((column) => describeColumn(column, rowCount))
    .filter((each) => each.minimum < each.maximum);
  const shapes = varying.map(({ sum, sumOfSquares }) => (sum ** 2 / sumOfSquares).toPrecision(4));
  return varying.filter((each, index) => isRead(each) || shapes.indexOf(shapes[index]) === index);
}

/**
 * The row among `rows` that is the sum of the others, or the first or last one if it is their mean. Read columns come
 * first in `columns`. For `labelledRow`, a match in a read column is enough.
 */
export function findSummaryRow(columns: ShortColumn[], rows: number[], labelledRow?: number): SummaryRow | undefined {
  const lastRow = rows[rows.length - 1];
  // A row of sums and a row of means hide each other, so the table is also tested without its last row.
  for (const rowCount of [Number.POSITIVE_INFINITY, lastRow]) {
    const statistics = selectInformativeColumns(columns, rowCount);
    const readCount = statistics.filter(isRead).length;
    const isWhole = rowCount > lastRow;
    for (const row of isWhole ? rows : rows.slice(-2, -1)) {
      const isProved = (matches: Match[]) =>
        (isWhole && row === labelledRow && matches.some(isRead)) ||
        combineMatches(matches, statistics.length - readCount) <= MAX_COINCIDENCE;
      const sums = statistics.flatMap((each) => matchSum(each, row) ?? []);
      if (isProved(sums)) return { statistic: 'sum', row, column: sums[0].column };
      if (isWhole && row !== rows[0] && row !== lastRow) continue;
      const means = statistics.flatMap((each) => matchMean(each, row) ?? []);
      if (readCount > 0 && means.filter(isRead).length === readCount && isProved(means))
        return { statistic: 'mean', row, column: means[0].column };
    }
  }
  return undefined;
}
