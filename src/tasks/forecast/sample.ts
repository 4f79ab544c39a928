import type { Sample } from '../../metric-engine/sample.ts';

export interface ForecastSample extends Sample {
  task: 'forecast';
  truth: Float64Array;
  predicted: Float64Array;
  lower?: Float64Array;
  upper?: Float64Array;
  /** The nominal coverage of `lower` and `upper`. */
  level?: number;
  series: Int32Array;
  /** The rows' `count`, which a series' length includes. */
  copies?: Float64Array;
  /** By series: the mean absolute and mean squared error of the seasonal naive forecast on its history. */
  naive?: { absolute: Float64Array; squared: Float64Array };
}
