import { isReason, type Reason } from '../../core/reason.ts';
import type { Estimate } from '../estimate.ts';

export type Bounds = readonly [lower: number, upper: number];

export const UNBOUNDED: Bounds = [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];

/** The sampling error of an estimate, from the influence of each independent unit. `df` is Kish's units less one. */
export interface SamplingError extends Required<Omit<Estimate, 'value'>> {
  /** Satterthwaite's degrees of freedom for `se`: `df` for normal data, and few when a few units decide it. */
  tailDf: number;
  isClustered?: boolean;
}

/**
 * Degrees of freedom for an interval without a skewness correction. To second order, skewed cluster totals are
 * equivalent to 1 / skewness² degrees of freedom. Satterthwaite's formula never gives fewer than 2.
 */
export const computeSkewAdjustedDf = ({ tailDf, skewness, isClustered }: SamplingError) =>
  isClustered ? Math.max(Math.min(2, tailDf), 1 / (1 / tailDf + skewness ** 2)) : tailDf;

/** The inputs of an interval method. They already account for weights, counts and groups. */
export interface IntervalContext<Summary = unknown> {
  value: number;
  range: Bounds;
  summary: Summary;
  /** The weight of each bin of the summary. */
  weights: Float64Array;
  alpha: number;
  /** The two-sided normal critical value. */
  z: number;
  /** The influence function: the centred derivative of the estimate with respect to each bin's weight. */
  influence(): Float64Array;
  /** The sampling error for the estimate's influence, or for another centred influence. */
  getSamplingError(influence?: Float64Array): SamplingError;
  /**
   * The effective sample size of all bins, or of those that `filter` selects. It is capped at Kish's effective size
   * unless `weightsFollowOutcome` is set.
   */
  effectiveRows(filter?: (bin: number) => boolean, influence?: () => Float64Array, weightsFollowOutcome?: true): number;
  /** For serially correlated data: `estimateEffectiveRows` without the discount for few degrees of freedom. */
  countUndiscountedRows?(): number;
  /** The typical row weight in each class of bins (0 for an empty class). Undefined for unweighted data. */
  typicalWeights(getClass: (bin: number) => number, classCount: number): Float64Array | undefined;
  /** The estimate and its centred influence under other bin weights. */
  reweight(weights: Float64Array): { value: number; influence(): Float64Array } | Reason;
}

/**
 * The magnitude that determines rounding error. It includes the upper limit, because 1 - x loses the precision of x.
 */
export const getRoundingScale = ({ value, range: [, maximum] }: IntervalContext) =>
  Math.max(Math.abs(value), Number.isFinite(maximum) ? Math.abs(maximum) : 0);

export const closedFormMethods = [
  'adjusted_t',
  'delong',
  'delta',
  'fisher_z',
  'folded_normal',
  'modified_wilson',
  'mover',
  'none',
  'order_statistics',
  'skewed_t',
  't',
  'transformed_t',
  'wilson',
] as const;

/** A closed-form interval. The caller clamps its bounds to the range and widens them to contain the estimate. */
export interface IntervalMethod<Summary = unknown, Options = unknown> {
  name: (typeof closedFormMethods)[number];
  bounds(context: IntervalContext<Summary>, options: Options): Bounds | Reason;
  /** The reason reported for an infinite bound. Defaults to `too_few_rows`. */
  unboundedReason?: Reason;
  /** The textbook's interval, if that is neither Student's t for a mean nor the delta method. */
  standard?: IntervalMethod<Summary, Options>;
}

/** For a maximum or minimum: a sample cannot tell how far beyond it the population goes. */
export const noInterval: IntervalMethod = { name: 'none', bounds: () => 'extreme_value' };

/** The smallest interval that contains both. */
export const unionIntervals = (a: Bounds, b: Bounds): Bounds => [Math.min(a[0], b[0]), Math.max(a[1], b[1])];

/** The distance to a bound that two independent errors give together (Zou and Donner's MOVER, 2008). */
export const combineErrors = (value: number, a: Bounds, b: Bounds): Bounds => [
  value - Math.hypot(Math.max(0, value - a[0]), Math.max(0, value - b[0])),
  value + Math.hypot(Math.max(0, a[1] - value), Math.max(0, b[1] - value)),
];

/** Extends the bounds by `bias` on the side where the true value would lie. */
export const widenByBias = (bias: number, [lower, upper]: Bounds): Bounds =>
  unionIntervals([lower, upper], [lower - bias, upper - bias]);

export const withBiasAllowance = <Summary>(
  method: IntervalMethod<Summary>,
  estimateBias: (context: IntervalContext<Summary>) => number,
): IntervalMethod<Summary> => ({
  ...method,
  bounds(context, options) {
    const bounds = method.bounds(context, options);
    return isReason(bounds) ? bounds : widenByBias(estimateBias(context), bounds);
  },
});
