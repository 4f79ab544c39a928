import { isReason, type Reason } from '../core/reason.ts';
import { captureArena, registerBuffer, runInArena } from '../core/resources/arena.ts';
import type { CostBudget } from '../core/resources/cost-budget.ts';
import type { Warnings } from '../core/warnings.ts';
import { gatherRows } from '../math/arrays.ts';
import { normal, studentT } from '../math/distributions.ts';
import { clamp } from '../math/vectors.ts';
import {
  type Bounds,
  getRoundingScale,
  type IntervalContext,
  type IntervalMethod,
  type SamplingError,
} from '../statistics/intervals/interval-method.ts';
import { createProportionInterval } from '../statistics/intervals/proportion.ts';
import { deltaMethodInterval, studentTInterval } from '../statistics/intervals/standard.ts';
import { computeBinWeights, type SamplingDesign, sumWeights } from '../statistics/resampling/sampling-design.ts';
import {
  type BinFilter,
  centerInfluence,
  computeTypicalWeights,
  estimateEffectiveRows,
  estimateSamplingError,
  sumFilteredWeights,
  type WeightedBins,
} from '../statistics/resampling/sampling-error.ts';
import { EVALUATION_COST_HINT, estimateInfluenceCost, estimateIntervalCost, estimateMeasurementCost } from './cost.ts';
import type { Metric, MetricOptions, Summarizer, ValueOrReason } from './metric.ts';
import { assertDefined, type Sample } from './sample.ts';
import { prepareView, type View } from './view.ts';

/** A view summarised once, for all the metrics that share the summary. */
export interface SummarizedView extends WeightedBins {
  summarizer: Summarizer<unknown>;
  summary: unknown;
  budget: CostBudget;
}

const MIN_RELATIVE_WIDTH = 1e-14;

/** One metric on one view. */
export class Measurement {
  readonly metric: Metric;
  readonly options: MetricOptions;
  readonly view: SummarizedView;
  readonly range: Bounds;
  readonly value: ValueOrReason;
  #influence?: Float64Array;
  #samplingError?: SamplingError;

  constructor(metric: Metric, options: MetricOptions, summarized: SummarizedView, hasZeroWeight: boolean) {
    this.metric = metric;
    this.options = options;
    this.view = summarized;
    this.range = metric.getRange?.(options) ?? metric.range;
    this.value = hasZeroWeight ? 'no_weight' : runInArena(() => this.computeValue(summarized.summary));
  }

  /** The metric for another summary from the same summarizer, such as a bootstrap replicate. */
  computeValue(summary: unknown): ValueOrReason {
    const value = this.metric.value(summary, this.options);
    if (isReason(value)) return value;
    // Only rounding can take a value out of its range.
    return Number.isFinite(value) ? clamp(value, this.range[0], this.range[1]) : 'overflow';
  }

