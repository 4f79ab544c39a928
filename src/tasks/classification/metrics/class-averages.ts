// Scores of one class against the rest, and their means over classes.
import { divideOrReason, type Metric, type ValueOrReason } from '../../../metric-engine/metric.ts';
import type { ClassificationSample } from '../sample.ts';
import { type Confusion, differentiateByClass } from './confusion.ts';
import { createClassMeanInterval } from './label-intervals.ts';

/** A score of one class against the rest. */
export type ClassScore = (confusion: Confusion, code: number) => ValueOrReason;

export const createFScore =
  (beta: number): ClassScore =>
  ({ hits, actual, predicted }, code) =>
    divideOrReason((1 + beta ** 2) * hits[code], beta ** 2 * actual[code] + predicted[code], 'no_positives');

export const classScores = {
  precision: ({ hits, predicted }, code) => divideOrReason(hits[code], predicted[code], 'no_predicted_positives'),
  recall: ({ hits, actual }, code) => divideOrReason(hits[code], actual[code], 'no_positives'),
  f1: createFScore(1),
} satisfies Record<string, ClassScore>;

/** An undefined score counts as 0, as in scikit-learn. */
export function defineClassAverage(
  score: ClassScore,
  getWeight: (summary: Confusion, code: number) => number,
): Pick<Metric<ClassificationSample, Confusion>, 'value' | 'influence' | 'interval'> {
  function scoreOrZero(summary: Confusion, code: number): number {
    const outcome = score(summary, code);
    return typeof outcome === 'number' ? outcome : 0;
  }
  function averaged(summary: Confusion) {
    let summed = 0;
    let total = 0;
    for (let code = 0; code < summary.actual.length; code++) {
      const weight = getWeight(summary, code);
      summed += weight * scoreOrZero(summary, code);
      total += weight;
    }
    return { mean: summed / total, total };
  }
  return {
    value: (summary) => averaged(summary).mean,
    // A class's counts affect only its own term, so the cost is linear in the class count.
    influence(summary) {
      const { mean, total } = averaged(summary);
      return differentiateByClass(
        summary,
        (code) => (getWeight(summary, code) * (scoreOrZero(summary, code) - mean)) / total,
      );
    },
    interval: createClassMeanInterval((summary) => {
      const { mean, total } = averaged(summary);
      const { actual, predicted, hits, table } = summary;
      const reduced = { ...summary, actual: [...actual], predicted: [...predicted], hits: [...hits] };
      const term = (counts: Confusion, code: number) => getWeight(counts, code) * (scoreOrZero(counts, code) - mean);
      const terms = actual.map((_, code) => term(summary, code));
      return (bin, weight) => {
        const truth = table.first[bin];
        const prediction = table.second[bin];
        reduced.actual[truth] -= weight;
        reduced.predicted[prediction] -= weight;
        if (truth === prediction) reduced.hits[truth] -= weight;
        let change = term(reduced, truth) - terms[truth];
        let rest = total + getWeight(reduced, truth) - getWeight(summary, truth);
        if (truth !== prediction) {
          change += term(reduced, prediction) - terms[prediction];
          rest += getWeight(reduced, prediction) - getWeight(summary, prediction);
        }
        reduced.actual[truth] = actual[truth];
        reduced.predicted[prediction] = predicted[prediction];
        reduced.hits[truth] = hits[truth];
        return mean + change / rest;
      };
    }),
  };
}
