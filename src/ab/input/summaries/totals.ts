// Finds, by their values, the summaries that are the total of others.
import type { Context } from '../../../core/context.ts';
import { formatList, quoteValue } from '../../../core/messages.ts';
import { matchesName, TOTAL_NAMES } from '../../../core/names/known-names.ts';
import { createAmbiguityError, createValidationError } from '../../../core/problem.ts';
import { getResolution, MAX_COINCIDENCE, matchesTotal } from '../../../table/decoding/total-row.ts';
import { toLabel } from '../../../table/labels.ts';
import { MISSING_SEGMENT } from '../missing-segment.ts';
import type { SummaryKey, SummarySources } from './table.ts';

/** Each row's size, and its sum of values. */
export interface SummaryTotals {
  n: Float64Array;
  total: Float64Array;
  /** 1 for a proportion; 2 for moments with a covariate, which coexist with those of the units that lack it. */
  kind: Int32Array;
}

/** Means may be rounded to two or three digits, so their sums agree only this closely. */
const ROUNDED_MEAN_TOLERANCE = 0.01;

/** Whether the rows that pass `isTotal`, counted `copyCount` times, add up to the same as the others. */
function isSumOfOthers(
  rows: Int32Array,
  isTotal: (row: number) => boolean,
  { n, total, kind }: SummaryTotals,
  copyCount = 1,
): boolean {
  const splitSum = (values: Float64Array): [total: number, sumOfParts: number] => [
    copyCount * rows.reduce((sum, row) => (isTotal(row) ? sum + values[row] : sum), 0),
    rows.reduce((sum, row) => (isTotal(row) ? sum : sum + values[row]), 0),
  ];
  const [sizes, sums] = [splitSum(n), splitSum(total)];
  if (!matchesTotal(...sizes)) return false;
  if (sums[0] === sums[1] || matchesTotal(...sums)) return true;
  const scale = rows.reduce((sum, row) => sum + Math.abs(total[row]), 0);
  return kind[rows[0]] !== 1 && sizes[0] === sizes[1] && Math.abs(sums[0] - sums[1]) <= ROUNDED_MEAN_TOLERANCE * scale;
}

const findLargestRow = (rows: Int32Array, { n }: SummaryTotals) => rows.reduce((a, b) => (n[b] > n[a] ? b : a));

const isLevelSum = (
  { codes }: SummaryKey,
  level: number,
  series: readonly Int32Array[],
  totals: SummaryTotals,
  copyCount = 1,
) => series.every((rows) => isSumOfOthers(rows, (row) => codes[row] === level, totals, copyCount));

/** Whether the sizes of `level` match the others exactly, and with too many digits to do so by chance or by design. */
function excludesCoincidence(
  { codes }: SummaryKey,
  level: number,
  series: readonly Int32Array[],
  { n, total, kind }: SummaryTotals,
): boolean {
  const sizes = new Set<number>();
  let coincidence = 1;
  for (const rows of series) {
    const sumLevel = (values: Float64Array) =>
      rows.reduce((sum, row) => sum + (codes[row] === level ? values[row] : 0), 0);
    const [size, successes] = [sumLevel(n), sumLevel(total)];
    if (rows.reduce((sum, row) => sum + n[row], 0) % size !== 0) return false;
    if (sizes.has(size)) continue;
    sizes.add(size);
    coincidence *= getResolution(size) / size;
    // Groups of equal size have similar sums anyway, so only a count's sampling error is evidence.
    if (kind[rows[0]] === 1 && successes > 0)
      coincidence *= Math.max(getResolution(successes) / successes, successes ** -0.5);
  }
  return coincidence <= MAX_COINCIDENCE;
}

/** How many complete breakdowns of `level` the other segments form, such as one by device and one by country; or 0. */
function countBreakdowns(
  segment: SummaryKey,
  level: number,
  series: readonly Int32Array[],
  totals: SummaryTotals,
): number {
  const sumSizes = (isLevel: boolean) =>
    series[0].reduce((sum, row) => ((segment.codes[row] === level) === isLevel ? sum + totals.n[row] : sum), 0);
  const count = Math.round(sumSizes(false) / sumSizes(true));
  const isPossible = count === 1 || (count > 1 && segment.levels.length > 2 * count);
  return isPossible && isLevelSum(segment, level, series, totals, count) ? count : 0;
}

