import type { Reason } from '../core/reason.ts';
import type { Warning } from '../core/warnings.ts';
import type { Bounds, IntervalMethod } from '../statistics/intervals/interval-method.ts';
import type { Better } from '../statistics/multiplicity/multiple-comparisons.ts';
import type { Bins } from '../statistics/resampling/sampling-design.ts';
import type { Sample } from './sample.ts';

export type ValueOrReason = number | Reason;

/** The parameters that some metrics take, named as on the wire. */
export interface MetricOptions {
  beta: number;
  fpr: number;
  min_recall: number;
  quantile: number;
  bins: number;
  binning?: 'quantile' | 'uniform';
  k?: number;
  cost_matrix?: number[][];
}

export const defaultOptions: MetricOptions = { beta: 1, fpr: 0.05, min_recall: 0.8, quantile: 0.5, bins: 10 };

/** A sample that is sorted or encoded once, so that any weighting of its bins is summarised in one pass. */
export interface Summarizer<Summary> {
  bins: Bins;
  /** Overrides the default cost estimates: for the setup, for each summary, and for an influence. */
  cost?: { setUp?: number; summary?: number; influence?: number };
  /** The summary may keep `weights` without copying them. */
  summarize(weights: Float64Array): Summary;
  /** The derivative of a smooth function of the summary with respect to each bin's weight. */
  differentiate?(summary: Summary, value: (summary: Summary) => ValueOrReason): Float64Array;
  /** A warning that applies to every metric of this summarizer. */
  caveat?: Warning;
}

/** The context in which a summarizer is created. */
export interface SummarizerContext<Kind extends Sample = Sample> {
  totalWeight: number;
  /** The result of `prepare`, such as a sort, computed once and shared between summarizers. */
  shared<Prepared>(prepare: (sample: Kind) => Prepared): Prepared;
}

export interface Metric<Kind extends Sample = Sample, Summary = unknown> {
  name: string;
  description: string;
  better: Better;
  range: Bounds;
  /** A narrower range, where the options set one. */
  getRange?(options: MetricOptions): Bounds;
  /** The inputs that it requires beyond the task's own columns: keys of the task's `needs`. */
  needs?: readonly string[];
  /** The options that it reads. Giving one adds the metric to the default report. */
  options?: readonly (keyof MetricOptions)[];
  /** Whether the default report includes it, provided that its `needs` are met. */
  isDefault?(sample: Kind, options: MetricOptions): boolean;
  /** Metrics with the same `summary` function share one summarizer. */
  summary(sample: Kind, options: MetricOptions, context: SummarizerContext<Kind>): Summarizer<Summary>;
  value(summary: Summary, options: MetricOptions): ValueOrReason;
  /** The cost of `value` per bin, where it exceeds the default. */
  costPerBin?: number;
  /** The derivative of the value with respect to each bin's weight, where the summarizer cannot derive it. */
  influence?(summary: Summary, options: MetricOptions): Float64Array;
  /** A summarizer with far fewer bins that gives the same value on any resample of independent rows, if one exists. */
  coarsen?(summary: Summary, bins: Bins, options: MetricOptions): Summarizer<Summary> | undefined;
  /** The score from which rows count as positive, for a metric that chooses one. */
  threshold?(summary: Summary, options: MetricOptions): number;
  /**
   * Set for a plain mean over rows or queries, or over the model-independent bins that `among` selects. Hits are 0 or
   * 1.
   */
  mean?: { of: 'hits' | 'values'; among?(summary: Summary, bin: number): boolean };
  /** Set where the influence is made of DeLong's placements. */
  usesDelongPlacements?: true;
  /** Set if the value is not differentiable, so that its influence only approximates its variance. */
  isNonSmooth?: true;
  /** The change in the value if one row had the other outcome, where the influence does not show it. */
  step?(summary: Summary): number;
  interval: IntervalMethod<Summary, MetricOptions>;
}

export const defineMetric = <Kind extends Sample, Summary>(metric: Metric<Kind, Summary>): Metric => metric;

export const always = () => true;
export const UNIT_RANGE: Bounds = [0, 1];
export const SIGNED_UNIT_RANGE: Bounds = [-1, 1];
export const NON_NEGATIVE_RANGE: Bounds = [0, Number.POSITIVE_INFINITY];
export const AT_MOST_ONE_RANGE: Bounds = [Number.NEGATIVE_INFINITY, 1];

export const divideOrReason = (numerator: number, denominator: number, whenZero: Reason): ValueOrReason =>
  denominator === 0 ? whenZero : numerator / denominator;
