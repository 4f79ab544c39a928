// Two independent estimates, compared through their own intervals (MOVER: Zou and Donner 2008; Donner and Zou 2012).
import { bisect } from '../../../math/search.ts';
import { type Bounds, combineErrors, UNBOUNDED } from '../../intervals/interval-method.ts';
import type { DecisionRule } from '../../sequential/decision-rule.ts';
import type { Effect } from './effect.ts';

/** An estimate whose error is known by its interval at any critical value. */
export interface BoundedEstimate {
  value: number;
  boundsAt(critical: number): Bounds;
}

/** Past this a p-value is below 1e-300. */
const MAX_Z = 64;

/** Bounds of the variant minus `multiplier` times the control. */
function createContrast(
  control: BoundedEstimate,
  variant: BoundedEstimate,
  critical: number,
): (multiplier: number) => Bounds {
  const computeErrors = ({ value, boundsAt }: BoundedEstimate) => boundsAt(critical).map((bound) => bound - value);
  const [ofControl, [below, above]] = [computeErrors(control), computeErrors(variant)];
  return (multiplier) => {
    const [a, b] = ofControl.map((error) => -multiplier * error || 0);
    const errors = combineErrors(0, [below, above], [Math.min(a, b), Math.max(a, b)]);
    const value = variant.value - multiplier * control.value;
    return [value + errors[0], value + errors[1]];
  };
}

const containsZero = ([lower, upper]: Bounds) => lower <= 0 && upper >= 0;

/** The lifts L at which the variant less (1 + L) times the control may be 0. The search runs over atan L. */
function computeLiftBounds(control: BoundedEstimate, variant: BoundedEstimate, critical: number): Bounds {
  if (containsZero(control.boundsAt(critical))) return UNBOUNDED;
  const computeBounds = createContrast(control, variant, critical);
  const fits = (angle: number) => containsZero(computeBounds(1 + Math.sign(control.value) * Math.tan(angle)));
  const lift = (variant.value - control.value) / Math.abs(control.value);
  // Starts from zero lift if it is in the interval, so that rounding cannot make the bounds contradict the test.
  const start = fits(0) ? 0 : Math.atan(lift);
  // Rounded, so that a bound of 6 / 5 - 1 from tied values is exactly 0.2.
  const bound = (sign: number) => {
    const end = (sign * Math.PI) / 2;
    return fits(end) ? sign * Infinity : Math.round(Math.tan(bisect(fits, start, end)) * 1e13) / 1e13;
  };
  return [Math.min(lift, bound(-1)), Math.max(lift, bound(1))];
}

/**
 * The critical value at which `distanceFromZero` reaches 0. Evaluations are expensive and the function is nearly
 * linear, so this uses the Illinois method, with bisection where a bound is infinite.
 */
function findCriticalValue(distanceFromZero: (critical: number) => number, atZero: number): number {
  let [low, high] = [
    { z: 0, gap: atZero },
    { z: 2, gap: distanceFromZero(2) },
  ];
  while (high.gap > 0 && high.z < MAX_Z) [low, high] = [high, { z: 2 * high.z, gap: distanceFromZero(2 * high.z) }];
  if (high.gap > 0) return high.z;
  for (let step = 0, wasPositive = false; step < 100 && high.z - low.z > 1e-10; step++) {
    const guess = low.z + ((high.z - low.z) * low.gap) / (low.gap - high.gap);
    const z = guess > low.z && guess < high.z && step % 8 < 7 ? guess : (low.z + high.z) / 2;
    const gap = distanceFromZero(z);
    if (gap !== 0 && Math.abs(gap) < 1e-11 * atZero) return z;
    if (step > 0 && gap > 0 === wasPositive) (wasPositive ? high : low).gap /= 2;
    wasPositive = gap > 0;
    if (wasPositive) low = { z, gap };
    else high = { z, gap };
  }
  return low.z;
}

/** The statistic is the critical value at which the difference's interval first reaches 0. */
export function compareByIntervals(
  test: string,
  control: BoundedEstimate,
  variant: BoundedEstimate,
  rule: DecisionRule,
  df = Infinity,
): Effect {
  const diffAt = (critical: number) => createContrast(control, variant, critical)(1);
  const sign = Math.sign(variant.value - control.value);
  const statistic =
    sign &&
    sign *
      findCriticalValue(
        (critical) => sign * diffAt(critical)[sign > 0 ? 0 : 1],
        Math.abs(variant.value - control.value),
      );
  const critical = rule.critical(df);
  const [low, high] = diffAt(1);
  const lift = computeLiftBounds(control, variant, critical);
  return {
    test,
    pValue: rule.pValue(statistic, df),
    statistic,
    diff: diffAt(critical),
    lift,
    se: (high - low) / 2,
    df,
  };
}
