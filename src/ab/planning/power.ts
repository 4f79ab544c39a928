// The power of the tests that a readout runs.

import { binomial, normal } from '../../math/distributions.ts';
import { clamp } from '../../math/vectors.ts';
import { subtractEstimates } from '../../statistics/estimate.ts';
import { computeNormalPower, computeTPower } from '../../statistics/power/power.ts';
import { countTails, createDecisionRule, type DecisionRule } from '../../statistics/sequential/decision-rule.ts';
import { computeCrossingProbabilities } from '../../statistics/sequential/group-sequential.ts';
import {
  computeMinExpectedCount,
  computeScoreStatistic,
  testProportions,
} from '../../statistics/tests/two-sample/proportion-tests.ts';
import type { PlanDesign, PlannedTest } from './design.ts';
import type { MetricDistribution, PlannedMetric } from './metrics.ts';

interface ArmPair {
  control: number;
  variant: number;
}

/** Welch's t. */
function computeMeanPower(diff: number, sds: ArmPair, sizes: ArmPair, rule: DecisionRule): number {
  const arm = (name: keyof ArmPair) => ({ value: 0, se: sds[name] / Math.sqrt(sizes[name]), df: sizes[name] - 1 });
  const { se, df } = subtractEstimates(arm('variant'), arm('control'));
  return computeTPower(diff / se, df, rule);
}

/** The pooled score test, by the normal approximation (Fleiss, Levin and Paik 2003, without continuity correction). */
function computeProportionPower(rates: ArmPair, sizes: ArmPair, rule: DecisionRule): number {
  const pooled = (rates.control * sizes.control + rates.variant * sizes.variant) / (sizes.control + sizes.variant);
  const nullSe = Math.sqrt(pooled * (1 - pooled) * (1 / sizes.control + 1 / sizes.variant));
  const variance = (arm: keyof ArmPair) => (rates[arm] * (1 - rates[arm])) / sizes[arm];
  const se = Math.sqrt(variance('control') + variance('variant'));
  return computeNormalPower((rates.variant - rates.control) / se, (rule.critical(Infinity) * nullSe) / se, rule);
}

/** Whether Fisher's test would often be the one that runs, which the normal approximation does not describe. */
function isSparse(rates: ArmPair, sizes: ArmPair): boolean {
  const counts = (arm: keyof ArmPair) => ({ n: sizes[arm], successes: rates[arm] * sizes[arm] });
  return computeMinExpectedCount(counts('control'), counts('variant')) < 15;
}

/** The likely success counts and their probabilities. A wide range is thinned. */
function listLikelyOutcomes(n: number, rate: number) {
  const sd = Math.sqrt(n * rate * (1 - rate));
  const step = Math.max(1, Math.floor(sd / 4));
  const [first, last] = [Math.max(0, Math.floor(n * rate - 5 * sd - 3)), Math.min(n, n * rate + 5 * sd + 3)];
  return Array.from({ length: Math.floor((last - first) / step) + 1 }, (_, i) => {
    const successes = first + i * step;
    return { n, successes, probability: step * binomial.pmf(successes, n, rate) };
  });
}

/** Runs the test on every likely table. */
function computeExactProportionPower(rates: ArmPair, sizes: ArmPair, rule: DecisionRule): number {
  const variants = listLikelyOutcomes(sizes.variant, rates.variant);
  const critical = rule.critical(Infinity);
  let power = 0;
  for (const control of listLikelyOutcomes(sizes.control, rates.control)) {
    for (const variant of variants) {
      const probability = control.probability * variant.probability;
      if (probability <= 1e-9) continue;
      // Storer and Kim's test is expensive, and differs from the score test only near the critical value.
      const isClear = Math.abs(Math.abs(computeScoreStatistic(control, variant)) - critical) > 0.5;
      if (testProportions(control, variant, rule, isClear).pValue < rule.alpha) power += probability;
    }
  }
  return Math.min(1, power);
}

