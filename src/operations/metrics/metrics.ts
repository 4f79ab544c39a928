import * as v from 'valibot';
import { getKeys } from '../../core/objects.ts';
import { createValidationError } from '../../core/problem.ts';
import { runInArena } from '../../core/resources/arena.ts';
import { assertWithinLimit } from '../../core/resources/limits.ts';
import { estimateMetrics } from '../../metric-engine/estimate.ts';
import type { Measurement } from '../../metric-engine/measure.ts';
import { evaluateMetricGates, validateMetricGates } from '../../metric-engine/metric-gates.ts';
import { Disparities } from '../../metric-engine/slices/disparities.ts';
import { buildFoldTables, partitionByFold, partitionBySubset } from '../../metric-engine/slices/folds.ts';
import {
  countPartitionRows,
  createSliceRole,
  partitionRows,
  periods,
  type RowPartition,
  toSliceLabels,
} from '../../metric-engine/slices/partition.ts';
import { countRows, subsetView } from '../../metric-engine/view.ts';
import { diagnoseExternalModel, isSupervised } from '../../model-selection/overfitting/external-diagnosis.ts';
import * as s from '../../schema/primitives.ts';
import { assertBinsUsable } from '../../sql/binning/bin-checks.ts';
import { createRole } from '../../table/roles.ts';
import { chooseMetrics, pickUsedOptions, warnIfOptionUnused } from '../../tasks/metric-selection.ts';
import { readViews, warnIfSmallSample } from '../../tasks/read-views.ts';
import { modelParameters, taskDetails, taskEcho } from '../../tasks/schema.ts';
import { resolveSingleModel } from '../../tasks/task-parameters.ts';
import { listEstimates, warnIfWorseThanChance } from '../../tasks/worse-than-chance.ts';
import { defineOperation } from '../runtime/operation.ts';
import { evaluationParameters } from '../schemas/metrics.ts';
import { cellsParameter, recordPreAggregation } from '../schemas/pre-aggregated.ts';
import { metricsResult } from './metrics-result.ts';

const { task, data, y_true, ...settings } = evaluationParameters;

