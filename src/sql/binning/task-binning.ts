// For each task: how its rows are binned, which metrics the bins preserve, and the checks that they do.
import { createMissingParameterError } from '../../core/problem.ts';
import type { Metric } from '../../metric-engine/metric.ts';
import { formatNumberLiteral } from '../dialects.ts';
import { createNotReducibleError } from '../reduction.ts';
import { binQuantityPair, binScore, binScorePair, refineNearMedian, splitAtMaximum, toLogScale } from './bin-keys.ts';
import type { BinningQuery } from './binning-query.ts';
import { checkMeanLoss, checkRankDifference, checkTies } from './error-bounds.ts';

/** One model's columns, by name. */
export interface ModelColumns {
  prediction?: string;
  scores: string[];
  gold?: string;
  threshold?: number;
}

/** A request after its models and columns have been resolved. */
export interface PredictionSpecification {
  truth?: string;
  models: ModelColumns[];
  /** The keys of each set of rows that gets estimates of its own. The first is empty, for all rows. */
  partitions: string[][];
  isWeighted: boolean;
  /** Whether the result may include this metric. */
  hasMetric(name: string): boolean;
}

/** Which metrics a task's bins preserve, if not all. */
export interface MetricSupport {
  isPreserved?(metric: Metric): boolean;
  /** Why the others are lost. */
  why?: string;
}

type TaskBinner = (specification: PredictionSpecification, query: BinningQuery) => MetricSupport;

function assertAtMostTwoModels(count: number): void {
  if (count > 2)
    throw createNotReducibleError(
      'models',
      'Pre-aggregation supports the numeric predictions of at most two models. Compare them two at a time',
    );
}

function assertColumnNamed({ warehouse }: BinningQuery, parameter: string, name: string | undefined): string {
  if (name !== undefined) return name;
  // A caller that sees the whole header knows that the column is absent.
  if (warehouse.isProfiled) throw createMissingParameterError(parameter, `Name the column of \`${parameter}\`.`);
  const alternative = parameter === 'y_pred' ? ' or `y_score`' : '';
  throw createNotReducibleError(
    parameter,
    `SQL does not know the table's columns. Name that of \`${parameter}\`${alternative}`,
  );
}

/** The first class with the highest score, which is also the best class of the bin's means. */
const selectBestClass = (scores: string[]) =>
  `CASE GREATEST(${scores.join(', ')}) ${scores.map((score, i) => `WHEN ${score} THEN ${i}`).join(' ')} END`;

const needsOnlyLabels = ({ needs = [] }: Metric) => needs.includes('labels');
/** These depend on one threshold, so their error is a whole bin. */
const THRESHOLD_METRICS = ['ks', 'recall_at_fpr', 'precision_at_recall', 'ece'];
const THRESHOLD_REFINEMENT = 16;
const RANK_METRICS = ['roc_auc', 'average_precision', 'roc_auc_ovr', 'roc_auc_ovo'];

const binClassification: TaskBinner = ({ truth, models, hasMetric }, query) => {
  query.addKey(assertColumnNamed(query, 'y_true', truth));
  for (const { prediction, scores: names, threshold = 0.5 } of models) {
    if (prediction !== undefined || names.length === 0) query.addKey(assertColumnNamed(query, 'y_pred', prediction));
    const scores = names.map((name) => query.addNumber(name));
    if (scores.length > 1) query.addBinKeys(selectBestClass(scores));
    if (scores.length <= 2)
      query.addBinKeys(...scores.map((score) => `SIGN(${score} - ${formatNumberLiteral(threshold)})`));
    // Only the second is binned finely, which determines the first if they are probabilities.
    if (scores.length === 2)
      query.addBinKeys(`ROUND(1e3 * (${scores.join(' + ')}))`, `FLOOR(32 * ${toLogScale(scores[0])})`);
  }
  if (models.some(({ scores }) => scores.length > 2))
    return {
      why: "Scores of three or more classes are reduced to each row's best class",
      isPreserved: needsOnlyLabels,
    };
  const names = [...new Set(models.flatMap(({ scores }) => scores.slice(-1)))];
  assertAtMostTwoModels(names.length);
  const scores = names.map((name) => query.addNumber(name));
  const hasThresholdMetric = THRESHOLD_METRICS.some(hasMetric);
  if (hasThresholdMetric || RANK_METRICS.some(hasMetric))
    for (const [index, score] of scores.entries()) checkTies(query, names[index], score);
  if (scores.length === 1) binScore(query, scores[0], hasThresholdMetric ? THRESHOLD_REFINEMENT : 1);
  if (scores.length < 2) return {};
  binScorePair(query, scores);
  if (RANK_METRICS.some(hasMetric)) checkRankDifference(query, scores);
  return {
    why: "Two models' scores are reduced to a grid",
    isPreserved: ({ name }) => !THRESHOLD_METRICS.includes(name),
  };
};