function computeSingleLookPower(
  { type, baseline = 0, sd, residualSdRatio }: MetricDistribution,
  diff: number,
  sizes: ArmPair,
  rule: DecisionRule,
): number {
  if (type === 'mean')
    return computeMeanPower(diff, { control: sd * residualSdRatio, variant: sd * residualSdRatio }, sizes, rule);
  const rates: ArmPair = { control: baseline, variant: baseline + diff };
  if (residualSdRatio === 1)
    return (isSparse(rates, sizes) ? computeExactProportionPower : computeProportionPower)(rates, sizes, rule);
  // An adjusted 0/1 column is tested as a mean.
  const computeSd = (rate: number) => residualSdRatio * Math.sqrt(rate * (1 - rate));
  return computeMeanPower(diff, { control: computeSd(rates.control), variant: computeSd(rates.variant) }, sizes, rule);
}

/**
 * The probability of a first boundary crossing at each look. Any metric type is approximated by a z statistic whose
 * drift gives the same one-sided single-look power.
 */
function computePowerByLook(
  rule: DecisionRule,
  looks: Required<PlannedTest>['looks'],
  direction: number,
  computePower: (oneSided: DecisionRule) => number,
): number[] {
  const tailCount = countTails(rule.alternative);
  const oneSided = createDecisionRule(rule.alpha / tailCount, direction > 0 ? 'greater' : 'less');
  const power = computePower(oneSided);
  const drift = oneSided.critical(Infinity) + normal.quantile(clamp(power, 1e-15, 1 - 1e-15));
  return computeCrossingProbabilities(looks.fractions, looks.boundaries, tailCount, drift);
}

/** The tolerance keeps 9 x 100 at 900 when the ratio has a rounding error. */
export const computeVariantSizes = ({ ratios }: PlanDesign, n: number) =>
  ratios.map((ratio) => Math.max(2, Math.ceil(n * ratio * (1 - 1e-15))));

const getPairSizes = (design: PlanDesign, n: number): ArmPair => ({
  control: computeVariantSizes(design, n)[0],
  variant: n,
});
const sumProbabilities = (probabilities: number[]) =>
  Math.min(
    1,
    probabilities.reduce((sum, probability) => sum + probability),
  );

/**
 * By look, the probability that `diff` is first detected in the primary metric of the smallest variant, of `n` units.
 */
export function computeStoppingProbabilities(design: PlanDesign, diff: number, n: number): number[] {
  const computePower = (rule: DecisionRule) =>
    computeSingleLookPower(design.primary, diff, getPairSizes(design, n), rule);
  const { rule, looks } = design.test;
  return looks ? computePowerByLook(rule, looks, diff, computePower) : [computePower(rule)];
}

export const computePrimaryPower = (design: PlanDesign, diff: number, n: number) =>
  sumProbabilities(computeStoppingProbabilities(design, diff, n));

/** With no effect, the probability of showing that the variant is within the margin of the control (Fieller's test). */
export function computeGuardrailPower(
  design: PlanDesign,
  { baseline = 0, sd, better, guardrail = 0 }: PlannedMetric,
  n: number,
) {
  const marginRatio = 1 - (better === 'higher' ? 1 : -1) * Math.sign(baseline) * guardrail;
  const computePower = (rule: DecisionRule) =>
    computeMeanPower(
      guardrail * Math.abs(baseline),
      { control: sd * marginRatio, variant: sd },
      getPairSizes(design, n),
      rule,
    );
  const { rule, looks } = design.guardrailTest;
  return looks
    ? sumProbabilities(computePowerByLook(rule, looks, 1, computePower))
    : computePower({ ...rule, alternative: 'greater' });
}

/** The probability that no guardrail or secondary metric blocks shipping, assuming independent metrics. */
export const computeNoHarmProbability = (design: PlanDesign, n: number) =>
  design.guardrails.reduce(
    (probability, metric) => probability * computeGuardrailPower(design, metric, n),
    design.noFalsePositiveProbability,
  );

/** The probability of a significant primary metric, or with guardrails of the verdict `ship`. */
export const computePlanPower = (design: PlanDesign, diff: number, n: number) =>
  computePrimaryPower(design, diff, n) * (design.guardrails.length > 0 ? computeNoHarmProbability(design, n) : 1);
