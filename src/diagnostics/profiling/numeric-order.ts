// Distinguishes a numeric measurement that determines the key from a column that numbers units or items.
import type { UnreadColumnProfile } from './table-profile.ts';

export const SEVERAL_KEYS = -1;

export interface SampledValue {
  rowCount: number;
  /** The index of the value's key, or SEVERAL_KEYS. */
  key: number;
  /** The value and its first key as numbers, or NaN. */
  number: number;
  keyNumber: number;
}

const MIN_DISTINCT_FREQUENCIES = 10;
const MIN_AUTOCORRELATION = 0.5;
const MIN_MEAN_RUN_LENGTH = 5;

/** Whether neighbouring values are about equally frequent. The number of a unit says nothing about its row count. */
function hasSmoothHistogram(rowCounts: number[]): boolean {
  if (new Set(rowCounts).size < MIN_DISTINCT_FREQUENCIES) return false;
  const mean = rowCounts.reduce((total, count) => total + count, 0) / rowCounts.length;
  const sumProducts = (lag: number) =>
    rowCounts.slice(lag).reduce((total, count, index) => total + (count - mean) * (rowCounts[index] - mean), 0);
  return sumProducts(1) > MIN_AUTOCORRELATION * sumProducts(0);
}

function isMonotone(numbers: number[]): boolean {
  const steps = numbers.slice(1).map((number, index) => number - numbers[index]);
  return steps.every((step) => step >= 0) || steps.every((step) => step <= 0);
}

export function describeNumericOrder(
  values: readonly SampledValue[],
): Pick<UnreadColumnProfile, 'isKeyThreshold' | 'isShiftedQuantity'> {
  if (values.some(({ number }) => Number.isNaN(number))) return { isKeyThreshold: false, isShiftedQuantity: false };
  const sorted = values.toSorted((a, b) => a.number - b.number);
  // Values with several keys lie on a boundary.
  const nested = sorted.filter(({ key }) => key !== SEVERAL_KEYS);
  const runCount = nested.filter(({ key }, index) => key !== nested[index - 1]?.key).length;
  const hasOneRunPerKey = runCount === new Set(nested.map(({ key }) => key)).size && nested.length >= 2 * runCount;
  return {
    isKeyThreshold: hasOneRunPerKey || isMonotone(nested.map(({ keyNumber }) => keyNumber)),
    isShiftedQuantity:
      nested.length >= MIN_MEAN_RUN_LENGTH * runCount && hasSmoothHistogram(sorted.map(({ rowCount }) => rowCount)),
  };
}
