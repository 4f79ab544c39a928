import * as v from 'valibot';
import { resolveContrasts } from '../../comparison/contrasts.ts';
import { assertComparisonFitsMemory, readComparisonInput } from '../../comparison/input/read-models.ts';
import { validatePairedResamples } from '../../comparison/paired/bootstrap.ts';
import { chooseMetricsWithPrimary } from '../../comparison/primary-metric.ts';
import { listDisagreements } from '../../comparison/results/disagreements.ts';
import { evaluateDifferenceGates } from '../../comparison/results/gates.ts';
import { buildFoldTables, buildOverallTables, buildSliceTables } from '../../comparison/results/tables.ts';
import type { Context } from '../../core/context.ts';
import { getKeys } from '../../core/objects.ts';
import { assertWithinLimit } from '../../core/resources/limits.ts';
import { runAfterDryRun } from '../../metric-engine/bootstrap/replicates.ts';
import { isBootstrapMethod } from '../../metric-engine/estimate.ts';
import { periods } from '../../metric-engine/slices/partition.ts';
import { countRows } from '../../metric-engine/view.ts';
import { summarizeComparison } from '../../report/verdicts/comparison.ts';
import * as s from '../../schema/primitives.ts';
import { assertBinsUsable } from '../../sql/binning/bin-checks.ts';
import { validateGates } from '../../statistics/gates.ts';
import { pickUsedOptions } from '../../tasks/metric-selection.ts';
import { warnIfSmallSample } from '../../tasks/read-views.ts';
import { metricName, taskEcho } from '../../tasks/schema.ts';
import { warnIfWorseThanChance } from '../../tasks/worse-than-chance.ts';
import { defineOperation } from '../runtime/operation.ts';
import * as shared from '../schemas/comparison.ts';
import {
  estimateEntries,
  evaluationParameters,
  gateSlices,
  intervalEcho,
  optionsEcho,
  resultLabel,
  sampleEcho,
} from '../schemas/metrics.ts';
import { cellsParameter, recordPreAggregation } from '../schemas/pre-aggregated.ts';

const { task, ci, n_resamples, seed, fail } = evaluationParameters;
const number = v.number();
const comparisonEntries = { ...shared.comparisonEntries, changed: v.optional(number) };

