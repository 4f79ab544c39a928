// Boundaries for planned looks, by alpha spending (Lan and DeMets 1983). The density of z among the tests that have not
// yet stopped is carried from look to look by Simpson's rule (Armitage, McPherson and Rowe 1969).
import { normal } from '../../math/distributions.ts';
import { bisect } from '../../math/search.ts';

/** The cumulative one-sided `alpha` spent at information fraction `t`. */
const SPENDING_FUNCTIONS = {
  obrien_fleming: (alpha: number, t: number) => 2 * normal.sf(normal.upperQuantile(alpha / 2) / Math.sqrt(t)),
  pocock: (alpha: number, t: number) => alpha * Math.log1p((Math.E - 1) * t),
};

export type Spending = keyof typeof SPENDING_FUNCTIONS;
export const spendings = Object.keys(SPENDING_FUNCTIONS) as Spending[];

export interface InterimLooks {
  spending: Spending;
  /** The information fraction of each look, in ascending order. */
  fractions: readonly number[];
}

/** The half-width of the integration grid, in standard deviations. */
const INTEGRATION_RANGE = 8;
/** Normal tail probabilities beyond this z underflow. */
const MAX_Z = 37;

/** The sub-density of z among tests that have not stopped at fraction `t`, on an evenly spaced grid. */
interface ContinuationDensity {
  t: number;
  from: number;
  step: number;
  probabilities: number[];
}

const INITIAL_DENSITY: ContinuationDensity = { t: 0, from: 0, step: 1, probabilities: [1] };

/** Given z at one look, z at the share `t` is normal about `rho` z + `shift`. `drift` is the mean z at the full size. */
function computeTransition({ t: before }: ContinuationDensity, t: number, drift: number) {
  return { rho: Math.sqrt(before / t), sd: Math.sqrt(1 - before / t), shift: (drift * (t - before)) / Math.sqrt(t) };
}

function computeUpperTail(continuation: ContinuationDensity, t: number, bound: number, drift = 0): number {
  const { rho, sd, shift } = computeTransition(continuation, t, drift);
  const { from, step, probabilities } = continuation;
  return probabilities.reduce(
    (sum, probability, i) => sum + probability * normal.sf((bound - rho * (from + i * step) - shift) / sd),
    0,
  );
}

/** The sub-density of tests within `bound` at `t`, on a grid fine enough for the transition to `next`. */
function propagateDensity(
  continuation: ContinuationDensity,
  t: number,
  next: number,
  bound: number,
  tailCount: number,
  drift = 0,
): ContinuationDensity {
  const { rho, sd, shift } = computeTransition(continuation, t, drift);
  const from = tailCount === 2 ? -bound : Math.min(bound, drift * Math.sqrt(t), 0) - INTEGRATION_RANGE;
  const intervals = 2 * Math.ceil((bound - from) / Math.min(0.25, sd / 1.5, Math.sqrt(next / t - 1) / 1.5));
  const step = (bound - from) / intervals;
  const probabilities = Array.from({ length: intervals + 1 }, (_, j) => {
    const z = from + j * step;
    // Only grid points within the integration range of this z contribute.
    const toGridIndex = (sign: number) =>
      (rho * z + sign * INTEGRATION_RANGE * sd - continuation.from) / continuation.step;
    const last = Math.min(continuation.probabilities.length - 1, toGridIndex(1));
    let density = 0;
    for (let i = Math.max(0, Math.ceil(toGridIndex(-1))); i <= last; i++)
      density +=
        continuation.probabilities[i] *
        normal.pdf((z - rho * (continuation.from + i * continuation.step) - shift) / sd);
    return ((density / sd) * step * (j === 0 || j === intervals ? 1 : j % 2 === 1 ? 4 : 2)) / 3;
  });
  return { t, from, step, probabilities };
}

/** The critical z of each look, such that each of the `tailCount` tails has total type I error `tail`. */
export function computeBoundaries({ spending, fractions }: InterimLooks, tail: number, tailCount: number): number[] {
  let [continuation, spent] = [INITIAL_DENSITY, 0];
  return fractions.map((t, look) => {
    const total = SPENDING_FUNCTIONS[spending](tail, Math.min(1, t));
    // The boundary lies between the fixed-sample bounds for the cumulative and the incremental alpha.
    const [minimum, maximum] = [total, total - spent].map((p) => Math.min(MAX_Z, normal.upperQuantile(Math.max(0, p))));
    const isWithinAlpha = (z: number) => computeUpperTail(continuation, t, z) <= total - spent;
    const bound = maximum - minimum < 1e-9 ? maximum : bisect(isWithinAlpha, maximum, minimum, 24);
    if (look + 1 < fractions.length)
      continuation = propagateDensity(continuation, t, fractions[look + 1], bound, tailCount);
    spent = total;
    return bound;
  });
}

/** The probability of first crossing the upper boundary at each look, if z has mean `drift` at the planned size. */
export function computeCrossingProbabilities(
  fractions: readonly number[],
  boundaries: readonly number[],
  tailCount: number,
  drift: number,
) {
  let continuation = INITIAL_DENSITY;
  return fractions.map((t, look) => {
    const probability = computeUpperTail(continuation, t, boundaries[look], drift);
    if (look + 1 < fractions.length)
      continuation = propagateDensity(continuation, t, fractions[look + 1], boundaries[look], tailCount, drift);
    return probability;
  });
}

/**
 * The probability of crossing `boundary` at the planned size, given `z` at fraction `t` and a flat prior on the effect
 * (predictive power: Spiegelhalter, Freedman and Blackburn 1986).
 */
export const computePredictivePower = (z: number, t: number, boundary: number) =>
  normal.cdf((z - boundary * Math.sqrt(t)) / Math.sqrt(1 - t));
