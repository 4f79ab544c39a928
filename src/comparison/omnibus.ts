// One test of "all the models are equally good". Each is built from the comparisons of pairs.
import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import type { Reason } from '../core/reason.ts';
import { chiSquare, fisherF } from '../math/distributions.ts';
import type { Estimate } from '../statistics/estimate.ts';
import { listModelPairs } from '../statistics/multiplicity/multiple-comparisons.ts';
import type { DifferenceTest } from '../statistics/tests/difference.ts';

export interface Omnibus {
  test: string;
  statistic: number | null;
  df: number | null;
  /** The denominator's degrees of freedom, for an F test. */
  df2: number | null;
  p_value: number | null;
  reason: Reason | null;
}

export const createUndefinedOmnibus = (test: string, reason: Reason): Omnibus => ({
  test,
  statistic: null,
  df: null,
  df2: null,
  p_value: null,
  reason,
});

/** Cochran's Q, from the rows on which one model of each pair scores and the other does not. */
export function testCochranQ(nModels: number, pairs: readonly { wins: number; losses: number }[]): Omnibus {
  const discordant = pairs.reduce((all, { wins, losses }) => all + wins + losses, 0);
  const squares = pairs.reduce((all, { wins, losses }) => all + (wins - losses) ** 2, 0);
  const df = nModels - 1;
  const statistic = discordant === 0 ? 0 : (df * squares) / discordant;
  return { test: 'cochran_q', statistic, df, df2: null, p_value: chiSquare.sf(statistic, df), reason: null };
}

/** The minimum p-value times the number of tests. Valid under any dependence. */
export function testBonferroni(differences: readonly DifferenceTest[]): Omnibus {
  const pValues = differences.flatMap(({ pValue }) => pValue ?? []);
  if (pValues.length === 0) return createUndefinedOmnibus('bonferroni', differences[0].reason ?? 'too_few_rows');
  const minPValue = Math.min(...pValues);
  const p_value = Math.min(1, minPValue * pValues.length);
  return { test: 'bonferroni', statistic: minPValue, df: null, df2: null, p_value, reason: null };
}

const MIN_EIGENVALUE = 1e-10;

/** d' V^-1 d for the differences from model 0. Linearly dependent models do not add to the rank. */
function computeQuadraticForm(nModels: number, between: (a: number, b: number) => Estimate) {
  const others = Array.from({ length: nModels - 1 }, (_, i) => i + 1);
  const sizes = others.map((model) => between(model, 0).se || 1);
  const standardised = others.map((model, i) => between(model, 0).value / sizes[i]);
  const correlations = others.map((a, i) =>
    others.map((b, j) => {
      const product = (x: number, y: number) =>
        x === y ? 0 : (between(x, y).se / sizes[i]) * (between(x, y).se / sizes[j]);
      return (product(a, 0) + product(b, 0) - product(a, b)) / 2;
    }),
  );
  if (!correlations.flat().every(Number.isFinite)) return { form: Number.NaN, rank: others.length };
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(correlations, { assumeSymmetric: true });
  const parts = Matrix.rowVector(standardised).mmul(eigenvectorMatrix).getRow(0);
  const terms = realEigenvalues.flatMap((variance, i) => (variance > MIN_EIGENVALUE ? parts[i] ** 2 / variance : []));
  return { form: terms.reduce((all, term) => all + term, 0), rank: terms.length };
}

/**
 * Wald's test of all differences at once: DeLong's chi-square when the variances count as known, else Hotelling's F
 * with the fewest degrees of freedom of any pair.
 */
export function testWald(nModels: number, between: (a: number, b: number) => Estimate, knownTest: string): Omnibus {
  const pairs = listModelPairs(nModels, 0, 'all').map(({ model, baseline }) => between(model, baseline));
  const minDf = pairs.reduce((minimum, { df }) => Math.min(minimum, df), Infinity);
  const test = minDf === Infinity ? knownTest : 'hotelling';
  if (pairs.some(({ value, se }) => se === 0 && value !== 0))
    return createUndefinedOmnibus(test, 'constant_difference');
  const { form, rank: df } = computeQuadraticForm(nModels, between);
  if (df === 0) return { test, statistic: 0, df, df2: null, p_value: 1, reason: null };
  if (!Number.isFinite(form)) return createUndefinedOmnibus(test, 'overflow');
  if (minDf === Infinity)
    return { test, statistic: form, df, df2: null, p_value: chiSquare.sf(form, df), reason: null };
  const df2 = minDf - df + 1;
  // With as many differences as units, the covariance is singular whatever the models are like.
  if (df2 < 2) return createUndefinedOmnibus(test, 'too_few_rows');
  const statistic = (form * df2) / (df * minDf);
  return { test, statistic, df, df2, p_value: fisherF.sf(statistic, df, df2), reason: null };
}
