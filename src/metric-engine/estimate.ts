import type { Context } from '../core/context.ts';
import { isReason, type Reason, toReportedValue } from '../core/reason.ts';
import { runInArena } from '../core/resources/arena.ts';
import { sortNonMissing } from '../math/sort.ts';
import { clamp } from '../math/vectors.ts';
import { type Bounds, closedFormMethods, noInterval } from '../statistics/intervals/interval-method.ts';
import {
  type BootstrapMethod,
  computeBootstrapInterval,
  isDegenerate,
} from '../statistics/resampling/bootstrap-intervals.ts';
import { countIndependentUnits } from '../statistics/resampling/sampling-design.ts';
import { createBootstrap, type ResamplingSettings, runAfterDryRun } from './bootstrap/replicates.ts';
import { type Measurement, measureMetrics, reportCaveat } from './measure.ts';
import type { Metric, MetricOptions } from './metric.ts';
import { type View, withRows } from './view.ts';

const bootstrapMethods = ['percentile', 'basic', 'bca'] as const;
export const intervalChoices = ['auto', 'standard', ...bootstrapMethods, 'none'] as const;
export const intervalMethods = [...closedFormMethods, ...bootstrapMethods] as const;

export interface IntervalSettings extends ResamplingSettings {
  ci: (typeof intervalChoices)[number];
  confidence: number;
}

/** A metric value and its interval, as serialised in results. */
export interface MetricEstimate {
  value: number | null;
  lower: number | null;
  upper: number | null;
  method: (typeof intervalMethods)[number];
  reason: Reason | null;
  threshold?: number;
}

export const isBootstrapMethod = (ci: IntervalSettings['ci']): ci is BootstrapMethod =>
  ci !== 'auto' && ci !== 'standard' && ci !== 'none';

/** The reason why no method can give this measurement an interval, if any. */
export function findNoIntervalReason({ value, metric, view: { design } }: Measurement): Reason | undefined {
  if (isReason(value)) return value;
  if (metric.interval === noInterval) return 'extreme_value';
  if (countIndependentUnits(design) < 2) {
    return design.group ? 'too_few_groups' : 'too_few_rows';
  }
}

function withBounds(
  { value, range }: Measurement,
  method: MetricEstimate['method'],
  bounds: Bounds | Reason,
  unboundedReason: Reason = 'too_few_rows',
): MetricEstimate {
  if (isReason(bounds)) return { ...toReportedValue(value), lower: null, upper: null, method, reason: bounds };
  const [lower, upper] = bounds.map((bound) => toReportedValue(clamp(bound, range[0], range[1])).value);
  return {
    value: Number(value),
    lower,
    upper,
    method,
    reason: lower === null || upper === null ? unboundedReason : null,
  };
}

/** A measurement with the interval that `ci` asks for. A bootstrap method needs its defined replicates, in order. */
function withInterval(
  measurement: Measurement,
  { ci, confidence, n_resamples }: IntervalSettings,
  { warnings }: Context,
  sorted: Float64Array,
): MetricEstimate {
  const { value, metric } = measurement;
  if (ci === 'none') return withBounds(measurement, ci, isReason(value) ? value : 'interval_not_requested');
  const noIntervalReason = findNoIntervalReason(measurement);
  if (noIntervalReason) return withBounds(measurement, 'none', noIntervalReason);
  if (!isBootstrapMethod(ci)) {
    const method = measurement.method(ci === 'standard');
    return withBounds(measurement, method.name, measurement.bounds(1 - confidence, method), method.unboundedReason);
  }
  if (sorted.length < n_resamples / 2) return withBounds(measurement, ci, 'undefined_in_most_replicates');
  if (sorted.length < n_resamples) {
    const message = `\`${metric.name}\` is undefined in ${n_resamples - sorted.length} of ${n_resamples} replicates, which are left out. With so few rows of some kind, \`ci: "auto"\` is safer.`;
    warnings.add('undefined_replicates', message);
  }
  const minResamples = Math.round(2 / (1 - confidence));
  if (n_resamples < minResamples) {
    const message = `${n_resamples} replicates do not reach the tails of this interval, so it is too narrow. Raise \`n_resamples\` well above ${minResamples}, or lower \`confidence\`.`;
    warnings.add('too_few_resamples', message);
  }
  const bounds = computeBootstrapInterval(
    ci,
    sorted,
    Number(value),
    1 - confidence,
    () => measurement.getSamplingError().skewness,
  );
  if (isReason(bounds) || isDegenerate(Float64Array.from(bounds))) {
    const message = `The replicates of \`${metric.name}\` are nearly all the same, or all on one side of it, so the bootstrap cannot show its uncertainty. Try \`ci: "auto"\`.`;
    warnings.add('degenerate_bootstrap', message);
  }
  return withBounds(measurement, ci, bounds);
}

export function estimateMetric(
  measurement: Measurement,
  settings: IntervalSettings,
  context: Context,
  sorted: Float64Array = new Float64Array(),
): MetricEstimate {
  const { metric, value, view, options } = measurement;
  const found = withInterval(measurement, settings, context, sorted);
  return metric.threshold && !isReason(value)
    ? { ...found, threshold: metric.threshold(view.summary, options) }
    : found;
}

/** The rows to estimate on. `observe` is called with each measurement before its arrays are freed. */
interface EstimationTarget {
  view: View;
  rows?: Int32Array;
  observe?(measurement: Measurement): void;
}

/** The estimates of metrics that share a summarizer. */
function estimateSharedMetrics(
  measurements: Measurement[],
  settings: IntervalSettings,
  context: Context,
  observe: EstimationTarget['observe'],
): MetricEstimate[] {
  reportCaveat(measurements[0].view, context.warnings);
  const resampled = isBootstrapMethod(settings.ci) ? measurements.filter((each) => !findNoIntervalReason(each)) : [];
  const drawReplicates = createBootstrap(resampled, settings);
  return measurements.map((each) =>
    runInArena(() => {
      observe?.(each);
      return estimateMetric(
        each,
        settings,
        context,
        resampled.includes(each) ? sortNonMissing(drawReplicates(each)) : undefined,
      );
    }),
  );
}

/**
 * Every metric with its interval, for each view or its `rows`. Each summarizer is resampled separately, so an interval
 * does not depend on the other requested metrics, and only one summarizer is in memory at a time.
 */
export function estimateMetrics(
  parts: readonly EstimationTarget[],
  metrics: readonly Metric[],
  options: MetricOptions,
  settings: IntervalSettings,
  context: Context,
): MetricEstimate[][] {
  const estimateAll = (chosen: IntervalSettings, scopedContext: Context) =>
    parts.map(({ view, rows, observe }) =>
      withRows(view, rows, (part) =>
        measureMetrics([part], metrics, options, scopedContext.budget, ([measurements]) =>
          estimateSharedMetrics(measurements, chosen, scopedContext, observe),
        ),
      ),
    );
  const summaryCount = parts.length * new Set(metrics.map(({ summary }) => summary)).size;
  return isBootstrapMethod(settings.ci) && summaryCount > 1
    ? runAfterDryRun(estimateAll, settings, context)
    : estimateAll(settings, context);
}
