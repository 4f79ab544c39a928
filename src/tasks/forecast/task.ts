import * as v from 'valibot';
import { countCodes } from '../../math/codes.ts';
import { compareNumericPredictions } from '../../metric-engine/prediction-changes.ts';
import type { View } from '../../metric-engine/view.ts';
import { computeResidualCurve } from '../regression/residuals.ts';
import regression from '../regression/task.ts';
import { defineTask, describeMissingInput } from '../task.ts';
import { forecastMetrics } from './metrics.ts';
import { readForecasts } from './read.ts';
import type { ForecastSample } from './sample.ts';
import { modelParameters, parameters } from './schema.ts';

function countSeries({ series }: ForecastSample): number {
  let last = 0;
  for (let row = 0; row < series.length; row++) last = Math.max(last, series[row]);
  return countCodes({ codes: series, size: last + 1 }).reduce((seriesCount, rows) => seriesCount + +(rows > 0), 0);
}

const listComparableOutputs = (sample: ForecastSample, other: ForecastSample) =>
  sample.lower && sample.upper && other.lower ? [sample.predicted, sample.lower, sample.upper] : [sample.predicted];

export default defineTask({
  name: 'forecast',
  parameters,
  modelParameters,
  outputs: ['y_pred'],
  byName: () => ['y_true', 'y_pred', 'time', 'series', 'y_lower', 'y_upper'],
  read: async (request, models, source, context) => ({
    ...(await readForecasts(request, models, source, context)),
    echo: ({ sample }: View<ForecastSample>) => ({ n_series: countSeries(sample), level: sample.level }),
    curves: (view: View<ForecastSample>, _, maxPoints) => ({ residuals: computeResidualCurve(view, maxPoints) }),
  }),
  metrics: forecastMetrics,
  primary: ['mase', 'mae'],
  needs: {
    history: {
      wording: '`history`',
      unmet: ({ naive }: ForecastSample) => (naive ? undefined : describeMissingInput('`history`')),
    },
    bounds: {
      wording: '`y_lower`, `y_upper`',
      unmet: ({ lower }: ForecastSample) => (lower ? undefined : describeMissingInput('`y_lower` and `y_upper`')),
    },
    level: {
      wording: '`level`',
      unmet: ({ level }: ForecastSample) => (level ? undefined : ['missing_parameter', 'needs `level`, such as 0.8.']),
    },
  },
  echo: { n_series: v.optional(v.number()), level: v.optional(v.number()) },
  details: {},
  curves: regression.curves,
  changed: (a: ForecastSample, b: ForecastSample, design) =>
    compareNumericPredictions(listComparableOutputs(a, b), listComparableOutputs(b, a), design),
});
