import { beta, normal } from '../../math/distributions.ts';
import { computeBetaKernel, incompleteBeta } from '../../math/incomplete-beta.ts';
import { clamp } from '../../math/vectors.ts';
import type { BinomialCounts } from '../../statistics/tests/two-sample/proportion-tests.ts';

/**
 * One tail of the posterior difference under flat priors: its probability, and the partial expectation of its
 * magnitude.
 */
interface PosteriorTail {
  probability: number;
  distance: number;
}

export interface DifferencePosterior {
  above: PosteriorTail;
  below: PosteriorTail;
}

export function computeNormalPosterior(z: number, se: number): DifferencePosterior {
  const computeTail = (shift: number) => ({
    probability: normal.cdf(shift),
    distance: se * Math.max(0, normal.pdf(shift) + shift * normal.cdf(shift)),
  });
  return { above: computeTail(z), below: computeTail(-z) };
}

/** With this many successes and failures in each variant, a normal is within 0.0002 of the Beta posterior. */
const NORMAL_APPROXIMATION_THRESHOLD = 1e6;

function computeBetaParameters({ successes, n }: BinomialCounts) {
  const [a, b] = [successes + 1, n - successes + 1];
  const mean = a / (a + b);
  return { a, b, mean, variance: (mean * (1 - mean)) / (a + b + 1), logitSd: Math.sqrt(1 / a + 1 / b) };
}

/** From Beta(1, 1) priors. The trapezoid rule runs over the log odds of the narrower posterior; the other is exact. */
export function computeBetaPosterior(control: BinomialCounts, variant: BinomialCounts): DifferencePosterior {
  const [c, v] = [computeBetaParameters(control), computeBetaParameters(variant)];
  if (Math.min(c.a, c.b, v.a, v.b) > NORMAL_APPROXIMATION_THRESHOLD) {
    const se = Math.sqrt(c.variance + v.variance);
    return computeNormalPosterior((v.mean - c.mean) / se, se);
  }
  const [narrow, wide] = c.logitSd <= v.logitSd ? [c, v] : [v, c];
  const [over, under] = [
    { probability: 0, distance: 0 },
    { probability: 0, distance: 0 },
  ];
  const step = Math.min(0.4, 0.7 * narrow.logitSd);
  const peak = computeBetaKernel(1, narrow.a, narrow.b);
  let total = 0;
  for (const direction of [1, -1]) {
    for (let i = direction > 0 ? 0 : -1, weight = 1; weight > 1e-11; i += direction) {
      const f = Math.exp(i * step);
      weight = computeBetaKernel(f, narrow.a, narrow.b) / peak;
      const odds = (f * narrow.a) / narrow.b;
      const gap = wide.mean - odds / (1 + odds);
      // The smaller tail is taken directly.
      const [tail, slope] = incompleteBeta((odds * wide.b) / wide.a, wide.a, wide.b, gap < 0);
      const [higher, lower] = gap < 0 ? [tail, 1 - tail] : [1 - tail, tail];
      const densityTerm = Math.abs(slope) / (wide.a + wide.b);
      total += weight;
      over.probability += weight * higher;
      over.distance += weight * Math.max(0, densityTerm + gap * higher);
      under.probability += weight * lower;
      under.distance += weight * Math.max(0, densityTerm - gap * lower);
    }
  }
  const mean = ({ probability, distance }: PosteriorTail) => ({
    probability: probability / total,
    distance: distance / total,
  });
  return wide === v ? { above: mean(over), below: mean(under) } : { above: mean(under), below: mean(over) };
}

/** The posterior distribution of one variant's value. */
export interface ArmPosterior {
  mean: number;
  sd: number;
  cdf(value: number): number;
}

export const createNormalArmPosterior = (mean: number, sd: number): ArmPosterior => ({
  mean,
  sd,
  cdf: (value) => (sd > 0 ? normal.cdf((value - mean) / sd) : Number(value >= mean)),
});

export function createBetaArmPosterior(counts: BinomialCounts): ArmPosterior {
  const { a, b, mean, variance } = computeBetaParameters(counts);
  const sd = Math.sqrt(variance);
  if (Math.min(a, b) > NORMAL_APPROXIMATION_THRESHOLD) return createNormalArmPosterior(mean, sd);
  return { mean, sd, cdf: (value) => beta.cdf(clamp(value, 0, 1), a, b) };
}

/** The grid spans this many standard deviations on each side of each posterior mean, with this many steps in each. */
const [GRID_RANGE, STEPS_PER_SD] = [8, 16];

/**
 * The probability that each of several independent values is the maximum. Each increment of the joint CDF is divided in
 * proportion to the increments of the log CDFs.
 */
export function computeMaximumProbabilities(posteriors: readonly ArmPosterior[]): number[] {
  const floor = Math.max(...posteriors.map(({ mean, sd }) => mean - GRID_RANGE * sd));
  const grid = posteriors
    .flatMap(({ mean, sd }) =>
      Array.from({ length: 2 * GRID_RANGE * STEPS_PER_SD + 1 }, (_, i) => ({
        x: mean + sd * (i / STEPS_PER_SD - GRID_RANGE),
        step: sd / STEPS_PER_SD,
      })),
    )
    .sort((a, b) => a.x - b.x);
  const probabilities = posteriors.map(() => 0);
  const computeLogCdfs = (x: number) => posteriors.map(({ cdf }) => Math.log(Math.max(Number.MIN_VALUE, cdf(x))));
  // A point mass may lie at `floor`, so the first step crosses it.
  const epsilon = 4 * Number.EPSILON * Math.abs(floor) + Number.MIN_VALUE;
  let [last, previousCdf, logs] = [-Infinity, 0, computeLogCdfs(floor - epsilon)];
  for (const { x, step } of [{ x: floor + epsilon, step: 0 }, ...grid, { x: Infinity, step: 0 }]) {
    if (x < floor || x - last < step / 2) continue;
    const currentLogs = computeLogCdfs(x);
    const increments = currentLogs.map((log, i) => Math.max(0, log - logs[i]));
    const [totalIncrement, jointCdf] = [
      increments.reduce((a, b) => a + b),
      Math.exp(currentLogs.reduce((a, b) => a + b)),
    ];
    if (totalIncrement > 0)
      for (const i of probabilities.keys())
        probabilities[i] += ((jointCdf - previousCdf) * increments[i]) / totalIncrement;
    [last, previousCdf, logs] = [x, jointCdf, currentLogs];
  }
  return probabilities;
}
