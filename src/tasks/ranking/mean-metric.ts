// A metric that is a mean over queries.
import { registerBuffer } from '../../core/resources/arena.ts';
import { defineMetric, type Metric, type MetricOptions, UNIT_RANGE } from '../../metric-engine/metric.ts';
import { createBoundedTInterval } from '../../statistics/intervals/student.ts';
import { createQuerySummarizer, type Queries } from './queries.ts';
import type { QueryScore } from './query-scores.ts';
import type { RankingSample } from './sample.ts';

export interface QueryMetricDefinition
  extends Pick<Metric<RankingSample, Queries>, 'name' | 'description' | 'isDefault'> {
  score: QueryScore;
  /** The name before `@k`. A metric without it has no cut-off. */
  stem?: string;
  /** Each query's weight, for a weighted mean. */
  queryWeight?: QueryScore;
}

const isCounted = ({ counted }: Queries, query: number) => counted[query] > 0;

function computeWeightedMean(
  weights: Float64Array,
  values: Float64Array,
  queryWeights: Float64Array | Uint8Array,
): [mean: number, total: number] {
  let summed = 0;
  let total = 0;
  for (let query = 0; query < weights.length; query++) {
    const weight = weights[query] * queryWeights[query];
    summed += weight * values[query];
    total += weight;
  }
  return [summed / total, total];
}

export function defineQueryMean({ score, stem, queryWeight, ...rest }: QueryMetricDefinition, cutOff?: number): Metric {
  const takesK = stem !== undefined && cutOff === undefined;
  const getValues = (summary: Queries, { k }: MetricOptions) => summary.byQuery(score, takesK ? k : cutOff);
  const getQueryWeights = (summary: Queries) => (queryWeight ? summary.byQuery(queryWeight) : summary.counted);
  return defineMetric<RankingSample, Queries>({
    ...rest,
    better: 'higher',
    range: UNIT_RANGE,
    mean: queryWeight ? undefined : { of: 'values', among: isCounted },
    options: takesK ? ['k'] : [],
    summary: createQuerySummarizer,
    costPerBin: 3,
    value(summary, options) {
      const [mean, total] = computeWeightedMean(summary.weights, getValues(summary, options), getQueryWeights(summary));
      return total > 0 ? mean : queryWeight ? 'one_class' : 'nothing_relevant';
    },
    influence(summary, options) {
      const [values, queryWeights] = [getValues(summary, options), getQueryWeights(summary)];
      const [mean, total] = computeWeightedMean(summary.weights, values, queryWeights);
      return registerBuffer(values.map((value, query) => (queryWeights[query] * (value - mean)) / total));
    },
    interval: createBoundedTInterval(({ summary, effectiveRows }) => {
      const queryWeights = getQueryWeights(summary);
      return effectiveRows((query) => queryWeights[query] > 0);
    }),
  });
}
