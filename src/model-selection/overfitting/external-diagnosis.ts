// Diagnoses a model trained outside Holdout, from its training and held-out predictions.
import { allocateFloat64, runInArena } from '../../core/resources/arena.ts';
import type { CostBudget } from '../../core/resources/cost-budget.ts';
import { computeMetricValues } from '../../metric-engine/measure.ts';
import type { Metric, MetricOptions } from '../../metric-engine/metric.ts';
import { subsetView, type View } from '../../metric-engine/view.ts';
import { getRowWeight, subsetDesign } from '../../statistics/resampling/sampling-design.ts';
import type { ClassificationSample } from '../../tasks/classification/sample.ts';
import { isMetricApplicable } from '../../tasks/metric-selection.ts';
import type { RegressionSample } from '../../tasks/regression/sample.ts';
import { getScoresBySplit } from '../training/evaluate.ts';
import { buildSample } from '../training/scoring.ts';
import { createUndefinedDiagnosis, diagnoseFit } from './fit-diagnosis.ts';
import { findDefinedLoss, formatLossName, isUnitRangeLoss, selectLossMetrics, toLosses } from './losses.ts';

type Supervised = View<ClassificationSample | RegressionSample>;

/** Whether the baseline learner could have predicted it. */
export const isSupervised = (view: View): view is Supervised =>
  ['classification', 'regression'].includes(view.sample.task);

/** The held-out rows as the baseline would predict them: the training subset's mean, or its class proportions. */
function buildBaselineView({ sample, design }: Supervised, train: Int32Array, test: Int32Array): Supervised {
  const sums = new Float64Array(sample.task === 'classification' ? sample.classes : 1);
  let total = 0;
  for (const row of train) {
    const weight = getRowWeight(design, row);
    total += weight;
    if (sample.task === 'classification') sums[sample.truth[row]] += weight;
    else sums[0] += weight * sample.truth[row];
  }
  const predictions = Array.from(sums, (sum) => allocateFloat64(test.length).fill(sum / total || 0));
  return { sample: buildSample(sample, test, predictions), design: subsetDesign(design, test) };
}

/** The `diagnosis` table, of one row. A fold that lacks a subset is omitted. */
export function diagnoseExternalModel(
  view: Supervised,
  folds: readonly { train: Int32Array; test: Int32Array }[],
  selectionMetric: Metric,
  options: MetricOptions,
  budget: CostBudget,
) {
  const model = 'model';
  const completeFolds = folds.filter(({ train, test }) => train.length > 0 && test.length > 0);
  const row = ({ fit, ...evidence }: ReturnType<typeof diagnoseFit>, loss?: Metric) => [
    { model, fit, loss: loss ? formatLossName(loss) : null, ...evidence },
  ];
  if (completeFolds.length === 0)
    return row(createUndefinedDiagnosis('missing_side', 'No fold has both training and held-out rows.'));
  const singleRows = !view.design.count && completeFolds.every(({ test }) => test.length === 1);
  const losses = selectLossMetrics(selectionMetric, view.sample.task === 'classification', singleRows).filter(
    (metric) => isMetricApplicable(metric, [view.sample]),
  );
  if (losses.length === 0)
    return row(createUndefinedDiagnosis('undefined_loss', 'Put a metric such as `roc_auc` first in `metrics`.'));

  const scoreOn = (subset: () => Supervised) =>
    runInArena(() => computeMetricValues(subset(), losses, options, budget));
  const scored = completeFolds.map(({ train, test }) => [
    scoreOn(() => subsetView(view, train)),
    scoreOn(() => subsetView(view, test)),
    scoreOn(() => buildBaselineView(view, train, test)),
  ]);
  const subsets = [0, 1, 2].map((subset) => scored.map((fold) => fold[subset]));
  const index = findDefinedLoss(losses, subsets[2]);
  const [train, test, baseline] = subsets.map((subset) => toLosses(losses[index], getScoresBySplit(subset, index)));
  const rowsOn = (subset: 'train' | 'test') => completeFolds.reduce((sum, fold) => sum + fold[subset].length, 0);
  const testOverTrain = rowsOn('test') / rowsOn('train');
  return row(
    diagnoseFit({ train, test, baseline, testOverTrain, isUnitRange: isUnitRangeLoss(losses[index]) }),
    losses[index],
  );
}
