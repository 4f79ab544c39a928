// PPI++ (Angelopoulos et al. 2023): the mean of the gold scores, adjusted by the difference between the judge's means
// over all items and over the gold items.
import { allocateFloat64 } from '../../core/resources/arena.ts';
import { createRange } from '../../math/arrays.ts';
import { sortNonMissing } from '../../math/sort.ts';
import { always, defineMetric, type Summarizer } from '../../metric-engine/metric.ts';
import { assertDefined } from '../../metric-engine/sample.ts';
import { computeHalfWidth } from '../../statistics/estimate.ts';
import { UNBOUNDED } from '../../statistics/intervals/interval-method.ts';
import { createSymmetricInterval } from '../../statistics/intervals/standard.ts';
import { Moments } from '../../statistics/moments.ts';
import type { ScoresSample } from './sample.ts';

interface Corrected {
  score: Float64Array;
  gold: Float64Array;
  all: Moments;
  /** Of the human's and the judge's scores, over the items that have both. */
  judged: Moments;
  /** The variance-minimizing coefficient of the judge's score; 0 for an uninformative judge. */
  slope: number;
  /** The minimum difference between distinct gold scores. */
  step: number;
}

export function createPpiSummarizer(sample: ScoresSample): Summarizer<Corrected> {
  const { score } = sample;
  const gold = assertDefined(sample.gold);
  const rows = createRange(0, gold.length).filter((row) => !Number.isNaN(gold[row]));
  const grades = sortNonMissing(gold);
  const step = grades.reduce(
    (minimum, grade, i) => (grade > grades[i - 1] ? Math.min(minimum, grade - grades[i - 1]) : minimum),
    Infinity,
  );
  return {
    bins: { size: score.length },
    cost: { summary: 500 + 10 * score.length + 26 * rows.length },
    summarize(weights) {
      const [all, judged] = [Moments.of([score], weights), Moments.of([gold, score], weights, rows)];
      const slope = judged.product(0, 1) / judged.n / (all.product(0, 0) / all.n);
      return { score, gold, all, judged, slope: Number.isFinite(slope) ? slope : 0, step: step < Infinity ? step : 1 };
    },
  };
}

export const correctedMean = defineMetric<ScoresSample, Corrected>({
  name: 'corrected_mean',
  description:
    "The mean that `gold` would have over all items, from the judge's scores and a random sample of human scores (PPI++).",
  better: 'higher',
  range: UNBOUNDED,
  needs: ['gold'],
  isDefault: always,
  isNonSmooth: true,
  step: ({ step, judged }) => step / judged.n,
  summary: createPpiSummarizer,
  value: ({ all, judged, slope }) =>
    judged.n > 0 ? judged.means[0] + slope * (all.means[0] - judged.means[1]) : 'no_gold_scores',
  influence({ score, gold, all, judged, slope }) {
    const influence = allocateFloat64(score.length);
    for (let row = 0; row < influence.length; row++) {
      const residual = gold[row] - judged.means[0] - slope * (score[row] - judged.means[1]);
      influence[row] = (slope * (score[row] - all.means[0])) / all.n + (residual || 0) / judged.n;
    }
    return influence;
  },
  interval: {
    name: 'adjusted_t',
    // A judge may match every gold score by chance, so the variance includes a pseudo-error of one step in each
    // direction (Bonett and Price 2012).
    bounds({ value, alpha, getSamplingError, effectiveRows, summary: { gold, step } }) {
      const judged = effectiveRows((row) => !Number.isNaN(gold[row]));
      if (judged <= 2) return 'too_few_rows';
      const { se, df } = getSamplingError();
      const adjusted = Math.hypot(se * Math.sqrt(judged / (judged - 2)), (Math.SQRT2 * step) / judged);
      return createSymmetricInterval(
        value,
        computeHalfWidth({ value, se: adjusted, df: Math.min(df, judged - 2) }, 1 - alpha),
      );
    },
  },
});
