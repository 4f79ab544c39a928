import { allocateFloat64 } from '../../core/resources/arena.ts';
import {
  always,
  defineMetric,
  type Metric,
  NON_NEGATIVE_RANGE,
  type Summarizer,
  UNIT_RANGE,
  type ValueOrReason,
} from '../../metric-engine/metric.ts';
import { assertDefined } from '../../metric-engine/sample.ts';
import { defineMeanSummary, getMeanValue } from '../../metric-engine/summarizers/mean.ts';
import { createRatioSummarizer, getRatioValue } from '../../metric-engine/summarizers/ratio.ts';
import { proportionInterval } from '../../statistics/intervals/proportion.ts';
import { lossTInterval } from '../../statistics/intervals/student.ts';
import { regressionMetrics } from '../regression/metrics.ts';
import type { ForecastSample } from './sample.ts';

function mapRows({ truth }: ForecastSample, valueAt: (row: number) => number): Float64Array {
  const values = allocateFloat64(truth.length);
  for (let row = 0; row < values.length; row++) values[row] = valueAt(row);
  return values;
}

interface Scaled {
  mean: ValueOrReason;
  influence(): Float64Array;
}

/**
 * The mean over series of their errors relative to the naive forecast's (Hyndman and Koehler 2006). A series counts by
 * the mean weight of its rows, however many they are. One without a scale is omitted.
 */
const defineScaledErrorSummarizer =
  (kind: 'absolute' | 'squared') =>
  (sample: ForecastSample): Summarizer<Scaled> => {
    const { truth, predicted, series, copies } = sample;
    const scales = assertDefined(sample.naive)[kind];
    const power = kind === 'squared' ? 2 : 1;
    const errors = allocateFloat64(truth.length);
    for (let row = 0; row < errors.length; row++) {
      const error = Math.abs(predicted[row] - truth[row]);
      errors[row] = (power === 2 ? error * error : error) / scales[series[row]];
    }
    const lengths = new Float64Array(scales.length);
    for (let row = 0; row < series.length; row++) lengths[series[row]] += copies?.[row] ?? 1;
    return {
      bins: { size: truth.length },
      cost: { summary: 3 * truth.length + 10 * scales.length },
      summarize(weights) {
        const [totals, means] = [allocateFloat64(scales.length), allocateFloat64(scales.length)];
        for (let row = 0; row < series.length; row++) {
          if (!(scales[series[row]] > 0)) continue;
          totals[series[row]] += weights[row];
          means[series[row]] += weights[row] * errors[row];
        }
        let [all, summed] = [0, 0];
        const scores = means.map((total, code) => (total / totals[code]) ** (1 / power));
        totals.forEach((total, code) => {
          if (total === 0) return;
          all += total / lengths[code];
          summed += (total / lengths[code]) * scores[code];
        });
        const mean = summed / all;
        function influence() {
          const rates = scores.map((score) => (score > 0 ? 1 / (power * score ** (power - 1)) : 0));
          const slopes = allocateFloat64(series.length);
          for (let row = 0; row < slopes.length; row++) {
            const code = series[row];
            if (totals[code] === 0) continue;
            const within = (errors[row] - means[code] / totals[code]) * rates[code];
            slopes[row] = (within + scores[code] - mean) / (lengths[code] * all);
          }
          return slopes;
        }
        return { mean: all > 0 ? mean : 'constant_target', influence };
      },
    };
  };

const loss = { better: 'lower', range: NON_NEGATIVE_RANGE, interval: lossTInterval, isDefault: always } as const;

const defineScaledMetric = (name: string, description: string, kind: 'absolute' | 'squared') =>
  defineMetric({
    name,
    description,
    ...loss,
    needs: ['history'],
    summary: defineScaledErrorSummarizer(kind),
    value: ({ mean }) => mean,
    influence: ({ influence }) => influence(),
  });

/** A correlation of two series mostly measures their shared trend. */
const isErrorMetric = ({ range }: Metric) => range[0] !== -1;
const DEFAULT_ERROR_METRICS = ['mae', 'rmse', 'mean_error'];

export const forecastMetrics: Metric[] = [
  defineScaledMetric(
    'mase',
    "The mean over series of the MAE over the seasonal naive forecast's on `history`.",
    'absolute',
  ),
  defineScaledMetric('rmsse', 'As `mase`, with the RMSE.', 'squared'),
  defineMetric({
    name: 'wape',
    description: 'The total absolute error divided by the sum of the absolute true values.',
    ...loss,
    summary(sample: ForecastSample) {
      const { truth, predicted } = sample;
      const errors = mapRows(sample, (row) => Math.abs(predicted[row] - truth[row]));
      return createRatioSummarizer(
        errors,
        mapRows(sample, (row) => Math.abs(truth[row])),
        'zero_target',
      );
    },
    value: getRatioValue,
  }),
  ...regressionMetrics
    .filter(isErrorMetric)
    .map((metric) => ({ ...metric, isDefault: () => DEFAULT_ERROR_METRICS.includes(metric.name) })),
  defineMetric({
    name: 'interval_coverage',
    description: 'The proportion of true values from `y_lower` to `y_upper`. Compare it with `level`.',
    mean: { of: 'hits' },
    better: 'higher',
    range: UNIT_RANGE,
    needs: ['bounds'],
    isDefault: always,
    summary: defineMeanSummary((sample: ForecastSample) => {
      const [truth, lower, upper] = [sample.truth, assertDefined(sample.lower), assertDefined(sample.upper)];
      return mapRows(sample, (row) => +(lower[row] <= truth[row] && truth[row] <= upper[row]));
    }),
    value: getMeanValue,
    interval: proportionInterval,
  }),
  defineMetric({
    name: 'winkler',
    description: "The interval's mean width, plus 2 / (1 - `level`) times the distance of a true value outside it.",
    mean: { of: 'values' },
    ...loss,
    needs: ['bounds', 'level'],
    summary: defineMeanSummary((sample: ForecastSample) => {
      const [truth, lower, upper] = [sample.truth, assertDefined(sample.lower), assertDefined(sample.upper)];
      const penalty = 2 / (1 - assertDefined(sample.level));
      const miss = (row: number) => Math.max(0, lower[row] - truth[row], truth[row] - upper[row]);
      return mapRows(sample, (row) => upper[row] - lower[row] + penalty * miss(row));
    }),
    value: getMeanValue,
  }),
];
