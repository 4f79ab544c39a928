// Row weights in descending order of score, in the blocks of `block-layout.ts`.

import { allocateFloat64 } from '../../../core/resources/arena.ts';
import type { EncodedColumn } from '../../../math/codes.ts';
import type { MetricOptions, Summarizer, SummarizerContext, ValueOrReason } from '../../../metric-engine/metric.ts';
import { assertDefined } from '../../../metric-engine/sample.ts';
import type { ClassificationSample } from '../sample.ts';
import { buildBlockLayout, orderByScore } from './block-layout.ts';

/**
 * Block b has positives in bin 2b and negatives in bin 2b + 1. They share a score if `tied`; otherwise the negatives
 * score lower.
 */
export interface Blocks {
  weights: Float64Array;
  tied: Uint8Array;
}

/** Blocks that also give the threshold that flags a given number of bins. */
export interface ScoredBlocks extends Blocks {
  thresholdAt(bins: number): number;
}

/**
 * Thresholds indexed by the number of flagged bins: the lowest flagged score, or for 0 the next float above the
 * maximum.
 */
export function computeThresholds(
  score: Float64Array,
  { codes, size }: EncodedColumn,
  rowWeights?: Float64Array,
): Float64Array {
  const lowest = allocateFloat64(size + 1).fill(Number.POSITIVE_INFINITY);
  let highest = Number.NEGATIVE_INFINITY;
  for (let row = 0; row < score.length; row++) {
    if (rowWeights?.[row] !== 0) lowest[codes[row] + 1] = Math.min(lowest[codes[row] + 1], score[row]);
    highest = Math.max(highest, score[row]);
  }
  lowest[0] = Math.min(Number.MAX_VALUE, highest + (Math.abs(highest) || 1) * Number.EPSILON);
  for (let bin = 1; bin <= size; bin++) lowest[bin] = Math.min(lowest[bin], lowest[bin - 1]);
  return lowest;
}

const sortSampleByScore = ({ score, truth, positive }: ClassificationSample) =>
  orderByScore(assertDefined(score), truth, assertDefined(positive));

const defineBlockSummarizer =
  (mergePositives: boolean) =>
  (
    sample: ClassificationSample,
    _options: MetricOptions,
    { shared }: SummarizerContext<ClassificationSample>,
  ): Summarizer<ScoredBlocks> => {
    const { bins, tied } = buildBlockLayout(shared(sortSampleByScore), mergePositives);
    const thresholdAt = (flagged: number) => computeThresholds(assertDefined(sample.score), bins)[flagged];
    return { bins, summarize: (weights) => ({ weights, tied, thresholdAt }) };
  };

/** Keeps the corners of the ROC curve. */
export const createRocSummarizer = defineBlockSummarizer(true);

/** Keeps every score of a positive, since precision changes at each. */
export const createPrecisionSummarizer = defineBlockSummarizer(false);

export function sumClassWeights({ weights }: Blocks): [positives: number, negatives: number] {
  let positives = 0;
  let negatives = 0;
  for (let bin = 0; bin < weights.length; bin += 2) {
    positives += weights[bin];
    negatives += weights[bin + 1];
  }
  return [positives, negatives];
}

/** The fraction of concordant positive-negative pairs; ties count half. */
export function computeRocAuc({ weights, tied }: Blocks): ValueOrReason {
  let positives = 0;
  let negatives = 0;
  let wins = 0;
  for (let block = 0; block < tied.length; block++) {
    const positiveWeight = weights[2 * block];
    const negativeWeight = weights[2 * block + 1];
    positives += positiveWeight;
    negatives += negativeWeight;
    wins += negativeWeight * (positives - 0.5 * tied[block] * positiveWeight);
  }
  return positives > 0 && negatives > 0 ? wins / positives / negatives : 'one_class';
}

/** The placements of DeLong, DeLong and Clarke-Pearson (1988), minus the AUC and divided by the class weight. */
export function computeAucInfluence(blocks: Blocks): Float64Array {
  const { weights, tied } = blocks;
  const [positives, negatives] = sumClassWeights(blocks);
  const area = Number(computeRocAuc(blocks));
  const influence = allocateFloat64(weights.length);
  let positivesAbove = 0;
  let negativesAbove = 0;
  for (let block = 0; block < tied.length; block++) {
    const [positiveWeight, negativeWeight, half] = [weights[2 * block], weights[2 * block + 1], 0.5 * tied[block]];
    positivesAbove += positiveWeight;
    influence[2 * block] = (1 - (negativesAbove + half * negativeWeight) / negatives - area) / positives;
    influence[2 * block + 1] = ((positivesAbove - half * positiveWeight) / positives - area) / negatives;
    negativesAbove += negativeWeight;
  }
  return influence;
}

/** A threshold, identified by the number of leading bins that it flags. */
export interface Cutoff {
  binCount: number;
  truePositives: number;
  falsePositives: number;
}

/** Visits every threshold that flags more weight than the one before, from one that flags nothing. */
export function visitCutoffs({ weights, tied }: Blocks, visit: (cut: Cutoff) => void): void {
  let truePositives = 0;
  let falsePositives = 0;
  visit({ binCount: 0, truePositives, falsePositives });
  for (let block = 0; block < tied.length; block++) {
    const positiveWeight = weights[2 * block];
    const negativeWeight = weights[2 * block + 1];
    truePositives += positiveWeight;
    if (positiveWeight > 0 && !(tied[block] && negativeWeight > 0))
      visit({ binCount: 2 * block + 1, truePositives, falsePositives });
    falsePositives += negativeWeight;
    if (negativeWeight > 0) visit({ binCount: 2 * block + 2, truePositives, falsePositives });
  }
}

/** The highest threshold that maximizes `objective`. */
export function findBestCutoff(
  blocks: Blocks,
  objective: (truePositives: number, falsePositives: number) => number,
): Cutoff & { merit: number } {
  const best = { binCount: 0, truePositives: 0, falsePositives: 0, merit: Number.NEGATIVE_INFINITY };
  visitCutoffs(blocks, ({ binCount: bins, truePositives, falsePositives }) => {
    const merit = objective(truePositives, falsePositives);
    if (!(merit > best.merit)) return;
    best.binCount = bins;
    best.truePositives = truePositives;
    best.falsePositives = falsePositives;
    best.merit = merit;
  });
  return best;
}

export const isPositiveBin = (bin: number) => (bin & 1) === 0;
export const isNegativeBin = (bin: number) => (bin & 1) === 1;
