// The standard error of a sum of serially correlated terms.
import { dot } from '../math/vectors.ts';
import type { Estimate } from './estimate.ts';

/** Longer series are summed in blocks down to this length, which preserves the long-run variance. */
const MAX_TIME_STEPS = 2048;
/** Andrews and Monahan's bound, short of a unit root. */
const MAX_AUTOCORRELATION = 0.97;

function aggregateTimeSteps(terms: Float64Array): Float64Array {
  const sums = new Float64Array(Math.min(terms.length, MAX_TIME_STEPS));
  for (let time = 0; time < terms.length; time++) sums[Math.floor((time * sums.length) / terms.length)] += terms[time];
  const mean = sums.reduce((all, each) => all + each, 0) / sums.length;
  return sums.map((each) => each - mean);
}

/** The lag-one autocorrelation, less Kendall's (1954) bias of -(1 + 3ρ) / T. */
function estimateAutocorrelation(terms: Float64Array): number {
  const observed = dot(terms.subarray(1), terms, terms.length - 1) / dot(terms, terms) || 0;
  return Math.min(MAX_AUTOCORRELATION, Math.max(0, observed + (1 + 3 * observed) / terms.length));
}

/**
 * The equal-weighted cosine estimator of Lazarus, Lewis, Stock and Watson (2018): the terms' projections on the slowest
 * 0.4 T^(2/3) cosines are nearly independent, so their mean square has that many degrees of freedom. Each is first
 * recoloured by the spectrum of an AR(1), as in Andrews and Monahan's (1992) prewhitening.
 */
export function estimateLongRunError(byTime: Float64Array): Omit<Estimate, 'value'> {
  const terms = aggregateTimeSteps(byTime);
  const times = terms.length;
  const frequencyCount = Math.min(times - 1, Math.ceil(0.4 * times ** (2 / 3)));
  const rho = estimateAutocorrelation(terms);
  let variance = 0;
  for (let frequency = 1; frequency <= frequencyCount; frequency++) {
    const step = (Math.PI * frequency) / times;
    const twice = 2 * Math.cos(step);
    let [previous, cosine, projection] = [Math.cos(step / 2), Math.cos(step / 2), 0];
    for (let time = 0; time < times; time++) {
      projection += cosine * terms[time];
      const next = twice * cosine - previous;
      previous = cosine;
      cosine = next;
    }
    variance += (2 * projection ** 2 * (1 + rho * rho - rho * twice)) / (1 - rho) ** 2 / frequencyCount;
  }
  // The fitted AR(1) is itself uncertain: by the delta method, its long-run variance has this many degrees of freedom.
  const fittedDf = (times * (1 - rho)) / (2 * (1 + rho));
  return { se: Math.sqrt(variance), df: Math.min(frequencyCount, Math.max(1, fittedDf)) };
}
