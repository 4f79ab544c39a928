import type { Context } from '../../core/context.ts';
import { allocateColumns } from '../../learners/kernels.ts';
import type { Table } from '../../table/types.ts';
import { chooseMetrics, type MetricChoice, pickUsedOptions } from '../../tasks/metric-selection.ts';
import { hasSingleRowTests, type Setup, type Study } from '../cross-validation/study.ts';
import { buildSample } from '../training/scoring.ts';
import { readSetup, type SetupOptions } from './read-setup.ts';

interface StudyOptions extends SetupOptions, Omit<MetricChoice, 'task'> {
  train_scores: boolean;
  confidence: number;
}

/** A short list, since each metric is scored on both sets of every split; shorter for leave-one-out. */
function listDefaultMetrics({ target, splitter }: Setup): string[] {
  const isLeaveOneOut = hasSingleRowTests(splitter);
  if (target.task === 'regression') return isLeaveOneOut ? ['mse', 'r2'] : ['mse', 'rmse', 'mae', 'r2'];
  if (isLeaveOneOut) return ['accuracy', 'log_loss'];
  return [
    'accuracy',
    'balanced_accuracy',
    ...(target.positive === undefined ? ['f1_macro'] : ['f1', 'roc_auc']),
    'log_loss',
  ];
}

export async function readStudy(request: StudyOptions, table: Table, context: Context) {
  const { train_scores, confidence } = request;
  const { setup, echo } = await readSetup(request, table, context);
  const blank = buildSample(setup.target, new Int32Array(0), allocateColumns(Math.max(1, setup.data.nClasses), 0));
  // As in /v1/metrics, an option such as `beta` brings its metric with it.
  const implied = chooseMetrics(request, [blank]).metrics.filter(({ options }) =>
    options?.some((name) => request[name] !== undefined),
  );
  const names = request.metrics ?? [...listDefaultMetrics(setup), ...implied.map(({ name }) => name)];
  const { metrics, options } = chooseMetrics({ ...request, metrics: names }, [blank]);
  const study: Study = { ...setup, metrics, options, trainScores: train_scores, confidence };
  const used = { metrics: metrics.map(({ name }) => name), ...pickUsedOptions(metrics, options) };
  return { study, echo: { ...echo, ...used, train_scores, confidence } };
}
