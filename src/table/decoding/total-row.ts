// Detects a row of totals or means. It uses only the values, so it applies under any label and in any format.

import { quoteValue } from '../../core/messages.ts';
import { createValidationError, type Problem } from '../../core/problem.ts';

/** Statistics of the non-missing values of a numeric column. Each field is one SQL aggregate. */
export interface NumericProfile {
  name: string;
  sum: number;
  sumOfSquares: number;
  minimum: number;
  maximum: number;
}

/** A total may have been computed before its parts were rounded. */
const RELATIVE_TOLERANCE = 1e-3;
/** The largest accepted probability that the columns match by coincidence. */
export const MAX_COINCIDENCE = 1e-4;

/** Whether `total` is `sumOfParts`, up to rounding. */
export const matchesTotal = (total: number, sumOfParts: number): boolean =>
  total !== 0 && Math.abs(total - sumOfParts) <= RELATIVE_TOLERANCE * Math.abs(total);

/** The unit of the last non-zero digit: 100 for 1500, and 0.01 for 0.25. Round numbers match each other easily. */
export function getResolution(value: number): number {
  const [digits, exponent] = Number(Math.abs(value).toPrecision(12)).toExponential().split('e');
  return 10 ** (Number(exponent) - digits.replace('.', '').length + 1);
}

/** The only value that can be the sum of the others. */
export const getTotalCandidate = ({ sum, minimum, maximum }: NumericProfile): number => (sum < 0 ? minimum : maximum);

/** Roughly, the probability that an ordinary extreme value is this close to the sum of the others; 1 if it is not close. */
export function estimateTotalCoincidence(column: NumericProfile): number {
  const total = getTotalCandidate(column);
  const sumOfParts = column.sum - total;
  if (!matchesTotal(total, sumOfParts)) return 1;
  // Kish's effective number of parts. It is small in heavy-tailed data, where one value often equals the sum of the
  // rest.
  const partCount = sumOfParts ** 2 / (column.sumOfSquares - total ** 2);
  if (!(partCount > 1.01)) return 1;
  // A multiple of one value, such as a price, matches in every digit, so its digits are no evidence.
  const hasEqualParts = Math.abs(sumOfParts / partCount / (total < 0 ? column.maximum : column.minimum) - 1) < 1e-9;
  const gap = hasEqualParts ? 1 : Math.max(Math.abs(total - sumOfParts), getResolution(total)) / Math.abs(total);
  return Math.min(0.5, Math.max(Math.min(gap, 0.1), 1e-6) / (partCount - 1) ** 2);
}

/** The columns whose extreme value is the sum of their other values, or none if that could be a coincidence. */
export function findTotalColumns(columns: readonly NumericProfile[]): NumericProfile[] {
  const coincidence = columns.reduce((product, column) => product * estimateTotalCoincidence(column), 1);
  return coincidence <= MAX_COINCIDENCE ? columns.filter((column) => estimateTotalCoincidence(column) < 1) : [];
}

/** `location.row` is known only to the row reader. */
export function createTotalRowError(
  statistic: 'sum' | 'mean',
  location: { parameter?: string; column: string; row?: number },
): Problem {
  const subject = location.row === undefined ? 'One row' : `Row ${location.row}`;
  const detail = `${subject} summarises the table: its ${quoteValue(location.column)} is the ${statistic} of the other rows. Remove that row.`;
  return createValidationError('total_row', detail, location);
}