const formatSquare = (value: string) => `(${value}) * (${value})`;
const toLog1p = (value: string) => `LN(CASE WHEN ${value} > -1 THEN 1 + ${value} END)`;

/** These read nothing but each row's error. */
const ERROR_METRICS = ['rmse', 'mse', 'mae', 'max_error', 'mean_error', 'pinball'];
const LINEAR_METRICS = ['mae', 'mean_error'];
const VARIANCE_METRICS = ['r2', 'explained_variance', 'pearson'];

/** Each per-row loss, with the metrics that are functions of its mean. */
function listLosses(truth: string, predicted: string): [metrics: string[], loss: string][] {
  const error = `${predicted} - ${truth}`;
  return [
    [['rmse', 'mse', ...VARIANCE_METRICS], formatSquare(error)],
    [['mae', 'pinball'], `ABS(${error})`],
    [['mean_error'], error],
    [['mape'], `ABS((${error}) / NULLIF(${truth}, 0))`],
    [['smape'], `COALESCE(ABS(${error}) / NULLIF(ABS(${truth}) + ABS(${predicted}), 0), 0 * (${error}))`],
    [['rmsle'], formatSquare(`${toLog1p(predicted)} - ${toLog1p(truth)}`)],
  ];
}

const binRegression: TaskBinner = ({ truth: truthName, models, partitions, isWeighted, hasMetric }, query) => {
  assertAtMostTwoModels(models.length);
  const truth = query.addNumber(assertColumnNamed(query, 'y_true', truthName));
  const predictions = models.map(({ prediction }) => query.addNumber(assertColumnNamed(query, 'y_pred', prediction)));
  const [first, second] = predictions;
  const checkLoss = (metrics: string[], loss: string) => {
    const metric = metrics.find((name) => hasMetric(name) && (!second || ERROR_METRICS.includes(name)));
    if (metric) checkMeanLoss(query, metric, loss, partitions);
  };
  const losses = predictions.map((predicted) => listLosses(truth, predicted));
  // Bins preserve the mean of a linear loss exactly, and its variance if they preserve that of the squared error.
  const isImplied = ([metric]: string[]) => LINEAR_METRICS.includes(metric) && ['rmse', 'mse'].some(hasMetric);
  for (const [metrics, loss] of losses.flat()) if (!isImplied(metrics)) checkLoss(metrics, loss);
  for (const predicted of predictions) splitAtMaximum(query, `ABS(${predicted} - ${truth})`);
  if (second) {
    binQuantityPair(query, `(${first} - ${truth})`, `(${second} - ${truth})`);
    for (const [index, [metrics, loss]] of losses[0].entries())
      checkLoss(metrics, `(${loss}) - (${losses[1][index][1]})`);
    return {
      why: "Two regressions are reduced to each row's errors",
      isPreserved: ({ name }) => ERROR_METRICS.includes(name),
    };
  }
  binQuantityPair(query, first, truth);
  if (hasMetric('rmsle')) query.addBinKeys(`${first} > -1`, `${truth} > -1`);
  if (VARIANCE_METRICS.some(hasMetric))
    checkLoss(VARIANCE_METRICS, formatSquare(`${truth} - ${query.addOverallMean(truth)}`));
  const keepsMedian = partitions.length === 1 && !isWeighted;
  if (keepsMedian && hasMetric('median_ae')) refineNearMedian(query, `ABS(${first} - ${truth})`);
  const unsupported = ['spearman', 'kendall', ...(keepsMedian ? [] : ['median_ae'])];
  return {
    why: 'Pre-aggregation preserves no ranks, and only the unweighted median of all rows',
    isPreserved: ({ name }) => !unsupported.includes(name),
  };
};

const binScores: TaskBinner = ({ models, partitions }, query) => {
  assertAtMostTwoModels(models.length);
  const scores = models.map(({ scores: [name] }) => query.addNumber(assertColumnNamed(query, 'score', name), true));
  for (const { gold } of models) if (gold !== undefined) query.addKey(gold);
  const [first, second] = scores;
  if (second) binQuantityPair(query, first, second);
  else binScore(query, first);
  // Grades of 0, 0.5 and 1 get a different interval method, so no mean of other scores may equal one of them.
  query.addBinKeys(...scores.flatMap((score) => [`SIGN(${score} - 5e-1)`, `SIGN(${score} - 1)`]));
  for (const value of second ? [...scores, `${first} - ${second}`] : scores)
    checkMeanLoss(query, 'mean', value, partitions);
  return {};
};

export const BINNER_BY_TASK: Record<string, TaskBinner> = {
  classification: binClassification,
  regression: binRegression,
  scores: binScores,
};
