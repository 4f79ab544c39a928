import type { MetricProfile } from '../../../diagnostics/profiling/ab-profile.ts';
import type { MetricVariables } from '../../aggregation/accumulators.ts';
import type { EventMetric } from '../../specification/event-metrics.ts';
import { MeasureAccumulator } from './measure-accumulator.ts';

/** Accumulates the measures of one event metric. */
export class EventAggregator {
  readonly metric: EventMetric;
  readonly value: MeasureAccumulator;
  readonly all: MeasureAccumulator[];
  readonly #divisor?: MeasureAccumulator;
  readonly #preExposure: MeasureAccumulator[];
  readonly #covariates: Float64Array[];
  #x?: Float64Array[];

  constructor(metric: EventMetric, unitCount: number, covariates: Float64Array[], hasTimeline: boolean) {
    const halves = hasTimeline && metric.primary && !metric.divisor && metric.quantile === undefined;
    this.metric = metric;
    this.value = new MeasureAccumulator(metric.value, unitCount, { history: hasTimeline, halves });
    this.#divisor = metric.divisor && new MeasureAccumulator(metric.divisor, unitCount, { history: hasTimeline });
    this.#preExposure = metric.before.map((measure) => new MeasureAccumulator(measure, unitCount));
    this.#covariates = covariates;
    this.all = [this.value, this.#divisor ?? [], this.#preExposure].flat();
  }

  /** Counts only the events of units whose group is not negative. */
  countExcludedEvents(groups: Int32Array): MetricProfile {
    const isIncluded = (unit: number) => groups[unit] >= 0;
    const occurrences = this.all.flatMap(({ missing, measure: { parameter, column } }) =>
      missing ? { count: missing.counts.sumOver(isIncluded), first: { row: missing.firstRow, parameter, column } } : [],
    );
    return {
      missing: occurrences.find(({ count }) => count > 0),
      earlyEventCount: this.value.earlyCounts.sumOver(isIncluded),
      lateEventCount: this.value.lateCounts.sumOver(isIncluded),
    };
  }

  /**
   * The variables at `asOf`, or just before `end`. Each call overwrites the previous result, so `end` must decrease.
   */
  getVariables(entries: Float64Array, asOf: number, end?: number): MetricVariables {
    const { to } = this.metric.value;
    const y = this.value.values(end);
    const closedBy = Math.min(asOf, end ?? asOf);
    for (let unit = 0; unit < y.length; unit++) {
      if (to === Infinity ? entries[unit] >= (end ?? to) : entries[unit] + to > closedBy) y[unit] = NaN;
    }
    this.#x ??= [...this.#preExposure.map((each) => each.values()), ...this.#covariates];
    return { y, d: this.#divisor?.values(end), x: this.#x.length > 0 ? this.#x : undefined };
  }
}
