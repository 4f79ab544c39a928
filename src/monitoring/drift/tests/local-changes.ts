// Detects changes to a small fraction of the rows, which the KS test and the decile PSI both miss.
import { binomial } from '../../../math/distributions.ts';
import type { Label } from '../../../table/types.ts';
import type { Counts, DistributionPair, EmpiricalDistribution, ValueCounts } from '../value-counts.ts';

/** The rows equal to, above or below a value, counted in both datasets. */
export interface Region {
  rows: 'equal_to' | 'above' | 'below';
  value: Label;
  reference: number;
  current: number;
  /** Set for a value that shifted together with its neighbors. It is tested but not reported. */
  isSuppressed?: boolean;
}

const MIN_REGION_FRACTION = 0.001;
/** A column with at most this many distinct values is a scale or a code, so each value is meaningful. */
const MAX_DISCRETE_VALUES = 10;

/** Uses the pooled count, so that the selection does not bias the test. */
export const hasEnoughRowsToTest = (rows: number, n: number, m: number) =>
  rows >= Math.max(2, MIN_REGION_FRACTION * Math.min(n, m));

/** Beyond the reference's outer percentiles and beyond its range, but never within Tukey's fences. */
export function findTailRegions([reference, current]: DistributionPair): (Region & { value: number })[] {
  if (reference.size === 0) return [];
  const [lowerQuartile, upperQuartile] = [reference.quantile(0.25), reference.quantile(0.75)];
  const fenceWidth = 1.5 * (upperQuartile - lowerQuartile);
  const cuts = (levels: number[], outer: (cut: number) => number) =>
    [...new Set(levels.map((level) => outer(reference.quantile(level))))].filter(Number.isFinite);
  const region = (rows: Region['rows'], value: number, count: (distribution: EmpiricalDistribution) => number) => ({
    rows,
    value,
    reference: count(reference),
    current: count(current),
  });
  return [
    ...cuts([0.99, 1], (cut) => Math.max(cut, upperQuartile + fenceWidth)).map((cut) =>
      region('above', cut, (distribution) => distribution.size - distribution.countBelow(cut, true)),
    ),
    ...cuts([0.01, 0], (cut) => Math.min(cut, lowerQuartile - fenceWidth)).map((cut) =>
      region('below', cut, (distribution) => distribution.countBelow(cut, false)),
    ),
  ];
}

/** Whether a value is more than twice as frequent as most of its neighbors (two on each side). */
function isSpike(counts: Counts, index: number): boolean {
  const neighbours = [-1, 1].flatMap((step) => {
    const found: number[] = [];
    for (let i = index + step; found.length < 2 && i >= 0 && i < counts.length; i += step)
      if (counts[i] > 0) found.push(counts[i]);
    return found;
  });
  return neighbours.filter((count) => counts[index] > 2 * count).length >= neighbours.length / 2;
}

/**
 * One region per repeated value. In a high-cardinality column, only a spike, the only negative value or an entire tail
 * is a sentinel.
 */
export function findRepeatedValues(
  { values, reference, current }: ValueCounts,
  [before, after]: DistributionPair,
): Region[] {
  const [n, m] = [before.size, after.size];
  const regions: Region[] = [];
  const outer = findTailRegions([before, after]);
  for (let i = 0; i < values.length; i++) {
    if (!hasEnoughRowsToTest(reference[i] + current[i], n, m)) continue;
    const isLoneNegative =
      values[i] < 0 && before.countBelow(0, false) === 0 && after.countBelow(0, false) === current[i];
    const isWholeTail = outer.some(
      (tail) =>
        tail.current === current[i] && (tail.rows === 'above' ? values[i] > tail.value : values[i] < tail.value),
    );
    const isSentinel = current[i] / m > reference[i] / n && (isLoneNegative || isWholeTail || isSpike(current, i));
    const isSuppressed = values.length > MAX_DISCRETE_VALUES && !isSentinel;
    regions.push({ rows: 'equal_to', value: values[i], reference: reference[i], current: current[i], isSuppressed });
  }
  return regions;
}

/**
 * Tests the regions whose fraction changed by a factor of at least `ratio`. Under the null hypothesis, the `current`
 * count is binomial given the region's total (the exact conditional test of two rates).
 */
export function testRateRatios(regions: readonly Region[], n: number, m: number, ratio: number) {
  return regions.flatMap(({ isSuppressed, rows, value, reference, current }) => {
    const [before, after] = [reference / n, current / m];
    if (isSuppressed || Math.max(before, after) < Math.max(MIN_REGION_FRACTION, ratio * Math.min(before, after)))
      return [];
    const [count, fraction] = after > before ? [current, m / (n + m)] : [reference, n / (n + m)];
    return { rows, value, before, after, pValue: 2 * binomial.sf(count - 1, reference + current, fraction) };
  });
}
