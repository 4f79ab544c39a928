import { allocateFloat64 } from '../../../core/resources/arena.ts';
import type { EncodedPairs } from '../../../math/codes.ts';
import type { MetricOptions, Summarizer, ValueOrReason } from '../../../metric-engine/metric.ts';
import { assertDefined } from '../../../metric-engine/sample.ts';
import { differentiateNumerically } from '../../../metric-engine/summarizers/derivatives.ts';
import { buildLabelTable } from '../../../metric-engine/summarizers/label-table.ts';
import type { ClassificationSample } from '../sample.ts';

/** The margins and diagonal of a confusion matrix, by class. */
export interface Confusion {
  total: number;
  actual: number[];
  predicted: number[];
  hits: number[];
  cost: number;
  positive: number;
  /** Each bin's true class (`first`) and predicted class (`second`). */
  table: EncodedPairs;
}

/**
 * A metric's derivative in each bin's weight. `classTerm` gives the part of the metric that depends on one class's
 * counts.
 */
export function differentiateByClass(summary: Confusion, classTerm: (code: number) => ValueOrReason): Float64Array {
  const { actual, predicted, hits, table } = summary;
  const slopesIn = (counts: number[]) =>
    counts.map((count, code) => {
      const smallerMargin = Math.min(actual[code] || predicted[code], predicted[code] || actual[code]);
      // A class enters an average with its first row, which is a discontinuity with no derivative.
      const scale = counts !== hits && count === 0 ? 0 : smallerMargin;
      const found = differentiateNumerically((delta) => {
        counts[code] = count + delta;
        return classTerm(code);
      }, scale);
      counts[code] = count;
      return found;
    });
  const [byActual, byPredicted, byHits] = [actual, predicted, hits].map(slopesIn);
  const influence = allocateFloat64(table.size);
  for (let bin = 0; bin < influence.length; bin++) {
    const truth = table.first[bin];
    const prediction = table.second[bin];
    influence[bin] = byActual[truth] + byPredicted[prediction] + (truth === prediction ? byHits[truth] : 0);
  }
  return influence;
}

export function createConfusionSummarizer(
  sample: ClassificationSample,
  { cost_matrix }: MetricOptions,
): Summarizer<Confusion> {
  const { classes, positive = -1 } = sample;
  const table = buildLabelTable(
    { codes: sample.truth, size: classes },
    { codes: assertDefined(sample.predicted), size: classes },
  );
  const { first, second } = table;
  const costs = allocateFloat64(table.size);
  if (cost_matrix) for (let bin = 0; bin < costs.length; bin++) costs[bin] = cost_matrix[first[bin]][second[bin]];
  const zeros = new Array<number>(classes).fill(0);

  function differentiate(summary: Confusion, value: (summary: Confusion) => ValueOrReason): Float64Array {
    const influence = differentiateByClass(summary, () => value(summary));
    const byCost = differentiateNumerically(
      (delta) => value({ ...summary, cost: summary.cost + delta }),
      summary.cost || summary.total,
    );
    for (let bin = 0; bin < costs.length; bin++) influence[bin] += byCost * costs[bin];
    return influence;
  }

  return {
    bins: table,
    cost: { summary: 3 * table.size + 20 * classes, influence: 30 * table.size + 50 * classes ** 2 },
    summarize(weights) {
      const [actual, predicted, hits] = [zeros.slice(), zeros.slice(), zeros.slice()];
      let total = 0;
      let cost = 0;
      for (let bin = 0; bin < weights.length; bin++) {
        const weight = weights[bin];
        total += weight;
        cost += weight * costs[bin];
        actual[first[bin]] += weight;
        predicted[second[bin]] += weight;
        if (first[bin] === second[bin]) hits[first[bin]] += weight;
      }
      return { total, actual, predicted, hits, cost, positive, table };
    },
    differentiate,
  };
}
