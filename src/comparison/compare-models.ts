// Compares models on every metric: on the same rows, or one model on independent sets of rows.

import type { Context } from '../core/context.ts';
import { toFiniteOrNull } from '../core/reason.ts';
import { runInArena } from '../core/resources/arena.ts';
import { sortNonMissing } from '../math/sort.ts';
import { clamp } from '../math/vectors.ts';
import { type Bootstrap, createBootstrap } from '../metric-engine/bootstrap/replicates.ts';
import {
  estimateMetric,
  findNoIntervalReason,
  type IntervalSettings,
  isBootstrapMethod,
  type MetricEstimate,
} from '../metric-engine/estimate.ts';
import { type Measurement, measureMetrics, reportCaveat } from '../metric-engine/measure.ts';
import type { Metric, MetricOptions } from '../metric-engine/metric.ts';
import type { View } from '../metric-engine/view.ts';
import { isMonotoneDirection, type Pair } from '../statistics/multiplicity/multiple-comparisons.ts';
import { computeRankIntervals } from '../statistics/multiplicity/rank-intervals.ts';
import { createUndefinedTest, createZeroDifference, type DifferenceTest } from '../statistics/tests/difference.ts';
import { computeMetricDifference, testIndependentSamples } from './independent-samples.ts';
import { createUndefinedOmnibus, type Omnibus, testBonferroni } from './omnibus.ts';
import { type Alignment, alignBins } from './paired/alignment.ts';
import { testPairedBootstrap } from './paired/bootstrap.ts';
import { selectPairedTests } from './paired/paired-tests.ts';

export interface Comparison {
  views: View[];
  pairs: readonly Pair[];
  /** One for each pair of models on the same rows. Without them, the views are independent sets of rows. */
  changes?: readonly { isSameModel: boolean }[];
  metrics: readonly Metric[];
  options: MetricOptions;
  settings: IntervalSettings;
  /** Whether to test all the models at once, and rank them. */
  omnibus: boolean;
  /** Omits each model's marginal interval. */
  isBare?: boolean;
}

export interface MetricComparison {
  estimates: MetricEstimate[];
  differences: DifferenceTest[];
  omnibus?: Omnibus;
  ranks?: ReturnType<typeof computeRankIntervals>;
}

/** Clamps the bounds to the width of the metric's range. If the range is unbounded, a bound may be null. */
function clampDifference(difference: DifferenceTest, { range, metric }: Measurement): DifferenceTest {
  const width = range[1] - range[0];
  const [lower, upper] = [difference.lower, difference.upper].map((bound) =>
    toFiniteOrNull(bound && clamp(bound, -width, width)),
  );
  const isOpen = lower === null || upper === null;
  return {
    ...difference,
    lower,
    upper,
    reason: difference.reason ?? (isOpen ? (metric.interval.unboundedReason ?? 'too_few_rows') : null),
  };
}

function compareOnMetric(
  ofModels: Measurement[],
  getReplicates: Bootstrap,
  alignment: Alignment | undefined,
  { pairs, changes, settings, omnibus, isBare }: Comparison,
  context: Context,
): MetricComparison {
  const { ci, confidence } = settings;
  const estimates = ofModels.map((measurement) =>
    estimateMetric(
      measurement,
      isBare ? { ...settings, ci: 'none' } : settings,
      context,
      isBootstrapMethod(ci) && !isBare && !findNoIntervalReason(measurement)
        ? sortNonMissing(getReplicates(measurement))
        : undefined,
    ),
  );
  const failureReasons = ofModels.map(findNoIntervalReason);
  const testable = ofModels.filter((_, i) => !failureReasons[i]);
  const closedForm = alignment && testable.length > 1 ? selectPairedTests(testable, alignment, settings) : undefined;
  const getTestableIndex = (i: number) => testable.indexOf(ofModels[i]);

  function test({ model, baseline }: Pair): DifferenceTest {
    const failureReason = failureReasons[model] ?? failureReasons[baseline];
    if (failureReason)
      return createUndefinedTest('none', computeMetricDifference(ofModels[model], ofModels[baseline]), failureReason);
    if (closedForm) return closedForm.compare({ model: getTestableIndex(model), baseline: getTestableIndex(baseline) });
    if (isBootstrapMethod(ci))
      return testPairedBootstrap(ci, ofModels[model], ofModels[baseline], getReplicates, confidence);
    return testIndependentSamples(ofModels[model], ofModels[baseline], confidence, ci === 'standard');
  }
  const differences = pairs.map((pair, i) => {
    const difference = clampDifference(test(pair), ofModels[pair.model]);
    const isSame = difference.diff === 0 && changes?.[i].isSameModel;
    return isSame ? createZeroDifference(difference.test, difference.df) : difference;
  });
  if (!omnibus) return { estimates, differences };

  const failureReason = failureReasons.find(Boolean);
  const { better } = ofModels[0].metric;
  const merits = estimates.map(({ value }) => (value === null || better === 'higher' ? value : -value));
  const computePairPValue = (model: number, baseline: number) =>
    !failureReason && closedForm?.pValue ? closedForm.pValue({ model, baseline }) : test({ model, baseline }).pValue;
  return {
    estimates,
    differences,
    omnibus: failureReason
      ? createUndefinedOmnibus('none', failureReason)
      : (closedForm?.omnibus() ?? testBonferroni(differences)),
    ranks:
      changes && isMonotoneDirection(better) ? computeRankIntervals(merits, computePairPValue, confidence) : undefined,
  };
}

/** One result per metric. All models are processed together, one shared summarizer at a time. */
export function compareModels(comparison: Comparison, context: Context): MetricComparison[] {
  const { views, metrics, options, settings } = comparison;
  return measureMetrics(views, metrics, options, context.budget, (byModel) => {
    const resampled = isBootstrapMethod(settings.ci)
      ? byModel.flat().filter((measurement) => !findNoIntervalReason(measurement))
      : [];
    const getReplicates = createBootstrap(resampled, settings);
    const summaries = byModel.map(([{ view }]) => view);
    const alignment = comparison.changes && !isBootstrapMethod(settings.ci) ? alignBins(summaries) : undefined;
    const results = byModel[0].map((_, i) => {
      const ofModels = byModel.map((measurements) => measurements[i]);
      return runInArena(() => compareOnMetric(ofModels, getReplicates, alignment, comparison, context));
    });
    for (const summarized of summaries) reportCaveat(summarized, context.warnings);
    return results;
  });
}
