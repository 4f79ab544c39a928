import type { Context } from '../../core/context.ts';
import { createValidationError } from '../../core/problem.ts';
import { allocateFloat64 } from '../../core/resources/arena.ts';
import { assertWithinLimit } from '../../core/resources/limits.ts';
import {
  compareNumericPredictions,
  countDifferingRows,
  type PredictionChange,
} from '../../metric-engine/prediction-changes.ts';
import { MIN_RELIABLE_COUNT } from '../../metric-engine/small-sample-warnings.ts';
import type { View } from '../../metric-engine/view.ts';
import {
  computeBinWeights,
  type SamplingDesign,
  withUnitWeights,
} from '../../statistics/resampling/sampling-design.ts';
import { defineTask, type MetricSelection } from '../task.ts';
import { calibrationError } from './calibration/expected-error.ts';
import { calibrationLineMetrics } from './calibration/slope-intercept.ts';
import { computeClassifierCurves } from './curves/curves.ts';
import { getPositiveLabel } from './input/classes.ts';
import { readClassifiers } from './input/read-classifiers.ts';
import { labelMetrics } from './metrics/label-metrics.ts';
import { operatingPointMetrics } from './metrics/operating-points.ts';
import { probabilityMetrics } from './metrics/probability-metrics.ts';
import { DEFAULT_TOP_K, scoreMetrics } from './metrics/score-metrics.ts';
import { weightedKappas } from './metrics/weighted-kappa.ts';
import { buildClassReport } from './per-class.ts';
import { classificationRequirements, SCORE_REQUIREMENTS } from './requirements.ts';
import type { ClassificationSample } from './sample.ts';
import { curves, details, echo, modelParameters, parameters } from './schema.ts';

const CURVE_COST_PER_ROW = 150;
const VALUES_PER_POINT = 14;

function validateCurveRequest(
  { sample, design }: View<ClassificationSample>,
  maxPoints: number,
  { budget, limits }: Context,
) {
  if (!(sample.score ?? sample.scores)) {
    const detail = '`curves` needs `y_score` (and `pos_label`, for one column of scores).';
    throw createValidationError('unused_parameter', detail, { parameter: 'curves' });
  }
  if (sample.conflictError) throw sample.conflictError;
  const lines = sample.score ? 1 : sample.classes;
  const maxAllowedPoints = Math.floor(limits.outputCells.max / lines / VALUES_PER_POINT);
  assertWithinLimit(limits, 'outputCells', Math.min(maxPoints, design.rows) * lines * VALUES_PER_POINT, {
    parameter: 'max_points',
    hint: `Set \`max_points\` to at most ${maxAllowedPoints}.`,
  });
  budget.spend(CURVE_COST_PER_ROW * design.rows * lines, 'Omit `curves`, or send fewer rows.');
}

function resolveMetricOptions({ metrics, options }: MetricSelection, samples: readonly ClassificationSample[]): void {
  const [{ classes }, costs, location] = [samples[0], options.cost_matrix, { parameter: 'cost_matrix' }];
  if (costs && (costs.length !== classes || costs.some((row) => row.length !== classes))) {
    const detail = `\`cost_matrix\` must have ${classes} rows of ${classes} costs: a row for each true class, in the order of \`classes\`.`;
    throw createValidationError('invalid_parameter', detail, location);
  }
  const misfit = samples.find((sample) => sample.conflictError)?.conflictError;
  for (const { name, needs = [], options: read = [] } of metrics) {
    if (read.includes('cost_matrix') && !costs)
      throw createValidationError('missing_parameter', `\`${name}\` needs \`cost_matrix\`.`, location);
    if (read.includes('k')) options.k ??= DEFAULT_TOP_K;
    if (misfit && needs.some((need) => SCORE_REQUIREMENTS.includes(need))) throw misfit;
  }
}

/** By labels where both models have them. Where only one has a score for each class, by that of the positive class. */
function measureChange(a: ClassificationSample, b: ClassificationSample, design: SamplingDesign): PredictionChange {
  const [scoresA, scoresB] =
    a.score && b.score ? [[a.score], [b.score]] : a.scores && b.scores ? [a.scores, b.scores] : [[], []];
  if (!a.predicted || !b.predicted) return compareNumericPredictions(scoresA, scoresB, design);
  const rows = countDifferingRows([a.predicted], [b.predicted], design);
  return { rows, isSameModel: rows === 0 && compareNumericPredictions(scoresA, scoresB, design).isSameModel };
}

export default defineTask({
  name: 'classification',
  parameters,
  modelParameters,
  outputs: ['y_pred', 'y_score'],
  byName: ({ threshold }) => (threshold === undefined ? ['y_true', 'y_pred', 'y_score'] : ['y_true', 'y_score']),
  async read(request, models, source, context) {
    const { classes, ...read } = await readClassifiers(request, models, source, context);
    return {
      ...read,
      echo: () => ({ classes: classes.labels, pos_label: getPositiveLabel(classes) }),
      details: (view, { metrics }) =>
        view.sample.predicted ? buildClassReport(view, classes.labels, metrics, context.warnings) : {},
      curves(view, { options }, maxPoints) {
        validateCurveRequest(view, maxPoints, context);
        return computeClassifierCurves(view, classes.labels, maxPoints, options);
      },
    };
  },
  metrics: [
    ...labelMetrics,
    ...weightedKappas,
    ...scoreMetrics,
    ...operatingPointMetrics,
    ...probabilityMetrics,
    calibrationError,
    ...calibrationLineMetrics,
  ],
  primary: ['cost', 'roc_auc', 'roc_auc_ovr', 'accuracy'],
  needs: classificationRequirements,
  resolveOptions: resolveMetricOptions,
  echo,
  details,
  curves,
  curveOptions: ['cost_matrix', 'bins', 'binning'],
  changed: measureChange,
  itemScores: ({ truth, predicted }) =>
    predicted && { values: allocateFloat64(truth.length).map((_, row) => +(predicted[row] === truth[row])) },
  warnIfSmallSample({ sample, design }, { warnings }) {
    const sizes = computeBinWeights(withUnitWeights(design), { codes: sample.truth, size: sample.classes });
    const rare = sizes.filter((size) => size > 0 && size < MIN_RELIABLE_COUNT).length;
    if (rare === 0) return;
    const subject = rare === 1 ? 'One class has' : `${rare} classes have`;
    warnings.add(
      'rare_class',
      `${subject} fewer than ${MIN_RELIABLE_COUNT} rows, so metrics that depend on each class are imprecise.`,
    );
  },
});
