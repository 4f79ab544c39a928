// The p-value and both intervals agree for every test, confidence level and alternative.
import { expect, test } from 'vitest';
import { createAccumulator } from '../../../../src/ab/aggregation/accumulators.ts';
import { compareVariants } from '../../../../src/ab/analysis/comparison.ts';
import { createEstimator } from '../../../../src/ab/analysis/estimator.ts';
import { binomial } from '../../../../src/math/distributions.ts';
import { Random } from '../../../../src/math/random.ts';
import { createDecisionRule } from '../../../../src/statistics/sequential/decision-rule.ts';
import { alternatives } from '../../../../src/statistics/tests/alternative.ts';
import { compareProportions } from '../../../../src/statistics/tests/two-sample/two-proportions.ts';

const pickRandom = (random, options) => options[random.below(options.length)];
const drawRule = (random) =>
  createDecisionRule(
    pickRandom(random, [0.3, 0.1, 0.05, 0.01]),
    pickRandom(random, alternatives),
    pickRandom(random, [undefined, undefined, 0.2, 3]),
  );
const isZeroExcluded = (lower, upper) => (lower ?? -1) > 0 || (upper ?? 1) < 0;
const containsValue = (lower, value, upper) => (lower ?? value) <= value && value <= (upper ?? value);

const VALUES = {
  proportion: (random, shift) => Number(random.uniform() < 0.15 + shift / 4),
  mean: (random, shift, center) => center + shift + random.normal(),
  tied: (random, shift, center) => Math.round(center + shift + random.normal()),
};

test.each([
  ['proportions', 'proportion', {}],
  ['means', 'mean', {}],
  ['ratios', 'mean', { denominator: 'd' }],
  ['adjusted ratios', 'mean', { denominator: 'd', covariate: 'x' }],
  ['quantiles', 'mean', { quantile: 0.7 }],
  ['quantiles with ties', 'tied', { quantile: 0.5 }],
])('%s', (_, kind, options) => {
  const random = new Random(3);
  const failures = [];
  let significantCount = 0;
  for (let draw = 0; draw < 800; draw++) {
    const [n, treatmentFraction, shift] = [8 + random.below(150), 0.2 + 0.6 * random.uniform(), 0.6 * random.normal()];
    const center = pickRandom(random, [-4, 0.3, 4]);
    const groupCodes = Int32Array.from({ length: n }, () => Number(random.uniform() < treatmentFraction));
    const y = Float64Array.from(groupCodes, (group) => VALUES[kind](random, group * shift, center));
    const d = options.denominator && y.map(() => 1 + random.uniform() / 4);
    const x = options.covariate && y.map((value, i) => value - groupCodes[i] * shift + random.normal());
    const accumulator = createAccumulator(options, new Map());
    accumulator.add({ groups: groupCodes, groupCount: 2 }, { y, d, x: x && [x] });
    const rule = drawRule(random);
    const { row, effect } = compareVariants(
      { better: 'higher' },
      createEstimator(accumulator.arms()),
      ['A', 'B'],
      [0, 1],
      rule,
    );
    if (!effect) continue;
    const rejects = row.p_value < rule.alpha;
    significantCount += Number(rejects);
    const liftAgrees = !effect.lift.some(Number.isFinite) || isZeroExcluded(row.lift_lower, row.lift_upper) === rejects;
    const containsEstimate =
      containsValue(row.diff_lower, row.diff, row.diff_upper) &&
      (row.lift === null || containsValue(row.lift_lower, row.lift, row.lift_upper));
    if (isZeroExcluded(row.diff_lower, row.diff_upper) !== rejects || !liftAgrees || !containsEstimate)
      failures.push({ ...row, ...rule });
  }
  expect(failures.slice(0, 2)).toEqual([]);
  expect(significantCount).toBeGreaterThan(40);
});

function* generateTables(n0, n1, max = Infinity) {
  for (let x0 = 0; x0 <= Math.min(n0, max); x0++) {
    for (let x1 = 0; x1 <= Math.min(n1, max); x1++)
      yield [
        { successes: x0, n: n0 },
        { successes: x1, n: n1 },
      ];
  }
}

test.each([
  [1, 1],
  [3, 9],
  [14, 14],
  [60, 5],
  [1000, 10],
  [1e9, 1e7],
])('p-value and intervals agree for every table with few successes in %d and %d units', (n0, n1) => {
  const failures = [];
  for (const rule of [
    ...alternatives.map((item) => createDecisionRule(0.05, item)),
    createDecisionRule(0.05, 'two-sided', 1),
  ]) {
    for (const [control, variant] of generateTables(n0, n1, 14)) {
      const { pValue, diff, lift } = compareProportions(control, variant, rule);
      const excludes = ([lower, upper]) =>
        (rule.alternative !== 'less' && lower > 0) || (rule.alternative !== 'greater' && upper < 0);
      const inRange = diff[0] >= -1 && diff[1] <= 1 && diff[0] < diff[1] && lift[0] >= -1 && lift[0] < lift[1];
      if (!inRange || excludes(diff) !== pValue < 0.05 || excludes(lift) !== pValue < 0.05)
        failures.push({ control, variant, pValue, diff, lift });
    }
  }
  expect(failures.slice(0, 2)).toEqual([]);
});

test.each([
  [15, 15],
  [1000, 1000],
  [2000, 200],
])('exact coverage exceeds 94% with few successes in %d and %d units', (n0, n1) => {
  const rule = createDecisionRule(0.05, 'two-sided');
  const effects = [...generateTables(n0, n1, 40)].map((arms) => ({ arms, ...compareProportions(...arms, rule) }));
  for (const events0 of [0.3, 1, 3, 8]) {
    for (const events1 of [0.3, 1, 3, 8]) {
      const [p0, p1] = [events0 / n0, events1 / n1];
      const covered = [0, 0];
      for (const { arms, diff, lift } of effects) {
        const probability = binomial.pmf(arms[0].successes, n0, p0) * binomial.pmf(arms[1].successes, n1, p1);
        if (containsValue(diff[0], p1 - p0, diff[1])) covered[0] += probability;
        if (containsValue(lift[0], p1 / p0 - 1, lift[1])) covered[1] += probability;
      }
      expect(Math.min(...covered), `${events0} and ${events1} expected: ${covered}`).toBeGreaterThan(0.94);
    }
  }
});
