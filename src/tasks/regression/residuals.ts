import { runInArena } from '../../core/resources/arena.ts';
import { gatherRows } from '../../math/arrays.ts';
import { argsort } from '../../math/sort.ts';
import type { Sample } from '../../metric-engine/sample.ts';
import { createPairMomentsSummarizer } from '../../metric-engine/summarizers/moments.ts';
import type { View } from '../../metric-engine/view.ts';
import { computeBinWeights, sumWeights } from '../../statistics/resampling/sampling-design.ts';
import type { RegressionSample } from './sample.ts';

const MAX_BINS = 20;
const MIN_ROWS_PER_BIN = 5;

/** The errors in bins of about equal weight along the prediction. Equal predictions share a bin. */
export const computeResidualCurve = (view: View<Sample & Omit<RegressionSample, 'task'>>, maxPoints: number) =>
  runInArena(() => binResiduals(view, maxPoints));

function binResiduals(view: View<Sample & Omit<RegressionSample, 'task'>>, maxPoints: number) {
  const { predicted } = view.sample;
  const bins = Math.min(maxPoints, MAX_BINS, Math.ceil(predicted.length / MIN_ROWS_PER_BIN));
  const order = argsort(predicted);
  const weights = computeBinWeights(view.design, { size: order.length });
  const total = sumWeights(view.design);
  const parts: Int32Array[] = [];
  for (let end = 0, start = 0, cumulativeWeight = 0; end < order.length;) {
    cumulativeWeight += weights[order[end++]];
    const isFull = parts.length < bins - 1 && cumulativeWeight >= (total * (parts.length + 1)) / bins;
    if (end < order.length && !(isFull && predicted[order[end]] > predicted[order[end - 1]])) continue;
    parts.push(order.subarray(start, end));
    start = end;
  }
  const curve = parts.map((rows) => {
    const [truth, prediction] = [view.sample.truth, predicted].map((column) => gatherRows(column, rows));
    const binWeights = gatherRows(weights, rows);
    const moments = createPairMomentsSummarizer(truth, prediction).summarize(binWeights);
    return {
      support: moments.total,
      mean_prediction: moments.meanY,
      mean_truth: moments.meanX,
      mean_error: moments.meanGap,
      sd_error: Math.sqrt(moments.varianceGap),
    };
  });
  return curve.filter((bin) => Object.values(bin).every(Number.isFinite));
}
