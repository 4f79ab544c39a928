import { isReason } from '../../core/reason.ts';
import type { Metric, ValueOrReason } from '../../metric-engine/metric.ts';
import { metricsByTask } from '../../tasks/registry.ts';

/** Metrics that judge the whole classifier. A constant guess can be perfect on the others, such as recall. */
const OVERALL_METRIC_PATTERN = /^(balanced_accuracy|f1.*|fbeta|jaccard|cohen_kappa|roc_auc.*|average_precision)$/;

/**
 * The metrics that a diagnosis may use as its loss, in order of preference: the selection metric if suitable, then the
 * error rate. Regression always uses the squared error.
 */
export function selectLossMetrics(selectionMetric: Metric, classification: boolean, singleRowTests: boolean): Metric[] {
  const named = (name: string) =>
    metricsByTask[classification ? 'classification' : 'regression'].filter((metric) => metric.name === name);
  if (!classification) return named('mse');
  // A mean of losses, such as the log loss, makes sense even on a test subset of one row.
  const isSuitable =
    selectionMetric.mean?.of === 'values' || (!singleRowTests && OVERALL_METRIC_PATTERN.test(selectionMetric.name));
  return [...(isSuitable ? [selectionMetric] : []), ...named('error_rate')];
}

export const formatLossName = ({ name, better }: Metric) => (better === 'higher' ? `1 - ${name}` : name);

export const isUnitRangeLoss = ({ range }: Metric) => range[1] === 1;

export const toLosses = ({ better }: Metric, scores: Float64Array) =>
  better === 'higher' ? scores.map((score) => 1 - score) : scores;

/** The first of `losses` that the baseline has on some split. */
export function findDefinedLoss(losses: Metric[], baseline: ValueOrReason[][]): number {
  const index = losses.findIndex((_, i) => baseline.some((outcomes) => !isReason(outcomes[i])));
  return Math.max(0, index);
}
