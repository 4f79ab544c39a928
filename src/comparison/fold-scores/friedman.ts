// Compares several models over multiple data sets (Demšar 2006).
import type { Reason } from '../../core/reason.ts';
import type { Warnings } from '../../core/warnings.ts';
import { fisherF, logGamma, normalRange } from '../../math/distributions.ts';
import type { Pair } from '../../statistics/multiplicity/multiple-comparisons.ts';
import { computeDoubledTail } from '../../statistics/tests/binomial.ts';
import { computeRoundingTolerance, type DifferenceTest } from '../../statistics/tests/difference.ts';
import type { Scores } from '../../statistics/tests/paired.ts';
import type { Contrasts } from '../contrasts.ts';
import { computePermutationPValue, isSmallTable, type PermutationOptions } from './friedman-permutation.ts';

/** Writes one data set's midranks, 1 for the best. Scores that differ only by rounding are tied. */
function fillMidranks(ranks: Float64Array, scores: readonly Scores[], set: number, sign: number): void {
  for (let a = 0; a < scores.length; a++) {
    const score = scores[a][set];
    ranks[a] = 1;
    for (let b = 0; b < a; b++) {
      const other = scores[b][set];
      const lead = sign * (score - other);
      const tied = Math.abs(lead) <= computeRoundingTolerance(Math.abs(score) + Math.abs(other)) / 2;
      const wins = tied ? 0.5 : +(lead > 0);
      ranks[a] += 1 - wins;
      ranks[b] += wins;
    }
  }
}

export interface FriedmanResult {
  meanRanks: number[];
  chi2: number;
  chi2TieCorrected: number | null;
  f: number | null;
  pValue: number;
  /** For two models and for small tables, where the F approximation rejects a true null more than 6% of the time. */
  pPermutation?: number;
  reason: Reason | null;
}

/** Friedman's test with the F statistic of Iman and Davenport (1980). Needs two models and two data sets. */
function testFriedman(
  scores: readonly Scores[],
  better: 'higher' | 'lower',
  settings: PermutationOptions,
): FriedmanResult {
  const k = scores.length;
  const n = scores[0].length;
  const center = (k + 1) / 2;
  const ranks = new Float64Array(k);
  const rankSums = new Float64Array(k);
  const rankings: number[][] | undefined = isSmallTable(k, n) ? [] : undefined;
  let withinSets = 0;
  for (let set = 0; set < n; set++) {
    fillMidranks(ranks, scores, set, better === 'higher' ? 1 : -1);
    for (let model = 0; model < k; model++) {
      rankSums[model] += ranks[model];
      withinSets += (ranks[model] - center) ** 2;
    }
    rankings?.push([...ranks]);
  }
  const betweenModels = rankSums.reduce((all, sum) => all + (sum - n * center) ** 2, 0);
  const chi2 = (12 * betweenModels) / (n * k * (k + 1));
  const common = {
    meanRanks: Array.from(rankSums, (sum) => sum / n),
    chi2,
    chi2TieCorrected: withinSets === 0 ? null : ((k - 1) * betweenModels) / withinSets,
  };
  const unanimous = rankSums.toSorted().every((sum, index) => sum === n * (index + 1));
  if (unanimous) {
    return { ...common, f: null, pValue: Math.exp(-(n - 1) * logGamma(k + 1)), reason: 'unanimous_ranks' };
  }
  // With two models this is the sign test.
  const [decided, lead] = [2 * withinSets, rankSums[0] - rankSums[1]];
  const pPermutation =
    k === 2
      ? computeDoubledTail((decided + lead) / 2, decided, 0.5)
      : rankings && computePermutationPValue(rankings, rankSums, settings);
  const f = ((n - 1) * chi2) / (n * (k - 1) - chi2);
  return {
    ...common,
    f,
    pPermutation,
    pValue: fisherF.sf(f, k - 1, (k - 1) * (n - 1)),
    reason: withinSets === 0 ? 'all_tied' : null,
  };
}

/** Nemenyi's tests of mean ranks. The p-values and bounds already allow for every pair. */
function testNemenyi(meanRanks: readonly number[], nSets: number, pairs: readonly Pair[], confidence: number) {
  const k = meanRanks.length;
  const se = Math.sqrt((k * (k + 1)) / (12 * nSets));
  const criticalDifference = se * normalRange.upperQuantile(1 - confidence, k);
  const differences = pairs.map(({ model, baseline }): DifferenceTest => {
    const diff = meanRanks[model] - meanRanks[baseline];
    const statistic = diff / se;
    const pValue = normalRange.sf(Math.abs(statistic), k);
    const [lower, upper] = [diff - criticalDifference, diff + criticalDifference];
    return { test: 'nemenyi', diff, lower, upper, statistic, df: null, pValue, reason: null };
  });
  return { criticalDifference, differences };
}

export function buildFriedmanReport(
  scores: Float64Array[],
  { names, pairs }: Contrasts,
  settings: PermutationOptions & { better: 'higher' | 'lower'; confidence: number },
  warnings: Warnings,
) {
  const { better, confidence } = settings;
  const { meanRanks, chi2, chi2TieCorrected, f, pValue, pPermutation, reason } = testFriedman(scores, better, settings);
  const { criticalDifference, differences } = testNemenyi(meanRanks, scores[0].length, pairs, confidence);
  const alpha = 1 - confidence;
  const significant = (pPermutation ?? pValue) < alpha;
  if (significant !== pValue < alpha) {
    const message =
      'The F approximation behind `p_value` misleads on a table this small. `significant` follows `p_permutation`.';
    warnings.add('approximation_disagrees', message);
  }
  const summary = {
    n_resamples: settings.n_resamples,
    seed: settings.seed,
    chi2,
    chi2_tie_corrected: chi2TieCorrected,
    f,
    p_value: pValue,
    p_permutation: pPermutation,
    significant,
    reason,
    critical_difference: criticalDifference,
    ranks: meanRanks.map((mean_rank, i) => ({ model: names[i], mean_rank })),
  };
  return { summary, differences };
}
