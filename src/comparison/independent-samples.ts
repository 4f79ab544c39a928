// Compares one model on two independent samples. Proportions and means use the same tests as an A/B readout.

import { isReason, type Reason } from '../core/reason.ts';
import { allocateFloat64, runInArena } from '../core/resources/arena.ts';
import { normal } from '../math/distributions.ts';
import { clamp } from '../math/vectors.ts';
import { findNoIntervalReason } from '../metric-engine/estimate.ts';
import type { Measurement } from '../metric-engine/measure.ts';
import { type Bounds, UNBOUNDED } from '../statistics/intervals/interval-method.ts';
import { estimateUnitMean, type MeanEstimate } from '../statistics/mean.ts';
import { sumByUnit } from '../statistics/resampling/sampling-design.ts';
import { createDecisionRule } from '../statistics/sequential/decision-rule.ts';
import { computeRoundingTolerance, createUndefinedTest, type DifferenceTest } from '../statistics/tests/difference.ts';
import type { Effect } from '../statistics/tests/two-sample/effect.ts';
import { compareByIntervals } from '../statistics/tests/two-sample/mover.ts';
import { compareMeans } from '../statistics/tests/two-sample/two-means.ts';
import { compareProportions } from '../statistics/tests/two-sample/two-proportions.ts';
import { hasIidRows, isProportionMetric, sumIncludedWeight } from './paired/influence.ts';

/** Model minus baseline: exactly 0 within rounding error, and null if either is undefined. */
export function computeMetricDifference({ value: a }: Measurement, { value: b }: Measurement): number | null {
  if (isReason(a) || isReason(b)) return null;
  return Math.abs(a - b) <= computeRoundingTolerance(Math.max(Math.abs(a), Math.abs(b))) ? 0 : a - b;
}

/** A model's marginal interval, clamped to the metric's range. */
export function computeMarginalBounds(measurement: Measurement, alpha: number, isStandard = false): Bounds | Reason {
  const bounds = measurement.bounds(alpha, measurement.method(isStandard));
  return isReason(bounds) ? bounds : [clamp(bounds[0], ...measurement.range), clamp(bounds[1], ...measurement.range)];
}

/** Recovers the row values from their influence, which is the deviation divided by the total weight. */
function toMeanEstimate(measurement: Measurement): MeanEstimate {
  const { metric, view, value } = measurement;
  const { design, bins, weights, summary } = view;
  const [influence, total] = [measurement.influence(), sumIncludedWeight(measurement)];
  const [counted, values] = [allocateFloat64(bins.size), allocateFloat64(bins.size)];
  for (let bin = 0; bin < bins.size; bin++) {
    counted[bin] = +(metric.mean?.among?.(summary, bin) ?? true);
    values[bin] = counted[bin] * (Number(value) + total * influence[bin]);
  }
  if (hasIidRows(design))
    return estimateUnitMean(
      values,
      undefined,
      counted.map((each, bin) => each * weights[bin]),
    );
  const [totals, sizes] = [values, counted].map((byBin) => sumByUnit(design, byBin, bins.codes));
  const copies = design.group ? undefined : design.count;
  return estimateUnitMean(
    totals,
    sizes,
    sizes.map((size, unit) => Math.sign(size) * (copies?.[unit] ?? 1)),
  );
}

function estimateIndependentEffect(
  model: Measurement,
  baseline: Measurement,
  alpha: number,
  isStandard: boolean,
): Effect | Reason {
  const [sets, rule] = [[baseline, model], createDecisionRule(alpha, 'two-sided')];
  if (hasIidRows(model.view.design) && isProportionMetric(sets)) {
    const [control, variant] = sets.map((set) => {
      const n = sumIncludedWeight(set);
      return { n, successes: Math.round(n * Number(set.value)) };
    });
    return compareProportions(control, variant, rule, isStandard);
  }
  const [control, variant] = model.metric.mean ? sets.map((set) => runInArena(() => toMeanEstimate(set))) : [];
  // Zero sample variance does not imply zero variance, so such a sample falls back to its marginal interval.
  if (control?.se > 0 && variant.se > 0) return compareMeans(control, variant, rule, { standard: isStandard });
  const failureReason = sets.map((set) => computeMarginalBounds(set, alpha, isStandard)).find(isReason);
  if (failureReason) return control ? compareMeans(control, variant, rule, { standard: isStandard }) : failureReason;
  const [before, after] = sets.map((set) => ({
    value: Number(set.value),
    boundsAt(z: number) {
      const bounds = computeMarginalBounds(set, Math.max(1e-300, 2 * normal.sf(z)), isStandard);
      return !isReason(bounds)
        ? bounds
        : z < rule.critical(Infinity)
          ? ([Number(set.value), Number(set.value)] as const)
          : UNBOUNDED;
    },
  }));
  return compareByIntervals('mover', before, after, rule);
}

export function testIndependentSamples(
  model: Measurement,
  baseline: Measurement,
  confidence: number,
  isStandard = false,
): DifferenceTest {
  const diff = computeMetricDifference(model, baseline);
  const effect =
    findNoIntervalReason(model) ??
    findNoIntervalReason(baseline) ??
    estimateIndependentEffect(model, baseline, 1 - confidence, isStandard);
  if (isReason(effect)) return createUndefinedTest('mover', diff, effect);
  const {
    test,
    pValue,
    statistic,
    df,
    diff: [lower, upper],
  } = effect;
  return { test, diff, lower, upper, statistic: statistic + 0, df: df < Infinity ? df : null, pValue, reason: null };
}
