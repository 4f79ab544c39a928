// Whether two samples of categories come from one distribution.

import { chiSquare } from '../../../math/distributions.ts';
import { argsort } from '../../../math/sort.ts';
import { sum } from '../../../math/vectors.ts';
import { runFisherExactTest } from '../../../statistics/tests/two-sample/proportion-tests.ts';
import { type Bins, sumBinCounts } from '../value-counts.ts';

export interface DriftTestResult {
  test: string;
  statistic: number;
  pValue: number;
}

/** Merges categories, rarest first, into at least two bins of at least `minCount` values. */
function poolRareCategories({ reference, current }: Bins, minCount: number): [before: number, after: number][] {
  const totals = Float64Array.from(reference, (count, category) => count + current[category]);
  const order = argsort(totals).filter((category) => totals[category] > 0);
  const bins: [number, number][] = [];
  let remaining = sum(totals);
  const requiredCount = Math.min(minCount, remaining / 2);
  for (const [i, category] of order.entries()) {
    const lastBin = bins.at(-1);
    const isFull = lastBin && lastBin[0] + lastBin[1] >= requiredCount && remaining >= requiredCount;
    if (!lastBin || isFull || (bins.length === 1 && i === order.length - 1)) bins.push([0, 0]);
    bins[bins.length - 1][0] += reference[category];
    bins[bins.length - 1][1] += current[category];
    remaining -= totals[category];
  }
  return bins;
}

/**
 * Pearson's chi-square, with Yates's correction for two categories as in scipy. A category of c values adds about 2 +
 * (1/pq - 6)/c to its variance, where p and q are the samples' fractions of the rows; the test assumes 2. So for
 * unbalanced samples, rare categories are pooled until the excess is 10%. If that is impossible, Fisher's exact test is
 * used.
 */
export function compareCategories(counts: Bins): DriftTestResult {
  const [n, m] = sumBinCounts(counts);
  const variance = (n * m) / (n + m) ** 2;
  const minCount = 5 * (1 / variance - 6);
  const bins = poolRareCategories(counts, minCount);
  if (bins.length < 2) return { test: 'chi_square', statistic: 0, pValue: 1 };
  const yates = bins.length === 2 ? 0.5 : 0;
  const statistic = bins.reduce((all, [before, after]) => {
    const excess = Math.max(0, Math.abs(before * m - after * n) / (n + m) - yates);
    return all + excess ** 2 / (variance * (before + after));
  }, 0);
  if (bins.length > 2 || bins.every(([before, after]) => before + after >= minCount)) {
    return { test: 'chi_square', statistic, pValue: chiSquare.sf(statistic, bins.length - 1) };
  }
  const [[before, after]] = bins;
  const pValue = runFisherExactTest({ successes: before, n }, { successes: after, n: m }, 'two-sided');
  return { test: 'fisher_exact', statistic, pValue };
}
