// A classifier's curves and best thresholds, for the positive class or for each class against the rest.

import { runInArena } from '../../../core/resources/arena.ts';
import type { MetricOptions } from '../../../metric-engine/metric.ts';
import type { View } from '../../../metric-engine/view.ts';
import { computeBinWeights } from '../../../statistics/resampling/sampling-design.ts';
import type { Label } from '../../../table/types.ts';
import { computeCalibrationCurve } from '../calibration/bins.ts';
import type { ClassificationSample } from '../sample.ts';
import { buildLayoutFromScores } from './block-layout.ts';
import {
  type Blocks,
  type Cutoff,
  computeThresholds,
  findBestCutoff,
  sumClassWeights,
  visitCutoffs,
} from './blocks.ts';

/** At most `maxPoints` cutoffs, including the first and last, evenly spaced in `progress`, which increases to 1. */
function selectCutoffs(
  blocks: Blocks,
  maxPoints: number,
  progress: (cut: Cutoff) => number,
  keep: (cut: Cutoff) => boolean,
): Cutoff[] {
  let candidates = 0;
  let last: Cutoff | undefined;
  visitCutoffs(blocks, (cut) => {
    if (!keep(cut)) return;
    candidates++;
    last = cut;
  });
  const cuts: Cutoff[] = [];
  let reached = -1;
  visitCutoffs(blocks, (cut) => {
    const step = Math.min(maxPoints - 2, Math.floor(progress(cut) * (maxPoints - 1)));
    if (!keep(cut) || (candidates > maxPoints && step <= reached && cut.binCount !== last?.binCount)) return;
    reached = step;
    cuts.push(cut);
  });
  return cuts;
}

function computeClassCurves(
  view: View<ClassificationSample>,
  score: Float64Array,
  code: number,
  maxPoints: number,
  { cost_matrix, bins, binning }: MetricOptions,
) {
  const { sample, design } = view;
  const costs = sample.classes === 2 && cost_matrix;
  const rowWeights = computeBinWeights(design, { size: design.rows });
  const calibration = sample.probabilities
    ? runInArena(() => computeCalibrationCurve(score, (row) => sample.truth[row] === code, rowWeights, bins, binning))
    : [];
  const { bins: scoreBins, tied } = buildLayoutFromScores(score, sample.truth, code, false);
  const blocks = { tied, weights: computeBinWeights(design, scoreBins) };
  const [positives, negatives] = sumClassWeights(blocks);
  const lowest = computeThresholds(score, scoreBins, rowWeights);
  const total = positives + negatives;
  const getRecall = (cut: Cutoff) => cut.truePositives / positives;
  const getFpr = (cut: Cutoff) => cut.falsePositives / negatives;
  const countFlagged = (cut: Cutoff) => cut.truePositives + cut.falsePositives;
  const hasBoth = positives > 0 && negatives > 0;
  const selectAlong = (progress: (cut: Cutoff) => number, keep: (cut: Cutoff) => boolean) =>
    hasBoth ? selectCutoffs(blocks, maxPoints, progress, keep) : [];
  const corners = selectAlong(
    (cut) => (getRecall(cut) + getFpr(cut)) / 2,
    () => true,
  );
  const flagging = (cut: Cutoff) => countFlagged(cut) > 0;

  const objectives: Record<string, (truePositives: number, falsePositives: number) => number> = {
    f1: (truePositives, falsePositives) => (2 * truePositives) / (truePositives + falsePositives + positives),
    youden: (truePositives, falsePositives) => truePositives / positives - falsePositives / negatives,
  };
  if (costs) {
    const [ofPositive, ofNegative] = [costs[code], costs[1 - code]];
    objectives.cost = (truePositives, falsePositives) =>
      -(
        truePositives * ofPositive[code] +
        (positives - truePositives) * ofPositive[1 - code] +
        falsePositives * ofNegative[code] +
        (negatives - falsePositives) * ofNegative[1 - code]
      ) / total;
  }
  return {
    roc: corners.map((cut) => ({ threshold: lowest[cut.binCount], fpr: getFpr(cut), tpr: getRecall(cut) })),
    precision_recall: selectAlong(getRecall, flagging).map((cut) => ({
      threshold: lowest[cut.binCount],
      recall: getRecall(cut),
      precision: cut.truePositives / countFlagged(cut),
    })),
    gains: corners.filter(flagging).map((cut) => ({
      threshold: lowest[cut.binCount],
      flagged: countFlagged(cut) / total,
      recall: getRecall(cut),
      lift: (getRecall(cut) * total) / countFlagged(cut),
    })),
    calibration,
    thresholds: Object.entries(hasBoth ? objectives : {}).map(([criterion, objective]) => {
      const cut = findBestCutoff(blocks, objective);
      const value = criterion === 'cost' ? 0 - cut.merit : cut.merit;
      return {
        criterion,
        threshold: lowest[cut.binCount],
        value,
        recall: getRecall(cut),
        fpr: getFpr(cut),
        flagged: countFlagged(cut) / total,
        in_sample: true,
      };
    }),
  };
}

export function computeClassifierCurves(
  view: View<ClassificationSample>,
  labels: readonly Label[],
  maxPoints: number,
  options: MetricOptions,
) {
  const { score, scores = [], positive } = view.sample;
  const scored = score && positive !== undefined ? [[positive, score] as const] : [...scores.entries()];
  const each = scored.map(([code, column]) =>
    runInArena(() => computeClassCurves(view, column, code, maxPoints, options)),
  );
  const stacked = <Row>(getRows: (curves: (typeof each)[number]) => Row[]) =>
    each.flatMap((curves, i) => getRows(curves).map((row) => ({ class: labels[scored[i][0]], ...row })));
  return {
    roc: stacked(({ roc }) => roc),
    precision_recall: stacked(({ precision_recall }) => precision_recall),
    calibration: stacked(({ calibration }) => calibration),
    gains: stacked(({ gains }) => gains),
    thresholds: stacked(({ thresholds }) => thresholds),
  };
}
