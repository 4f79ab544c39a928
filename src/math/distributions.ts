// Each tail is computed directly, never as 1 - the other, so that p-values keep their digits down to 1e-300.
import { erfc, erfcinv, gammaln } from 'jstat';
import { computeBetaKernel, incompleteBeta } from './incomplete-beta.ts';
import { invertTail, type TailWithSlope } from './root-finding.ts';

export interface Distribution<Parameters extends number[]> {
  /** P(X <= x). */
  cdf(x: number, ...parameters: Parameters): number;
  /** P(X > x). */
  sf(x: number, ...parameters: Parameters): number;
  /** The x whose `cdf` is p. */
  quantile(p: number, ...parameters: Parameters): number;
  /** The x whose `sf` is p. */
  upperQuantile(p: number, ...parameters: Parameters): number;
}

export const logGamma: (x: number) => number = gammaln;

function computeNormalUpperQuantile(p: number): number {
  if (p > 0.5) return -computeNormalUpperQuantile(1 - p);
  if (p === 0.5) return 0;
  if (p === 0) return Infinity;
  return Math.SQRT2 * erfcinv(2 * p);
}

/** The standard normal. */
export const normal: Distribution<[]> & { pdf(z: number): number } = {
  pdf: (z) => Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI),
  cdf: (z) => erfc(-z * Math.SQRT1_2) / 2,
  sf: (z) => erfc(z * Math.SQRT1_2) / 2,
  quantile: (p) => 0 - computeNormalUpperQuantile(p),
  upperQuantile: computeNormalUpperQuantile,
};

/** Builds a distribution on the positive reals from its tail function and an initial guess for the quantile at z. */
function definePositiveDistribution<Parameters extends number[]>(
  createTail: (upper: boolean, ...parameters: Parameters) => TailWithSlope,
  guess: (z: number, ...parameters: Parameters) => number,
): Distribution<Parameters> {
  const tail = (x: number, upper: boolean, parameters: Parameters) => {
    if (x <= 0 || x === Infinity) return Number(x <= 0 === upper);
    return createTail(upper, ...parameters)(x)[0];
  };
  const invert = (p: number, upper: boolean, parameters: Parameters): number => {
    if (p > 0.5) return invert(1 - p, !upper, parameters);
    if (p === 0) return upper ? Infinity : 0;
    const z = upper ? normal.upperQuantile(p) : normal.quantile(p);
    return invertTail(createTail(upper, ...parameters), p, upper, guess(z, ...parameters));
  };
  return {
    cdf: (x, ...parameters) => tail(x, false, parameters),
    sf: (x, ...parameters) => tail(x, true, parameters),
    quantile: (p, ...parameters) => invert(p, false, parameters),
    upperQuantile: (p, ...parameters) => invert(p, true, parameters),
  };
}

export const fisherF = definePositiveDistribution<[df1: number, df2: number]>(
  (upper, df1, df2) => (f) => incompleteBeta(f, df1 / 2, df2 / 2, upper),
  (z, df1, df2) => Math.exp(z * Math.sqrt(2 / df1 + 2 / df2)),
);

const convertBetaToF = (x: number, a: number, b: number) => (x >= 1 ? Infinity : (x * b) / ((1 - x) * a));
const convertFToBeta = (f: number, a: number, b: number) => (f > 1 ? 1 / (1 + b / a / f) : (a * f) / (a * f + b));

export const beta: Distribution<[a: number, b: number]> = {
  cdf: (x, a, b) => fisherF.cdf(convertBetaToF(x, a, b), 2 * a, 2 * b),
  sf: (x, a, b) => fisherF.sf(convertBetaToF(x, a, b), 2 * a, 2 * b),
  quantile: (p, a, b) => convertFToBeta(fisherF.quantile(p, 2 * a, 2 * b), a, b),
  upperQuantile: (p, a, b) => convertFToBeta(fisherF.upperQuantile(p, 2 * a, 2 * b), a, b),
};

/** Degrees of freedom that are indistinguishable from infinity in double precision. */
const INFINITE_DF = 1e40;

export const chiSquare: Distribution<[df: number]> = {
  cdf: (x, df) => fisherF.cdf(x / df, df, INFINITE_DF),
  sf: (x, df) => fisherF.sf(x / df, df, INFINITE_DF),
  quantile: (p, df) => df * fisherF.quantile(p, df, INFINITE_DF),
  upperQuantile: (p, df) => df * fisherF.upperQuantile(p, df, INFINITE_DF),
};