  /** The influence function: the centred derivative of the value with respect to each bin's weight. */
  influence(): Float64Array {
    // It can be as large as the sample, so it is cached only for the calling arena scope.
    if (!this.#influence?.byteLength) this.#influence = this.#computeInfluence(this.view.summary, this.view.weights);
    return this.#influence;
  }

  /** The influence of each row, in a new array. Rows of two models align even when their bins differ. */
  computeRowInfluence(): Float64Array {
    const { codes } = this.view.bins;
    return codes ? gatherRows(this.influence(), codes) : registerBuffer(this.influence().slice());
  }

  getSamplingError(): SamplingError {
    this.#samplingError ??= estimateSamplingError(this.view, this.influence(), this.#getBinFilter());
    return this.#samplingError;
  }

  /** Whether the metric is a mean of values that all equal an end of its range. */
  isProportion(): boolean {
    if (this.metric.mean?.of !== 'values') return this.metric.mean?.of === 'hits';
    const [minimum, maximum] = this.range;
    if (!(maximum > minimum && Number.isFinite(maximum - minimum))) return false;
    const [{ weights }, influence, filter] = [this.view, this.influence(), this.#getBinFilter()];
    const total = sumFilteredWeights(weights, filter);
    return weights.every((weight, bin) => {
      const scaledValue = (Number(this.value) + total * influence[bin] - minimum) / (maximum - minimum);
      return weight === 0 || filter?.(bin) === false || Math.min(scaledValue, 1 - scaledValue) < 1e-9;
    });
  }

  /** The default interval, or the textbook's. */
  method(standard = false): IntervalMethod<unknown, MetricOptions> {
    const { interval, mean } = this.metric;
    const method = mean && this.isProportion() ? createProportionInterval(mean.among) : interval;
    return standard ? (method.standard ?? (mean ? studentTInterval : deltaMethodInterval)) : method;
  }

  /** A closed-form interval, for a `value` that is a number. */
  bounds(alpha: number, method = this.method()): Bounds | Reason {
    const [value, z] = [Number(this.value), normal.upperQuantile(alpha / 2)];
    const getDfDiscount = (df: number) => (z / studentT.upperQuantile(alpha / 2, df)) ** 2;
    const { summary, weights, summarizer, design, budget } = this.view;
    budget.spend(estimateIntervalCost(design), EVALUATION_COST_HINT);
    const context: IntervalContext = {
      value,
      range: this.range,
      summary,
      weights,
      alpha,
      z,
      influence: () => this.influence(),
      getSamplingError: (influence) =>
        influence ? estimateSamplingError(this.view, influence) : this.getSamplingError(),
      effectiveRows: (filter, influence = () => this.influence(), weightsFollowOutcome = undefined) =>
        estimateEffectiveRows(this.view, filter, influence, getDfDiscount, weightsFollowOutcome),
      countUndiscountedRows:
        design.serial && (() => estimateEffectiveRows(this.view, undefined, context.influence, () => 1)),
      typicalWeights: (getClass, classCount) => computeTypicalWeights(this.view, getClass, classCount),
      reweight: (others) => {
        const other = summarizer.summarize(others);
        const outcome = this.computeValue(other);
        return isReason(outcome) ? outcome : { value: outcome, influence: () => this.#computeInfluence(other, others) };
      },
    };
    const bounds = method.bounds(context, this.options);
    if (isReason(bounds)) return bounds;
    if (bounds.some(Number.isNaN)) return 'overflow';
    const [lower, upper] = [Math.min(bounds[0], value), Math.max(bounds[1], value)];
    const width = Math.min(upper, this.range[1]) - Math.max(lower, this.range[0]);
    // A quantile of tied values can have a zero-width interval. For any other metric that would overstate the
    // certainty.
    return width <= MIN_RELATIVE_WIDTH * getRoundingScale(context) && !this.metric.isNonSmooth
      ? 'no_variation'
      : [lower, upper];
  }

  #getBinFilter(): BinFilter | undefined {
    const filter = this.metric.mean?.among;
    return filter && ((bin) => filter(this.view.summary, bin));
  }

  #computeInfluence(summary: unknown, weights: Float64Array): Float64Array {
    const { metric, options, view } = this;
    view.budget.spend(estimateInfluenceCost(view.summarizer), EVALUATION_COST_HINT);
    return runInArena(() => {
      const derivatives =
        metric.influence?.(summary, options) ??
        assertDefined(view.summarizer.differentiate)(summary, (perturbed) => metric.value(perturbed, options));
      return centerInfluence(derivatives, weights);
    });
  }
}

/** Returns a function that measures metrics with a common summarizer on one view. */
function createViewMeasurer(view: View, options: MetricOptions, budget: CostBudget) {
  const { sample, design } = prepareView(view);
  const total = sumWeights(design);
  // Data shared between summarizers belongs to the current scope, since each summarizer's own scope ends earlier.
  const runInOwnerArena = captureArena();
  const cache = new Map<unknown, unknown>();
  const shared = <Prepared>(prepare: (sample: Sample) => Prepared) =>
    cache.getOrInsertComputed(prepare, () => runInOwnerArena(() => runInArena(() => prepare(sample)))) as Prepared;
  return (metrics: readonly Metric[], rowWeightsByDesign: Map<SamplingDesign, Float64Array>): Measurement[] => {
    const [{ name, needs, summary: createSummarizer }] = metrics;
    const columns = (needs?.includes('class_scores') && 'scores' in sample && sample.scores?.length) || 1;
    const summarizer = createSummarizer(sample, options, { totalWeight: total, shared });
    budget.spend(
      estimateMeasurementCost(summarizer, view.design.rows * columns),
      `\`${name}\` costs the most. ${EVALUATION_COST_HINT}`,
    );
    const { bins } = summarizer;
    const weights = (!bins.codes && rowWeightsByDesign.get(design)) || computeBinWeights(design, bins);
    if (!bins.codes) rowWeightsByDesign.set(design, weights);
    const summarized = { design, bins, weights, summarizer, summary: summarizer.summarize(weights), budget };
    return metrics.map((metric) => new Measurement(metric, options, summarized, !(total > 0)));
  };
}

/**
 * Measures the views one summarizer at a time, each in its own arena scope. `read` receives each view's measurements
 * for that summarizer and returns plain data per metric. Results are in the order of `metrics`.
 */
export function measureMetrics<Result>(
  views: readonly View[],
  metrics: readonly Metric[],
  options: MetricOptions,
  budget: CostBudget,
  read: (byView: Measurement[][]) => Result[],
): Result[] {
  return runInArena(() => {
    const measurers = views.map((view) => createViewMeasurer(view, options, budget));
    const results: Result[] = [];
    for (const sharedMetrics of Map.groupBy(metrics, ({ summary }) => summary).values()) {
      // Models on the same rows share one array of them.
      const rowWeightsByDesign = new Map<SamplingDesign, Float64Array>();
      const found = runInArena(() => read(measurers.map((measureOn) => measureOn(sharedMetrics, rowWeightsByDesign))));
      for (const [i, metric] of sharedMetrics.entries()) results[metrics.indexOf(metric)] = found[i];
    }
    return results;
  });
}

export function reportCaveat({ summarizer: { caveat } }: SummarizedView, warnings: Warnings): void {
  if (caveat) warnings.add(caveat.code, caveat.message);
}

/** The values of metrics, in their order. */
export const computeMetricValues = (
  view: View,
  metrics: readonly Metric[],
  options: MetricOptions,
  budget: CostBudget,
  warnings?: Warnings,
) =>
  measureMetrics([view], metrics, options, budget, ([measurements]): ValueOrReason[] => {
    if (warnings) reportCaveat(measurements[0].view, warnings);
    return measurements.map(({ value }) => value);
  });
