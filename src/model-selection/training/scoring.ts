// Adapts a learner's predictions to the metric engine.

import { isReason } from '../../core/reason.ts';
import { runInArena } from '../../core/resources/arena.ts';
import { CostBudget } from '../../core/resources/cost-budget.ts';
import type { Warnings } from '../../core/warnings.ts';
import type { TrainingFit } from '../../learners/types.ts';
import { gatherRows } from '../../math/arrays.ts';
import { clamp } from '../../math/vectors.ts';
import { computeMetricValues } from '../../metric-engine/measure.ts';
import type { Metric, MetricOptions, ValueOrReason } from '../../metric-engine/metric.ts';
import type { MomentsSummary } from '../../metric-engine/summarizers/moments.ts';
import { findArgmaxClasses } from '../../tasks/classification/input/classifier-output.ts';
import type { ClassificationSample } from '../../tasks/classification/sample.ts';
import { createRegressionSummarizer as regressionMoments } from '../../tasks/regression/metrics.ts';
import type { RegressionSample } from '../../tasks/regression/sample.ts';

/** What is to be predicted. */
export type Target =
  | Pick<ClassificationSample, 'task' | 'classes' | 'positive' | 'unordered' | 'truth'>
  | Pick<RegressionSample, 'task' | 'truth'>;

export interface Scorer {
  metrics: Metric[];
  /** `predictions` is one column of values, or one of probabilities for each class. */
  score(rows: Int32Array, predictions: Float64Array[], warnings?: Warnings): ValueOrReason[];
  /** Present when every metric can be computed from the moments of a fit. */
  scoreMoments?(moments: TrainingFit): ValueOrReason[];
}

export function buildSample(
  target: Target,
  rows: Int32Array,
  predictions: Float64Array[],
): ClassificationSample | RegressionSample {
  if (target.task === 'regression') {
    return { task: 'regression', truth: gatherRows(target.truth, rows), predicted: predictions[0] };
  }
  const { classes, positive, unordered } = target;
  return {
    task: 'classification',
    classes,
    positive,
    unordered,
    truth: gatherRows(target.truth, rows),
    predicted: findArgmaxClasses(predictions),
    score: positive === undefined ? undefined : predictions[positive],
    scores: predictions,
    probabilities: true,
  };
}

/** The summary that a pass over the training rows would give. Their mean matters to no metric. */
class TrainingSummary implements MomentsSummary {
  readonly total = 1;
  readonly meanX = 0;
  readonly meanY = 0;
  readonly meanGap = 0;
  readonly varianceX: number;
  readonly varianceY: number;
  readonly varianceGap: number;
  readonly covariance: number;
  readonly #moments: TrainingFit;

  constructor(moments: TrainingFit) {
    this.varianceX = moments.truthVariance;
    this.varianceY = moments.predictedVariance;
    this.varianceGap = moments.errorVariance;
    this.covariance = moments.covariance;
    this.#moments = moments;
  }

  get meanAbsoluteGap(): number {
    return this.#moments.meanAbsoluteError();
  }
}

export function createScorer(target: Target, metrics: Metric[], options: MetricOptions): Scorer {
  // Scoring is counted before the first fit, so here it has no limit.
  const budget = new CostBudget();
  const scoreMoments = (moments: TrainingFit) => {
    const summary = new TrainingSummary(moments);
    return metrics.map((metric) => {
      const value = metric.value(summary, options);
      return isReason(value) ? value : clamp(value, metric.range[0], metric.range[1]);
    });
  };
  return {
    metrics,
    score: (rows, predictions, warnings) =>
      runInArena(() =>
        computeMetricValues(
          { sample: buildSample(target, rows, predictions), design: { rows: rows.length } },
          metrics,
          options,
          budget,
          warnings,
        ),
      ),
    scoreMoments: metrics.every(({ summary }) => summary === regressionMoments) ? scoreMoments : undefined,
  };
}