/** Beyond this t's tail is a pure power, and t squared would soon overflow. */
const POWER_TAIL_THRESHOLD = 1e100;

function computeStudentSf(t: number, df: number): number {
  if (df >= INFINITE_DF) return normal.sf(t);
  if (t < 0) return 1 - computeStudentSf(-t, df);
  return t > POWER_TAIL_THRESHOLD
    ? computeStudentSf(POWER_TAIL_THRESHOLD, df) * (POWER_TAIL_THRESHOLD / t) ** df
    : fisherF.sf(t * t, 1, df) / 2;
}

/** Fisher's expansion of t's quantile around the normal's. */
function approximateTQuantile(z: number, df: number): number {
  const s = z * z;
  const g1 = (s + 1) / 4;
  const g2 = ((5 * s + 16) * s + 3) / 96;
  const g3 = (((3 * s + 19) * s + 17) * s - 15) / 384;
  const g4 = ((((79 * s + 776) * s + 1482) * s - 1920) * s - 945) / 92160;
  return z * (1 + (g1 + (g2 + (g3 + g4 / df) / df) / df) / df);
}

function computeStudentUpperQuantile(p: number, df: number): number {
  if (p > 0.5) return -computeStudentUpperQuantile(1 - p, df);
  const z = normal.upperQuantile(p);
  if (z === 0 || z === Infinity) return z;
  const start = approximateTQuantile(z, df);
  if (df > 100 * (z * z + 2)) return start;
  const farTail = df < 4 ? computeStudentSf(POWER_TAIL_THRESHOLD, df) : 0;
  if (p < farTail) return POWER_TAIL_THRESHOLD * (farTail / p) ** (1 / df);
  return Math.sqrt(invertTail((f) => incompleteBeta(f, 0.5, df / 2, true), 2 * p, true, start * start));
}

/** `df` may be fractional or infinite. */
export const studentT: Distribution<[df: number]> = {
  cdf: (t, df) => computeStudentSf(-t, df),
  sf: computeStudentSf,
  quantile: (p, df) => 0 - computeStudentUpperQuantile(p, df),
  upperQuantile: computeStudentUpperQuantile,
};

/** The number of successes k in n trials with probability p. As in SciPy, `sf` is P(X > k). */
export const binomial = {
  pmf(k: number, n: number, p: number): number {
    if (k < 0 || k > n || !Number.isInteger(k)) return 0;
    if (p === 0 || p === 1) return Number(k === n * p);
    if (k === 0 || k === n) return Math.exp(n * (k === n ? Math.log(p) : Math.log1p(-p)));
    return (computeBetaKernel(convertBetaToF(p, k, n - k), k, n - k) * n) / (k * (n - k));
  },
  cdf: (k: number, n: number, p: number) =>
    k < 0 || k >= n ? Number(k >= n) : beta.sf(p, Math.floor(k) + 1, n - Math.floor(k)),
  sf: (k: number, n: number, p: number) =>
    k < 0 || k >= n ? Number(k < 0) : beta.cdf(p, Math.floor(k) + 1, n - Math.floor(k)),
};

/** A tail probability of the range of standard normals and its derivative in log q, integrated over the maximum z. */
function computeNormalRangeTail(q: number, groups: number, upper: boolean): ReturnType<TailWithSlope> {
  const step = 1 / 8;
  let sum = 0;
  let density = 0;
  for (let offset = -9; offset <= 9; offset += step) {
    const z = q / 2 + offset;
    const below = normal.cdf(z);
    const logWithin = Math.log1p(-normal.cdf(z - q) / below);
    const asLargest = normal.pdf(z) * below ** (groups - 2);
    sum += asLargest * below * (upper ? -Math.expm1((groups - 1) * logWithin) : Math.exp((groups - 1) * logWithin));
    density += asLargest * normal.pdf(z - q) * (groups > 2 ? Math.exp((groups - 2) * logWithin) : 1);
  }
  return [Math.min(1, groups * sum * step), (upper ? -q : q) * groups * (groups - 1) * density * step];
}

/** The range of `groups` standard normals: the studentized range with infinite degrees of freedom (Nemenyi's test). */
export const normalRange = definePositiveDistribution<[groups: number]>(
  (upper, groups) => (q) => {
    if (upper || q < 8) return computeNormalRangeTail(q, groups, upper);
    // The grid is centred for the upper tail, which far out is also the only one that is not near 1.
    const [tail, slope] = computeNormalRangeTail(q, groups, true);
    return [1 - tail, -slope];
  },
  () => 3,
);
