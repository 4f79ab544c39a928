import { registerBuffer } from '../../core/resources/arena.ts';
import { dot, sum } from '../../math/vectors.ts';
import { always, defineMetric, type Metric, SIGNED_UNIT_RANGE, UNIT_RANGE } from '../../metric-engine/metric.ts';
import { assertDefined } from '../../metric-engine/sample.ts';
import { type Bounds, type IntervalContext, unionIntervals } from '../../statistics/intervals/interval-method.ts';
import { proportionInterval } from '../../statistics/intervals/proportion.ts';
import { computePseudoObservationFraction } from '../../statistics/intervals/pseudo-observations.ts';
import { computeTransformedTInterval, createBoundedTInterval } from '../../statistics/intervals/student.ts';
import {
  computeNominalDisagreement,
  computeSquaredDisagreement,
  createRatingsSummarizer,
  type Disagreement,
  type Ratings,
} from './disagreement.ts';
import type { AgreementSample } from './sample.ts';

type AgreementMetric = Metric<AgreementSample, Ratings>;
type MetricDescription = Pick<AgreementMetric, 'name' | 'description' | 'interval' | 'isDefault' | 'needs'>;

function defineItemMean(
  described: MetricDescription,
  toScore: (disagreementRate: number) => number,
  of: 'hits' | 'values',
) {
  const scores = ({ disagreementRate }: Ratings) => registerBuffer(disagreementRate.map(toScore));
  return defineMetric<AgreementSample, Ratings>({
    ...described,
    better: 'higher',
    range: UNIT_RANGE,
    mean: { of },
    summary: createRatingsSummarizer,
    value: (summary) => dot(scores(summary), summary.weights) / sum(summary.weights),
    influence(summary) {
      const total = sum(summary.weights);
      return registerBuffer(scores(summary).map((score) => score / total));
    },
  });
}

/** The coefficient after adding z² pseudo-items, all split or all unanimous. */
function computePseudoItemBounds(
  { value, summary, z, effectiveRows }: IntervalContext<Ratings>,
  { observed, expected, unseen }: Disagreement,
): Bounds {
  const fraction = computePseudoObservationFraction(effectiveRows(), z);
  const { unanimous, split, ofSplit } = unseen(fraction);
  const raters =
    summary.weights.reduce((all, weight, item) => all + weight * summary.raters[item], 0) / sum(summary.weights);
  const moved = (addedDisagreement: number, expectedDisagreement: number) =>
    value + observed / expected - ((1 - fraction) * observed + fraction * addedDisagreement) / expectedDisagreement;
  return [moved((ofSplit * raters) / (raters - 1), split), moved(0, unanimous)];
}

/**
 * Expected disagreement samples pairs without replacement for Krippendorff's alpha, and with replacement for Fleiss'
 * kappa.
 */
function defineChanceCorrectedMetric(
  described: Omit<MetricDescription, 'interval'>,
  disagreement: (summary: Ratings) => Disagreement,
  withReplacement = false,
) {
  return defineMetric<AgreementSample, Ratings>({
    ...described,
    better: 'higher',
    range: SIGNED_UNIT_RANGE,
    summary: createRatingsSummarizer,
    value(summary) {
      const { observed, expected, total } = disagreement(summary);
      return expected === 0 ? 'one_class' : 1 - ((withReplacement ? 1 : 1 - 1 / total) * observed) / expected;
    },
    influence(summary) {
      const { observed, expected, total, slopes } = disagreement(summary);
      const [ratio, by, part] = [observed / expected, slopes(), withReplacement ? 0 : 1 / total];
      const ofRatio = (item: number) => (by.observed[item] - ratio * by.expected[item]) / expected;
      return registerBuffer(
        by.observed.map((_, item) => (part - 1) * ofRatio(item) - ratio * part ** 2 * summary.raters[item]),
      );
    },
    interval: {
      name: 'transformed_t',
      bounds: (intervalContext) =>
        unionIntervals(
          computeTransformedTInterval(intervalContext),
          computePseudoItemBounds(intervalContext, disagreement(intervalContext.summary)),
        ),
    },
  });
}

export const agreementMetrics = [
  defineItemMean(
    {
      name: 'percent_agreement',
      description: "The proportion of an item's pairs of ratings that are equal, averaged over items.",
      isDefault: always,
      interval: createBoundedTInterval(),
    },
    (disagreementRate) => 1 - disagreementRate,
    'values',
  ),
  defineItemMean(
    {
      name: 'unanimity',
      description: 'The proportion of items whose ratings are all equal.',
      interval: proportionInterval,
    },
    (disagreementRate) => +(disagreementRate === 0),
    'hits',
  ),
  defineChanceCorrectedMetric(
    {
      name: 'fleiss_kappa',
      description:
        '`percent_agreement` corrected for chance. Each item has equal weight, regardless of its number of raters.',
      isDefault: always,
    },
    (summary) => computeNominalDisagreement(summary, 'item'),
    true,
  ),
  defineChanceCorrectedMetric(
    {
      name: 'krippendorff_nominal',
      description: "Krippendorff's alpha for categories.",
      isDefault: always,
    },
    (summary) => computeNominalDisagreement(summary, 'rating'),
  ),
  defineChanceCorrectedMetric(
    {
      name: 'krippendorff_ordinal',
      description: "Krippendorff's alpha by the ranks of the ratings.",
      needs: ['order'],
      isDefault: ({ scale }) => scale.size > 2,
    },
    (summary) => computeSquaredDisagreement(summary),
  ),
  defineChanceCorrectedMetric(
    {
      name: 'krippendorff_interval',
      description: "Krippendorff's alpha by squared differences.",
      needs: ['numbers'],
      isDefault: ({ scale }) => scale.size > 2,
    },
    (summary) => computeSquaredDisagreement(summary, assertDefined(summary.sample.scale.values)),
  ),
];
