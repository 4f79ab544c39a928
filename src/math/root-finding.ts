const MAX_STEPS = 200;
const LOG_LARGEST = Math.log(Number.MAX_VALUE);
const LOG_SMALLEST = Math.log(Number.MIN_VALUE);

/** A tail probability of a positive variable at x, and its derivative with respect to log x. */
export type TailWithSlope = (x: number) => [tail: number, slope: number];

/**
 * The positive x at which a tail equals p. Newton's method on log tail against log x, where tails are nearly straight
 * however far out; a step that leaves the bracket found so far is replaced by bisection.
 */
export function invertTail(evaluateTail: TailWithSlope, p: number, upper: boolean, start: number): number {
  let [low, high] = [LOG_SMALLEST, LOG_LARGEST];
  let x = start > 0 && start < Infinity ? start : 1;
  for (let i = 0; i < MAX_STEPS && high - low > 1e-15; i++) {
    const [tail, slope] = evaluateTail(x);
    if (Number.isNaN(tail)) return NaN;
    const logX = Math.log(x);
    if (tail > p === upper) low = logX;
    else high = logX;
    const residual = Math.log(p / tail);
    const step = (residual * tail) / slope;
    // Convergence is quadratic, so the error after this step is negligible.
    if (Math.abs(residual) < 1e-7 && Math.abs(step) < 1e-7) return x * Math.exp(step);
    x = logX + step > low && logX + step < high ? x * Math.exp(step) : Math.exp((low + high) / 2);
  }
  return x;
}
