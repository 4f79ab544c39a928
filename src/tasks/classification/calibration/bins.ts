// Bins of probability, for the calibration curve and the calibration error.
import { allocateInt32 } from '../../../core/resources/arena.ts';
import { gatherRows } from '../../../math/arrays.ts';
import { sumByCode } from '../../../math/codes.ts';
import { rankDistinct } from '../../../math/sort.ts';
import { sum } from '../../../math/vectors.ts';

export const binnings = ['quantile', 'uniform'] as const;
export type Binning = (typeof binnings)[number];

/** Gives each row's bin, for the rows' weights. */
export type Binner = (weights: Float64Array) => Int32Array;

function createUniformBinner(score: Float64Array, count: number): Binner {
  const bins = allocateInt32(score.length);
  for (let row = 0; row < bins.length; row++) bins[row] = Math.min(count - 1, Math.floor(score[row] * count));
  return () => bins;
}

/** Bins of equal weight, cut at NumPy's quantiles as in scikit-learn. Equal scores share a bin, so some may be empty. */
function createQuantileBinner(score: Float64Array, count: number): Binner {
  const { codes, levels } = rankDistinct(score);
  return (weights) => {
    const levelWeights = sumByCode({ codes, size: levels.length }, weights);
    // The minimum level weight is treated as one row, whatever the scale of the weights.
    const span =
      sum(levelWeights) -
      levelWeights.reduce((minimum, weight) => (weight > 0 ? Math.min(minimum, weight) : minimum), Infinity);
    const binOfLevel = allocateInt32(levels.length);
    for (let level = 0, below = 0; level < levels.length; below += levelWeights[level++]) {
      if (below > 0) binOfLevel[level] = Math.min(count - 1, Math.max(0, Math.ceil((below * count) / span - 1e-9) - 1));
    }
    return gatherRows(binOfLevel, codes);
  };
}

export const createBinner = (score: Float64Array, count: number, binning: Binning) =>
  (binning === 'uniform' ? createUniformBinner : createQuantileBinner)(score, count);

/** The points of a calibration curve. A bin of equal weight reaches from its lowest score to its highest. */
export function computeCalibrationCurve(
  score: Float64Array,
  isEvent: (row: number) => boolean,
  weights: Float64Array,
  count: number,
  binning: Binning = 'quantile',
) {
  const [support, scores, events] = [new Float64Array(count), new Float64Array(count), new Float64Array(count)];
  const [lowest, highest] = [new Float64Array(count).fill(1), new Float64Array(count)];
  const bins = createBinner(score, count, binning)(weights);
  for (let row = 0; row < bins.length; row++) {
    const [bin, weight] = [bins[row], weights[row]];
    if (weight === 0) continue;
    support[bin] += weight;
    scores[bin] += weight * score[row];
    if (isEvent(row)) events[bin] += weight;
    lowest[bin] = Math.min(lowest[bin], score[row]);
    highest[bin] = Math.max(highest[bin], score[row]);
  }
  return [...support.keys()]
    .filter((bin) => support[bin] > 0)
    .map((bin) => ({
      bin_lower: binning === 'uniform' ? bin / count : lowest[bin],
      bin_upper: binning === 'uniform' ? (bin + 1) / count : highest[bin],
      support: support[bin],
      mean_score: scores[bin] / support[bin],
      observed_rate: events[bin] / support[bin],
    }));
}
