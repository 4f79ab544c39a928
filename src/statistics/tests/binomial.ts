import { beta, binomial } from '../../math/distributions.ts';
import { findFirstInteger } from '../../math/search.ts';
import type { Alternative } from './alternative.ts';

/** The exact interval of Clopper and Pearson (1934). Each bound has an error probability of at most `tail`. */
const computeClopperPearsonInterval = (successes: number, n: number, tail: number): [lower: number, upper: number] => [
  successes === 0 ? 0 : beta.quantile(tail, successes, n - successes + 1),
  successes === n ? 1 : beta.upperQuantile(tail, successes + 1, n - successes),
];

/** The total probability of counts no more likely than the observed one: the two-sided p-value of SciPy and R. */
function computeLikelihoodPValue(successes: number, n: number, p: number): number {
  const expected = n * p;
  if (successes === expected) return 1;
  // The tolerance includes counts that are equally likely up to rounding error.
  const observedMass = binomial.pmf(successes, n, p) * (1 + 1e-7);
  const isRarer = (k: number) => binomial.pmf(k, n, p) <= observedMass;
  const [atMost, atLeast] =
    successes < expected
      ? [successes, findFirstInteger(Math.ceil(expected), n, isRarer)]
      : [findFirstInteger(0, Math.floor(expected), (k) => !isRarer(k)) - 1, successes];
  return Math.min(1, binomial.cdf(atMost, n, p) + binomial.sf(atLeast - 1, n, p));
}

/** Twice the smaller tail: the two-sided p-value that Clopper and Pearson's interval inverts. */
export const computeDoubledTail = (successes: number, n: number, p: number) =>
  Math.min(1, 2 * binomial.cdf(successes, n, p), 2 * binomial.sf(successes - 1, n, p));

function computePValue(successes: number, n: number, p: number, alternative: Alternative): number {
  if (alternative === 'two-sided') return computeLikelihoodPValue(successes, n, p);
  return alternative === 'less' ? binomial.cdf(successes, n, p) : binomial.sf(successes - 1, n, p);
}

/** The exact test of a rate, the counts at which it rejects, and Clopper and Pearson's interval. */
export function runBinomialTest(successes: number, n: number, p: number, alternative: Alternative, confidence: number) {
  const alpha = 1 - confidence;
  const [lower, upper] = computeClopperPearsonInterval(successes, n, alternative === 'two-sided' ? alpha / 2 : alpha);
  const rejects = (count: number) => computePValue(count, n, p, alternative) < alpha;
  const [lastLow, firstHigh] = alternative === 'two-sided' ? [Math.floor(n * p), Math.ceil(n * p)] : [n, 0];
  const atMost = alternative === 'greater' ? -1 : findFirstInteger(0, lastLow, (count) => !rejects(count)) - 1;
  const atLeast = alternative === 'less' ? n + 1 : findFirstInteger(firstHigh, n, rejects);
  const pValue = computePValue(successes, n, p, alternative);
  return {
    pValue,
    significant: pValue < alpha,
    lower: alternative === 'less' ? 0 : lower,
    upper: alternative === 'greater' ? 1 : upper,
    criticalRegion: [
      { from: 0, to: atMost, probability: binomial.cdf(atMost, n, p) },
      { from: atLeast, to: n, probability: binomial.sf(atLeast - 1, n, p) },
    ].filter(({ from, to }) => from <= to),
  };
}
