// Means over labels of a metric of each label's own scores.
import { allocateFloat64, allocateInt32, runInArena } from '../../core/resources/arena.ts';
import { sumByCode } from '../../math/codes.ts';
import { sum } from '../../math/vectors.ts';
import { always, defineMetric, type Summarizer, UNIT_RANGE, type ValueOrReason } from '../../metric-engine/metric.ts';
import { assertDefined } from '../../metric-engine/sample.ts';
import {
  type IntervalContext,
  type IntervalMethod,
  withBiasAllowance,
} from '../../statistics/intervals/interval-method.ts';
import { createBoundedTInterval } from '../../statistics/intervals/student.ts';
import { buildLayoutFromScores } from '../classification/curves/block-layout.ts';
import { type Blocks, computeAucInfluence, computeRocAuc, sumClassWeights } from '../classification/curves/blocks.ts';
import { computeAveragePrecision, computeAveragePrecisionInfluence } from '../classification/metrics/score-metrics.ts';
import type { MultilabelSample } from './sample.ts';

interface LabelMean {
  mean: ValueOrReason;
  /** The labels that have rows of both kinds. */
  scored: Blocks[];
  influence(): Float64Array;
}

function buildLabelIndicator({ set, truth: { starts, items } }: MultilabelSample, label: number): Int32Array {
  const indicator = allocateInt32(set.length);
  for (let row = 0; row < set.length; row++) {
    for (let at = starts[set[row]]; at < starts[set[row] + 1]; at++) indicator[row] |= +(items[at] === label);
  }
  return indicator;
}

const hasBothClasses = (blocks: Blocks) => !sumClassWeights(blocks).includes(0);

const defineMacroSummarizer =
  (
    valueIn: (blocks: Blocks) => ValueOrReason,
    influenceIn: (blocks: Blocks) => Float64Array,
    mergePositives: boolean,
  ) =>
  (sample: MultilabelSample): Summarizer<LabelMean> => {
    const rows = sample.set.length;
    const layouts = assertDefined(sample.scores).map((score, label) =>
      runInArena(() => buildLayoutFromScores(score, buildLabelIndicator(sample, label), 1, mergePositives)),
    );
    const isDefined = ({ bins: { codes } }: (typeof layouts)[number]) => codes.some((bin) => bin % 2 !== codes[0] % 2);
    const skippedCount = layouts.filter((layout) => !isDefined(layout)).length;
    const message = `${skippedCount} of the ${layouts.length} labels are on every row or on none, so means of scores exclude them.`;
    return {
      bins: { size: rows },
      cost: { summary: 3 * layouts.length * rows },
      caveat: skippedCount > 0 ? { code: 'class_never_true', message } : undefined,
      summarize(weights) {
        const scored = layouts
          .map(({ bins, tied }) => ({ codes: bins.codes, tied, weights: sumByCode(bins, weights) }))
          .filter(hasBothClasses);
        function influence(): Float64Array {
          const slopes = allocateFloat64(rows);
          for (const blocks of scored) {
            const binInfluence = influenceIn(blocks);
            for (let row = 0; row < rows; row++) slopes[row] += binInfluence[blocks.codes[row]] / scored.length;
          }
          return slopes;
        }
        const total = scored.reduce((all, blocks) => all + Number(valueIn(blocks)), 0);
        return { mean: scored.length > 0 ? total / scored.length : 'one_class', scored, influence };
      },
    };
  };

const macroInterval = createBoundedTInterval<LabelMean>(
  ({ summary, effectiveRows }) => effectiveRows() * summary.scored.length,
);

/**
 * Each positive counts in its own precision, which biases it upward. A macro mean reduces the error but not this bias.
 */
function estimatePrecisionBias({
  summary: { scored },
  weights: ofRows,
  effectiveRows,
}: IntervalContext<LabelMean>): number {
  const row = sum(ofRows) / effectiveRows();
  const biases = scored.map(({ weights, tied }) => {
    let [hits, misses, excess] = [0, 0, 0];
    for (let block = 0; block < tied.length; block++) {
      hits += weights[2 * block];
      const wrong = misses + tied[block] * weights[2 * block + 1];
      if (wrong > 0) excess += (weights[2 * block] * wrong * row) / (hits + wrong) / Math.max(row, hits + wrong - row);
      misses += weights[2 * block + 1];
    }
    return excess / hits;
  });
  return biases.reduce((all, bias) => all + bias, 0) / scored.length;
}

const defineMacroMetric = (
  name: string,
  description: string,
  summary: ReturnType<typeof defineMacroSummarizer>,
  interval: IntervalMethod<LabelMean>,
) =>
  defineMetric({
    name,
    description,
    better: 'higher',
    range: UNIT_RANGE,
    needs: ['class_scores'],
    isDefault: always,
    summary,
    value: ({ mean }) => mean,
    influence: ({ influence }) => influence(),
    interval,
  });

export const macroScoreMetrics = [
  defineMacroMetric(
    'roc_auc_macro',
    'The mean ROC AUC of the labels.',
    defineMacroSummarizer(computeRocAuc, computeAucInfluence, true),
    macroInterval,
  ),
  defineMacroMetric(
    'average_precision_macro',
    'The mean average precision of the labels.',
    defineMacroSummarizer(computeAveragePrecision, computeAveragePrecisionInfluence, false),
    withBiasAllowance(macroInterval, estimatePrecisionBias),
  ),
];
