import type { Context } from '../core/context.ts';
import { isReason, type Reason } from '../core/reason.ts';
import { findArgmaxClasses } from '../tasks/classification/input/classifier-output.ts';
import type { Setup } from './cross-validation/study.ts';
import { estimateSplitCost } from './training/cost.ts';
import { createPredictor, planFitting } from './training/fitting.ts';

/** Votes need one counter per row and class, so long tables are processed in chunks. */
const CHUNK_ROWS = 1024;

type Values = Float64Array | Int32Array;

interface LossComponents {
  loss: number;
  bias: number;
  variance: number;
}

type LossTotals = LossComponents & { n: number };

const createEmptyTotals = (): LossTotals => ({ loss: 0, bias: 0, variance: 0, n: 0 });

/** Accumulates each row's predictions over training rounds. */
interface LossAccumulator {
  add(row: number, prediction: number): void;
  /** The components of one row's loss, given its number of predictions. */
  getComponents(row: number, count: number): LossComponents;
}

/** Squared loss: the mean prediction's squared error (noise included) plus the variance about it. By Welford's update. */
function createSquaredLossAccumulator(y: Values, counts: Int32Array): LossAccumulator {
  const means = new Float64Array(y.length);
  const squares = new Float64Array(y.length);
  return {
    add(row, prediction) {
      const error = prediction - y[row];
      const step = error - means[row];
      means[row] += step / counts[row];
      squares[row] += step * (error - means[row]);
    },
    getComponents(row, count) {
      const [bias, variance] = [means[row] ** 2, squares[row] / count];
      return { loss: bias + variance, bias, variance };
    },
  };
}

/**
 * 0-1 loss (Domingos 2000): bias is whether the modal prediction is wrong, and variance is how often a round differs
 * from it.
 */
function createZeroOneLossAccumulator(y: Values, nClasses: number): LossAccumulator {
  const votes = new Int32Array(y.length * nClasses);
  return {
    add(row, prediction) {
      votes[row * nClasses + prediction]++;
    },
    getComponents(row, count) {
      const offset = row * nClasses;
      let main = 0;
      for (let k = 1; k < nClasses; k++) if (votes[offset + k] > votes[offset + main]) main = k;
      return {
        loss: 1 - votes[offset + y[row]] / count,
        bias: Number(main !== y[row]),
        variance: 1 - votes[offset + main] / count,
      };
    },
  };
}

class Decomposition {
  readonly #counts: Int32Array;
  readonly #accumulator: LossAccumulator;

  constructor(y: Values, nClasses: number) {
    this.#counts = new Int32Array(y.length);
    this.#accumulator =
      nClasses > 0 ? createZeroOneLossAccumulator(y, nClasses) : createSquaredLossAccumulator(y, this.#counts);
  }

  /** One round's predictions for `rows`, by default all. */
  add(predictions: Values, rows?: Int32Array): void {
    for (let i = 0; i < predictions.length; i++) {
      const row = rows ? rows[i] : i;
      this.#counts[row]++;
      this.#accumulator.add(row, predictions[i]);
    }
  }

  /** Adds the rows with at least two predictions, the minimum for a variance. */
  addTo(sums: LossTotals): LossTotals {
    this.#counts.forEach((count, row) => {
      if (count < 2) return;
      const { loss, bias, variance } = this.#accumulator.getComponents(row, count);
      sums.loss += loss;
      sums.bias += bias;
      sums.variance += variance;
      sums.n++;
    });
    return sums;
  }
}

function averageLossComponents({ loss, bias, variance, n }: LossTotals, failure?: Reason) {
  const reason = failure ?? (n === 0 ? 'too_few_rounds' : Number.isFinite(loss) ? null : 'overflow');
  const mean = (sum: number) => (reason ? null : sum / n);
  return { loss: mean(loss), bias: mean(bias), variance: mean(variance), n, reason } as const;
}

/** Decomposes the loss of user-supplied predictions: values, or class codes below `nClasses`. */
export function decomposeRounds(y: Values, rounds: Values[], nClasses: number) {
  const sums = createEmptyTotals();
  for (let start = 0; start < y.length; start += CHUNK_ROWS) {
    const sliceChunk = (values: Values) => values.subarray(start, start + CHUNK_ROWS);
    const decomposition = new Decomposition(sliceChunk(y), nClasses);
    for (const predictions of rounds) decomposition.add(sliceChunk(predictions));
    decomposition.addTo(sums);
  }
  return averageLossComponents(sums);
}

/** Each round trains on a bootstrap sample, and predicts the rows that it left out. */
export function decomposeCandidates(setup: Setup, context: Context) {
  const { data, plan, population, splitter } = setup;
  const { count, trainRows, testRows } = splitter;
  const load = { fits: count, trainRows, predictedRows: testRows, predictedRowsGivenMoments: testRows, parts: 0 };
  const candidateCost = estimateSplitCost(plan, population, splitter) + count * testRows * (10 + 3 * data.nClasses);
  const hint = 'Use fewer rows, features, `n_splits` or candidates.';
  const { candidates, eachFit } = planFitting(setup, [load], { once: 0, each: candidateCost }, hint, context);
  const predict = createPredictor(data);
  const parts = eachFit((fit) => {
    const decomposition = new Decomposition(data.y, data.nClasses);
    for (const { train, test } of splitter.splits()) {
      const model = fit(train);
      const predictions = isReason(model) ? model : predict(model, test);
      if (isReason(predictions)) return averageLossComponents(createEmptyTotals(), predictions);
      decomposition.add(data.nClasses > 0 ? findArgmaxClasses(predictions) : predictions[0], test);
    }
    return averageLossComponents(decomposition.addTo(createEmptyTotals()));
  });
  return { candidates, parts };
}
