import { chiSquare } from '../../../math/distributions.ts';

export const MISMATCH_ALPHA = 0.001;

type Sizes = readonly number[];

const sumValues = (values: Sizes) => values.reduce((sum, value) => sum + value, 0);
const sumByVariant = (groups: readonly Sizes[]) =>
  groups[0].map((_, variant) => sumValues(groups.map((sizes) => sizes[variant])));

function computePearsonStatistic(counts: Sizes, fractions: Sizes) {
  const n = sumValues(counts);
  const expected = fractions.map((fraction) => fraction * n);
  const terms = counts.map((count, i) => (count === expected[i] ? 0 : (count - expected[i]) ** 2 / expected[i]));
  return {
    expected,
    statistic: sumValues(terms),
    df: n > 0 ? fractions.filter((fraction) => fraction > 0).length - 1 : 0,
  };
}

/** Independent chi-square statistics and their degrees of freedom are additive. */
function computeCombinedPValue(tests: readonly { statistic: number; df: number }[]): number {
  const [statistic, df] = [sumValues(tests.map((test) => test.statistic)), sumValues(tests.map((test) => test.df))];
  return statistic === Infinity ? 0 : df > 0 ? chiSquare.sf(statistic, df) : 1;
}

/** Pearson's chi-square test of the variants' sizes against the planned fractions, over all strata. */
export function testSampleRatio(strata: readonly { counts: Sizes; fractions: Sizes }[]) {
  const tests = strata.map(({ counts, fractions }) => computePearsonStatistic(counts, fractions));
  const pValues = tests.map((test) => computeCombinedPValue([test]));
  const worst = pValues.indexOf(Math.min(...pValues));
  return { expected: sumByVariant(tests.map(({ expected }) => expected)), pValue: computeCombinedPValue(tests), worst };
}

/** Pearson's test of homogeneity. It needs expected counts of at least 5, so a small group is merged with the next. */
function testHomogeneity(groups: readonly Sizes[]) {
  const sizes = sumByVariant(groups);
  const fractions = sizes.map((size) => size / sumValues(sizes));
  const minGroupSize = 5 / Math.min(...fractions.filter((fraction) => fraction > 0));
  const merged: Sizes[] = [];
  for (const group of groups) {
    const isLastTooSmall = merged.length > 0 && sumValues(merged[merged.length - 1]) < minGroupSize;
    merged.push(isLastTooSmall ? sumByVariant([merged.pop() as Sizes, group]) : group);
  }
  if (merged.length > 1 && sumValues(merged[merged.length - 1]) < minGroupSize)
    merged.push(sumByVariant(merged.splice(-2)));
  const tests = merged.map((counts) => computePearsonStatistic(counts, fractions));
  return {
    statistic: sumValues(tests.map((test) => test.statistic)),
    df: sumValues(tests.slice(1).map((test) => test.df)),
  };
}

/** Whether the groups within any stratum were split differently. */
export function hasUnequalSplits(strata: readonly (readonly Sizes[])[]): boolean {
  const nonEmpty = strata
    .map((groups) => groups.filter((sizes) => sumValues(sizes) > 0))
    .filter((groups) => groups.length > 1);
  return computeCombinedPValue(nonEmpty.map(testHomogeneity)) < MISMATCH_ALPHA;
}
