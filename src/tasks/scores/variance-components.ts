// Decomposes the variance of a mean score by source (Miller 2024).
import * as v from 'valibot';
import { isReason, type Reason, toFiniteOrNull } from '../../core/reason.ts';
import { dot, sum } from '../../math/vectors.ts';
import type { View } from '../../metric-engine/view.ts';
import * as s from '../../schema/primitives.ts';
import { estimateUnitMean } from '../../statistics/mean.ts';
import { computeBinWeights, sumByUnit } from '../../statistics/resampling/sampling-design.ts';
import { createPpiSummarizer } from './corrected-mean.ts';
import type { ScoresSample } from './sample.ts';

const figure = v.optional(v.nullable(v.number()));

export const precisionEntries = {
  n_samples: figure,
  sampling_share: figure,
  n_groups: figure,
  design_effect: figure,
  icc: figure,
  n_gold: figure,
  judge_correlation: figure,
  effective_gold: figure,
  precision_reason: v.optional(
    s.withDescription(s.reason, 'The first reason for a null among the preceding statistics.'),
  ),
};

type Figures = { [Name in Exclude<keyof typeof precisionEntries, 'precision_reason'>]?: number | Reason };

const toFiniteOrReason = (value: number, reason: Reason) => toFiniteOrNull(value) ?? reason;

/** The fraction of the between-item variance due to sampling within items: the most that more samples can remove. */
function analyzeRepeats({ score, withinVariance, samples }: ScoresSample, variance: number): Figures {
  if (!samples || !withinVariance) return {};
  let [noise, repeated] = [0, 0];
  for (let item = 0; item < score.length; item++) {
    if (!(samples[item] > 1)) continue;
    noise += withinVariance[item] / (samples[item] - 1);
    repeated++;
  }
  const fraction = toFiniteOrReason(
    Math.min(1, noise / repeated / variance),
    repeated && score.length > 1 ? 'no_variation' : 'too_few_rows',
  );
  return { n_samples: sum(samples), sampling_share: fraction };
}

function analyzeGroups({ sample, design }: View<ScoresSample>, se: number): Figures {
  if (!design.group) return {};
  const sizes = computeBinWeights(design, design.group);
  const effect = (estimateUnitMean(sumByUnit(design, sample.score), sizes).se / se) ** 2;
  const icc = (effect - 1) / (dot(sizes, sizes) / sum(sizes) - 1);
  const cause = design.group.size < 2 ? 'too_few_groups' : 'no_variation';
  return {
    n_groups: design.group.size,
    design_effect: toFiniteOrReason(effect, cause),
    // With weights the design effect is no longer a function of this correlation and the groups' sizes.
    ...(!design.weight && { icc: toFiniteOrReason(icc, Number.isFinite(effect) ? 'only_singletons' : cause) }),
  };
}

/** How many human scores alone would be as precise as the corrected mean. */
function analyzeJudge({ sample, design }: View<ScoresSample>): Figures {
  if (!sample.gold) return {};
  const { all, judged } = createPpiSummarizer(sample).summarize(
    computeBinWeights({ rows: design.rows, count: design.count }, { size: design.rows }),
  );
  const correlation = judged.product(0, 1) / Math.sqrt(judged.product(0, 0) * judged.product(1, 1));
  const effectiveSize = judged.n / (1 - (correlation || 0) ** 2 * (1 - judged.n / all.n));
  const cause = judged.n === 0 ? 'no_gold_scores' : 'constant_input';
  return {
    n_gold: judged.n,
    judge_correlation: toFiniteOrReason(correlation, cause),
    effective_gold: toFiniteOrReason(effectiveSize, cause),
  };
}

export function analyzePrecision(view: View<ScoresSample>) {
  const { n, se } = estimateUnitMean(view.sample.score, undefined, view.design.count);
  const figures = Object.entries({
    ...analyzeRepeats(view.sample, n * se * se),
    ...analyzeGroups(view, se),
    ...analyzeJudge(view),
  });
  const reason = figures.map(([, outcome]) => outcome).find(isReason);
  return {
    ...Object.fromEntries(figures.map(([name, outcome]) => [name, isReason(outcome) ? null : outcome])),
    ...(reason && { precision_reason: reason }),
  };
}
