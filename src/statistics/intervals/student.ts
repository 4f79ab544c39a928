// Intervals for smooth estimates, from the jackknife's standard error.
import { isReason } from '../../core/reason.ts';
import { studentT } from '../../math/distributions.ts';
import { invertHallTransform } from './hall.ts';
import {
  type Bounds,
  computeSkewAdjustedDf,
  getRoundingScale,
  type IntervalContext,
  type IntervalMethod,
  unionIntervals,
} from './interval-method.ts';
import { boundMeanByPseudoObservations } from './pseudo-observations.ts';

/**
 * Applies `step` on the transformed scale and maps the result back to the range: log for a half-bounded range, and
 * logit (Fisher's z for a correlation) for a bounded one.
 */
export function stepOnTransformedScale([minimum, maximum]: Bounds, value: number, step: number): number {
  const [below, above] = [value - minimum, maximum - value];
  if (below <= 0 || above <= 0) return value;
  if (above === Infinity) return below === Infinity ? value + step : minimum + below * Math.exp(step / below);
  if (below === Infinity) return maximum - above * Math.exp(-step / above);
  return minimum + (maximum - minimum) / (1 + (above / below) * Math.exp(-step / below - step / above));
}

/** The residual error of a numerical derivative where the terms of a ratio cancel, as in a perfect correlation. */
const DERIVATIVE_TOLERANCE = 1e-9;

export function hasVariance(context: IntervalContext, { se, df } = context.getSamplingError()): boolean {
  const isRatio = Number.isFinite(context.range[1]);
  return se > getRoundingScale(context) * (isRatio ? DERIVATIVE_TOLERANCE / Math.sqrt(df + 1) : Number.EPSILON);
}

/** Student's t on the scale of the range, with Satterthwaite's degrees of freedom, which heavy tails lower. */
export function computeTransformedTInterval(
  context: IntervalContext,
  samplingError = context.getSamplingError(),
  df = computeSkewAdjustedDf(samplingError),
): Bounds {
  const { value, range, alpha } = context;
  if (!hasVariance(context, samplingError)) return [value, value];
  const margin = studentT.upperQuantile(alpha / 2, df) * samplingError.se;
  return [stepOnTransformedScale(range, value, -margin), stepOnTransformedScale(range, value, margin)];
}

/**
 * The union of two intervals: the transformed t, which undercovers if skewness remains on its scale, and Student's t
 * with Hall's transformation, which undercovers if the sample understates the skewness.
 */
export const skewedTInterval: IntervalMethod = {
  name: 'skewed_t',
  bounds(context) {
    if (!hasVariance(context)) return 'no_variation';
    const { se, tailDf, skewness } = context.getSamplingError();
    const t = studentT.upperQuantile(context.alpha / 2, tailDf);
    const [lower, upper] = [t, -t].map((each) => context.value - se * invertHallTransform(each, skewness));
    return unionIntervals(computeTransformedTInterval(context, context.getSamplingError(), tailDf), [lower, upper]);
  },
};

/** A copy of `context` with another standard error. */
export function withStandardError<Summary>(context: IntervalContext<Summary>, se: number): IntervalContext<Summary> {
  const samplingError = { ...context.getSamplingError(), se };
  return { ...context, getSamplingError: () => samplingError };
}

/** For functions of second moments, whose tails a small sample seldom shows: with Bonett's (2006) factor n / (n - z). */
export const momentTInterval: IntervalMethod = {
  name: skewedTInterval.name,
  bounds(context) {
    const { se, df } = context.getSamplingError();
    return skewedTInterval.bounds(
      withStandardError(context, (se * (df + 1)) / Math.max(1, df + 1 - context.z)),
      undefined,
    );
  },
};

/** For a mean of bounded values. `countEffectiveRows` gives its effective sample size. */
export const createBoundedTInterval = <Summary>(
  countEffectiveRows = (context: IntervalContext<Summary>) => context.effectiveRows(),
): IntervalMethod<Summary> => ({
  name: 'transformed_t',
  bounds: (context) =>
    unionIntervals(
      computeTransformedTInterval(context),
      boundMeanByPseudoObservations(context, countEffectiveRows(context), context.range),
    ),
});

/** A loss is heavy-tailed if its effective number of units is below both thresholds. */
const HEAVY_TAIL_THRESHOLDS = { units: 30, fraction: 0.05 };

/**
 * For a mean of unbounded losses, or one minus a ratio of two. If a few units account for the loss (by Kish's effective
 * size), the sample does not bound the tail, so that side of the interval is infinite.
 */
export const lossTInterval: IntervalMethod = {
  name: skewedTInterval.name,
  unboundedReason: 'heavy_tail',
  bounds(context) {
    const bounds = momentTInterval.bounds(context, undefined);
    if (isReason(bounds)) return bounds;
    const { value, range } = context;
    const { se, df, skewness } = context.getSamplingError();
    const [best, sign] = Number.isFinite(range[0]) ? [range[0], 1] : [range[1], -1];
    const effectiveUnits = (df + 1) / (1 + df * (se / (value - best)) ** 2);
    const isOpen =
      sign * skewness > 0 &&
      effectiveUnits < Math.min(HEAVY_TAIL_THRESHOLDS.units, HEAVY_TAIL_THRESHOLDS.fraction * (df + 1));
    return isOpen ? unionIntervals(bounds, [sign * Infinity, sign * Infinity]) : bounds;
  },
};

/** The square root of the interval of the squared loss, whose skewness is the one that matters. */
export const rootLossTInterval: IntervalMethod = {
  ...lossTInterval,
  bounds(context) {
    const { value } = context;
    const squared = { ...withStandardError(context, 2 * value * context.getSamplingError().se), value: value ** 2 };
    const bounds = lossTInterval.bounds(squared, undefined);
    return isReason(bounds) ? bounds : [Math.sqrt(Math.max(0, bounds[0])), Math.sqrt(bounds[1])];
  },
};
