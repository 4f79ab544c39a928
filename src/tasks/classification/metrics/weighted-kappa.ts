// Cohen's (1968) kappa for ordered classes. As in scikit-learn, distance is the difference of indices in `classes`.
import { registerBuffer } from '../../../core/resources/arena.ts';
import { defineMetric, type MetricOptions, SIGNED_UNIT_RANGE, type Summarizer } from '../../../metric-engine/metric.ts';
import type { ClassificationSample } from '../sample.ts';
import { type Confusion, createConfusionSummarizer } from './confusion.ts';
import { confusionInterval } from './label-intervals.ts';

type WeightedConfusion = Confusion & { weights: Float64Array };

function createWeightedSummarizer(sample: ClassificationSample, options: MetricOptions): Summarizer<WeightedConfusion> {
  const { bins, cost, summarize } = createConfusionSummarizer(sample, options);
  return {
    bins,
    cost: { ...cost, summary: 6 * bins.size + 60 * sample.classes },
    summarize: (weights) => ({ ...summarize(weights), weights }),
  };
}

/**
 * For each class, the sum of its distances to the rows of `margin`, each raised to `power`. Linear in the class count.
 */
function sumClassDistances(margin: readonly number[], power: 1 | 2): number[] {
  const totals = margin.map(() => 0);
  for (const codes of [[...margin.keys()], [...margin.keys()].reverse()]) {
    let [cumulative, distances, squares] = [0, 0, 0];
    for (const code of codes) {
      squares += 2 * distances + cumulative;
      distances += cumulative;
      totals[code] += power === 1 ? distances : squares;
      cumulative += margin[code];
    }
  }
  return totals;
}

function defineWeightedKappa(name: string, description: string, power: 1 | 2) {
  function computeTerms({ table: { first, second }, weights, actual, predicted, total }: WeightedConfusion) {
    const getDistance = (bin: number) => Math.abs(first[bin] - second[bin]) ** power;
    const toPredicted = sumClassDistances(predicted, power);
    const observed = weights.reduce((all, weight, bin) => all + weight * getDistance(bin), 0);
    const expected = actual.reduce((all, weight, code) => all + (weight / total) * toPredicted[code], 0);
    return { getDistance, toPredicted, observed, expected };
  }
  return defineMetric<ClassificationSample, WeightedConfusion>({
    name,
    description,
    better: 'higher',
    range: SIGNED_UNIT_RANGE,
    needs: ['labels', 'order'],
    summary: createWeightedSummarizer,
    value(summary) {
      const { observed, expected } = computeTerms(summary);
      return expected > 0 ? 1 - observed / expected : 'one_class';
    },
    influence(summary) {
      const { table, weights, actual, total } = summary;
      const { getDistance, toPredicted, observed, expected } = computeTerms(summary);
      const toActual = sumClassDistances(actual, power);
      const ofExpected = (bin: number) =>
        (toPredicted[table.first[bin]] + toActual[table.second[bin]] - expected) / total;
      return registerBuffer(
        weights.map((_, bin) => ((observed / expected) * ofExpected(bin) - getDistance(bin)) / expected),
      );
    },
    interval: confusionInterval,
  });
}

export const weightedKappas = [
  defineWeightedKappa(
    'kappa_linear',
    "Cohen's kappa for ordered classes: an error is weighted by the distance between the classes.",
    1,
  ),
  defineWeightedKappa('kappa_quadratic', 'As `kappa_linear`, with the distance squared.', 2),
];