/** Rejects a variant that is the sum of two or more others, unless `expected_split` is specified. */
export function assertNoTotalVariant(
  variant: SummaryKey,
  seriesByMetric: readonly Int32Array[],
  totals: SummaryTotals,
  { expected_split: split }: SummarySources,
  parameter: string,
): void {
  const level = variant.codes[findLargestRow(seriesByMetric[0], totals)];
  if (variant.levels.length < 3 || split) return;
  // Under ROLLUP the grand total is one row, and each other variant has its units twice: in segments and in a subtotal.
  const isGrandTotal = () =>
    seriesByMetric.every((rows) => rows.filter((row) => variant.codes[row] === level).length === 1) &&
    seriesByMetric[0].length > 3 * (variant.levels.length - 1) &&
    isLevelSum(variant, level, seriesByMetric, totals, 2);
  if (!isLevelSum(variant, level, seriesByMetric, totals) && !isGrandTotal()) return;
  const detail = `The variant ${quoteValue(variant.levels[level])} is the total of the others. Remove its rows. If it is a variant of its own, set \`expected_split\`.`;
  throw createValidationError('inconsistent_summaries', detail, { parameter });
}

/** GROUP BY ROLLUP leaves the segment of a total empty, like that of the units that have none. */
function assertNoRollupRow(
  segment: SummaryKey,
  series: readonly Int32Array[],
  totals: SummaryTotals,
  parameter: string,
): void {
  const isMissing = (row: number) => segment.levels[segment.codes[row]] === MISSING_SEGMENT;
  for (const rows of series) {
    const row = findLargestRow(rows, totals);
    if (!isMissing(row) || rows.filter(isMissing).length < 2) continue;
    if (!isSumOfOthers(rows, (each) => each === row, totals)) continue;
    const detail = `Summary ${row} has no segment and is the total of the others. Remove the rows of totals.`;
    throw createValidationError('inconsistent_summaries', detail, { parameter, row });
  }
}

/**
 * The level of `segment` that is the overall result, and whether the others add up to it. Each of `series` holds the
 * rows of one variant and metric.
 */
export function resolveTotalSegment(
  segment: SummaryKey,
  series: readonly Int32Array[],
  totals: SummaryTotals,
  { merge, total_segment: specified, cumulative, stratify }: SummarySources,
  parameter: string,
  { assumed }: Context,
): { level: number; isSum: boolean } | undefined {
  const { levels, codes } = segment;
  if (specified !== undefined) {
    const level = levels.indexOf(toLabel(specified));
    if (level >= 0) return { level, isSum: isLevelSum(segment, level, series, totals) };
    const detail = `\`total_segment\` is ${quoteValue(specified)}, but the segments are ${formatList(levels)}.`;
    throw createAmbiguityError('unknown_label', detail, { parameter: 'total_segment' }, levels);
  }
  if (merge || levels.length < 2) return undefined;
  assertNoRollupRow(segment, series, totals, parameter);
  const largestRow = findLargestRow(series[0], totals);
  const isListed = (level: number) => matchesName(levels[level], TOTAL_NAMES);
  const tiedLevels = Array.from(
    series[0].filter((row) => totals.n[row] === totals.n[largestRow]),
    (row) => codes[row],
  );
  const level = tiedLevels.find(isListed) ?? codes[largestRow];
  const label = levels[level];
  const breakdownCount = countBreakdowns(segment, level, series, totals);
  const isProved = breakdownCount > 0 && excludesCoincidence(segment, level, series, totals);
  const mayBeTotal =
    levels.length > 2 || isListed(level) || tiedLevels.some((each) => levels[each] === MISSING_SEGMENT);
  if (breakdownCount === 1 ? mayBeTotal || isProved : isProved && !isListed(level)) {
    const finding = `The segment ${quoteValue(label)} is the total of the others`;
    if (merge === undefined && !isListed(level)) {
      // The request declares that strata, or dates, have disjoint units.
      if ((cumulative === false || stratify !== undefined) && label !== MISSING_SEGMENT && !isProved) return undefined;
      const detail = `${finding}, so adding all of them would count every unit twice. Set \`merge\` to false to take it as the total, or true to add it like any other.`;
      throw createAmbiguityError('merge_required', detail, { parameter: 'merge' }, [false, true]);
    }
    if (merge === undefined) assumed.add('merge', false, `${finding}, so it is the overall result.`);
    return { level, isSum: breakdownCount === 1 };
  }
  const words = String(label).split(/[\s_()]/);
  if (!words.some((word) => matchesName(word, TOTAL_NAMES))) return undefined;
  const detail = `The segment ${quoteValue(label)} is the largest and may include the others, although they do not add up to it. Set \`total_segment\` to it to take it as the overall result, or \`merge\` to true to add it like any other.`;
  throw createAmbiguityError('merge_required', detail, { parameter: 'total_segment' }, [label]);
}
