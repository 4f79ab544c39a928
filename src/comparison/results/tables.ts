// The tables of a comparison of models: overall, by slice and by fold.

import type { Context } from '../../core/context.ts';
import { isReason, toReportedValue } from '../../core/reason.ts';
import { runInArena } from '../../core/resources/arena.ts';
import type { Warnings } from '../../core/warnings.ts';
import { type IntervalSettings, isBootstrapMethod } from '../../metric-engine/estimate.ts';
import { computeMetricValues } from '../../metric-engine/measure.ts';
import type { Metric, MetricOptions } from '../../metric-engine/metric.ts';
import type { Sample } from '../../metric-engine/sample.ts';
import { countPartitionRows, type RowPartition } from '../../metric-engine/slices/partition.ts';
import { countRows, subsetViews, type View, withRows } from '../../metric-engine/view.ts';
import type { Correction } from '../../statistics/multiplicity/corrections.ts';
import { withVerdicts } from '../../statistics/multiplicity/multiple-comparisons.ts';
import { estimateRowStep, runCorrectedTTest } from '../../statistics/tests/corrected-t.ts';
import type { DifferenceTest } from '../../statistics/tests/difference.ts';
import { testHeterogeneity } from '../../statistics/tests/heterogeneity.ts';
import { getTask } from '../../tasks/registry.ts';
import type { ScoresSample } from '../../tasks/scores/sample.ts';
import { compareModels } from '../compare-models.ts';
import { type Contrasts, getPairNames } from '../contrasts.ts';

export interface ComparisonSetup {
  contrasts: Contrasts;
  metrics: readonly Metric[];
  options: MetricOptions;
  settings: IntervalSettings & { correction: Correction };
  /** Whether the views are models on the same rows. */
  paired: boolean;
}

/** The cost of the tests only. Metrics and marginal intervals are charged separately. */
function estimateTestCost(views: View[], nPairs: number, { metrics, settings }: ComparisonSetup): number {
  const [{ sample, design }] = views;
  const costPerTest = 100_000 + 5 * design.rows + (isBootstrapMethod(settings.ci) ? 150 * settings.n_resamples : 0);
  const costPerPair = 10 * design.rows * (sample.scores?.length ?? 1) + metrics.length * costPerTest;
  return nPairs * costPerPair + views.length * metrics.length * 20 * design.rows;
}

/** The fraction of rows on which two models' predictions differ, and whether the models are identical. */
function measurePredictionChange(view: View, other: View) {
  const { rows, isSameModel } = runInArena(() =>
    getTask(view.sample.task).changed(view.sample, other.sample, view.design),
  );
  return { fraction: rows / (countRows(view) || 1), isSameModel };
}

/** Marginal intervals and the omnibus test are computed only for the whole sample. */
export function compareViews(views: View[], setup: ComparisonSetup, isWhole: boolean, context: Context) {
  const [{ pairs }, omnibus] = [setup.contrasts, isWhole && views.length > 2];
  const nPairs = omnibus && setup.paired ? (views.length * (views.length - 1)) / 2 : pairs.length;
  context.budget.spend(
    estimateTestCost(views, nPairs, setup),
    'Ask for fewer models, pairs, metrics or slices, or send fewer rows.',
  );
  const changes = setup.paired
    ? pairs.map(({ model, baseline }) => measurePredictionChange(views[model], views[baseline]))
    : undefined;
  return { changes, byMetric: compareModels({ ...setup, views, pairs, changes, omnibus, isBare: !isWhole }, context) };
}

export function buildOverallTables(views: View[], setup: ComparisonSetup, context: Context) {
  const { contrasts, metrics, settings } = setup;
  const { changes, byMetric } = compareViews(views, setup, true, context);
  const sizes = views.map(countRows);
  warnIfDirectionUnknown(views[0].sample, context.warnings);
  return {
    models: contrasts.names.flatMap((model, i) =>
      metrics.map(({ name }, m) => ({
        model,
        metric: name,
        n: sizes[i],
        ...byMetric[m].estimates[i],
        ...byMetric[m].ranks?.[i],
      })),
    ),
    comparisons: metrics.flatMap(({ name, better }, m) =>
      withVerdicts(byMetric[m].differences, better, settings).map((row, i) => ({
        ...getPairNames(contrasts, contrasts.pairs[i]),
        metric: name,
        ...row,
        changed: changes?.[i].fraction,
      })),
    ),
    omnibus: byMetric.flatMap(({ omnibus }, m) => {
      if (!omnibus) return [];
      return { metric: metrics[m].name, ...omnibus, significant: (omnibus.p_value ?? 1) < 1 - settings.confidence };
    }),
  };
}

