import type { Reason } from '../../../core/reason.ts';
import { clamp } from '../../../math/vectors.ts';
import { subtractEstimates } from '../../estimate.ts';
import { applyHallTransform, invertHallTransform } from '../../intervals/hall.ts';
import { type Bounds, UNBOUNDED } from '../../intervals/interval-method.ts';
import type { MeanEstimate } from '../../mean.ts';
import type { DecisionRule } from '../../sequential/decision-rule.ts';
import type { Effect } from './effect.ts';

export interface MeanOptions {
  /** Plain Welch, whatever the split. */
  standard?: boolean;
  /** Variance common to both means, which affects their ratio but not their difference. */
  sharedVariance?: number;
}

/** An even split cancels the skew of the two means. Up to 3 to 2 most of it still cancels, and Welch's test stands. */
const isUneven = (a: MeanEstimate, b: MeanEstimate) => 2 * Math.max(a.n, b.n) > 3 * Math.min(a.n, b.n);

/** `student_t` is for an uneven split whose skewness is not known. */
export function selectMeanTest(control: MeanEstimate, variant: MeanEstimate, { standard }: MeanOptions = {}) {
  if (standard || !isUneven(control, variant))
    return control.jackknifed || variant.jackknifed ? 'jackknife_t' : 'welch_t';
  return control.skewness === undefined || variant.skewness === undefined ? 'student_t' : 'hall_t';
}

/** The two means as they would be if all units had the second and third moments of both samples together. */
function withPooledMoments(arms: readonly MeanEstimate[]): MeanEstimate[] {
  const scale = Math.max(...arms.map(({ se }) => se));
  const total = (term: (arm: MeanEstimate) => number) => term(arms[0]) + term(arms[1]);
  const squares = ({ se, n }: MeanEstimate) => (se / scale) ** 2 * n * (n - 1);
  const [units, allSquares] = [total(({ n }) => n), total(squares)];
  const skewness = total((arm) => (arm.skewness ?? 0) * (squares(arm) / allSquares) ** 1.5) * Math.sqrt(units);
  return arms.map((arm) => ({
    ...arm,
    se: scale * Math.sqrt(allSquares / (units - 2) / arm.n),
    skewness: skewness / Math.sqrt(arm.n),
  }));
}

/** Fieller (1954): the lift L at which diff - L |control| is `t` standard errors above 0. */
function computeFiellerBound(control: MeanEstimate, variant: MeanEstimate, sharedVariance: number, t: number): number {
  const size = Math.abs(control.value);
  const lift = (variant.value - control.value) / size;
  const controlVariance = (control.se / size) ** 2;
  const ofDiff = controlVariance + (variant.se / size) ** 2;
  const ofControl = controlVariance + sharedVariance / size / size;
  const covariance = -Math.sign(control.value) * controlVariance;
  const leading = 1 - t * t * ofControl;
  // The control's interval contains 0, so the lift is unbounded.
  if (!(leading > 0)) return NaN;
  const discriminant =
    ofDiff - 2 * lift * covariance + lift * lift * ofControl - t * t * (ofDiff * ofControl - covariance ** 2);
  return (lift - t * t * covariance - t * Math.sqrt(Math.max(0, discriminant))) / leading;
}

/**
 * Welch's t test. With skewed data a small arm tends to underestimate both its mean and its variance, so for an uneven
 * split the statistic gets Hall's transformation with pooled moments. If the skewness is unknown, the larger of Welch's
 * and the pooled standard error is used.
 */
export function compareMeans(
  control: MeanEstimate,
  variant: MeanEstimate,
  rule: DecisionRule,
  options: MeanOptions = {},
): Effect | Reason {
  if (control.n < 2 || variant.n < 2 || control.df === 0 || variant.df === 0) return 'too_few_units';
  const welch = subtractEstimates(variant, control);
  if (!Number.isFinite(welch.value + welch.se)) return 'overflow';
  // Variation in the last digits is rounding, as in 0.1 + 0.2 beside 0.3.
  const rounding = 1e-15 * Math.max(Math.abs(control.value), Math.abs(variant.value));
  if (welch.se * Math.sqrt(Math.max(control.n, variant.n)) <= rounding) return 'zero_variance';

  const test = selectMeanTest(control, variant, options);
  const pooled = withPooledMoments([control, variant]);
  const student = { ...subtractEstimates(pooled[1], pooled[0]), df: control.df + variant.df };
  const isPooled = test === 'student_t' && student.se > welch.se;
  const { value: diff, se, df } = isPooled ? student : welch;
  // No sample's own mean shows a skewness beyond 1. Past that, one outlier alone would be significant.
  const skewness = test === 'hall_t' ? clamp(student.skewness ?? 0, -1, 1) : 0;

  const critical = rule.critical(df);
  const criticalValues = [invertHallTransform(critical, skewness), invertHallTransform(-critical, skewness)];
  const [c, v] = isPooled ? pooled : [control, variant];
  const [lower, upper] = criticalValues.map((t) => computeFiellerBound(c, v, options.sharedVariance ?? 0, t));
  const lift: Bounds = Number.isNaN(lower + upper) ? UNBOUNDED : [lower, upper];
  const statistic = applyHallTransform(diff / se, skewness);
  const pValue = rule.pValue(statistic, df);
  return {
    test,
    pValue,
    statistic,
    diff: [diff - criticalValues[0] * se, diff - criticalValues[1] * se],
    lift,
    se,
    df,
  };
}
