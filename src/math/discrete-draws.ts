// Exact binomial and Poisson draws in constant time, by Hörmann's transformed rejection (BTRS and PTRS, 1993).
import { logGamma } from './distributions.ts';
import type { Random } from './random.ts';

const MIN_MEAN_FOR_REJECTION = 10;

export function drawBinomial(random: Random, n: number, p: number): number {
  if (p > 0.5) return n - drawBinomial(random, n, 1 - p);
  if (n === 0 || p <= 0) return 0;
  const odds = p / (1 - p);
  if (n * p < MIN_MEAN_FOR_REJECTION) {
    let mass = Math.exp(n * Math.log1p(-p));
    let k = 0;
    for (let u = random.uniform(); u > mass && k < n; k++) {
      u -= mass;
      mass *= (odds * (n - k)) / (k + 1);
    }
    return k;
  }
  const sd = Math.sqrt(n * p * (1 - p));
  const b = 1.15 + 2.53 * sd;
  const a = -0.0873 + 0.0248 * b + 0.01 * p;
  for (;;) {
    const u = random.uniform() - 0.5;
    const v = random.uniform();
    const margin = 0.5 - Math.abs(u);
    const k = Math.floor(((2 * a) / margin + b) * u + n * p + 0.5);
    if (k < 0 || k > n) continue;
    if (margin >= 0.07 && v <= 0.92 - 4.2 / b) return k;
    const mode = Math.floor((n + 1) * p);
    const logRatio =
      logGamma(mode + 1) - logGamma(k + 1) + logGamma(n - mode + 1) - logGamma(n - k + 1) + (k - mode) * Math.log(odds);
    if (Math.log((v * (2.83 + 5.1 / b) * sd) / (a / margin ** 2 + b)) <= logRatio) return k;
  }
}

/** For a mean of at least 10. */
export function drawLargePoisson(random: Random, mean: number): number {
  const b = 0.931 + 2.53 * Math.sqrt(mean);
  const a = -0.059 + 0.02483 * b;
  for (;;) {
    const u = random.uniform() - 0.5;
    const v = random.uniform();
    const margin = 0.5 - Math.abs(u);
    const k = Math.floor(((2 * a) / margin + b) * u + mean + 0.43);
    if (margin >= 0.07 && v <= 0.9277 - 3.6224 / (b - 2)) return k;
    if (k < 0 || (margin < 0.013 && v > margin)) continue;
    const logMass = k * Math.log(mean) - mean - logGamma(k + 1);
    if (Math.log((v * (1.1239 + 1.1328 / (b - 3.4))) / (a / margin ** 2 + b)) <= logMass) return k;
  }
}
