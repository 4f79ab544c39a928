import { isReason, type Reason } from '../../core/reason.ts';
import { sumEstimates } from '../../statistics/estimate.ts';
import type { MeanEstimate } from '../../statistics/mean.ts';
import type { DecisionRule } from '../../statistics/sequential/decision-rule.ts';
import type { Effect as TestedEffect } from '../../statistics/tests/two-sample/effect.ts';
import { compareByIntervals } from '../../statistics/tests/two-sample/mover.ts';
import { selectProportionTest } from '../../statistics/tests/two-sample/proportion-tests.ts';
import { compareMeans, selectMeanTest } from '../../statistics/tests/two-sample/two-means.ts';
import { compareProportions } from '../../statistics/tests/two-sample/two-proportions.ts';
import { compareQuantiles, QUANTILE_TEST } from '../../statistics/tests/two-sample/two-quantiles.ts';
import { SufficientStatistics } from '../aggregation/sufficient-statistics.ts';
import type { Arms } from '../experiment.ts';
import { estimateArmMeans, type MeanEstimates } from './mean-estimates.ts';
import {
  type ArmPosterior,
  computeBetaPosterior,
  computeNormalPosterior,
  createBetaArmPosterior,
  createNormalArmPosterior,
  type DifferencePosterior,
} from './posterior.ts';

export interface Effect extends TestedEffect {
  posterior: DifferencePosterior;
}

/** One metric in one population: each variant's size, value and standard error, and the test that compares two. */
export interface MetricEstimator {
  type: Arms['type'];
  arms: { n: number; value: number; se: number }[];
  estimates?: MeanEstimates;
  quantile?: number;
  horizon?: number;
  getPosterior(variant: number): ArmPosterior;
  test(control: number, variant: number): string;
  compare(control: number, variant: number, rule: DecisionRule): Effect | Reason;
}

/** Adds the normal posterior consistent with the test. Near 0, `diff / statistic` is too unstable to give its scale. */
function withPosterior(effect: TestedEffect | Reason, diff: number): Effect | Reason {
  if (isReason(effect)) return effect;
  const { statistic, se, test } = effect;
  const posteriorSd = test === QUANTILE_TEST && Math.abs(statistic) > 0.5 ? diff / statistic : se;
  return { ...effect, posterior: computeNormalPosterior(statistic, posteriorSd) };
}

const createNormalPosteriors = (arms: MetricEstimator['arms']) => (variant: number) =>
  createNormalArmPosterior(arms[variant].value, arms[variant].se);

function createMeanEstimator(type: Arms['type'], estimates: MeanEstimates, standard: boolean): MetricEstimator {
  const { arms, sharedVariance } = estimates;
  return {
    type,
    arms,
    estimates,
    getPosterior: createNormalPosteriors(arms),
    test: (c, v) => selectMeanTest(arms[c], arms[v], { standard }),
    compare: (c, v, rule) =>
      withPosterior(compareMeans(arms[c], arms[v], rule, { standard, sharedVariance }), arms[v].value - arms[c].value),
  };
}

function createProportionEstimator(means: readonly MeanEstimate[], standard: boolean): MetricEstimator {
  const counts = means.map(({ n, value }) => ({ n, successes: Math.round(n * value) }));
  return {
    type: 'proportion',
    arms: counts.map(({ n, successes }, i) => ({ n, value: successes / n, se: means[i].se })),
    getPosterior: (variant) => createBetaArmPosterior(counts[variant]),
    test: (c, v) => selectProportionTest(counts[c], counts[v], standard),
    compare: (c, v, rule) => ({
      ...compareProportions(counts[c], counts[v], rule, standard),
      posterior: computeBetaPosterior(counts[c], counts[v]),
    }),
  };
}

