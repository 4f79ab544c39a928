// The one special function behind the beta, binomial, F, t and chi-square tails. It is written here because no library
// passes the test grid: jstat is off by 1e-6 at shapes of 1e8, cephes and lib-r-math.js by 1e-3, and @stdlib gives 0
// for a far tail when one shape is small and is off by 1e-4 at shapes of 1e9.
import { gammaln } from 'jstat';

const LOG_SQRT_TWO_PI = Math.log(2 * Math.PI) / 2;

/** log Gamma(z) less Stirling's approximation of it. */
function computeStirlingError(z: number): number {
  if (z < 15) return gammaln(z) - (z - 0.5) * Math.log(z) + z - LOG_SQRT_TWO_PI;
  const w = 1 / (z * z);
  return (1 / 12 - w * (1 / 360 - w * (1 / 1260 - w * (1 / 1680 - w / 1188)))) / z;
}

/**
 * x^a (1 - x)^b / B(a, b), the density of log f, where f is the odds of x over the odds a / b of the mean.
 * In this form (Loader 2000) no two huge logarithms are subtracted.
 */
export function computeBetaKernel(f: number, a: number, b: number): number {
  if (f > 1) return computeBetaKernel(1 / f, b, a);
  const scale = a * f + b;
  const shortfall = (b * (1 - f)) / scale;
  const logBelow = shortfall > 0.5 ? Math.log(f * ((a + b) / scale)) : Math.log1p(-shortfall);
  const logAbove = Math.log1p((a * (1 - f)) / scale);
  const remainder = computeStirlingError(a + b) - computeStirlingError(a) - computeStirlingError(b);
  return Math.sqrt(a * (b / (a + b))) * Math.exp(a * logBelow + b * logAbove + remainder - LOG_SQRT_TWO_PI);
}

/** The kernel over the lower tail: DiDonato and Morris's continued fraction (1992), by Lentz's method. */
function evaluateContinuedFraction(f: number, a: number, b: number): number {
  const x = (a * f) / (a * f + b);
  const y = b / (a * f + b);
  const lead = a * y * (1 - f) + 1;
  let value = (a * lead) / (a + 1);
  let c = value;
  let d = 0;
  for (let m = 1, change = 0; Math.abs(change - 1) > 1e-15; m++) {
    const width = a + 2 * m - 1;
    const shared = (m * (b - m) * x) / width;
    const numerator = shared * ((a + m - 1) / width) * (a + b + m - 1) * x;
    const denominator = m + shared + ((a + m) / (width + 2)) * (lead + m * (1 + y));
    d = 1 / (denominator + numerator * d);
    c = denominator + numerator / c;
    change = c * d;
    value *= change;
  }
  return value;
}

/** A tail of F(2a, 2b) at f, and its derivative with respect to log f. */
export function incompleteBeta(f: number, a: number, b: number, upper: boolean): [tail: number, slope: number] {
  const kernel = computeBetaKernel(f, a, b);
  // The fraction converges quickly on the side where the tail is the smaller one. At the usual switch,
  // with 1 for these halves, its first term can be 0.
  const above = f > (1 + 0.5 / a) / (1 + 0.5 / b);
  const small = kernel / (above ? evaluateContinuedFraction(1 / f, b, a) : evaluateContinuedFraction(f, a, b));
  return [above === upper ? small : 1 - small, upper ? -kernel : kernel];
}
