import { expect, test } from 'vitest';
import { createRange } from '../../../../src/math/arrays.ts';
import { estimateUnitMean, HighLeverageUnits } from '../../../../src/statistics/mean.ts';
import { Moments } from '../../../../src/statistics/moments.ts';
import { createDecisionRule } from '../../../../src/statistics/sequential/decision-rule.ts';
import { testProportions } from '../../../../src/statistics/tests/two-sample/proportion-tests.ts';
import { compareMeans } from '../../../../src/statistics/tests/two-sample/two-means.ts';
import reference from '../../../reference/two-samples.json';
import { expectClose } from '../../../support/expect-close.ts';

const toFloat64 = (values) => Float64Array.from(values);
const DEFAULT_RULE = createDecisionRule(0.05, 'two-sided');

test('moments match scipy, computed at once or merged, at an offset of 1e9', () => {
  const { columns, counts, slopes, variance, skewness } = reference.moments;
  const computeMoments = (rows?) => Moments.of(columns.map(toFloat64), toFloat64(counts), rows);
  const merged = computeMoments(createRange(0, 1))
    .merge(computeMoments(createRange(1, 45)))
    .merge(computeMoments(createRange(45, 60)));
  for (const moments of [computeMoments(), merged])
    expectClose([moments.variance(slopes), moments.skewness(slopes)], [variance, skewness], 1e-6);
});

test.each(reference.hall)("Hall's test and its bounds, case %#", ({ control, variant, expected }) => {
  expectClose(
    compareMeans(estimateUnitMean(toFloat64(control)), estimateUnitMean(toFloat64(variant)), DEFAULT_RULE),
    expected,
  );
});

test('one outlier in a small variant is not significant', () => {
  const spiked = new Float64Array(100).fill(1e6, 0, 1);
  const effect = compareMeans(
    estimateUnitMean(new Float64Array(900).fill(1, 0, 90)),
    estimateUnitMean(spiked),
    DEFAULT_RULE,
  );
  expect(effect.pValue).toBeGreaterThan(0.1);
});

test.each(reference.unknownSkew)(
  'without `skewness` the larger standard error is used, case %#',
  ({ arms, pValue }) => {
    const [control, variant] = arms.map(([value, sd, n]) => ({ n, value, se: sd / Math.sqrt(n), df: n - 1 }));
    expectClose(compareMeans(control, variant, DEFAULT_RULE), { test: 'student_t', pValue });
  },
);

test.each(reference.jackknife)('the jackknife matches explicit leave-one-unit-out, case %#', (item) => {
  expectClose(estimateUnitMean(toFloat64(item.totals), toFloat64(item.sizes)), item.expected);
});

test('above 100 units only the large ones are retained, independently of chunking', () => {
  const { totals, sizes, expected } = reference.manyUnits;
  const columns = [toFloat64(totals), toFloat64(sizes)];
  expectClose(estimateUnitMean(...columns), expected, 3e-3);
  const inParts = new HighLeverageUnits()
    .add(columns, undefined, createRange(0, 70))
    .add(columns, undefined, createRange(70, 250));
  expect(inParts.list()).toEqual(new HighLeverageUnits().add(columns).list());
  expect(inParts.list().length).toBeLessThan(50);
});

test.each(reference.storerKim)("Storer and Kim's test of $counts", ({ counts: [x0, n0, x1, n1], p }) => {
  for (const [alternative, pValue] of Object.entries(p)) {
    const tested = testProportions(
      { successes: x0, n: n0 },
      { successes: x1, n: n1 },
      createDecisionRule(0.05, alternative),
    );
    expectClose(tested, { test: 'storer_kim', pValue });
  }
});