function createQuantileEstimator({ arms, level }: Extract<Arms, { type: 'quantile' }>): MetricEstimator {
  const summaries = arms.map((arm) => {
    const [lower, upper] = arm?.boundsAt(2) ?? [NaN, NaN];
    return { n: arm?.n ?? 0, value: arm?.value ?? NaN, se: (upper - lower) / 4 };
  });
  return {
    type: 'quantile',
    arms: summaries,
    getPosterior: createNormalPosteriors(summaries),
    quantile: level,
    test: () => QUANTILE_TEST,
    compare(c, v, rule) {
      const [control, variant] = [arms[c], arms[v]];
      if (!control || !variant) return 'no_data';
      return withPosterior(compareQuantiles(control, variant, rule), variant.value - control.value);
    },
  };
}

/** Without censoring, retention is a binomial proportion. */
function createRetentionEstimator(metric: Extract<Arms, { type: 'retention' }>, standard: boolean): MetricEstimator {
  const { type, horizon, arms } = metric;
  const means = estimateAdditiveArms(metric, standard).arms;
  if (!arms.some((arm) => arm?.censored)) return { ...createProportionEstimator(means, standard), type, horizon };
  const test = 'kaplan_meier';
  return {
    type,
    horizon,
    arms: means,
    getPosterior: createNormalPosteriors(means),
    test: () => test,
    compare(c, v, rule) {
      const [control, variant] = [arms[c], arms[v]];
      if (!control || !variant) return 'no_data';
      return withPosterior(compareByIntervals(test, control, variant, rule), variant.value - control.value);
    },
  };
}

type AdditiveArms = Exclude<Arms, { type: 'quantile' }>;

function estimateAdditiveArms(metric: AdditiveArms, standard: boolean): MeanEstimates {
  if (metric.type !== 'retention')
    return estimateArmMeans(
      metric.arms.map((statistics) => statistics ?? new SufficientStatistics()),
      standard,
    );
  const arms = metric.arms.map((arm): MeanEstimate => {
    const { n = 0, value = NaN, se = NaN } = arm ?? {};
    // The skewness is that of a proportion with this standard error.
    return { n, value, se, df: Infinity, skewness: ((1 - 2 * value) * se) / (value * (1 - value)) || 0 };
  });
  return { arms, sharedVariance: 0 };
}

/** `standard` selects the standard tests (`ci: "standard"`). */
export function createEstimator(metric: Arms, standard = false): MetricEstimator {
  if (metric.type === 'quantile') return createQuantileEstimator(metric);
  if (metric.type === 'retention') return createRetentionEstimator(metric, standard);
  const estimates = estimateAdditiveArms(metric, standard);
  return metric.type === 'proportion'
    ? createProportionEstimator(estimates.arms, standard)
    : createMeanEstimator(metric.type, estimates, standard);
}

/** Each variant's value is the weighted sum of its values in the strata. The weights sum to 1. */
export function createStratifiedEstimator(strata: readonly { weight: number; arms: AdditiveArms }[], standard = false) {
  const parts = strata.map(({ weight, arms }) => ({ weight, ...estimateAdditiveArms(arms, standard) }));
  const arms = parts[0].arms.map((_, variant) => ({
    ...sumEstimates(parts.map(({ weight, arms }) => ({ weight, estimate: arms[variant] }))),
    // Kish's effective sample size, which determines how uneven the split is.
    n: Math.round(1 / parts.reduce((total, { weight, arms }) => total + weight ** 2 / arms[variant].n, 0)),
  }));
  const armsWithCounts = arms.map((arm, variant) => ({
    ...arm,
    n: parts.reduce((total, { arms }) => total + arms[variant].n, 0),
  }));
  const sharedVariance = parts.reduce((total, part) => total + part.weight ** 2 * part.sharedVariance, 0);
  const [{ arms: first }] = strata;
  const horizon = first.type === 'retention' ? first.horizon : undefined;
  return { ...createMeanEstimator(first.type, { arms, sharedVariance }, standard), arms: armsWithCounts, horizon };
}