/** Tests whether a difference varies between slices. Slices without a standard error are excluded. */
function testSliceHeterogeneity(differences: readonly DifferenceTest[]) {
  const estimates = differences.flatMap(({ diff, se, df }) =>
    diff !== null && se ? { value: diff, se, df: df ?? Infinity } : [],
  );
  const { value, reason } = toReportedValue(testHeterogeneity(estimates));
  return { n_slices: estimates.length, p_value: value, reason };
}

/** One metric's comparisons in all slices form one family for the multiplicity correction. */
export function buildSliceTables(
  views: View[],
  parts: readonly RowPartition[],
  setup: ComparisonSetup,
  context: Context,
) {
  const { contrasts, metrics, settings } = setup;
  const { pairs } = contrasts;
  const runs = parts.map(({ rows }) => runInArena(() => compareViews(subsetViews(views, rows), setup, false, context)));
  const sizes = parts.map((part) => countPartitionRows(views[0], part));
  const slices = metrics.flatMap(({ name, better }, m) => {
    const differences = runs.flatMap(({ byMetric }) => byMetric[m].differences);
    return withVerdicts(differences, better, settings).map((row, i) => {
      const [slice, pairIndex] = [Math.floor(i / pairs.length), i % pairs.length];
      const { estimates } = runs[slice].byMetric[m];
      return {
        slice: parts[slice].name,
        n: sizes[slice],
        ...getPairNames(contrasts, pairs[pairIndex]),
        metric: name,
        model_value: estimates[pairs[pairIndex].model].value,
        baseline_value: estimates[pairs[pairIndex].baseline].value,
        ...row,
        changed: runs[slice].changes?.[pairIndex].fraction,
      };
    });
  });
  // Slices that may share a group are not independent.
  if (views[0].design.group || isBootstrapMethod(settings.ci)) return { slices };
  const heterogeneity = metrics.flatMap(({ name }, m) =>
    pairs.map((pair, i) => ({
      ...getPairNames(contrasts, pair),
      metric: name,
      ...testSliceHeterogeneity(runs.map(({ byMetric }) => byMetric[m].differences[i])),
    })),
  );
  return { slices, heterogeneity };
}

/** For out-of-fold predictions: the corrected t test of the fold scores also accounts for training set variance. */
export function buildFoldTables(
  views: View[],
  folds: readonly RowPartition[],
  setup: ComparisonSetup,
  { budget }: Context,
) {
  const { contrasts, metrics, options, settings } = setup;
  const outcomes = views.map((view) =>
    folds.map(({ rows }) => withRows(view, rows, (part) => computeMetricValues(part, metrics, options, budget))),
  );
  const getFoldScores = (model: number, m: number) =>
    outcomes[model].map((foldOutcomes) => (isReason(foldOutcomes[m]) ? Number.NaN : foldOutcomes[m]));
  const testOverTrain = 1 / (folds.length - 1);
  const sizes = folds.map((fold) => countPartitionRows(views[0], fold));
  return {
    folds: contrasts.names.flatMap((model, i) =>
      folds.flatMap(({ name: fold }, f) =>
        metrics.map(({ name }, m) => ({ model, fold, metric: name, ...toReportedValue(outcomes[i][f][m]) })),
      ),
    ),
    fold_comparisons: metrics.flatMap(({ name, better }, m) => {
      const step = estimateRowStep(metrics[m], sizes);
      const differences = contrasts.pairs.map(({ model, baseline }) =>
        runCorrectedTTest(
          getFoldScores(model, m),
          getFoldScores(baseline, m),
          testOverTrain,
          settings.confidence,
          step,
        ),
      );
      return withVerdicts(differences, better, settings).map((row, i) => ({
        ...getPairNames(contrasts, contrasts.pairs[i]),
        metric: name,
        ...row,
      }));
    }),
  };
}

export function warnIfDirectionUnknown(sample: Sample, warnings: Warnings, hasMeanRanks = false): void {
  if (sample.task !== 'scores' || (sample as ScoresSample).better) return;
  const ranks = hasMeanRanks ? 'rank 1 is the highest score, not the best' : 'models are not ranked';
  const message = `The direction of the scores is unknown, so a significant difference is \`different\`, and ${ranks}. Set \`better\` to "higher" or "lower".`;
  warnings.add('unknown_direction', message);
}
