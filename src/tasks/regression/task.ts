import * as v from 'valibot';
import { defaultOptions } from '../../metric-engine/metric.ts';
import { compareNumericPredictions } from '../../metric-engine/prediction-changes.ts';
import type { View } from '../../metric-engine/view.ts';
import * as s from '../../schema/primitives.ts';
import { defineTask } from '../task.ts';
import { regressionMetrics } from './metrics.ts';
import { computeResidualCurve } from './residuals.ts';
import type { RegressionSample } from './sample.ts';

const number = v.number();

export default defineTask({
  name: 'regression',
  parameters: {
    y_true: s.defineOption(s.column, 'True values.'),
    quantile: s.defineOption(
      s.proportion,
      `The quantile that \`pinball\` scores. By default ${defaultOptions.quantile}.`,
    ),
  },
  modelParameters: { y_pred: s.defineOption(s.column, 'Predicted values.') },
  outputs: ['y_pred'],
  byName: () => ['y_true', 'y_pred'],
  async read({ y_true }, models, source) {
    const rows = await source.read(
      { truth: source.role('y_true', y_true, 'number') },
      models.map(({ prefix, y_pred }) => ({ predicted: source.role(`${prefix}y_pred`, y_pred, 'number') })),
    );
    const truth = rows.columns.truth.values;
    return {
      rows,
      samples: rows.models.map(
        ({ predicted }): RegressionSample => ({ task: 'regression', truth, predicted: predicted.values }),
      ),
      curves: (view: View<RegressionSample>, _, maxPoints) => ({ residuals: computeResidualCurve(view, maxPoints) }),
    };
  },
  metrics: regressionMetrics,
  primary: ['rmse'],
  inTargetUnits: ['rmse', 'mae', 'median_ae', 'mean_error', 'pinball'],
  echo: {},
  details: {},
  curves: {
    residuals: v.optional(
      s.defineRows({
        support: number,
        mean_prediction: number,
        mean_truth: number,
        mean_error: number,
        sd_error: number,
      }),
    ),
  },
  changed: (a: RegressionSample, b: RegressionSample, design) =>
    compareNumericPredictions([a.predicted], [b.predicted], design),
});