export default defineOperation({
  path: '/v1/compare',
  summary: 'Compare models',
  description:
    'Tests whether models differ on any metric, from their predictions for the same rows, with a test chosen for each metric. With `between`, compares one model across sets of rows, such as two dates.',
  parameters: {
    task,
    ...shared.comparedParameters,
    between: s.defineOption(s.column, 'In place of `models`: compares the sets of rows that this column marks.'),
    pairs: s.defineSetting(shared.pairChoices, 'baseline', 'Compare each model with the baseline, or every pair.'),
    correction: s.defineSetting(
      shared.correctionChoices,
      'holm',
      'The multiple-comparison correction within each metric.',
    ),
    ci,
    n_resamples,
    seed,
    gates: s.defineOption(
      v.array(v.strictObject({ metric: metricName, ...shared.differenceGate, slices: gateSlices })),
      shared.GATES_DESCRIPTION,
    ),
    fail,
    max_rows: shared.maxRows,
    by: s.defineOption(s.key, 'Adds `slices`: the comparisons within each value of this column.'),
    period: s.defineOption(
      v.picklist(periods),
      'Parses `by` or `between` as times, and groups them by this period in UTC.',
    ),
    fold: s.defineOption(
      s.column,
      'For out-of-fold predictions: adds `folds`, and their corrected t in `fold_comparisons`.',
    ),
    cells: cellsParameter,
  },
  result: {
    ...shared.headlineEntries,
    ...sampleEcho,
    n_unmatched: v.optional(s.excludedCount),
    thresholds: v.optional(s.defineRows({ model: resultLabel, threshold: number })),
    ...optionsEcho,
    ...intervalEcho,
    baseline: resultLabel,
    pairs: shared.pairChoices,
    correction: shared.correctionChoices,
    models: s.defineRows({
      model: resultLabel,
      metric: s.asideText,
      n: number,
      ...estimateEntries,
      ...shared.rankEntries,
    }),
    comparisons: s.defineRows(comparisonEntries),
    omnibus: s.defineRows({
      metric: s.asideText,
      test: s.asideText,
      statistic: s.statistic,
      df: s.statistic,
      df2: s.statistic,
      p_value: s.pValue,
      significant: v.boolean(),
      reason: s.reason,
    }),
    slices: v.optional(
      s.defineRows({
        slice: resultLabel,
        n: number,
        model_value: s.statistic,
        baseline_value: s.statistic,
        ...comparisonEntries,
      }),
    ),
    heterogeneity: v.optional(
      s.defineRows({ ...shared.pairEntries, n_slices: number, p_value: s.pValue, reason: s.reason }),
    ),
    folds: v.optional(
      s.defineRows({ model: resultLabel, fold: resultLabel, metric: s.asideText, value: s.estimate, reason: s.reason }),
    ),
    fold_comparisons: v.optional(s.defineRows(shared.comparisonEntries)),
    ...shared.gateResults,
    ...shared.itemResults,
  },
  mainTable: ['slices', 'comparisons'],
  aggregates: [
    'summary',
    'primary',
    ...getKeys(taskEcho),
    'thresholds',
    'cost_matrix',
    'baseline',
    'models',
    'comparisons',
    'omnibus',
    'slices',
    'heterogeneity',
    'folds',
    'fold_comparisons',
    'gates',
  ],
  example: {
    task: 'classification',
    y_true: [1, 0, 1, 1, 0, 0, 1, 0, 0, 1, 0, 0],
    models: [
      { name: 'production', y_score: [0.71, 0.52, 0.44, 0.47, 0.28, 0.65, 0.81, 0.32, 0.43, 0.38, 0.56, 0.14] },
      { name: 'candidate', y_score: [0.92, 0.31, 0.64, 0.47, 0.08, 0.55, 0.81, 0.22, 0.13, 0.73, 0.36, 0.04] },
    ],
    metrics: ['roc_auc', 'accuracy', 'brier'],
  },
  async run(parameters, context) {
    recordPreAggregation(parameters, context);
    if (parameters.cells) assertBinsUsable(await context.table());
    const { task, ci, confidence, n_resamples, seed, pairs, correction, gates = [] } = parameters;
    assertWithinLimit(context.limits, 'resamples', parameters.n_resamples, 'n_resamples');
    validateGates(gates, parameters.fail);
    const input = await readComparisonInput(parameters, context);
    const { views, fullView, names, slices, folds } = input;
    const contrasts = resolveContrasts(names, parameters, context);
    const paired = parameters.between === undefined;
    const samples = (paired ? views : [fullView]).map(({ sample }) => sample);
    const { metrics, options, primary } = chooseMetricsWithPrimary(parameters, samples, context);
    const comparisonCount =
      contrasts.pairs.length * metrics.length * (1 + (slices?.length ?? 0) + (folds?.length ?? 0));
    assertWithinLimit(context.limits, 'comparisons', comparisonCount);
    if (paired) assertComparisonFitsMemory(parameters, views, comparisonCount, context);
    if (isBootstrapMethod(ci)) validatePairedResamples(parameters, views.length * metrics.length, context.limits);

    const setup = { contrasts, metrics, options, settings: parameters, paired };
    const buildTables = (settings: typeof parameters, runContext: Context) => ({
      ...buildOverallTables(views, { ...setup, settings }, runContext),
      ...(slices ? buildSliceTables(views, slices, { ...setup, settings }, runContext) : { slices: undefined }),
      ...(folds && buildFoldTables(views, folds, { ...setup, settings }, runContext)),
    });
    const needsDryRun = isBootstrapMethod(ci) && (metrics.length > 1 || slices);
    const tables = needsDryRun ? runAfterDryRun(buildTables, parameters, context) : buildTables(parameters, context);
    warnIfWorseThanChance(tables.models, context.warnings);
    for (const view of paired ? [fullView] : views) warnIfSmallSample(view, context);
    const thresholds = (input.thresholds ?? []).flatMap((threshold, i) =>
      threshold === undefined ? [] : { model: names[i], threshold },
    );
    const sliceGateInputs = slices && {
      count: slices.length,
      rows: tables.slices ?? [],
      recompute(sliceNames: ReadonlySet<unknown>, metric: string, level: number) {
        // A bootstrap has too few replicates for the extreme quantiles of a corrected interval.
        const settings = { ...parameters, ci: isBootstrapMethod(ci) ? 'auto' : ci, confidence: level } as const;
        const gated = { ...setup, settings, metrics: metrics.filter(({ name }) => name === metric) };
        return buildSliceTables(
          views,
          slices.filter(({ name }) => sliceNames.has(name)),
          gated,
          context,
        ).slices;
      },
    };
    const result = {
      primary,
      task,
      n: countRows(fullView),
      n_dropped: input.nDropped,
      n_unmatched: input.unmatched && input.nUnmatched,
      ...input.echo?.(fullView),
      thresholds: thresholds.length > 0 ? thresholds : undefined,
      ...pickUsedOptions(metrics, options),
      ci,
      confidence,
      n_resamples,
      seed,
      baseline: names[contrasts.baseline],
      pairs,
      correction,
      ...tables,
      ...evaluateDifferenceGates(
        gates,
        { contrasts, confidence, metrics, ...tables, slices: sliceGateInputs },
        context,
      ),
      unmatched: input.unmatched,
      disagreements: input.getId && listDisagreements(views, contrasts, parameters.max_rows, input.getId),
    };
    return { summary: summarizeComparison(result, context.warnings.list()), ...result };
  },
});
