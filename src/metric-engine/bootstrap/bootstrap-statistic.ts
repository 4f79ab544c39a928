import type { Context } from '../../core/context.ts';
import { isReason, toReportedValue } from '../../core/reason.ts';
import { sortNonMissing } from '../../math/sort.ts';
import { computeMeanAndSd } from '../../math/vectors.ts';
import { estimateMetric, findNoIntervalReason, type IntervalSettings, isBootstrapMethod } from '../estimate.ts';
import { type Measurement, measureMetrics } from '../measure.ts';
import type { Metric, MetricOptions } from '../metric.ts';
import { warnIfFewUnits } from '../small-sample-warnings.ts';
import type { View } from '../view.ts';
import { createBootstrap } from './replicates.ts';

/** Replicates cannot exceed the sample's range, which the interval of an extreme quantile may need to. */
function warnIfQuantileBeyondSample(
  measurement: Measurement,
  { confidence }: IntervalSettings,
  { warnings }: Context,
): void {
  const bounds = measurement.bounds(1 - confidence);
  if (!isReason(bounds) && bounds.every(Number.isFinite)) return;
  const message = `Too few values lie beyond this ${measurement.metric.name} to bound it, so the interval is too narrow. Send more; \`ci: "auto"\` shows which side is open.`;
  warnings.add('quantile_beyond_sample', message);
}

/** One statistic with its interval, and the standard error and bias of its replicates. */
export function bootstrapStatistic(
  view: View,
  statistic: Metric,
  options: MetricOptions,
  settings: IntervalSettings,
  context: Context,
) {
  const [measurement] = measureMetrics([view], [statistic], options, context.budget, ([measurements]) => measurements);
  if (settings.ci === 'none' || findNoIntervalReason(measurement)) {
    return { ...estimateMetric(measurement, settings, context), se: null, bias: null };
  }
  const sorted = sortNonMissing(createBootstrap([measurement], settings)(measurement));
  const estimate = estimateMetric(measurement, settings, context, sorted);
  warnIfFewUnits(view.design, context);
  if (isBootstrapMethod(settings.ci) && statistic.interval.name === 'order_statistics')
    warnIfQuantileBeyondSample(measurement, settings, context);
  const [mean, sd] = computeMeanAndSd(sorted);
  const [se, bias] = [sd, mean - Number(measurement.value)].map(toReportedValue);
  return { ...estimate, se: se.value, bias: bias.value, reason: estimate.reason ?? se.reason ?? bias.reason };
}