export default defineOperation({
  path: '/v1/metrics',
  summary: 'Metrics with intervals',
  description:
    'Scores the predictions of any task, overall and by slice, period or fold, with an interval for each metric. Adds curves, and gates for a CI job.',
  parameters: {
    task,
    data,
    y_true,
    ...modelParameters,
    ...settings,
    by: s.defineOption(s.key, 'Adds `slices`, the metrics for each value of these columns, and their `disparities`.'),
    period: s.defineOption(v.picklist(periods), 'Parses `by` as times, and slices them by this period in UTC.'),
    fold: s.defineOption(s.column, 'Adds `folds` and `fold_summary`. `metrics` pools the folds.'),
    side: s.defineOption(
      s.column,
      'The subset of each row: train, validation or test. `metrics` then covers held-out rows only.',
    ),
    curves: s.defineSetting(v.boolean(), false, 'Adds curves and optimal thresholds, or residuals for a regression.'),
    max_points: s.defineSetting(s.defineInteger(2), 200, 'The maximum number of points in a curve.'),
    cells: cellsParameter,
  },
  result: metricsResult,
  mainTable: ['slices', 'folds', 'metrics'],
  aggregates: [
    ...getKeys({ ...taskEcho, ...taskDetails }),
    'metrics',
    'cost_matrix',
    'slices',
    'disparities',
    'sides',
    'folds',
    'fold_summary',
    'diagnosis',
    'gates',
  ],
  example: {
    task: 'classification',
    y_true: [1, 0, 1, 1, 0, 0, 1, 0, 0, 1, 0, 0],
    y_score: [0.92, 0.31, 0.64, 0.47, 0.08, 0.55, 0.81, 0.22, 0.13, 0.73, 0.36, 0.04],
  },
  async run(parameters, context) {
    recordPreAggregation(parameters, context);
    if (parameters.cells) assertBinsUsable(await context.table());
    const { task, ci, confidence, n_resamples, seed, period, gates = [] } = parameters;
    assertWithinLimit(context.limits, 'resamples', parameters.n_resamples, 'n_resamples');
    validateMetricGates(gates, parameters.fail, parameters.by !== undefined);
    const table = await context.table();
    const roles = {
      by: createSliceRole(parameters.by, period),
      fold: createRole('fold', parameters.fold, 'label'),
      side: createRole('side', parameters.side, 'label'),
    };
    const model = resolveSingleModel(parameters, table, context);
    const input = await readViews(parameters, [model], roles, context.table, context);
    const [fullView] = input.views;
    const { by, fold, side } = input.columns;
    const chosen = chooseMetrics(parameters, [fullView.sample]);
    const { metrics, options } = chosen;
    warnIfOptionUnused(parameters, metrics, context.warnings);

    const subsets = side && partitionBySubset(side, (row) => input.locate(roles.side, row), context.limits);
    const view = subsets ? subsetView(fullView, subsets.heldOut) : fullView;
    const slices = by && partitionRows(toSliceLabels(by, period), 'by', context.limits, subsets?.heldOut);
    const folds = fold && partitionByFold(fold, context.limits, subsets);
    if (parameters.curves && !input.curves) {
      throw createValidationError('unused_parameter', `There are no \`curves\` for ${task}. Omit it.`, {
        parameter: 'curves',
      });
    }
    const curves = parameters.curves ? input.curves?.(view, chosen, parameters.max_points) : undefined;

    const parts = [...(slices ?? []), ...(subsets?.parts ?? [])];
    const disparities = slices && new Disparities(metrics, slices.length, parameters);
    const createObserver = (part: RowPartition) =>
      slices?.includes(part) ? (each: Measurement) => disparities?.add(part.name, each) : undefined;
    const views = [
      { view },
      ...parts.map((part) => ({ view: fullView, rows: part.rows, observe: createObserver(part) })),
    ];
    const [overall, ...partitionEstimates] = estimateMetrics(views, metrics, options, parameters, context);
    const buildRows = (part: RowPartition) => {
      const n = countPartitionRows(fullView, part);
      return partitionEstimates[parts.indexOf(part)].map((each, i) => ({ metric: metrics[i].name, n, ...each }));
    };
    const byName = Object.fromEntries(metrics.map(({ name }, i) => [name, overall[i]]));
    const measured = {
      ...chosen,
      view: fullView,
      overall,
      slices: slices?.map((part, i) => ({ ...part, estimates: partitionEstimates[i] })),
      disparities: disparities?.rows(),
    };
    warnIfWorseThanChance(listEstimates(byName), context.warnings);
    if (ci !== 'none') warnIfSmallSample(view, context);
    const splits =
      subsets &&
      (folds ?? [{ rows: subsets.heldOut, train: subsets.train }]).map(({ rows, train = new Int32Array() }) => ({
        train,
        test: rows,
      }));

    return {
      task,
      n: countRows(view),
      n_dropped: input.nDropped,
      ...input.echo?.(view),
      threshold: input.thresholds?.[0],
      ...pickUsedOptions(metrics, options),
      ci,
      confidence,
      n_resamples,
      seed,
      metrics: byName,
      ...runInArena(() => input.details?.(view, chosen)),
      slices: slices?.flatMap((part) => buildRows(part).map((row) => ({ slice: part.name, ...row }))),
      disparities: measured.disparities,
      sides: subsets?.parts.flatMap((part) => buildRows(part).map((row) => ({ side: part.name, ...row }))),
      ...(folds && buildFoldTables(fullView, folds, metrics, options, context.budget)),
      diagnosis:
        splits && isSupervised(fullView)
          ? diagnoseExternalModel(fullView, splits, metrics[0], options, context.budget)
          : undefined,
      ...evaluateMetricGates(gates, measured, parameters, context),
      curves,
    };
  },
});
