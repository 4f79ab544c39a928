import { isReason, type Reason } from '../../core/reason.ts';
import { allocateColumns } from '../../learners/kernels.ts';
import type { Dataset, Model, Workload } from '../../learners/types.ts';
import type { ValueOrReason } from '../../metric-engine/metric.ts';
import { estimateMean, withRoundingTolerance } from '../../statistics/tests/paired.ts';
import type { Split, Splitter } from '../splits/types.ts';
import { createPredictor, type Fit } from './fitting.ts';
import type { Scorer } from './scoring.ts';

/** One candidate's scores, indexed by split and then by metric. Empty for a subset that was not scored. */
export interface SplitScores {
  train: ValueOrReason[][];
  validation: ValueOrReason[][];
  test: ValueOrReason[][];
  /** Why some split has no predictions. */
  failure?: Reason;
}

/** The concatenated test predictions of all splits. */
export class PredictionPool {
  readonly rows: Int32Array;
  readonly predictions: Float64Array[];
  readonly #starts = [0];

  constructor(testSizes: number[], nClasses: number) {
    for (const size of testSizes) this.#starts.push(this.#starts[this.#starts.length - 1] + size);
    this.rows = new Int32Array(this.#starts[testSizes.length]);
    this.predictions = allocateColumns(Math.max(1, nClasses), this.rows.length);
  }

  put(split: number, rows: Int32Array, predictions: Float64Array[]): void {
    this.rows.set(rows, this.#starts[split]);
    for (let k = 0; k < predictions.length; k++) this.predictions[k].set(predictions[k], this.#starts[split]);
  }

  /** Copies one split from a pool with the same leading splits. */
  copy(split: number, from: PredictionPool): void {
    const [start, end] = [this.#starts[split], this.#starts[split + 1]];
    const predictions = from.predictions.map((column) => column.subarray(start, end));
    this.put(split, from.rows.subarray(start, end), predictions);
  }
}

export interface EvaluationRequest {
  scoring: Scorer;
  trainScores?: boolean;
  pool?: PredictionPool;
}

export type Evaluate = (fit: Fit, splits: Iterable<Split>, requested: EvaluationRequest) => SplitScores;

export function createEvaluator(data: Dataset): Evaluate {
  const predict = createPredictor(data);
  return (fit, splits, { scoring, trainScores, pool }) => {
    const scores: SplitScores = { train: [], validation: [], test: [] };
    const score = (model: Model | Reason, rows: Int32Array, targetPool?: PredictionPool): ValueOrReason[] => {
      const predictions = isReason(model) ? model : predict(model, rows);
      if (isReason(predictions)) {
        scores.failure = predictions;
        return scoring.metrics.map(() => predictions);
      }
      targetPool?.put(scores.test.length, rows, predictions);
      return scoring.score(rows, predictions);
    };
    for (const { train, validation, test } of splits) {
      const model = fit(train);
      if (trainScores) {
        const scoresFromMoments =
          !isReason(model) && model.trainingMoments && scoring.scoreMoments?.(model.trainingMoments());
        scores.train.push(scoresFromMoments || score(model, train.rows()));
      }
      if (validation) scores.validation.push(score(model, validation));
      scores.test.push(score(model, test, pool));
    }
    return scores;
  };
}

/** One metric over the splits, with NaN where it is undefined. */
export function getScoresBySplit(subset: ValueOrReason[][], metric: number): Float64Array {
  const values = new Float64Array(subset.length);
  for (let split = 0; split < subset.length; split++) {
    const outcome = subset[split][metric];
    values[split] = isReason(outcome) || !Number.isFinite(outcome) ? Number.NaN : outcome;
  }
  return values;
}

/** The mean of a metric over the splits where it is defined; NaN if there are none. */
export const averageOverSplits = (subset: ValueOrReason[][], metric: number) =>
  estimateMean(withRoundingTolerance(getScoresBySplit(subset, metric))).value;

export type SplitShape = Omit<Splitter, 'splits'>;

/** The fits and predictions that `evaluate` will request from a learner. */
export function describeWorkload(
  { count, trainRows, testRows, partitions }: SplitShape,
  { scoring, trainScores }: EvaluationRequest,
): Workload {
  const predictedRows = testRows + (trainScores ? trainRows : 0);
  return {
    fits: count,
    trainRows,
    predictedRows,
    predictedRowsGivenMoments: scoring.scoreMoments ? testRows : predictedRows,
    parts: partitions ? 1 + trainRows / testRows : 0,
  };
}
