import { studentT } from '../math/distributions.ts';

/** A statistic and its sampling error. */
export interface Estimate {
  value: number;
  /** Exactly 0 when nothing varies. */
  se: number;
  /** The degrees of freedom of `se`; Infinity for a normal reference. */
  df: number;
  /** The skewness of the sampling distribution, if known. */
  skewness?: number;
}

export const computeHalfWidth = ({ se, df }: Estimate, confidence: number) =>
  se * studentT.upperQuantile((1 - confidence) / 2, df);

/** A weighted sum of independent estimates, with Welch and Satterthwaite's degrees of freedom. */
export function sumEstimates(terms: readonly { estimate: Estimate; weight: number }[]): Estimate {
  const se = Math.hypot(...terms.map(({ estimate, weight }) => weight * estimate.se));
  let [value, inverseDf, skewness] = [0, 0, 0];
  for (const { estimate, weight } of terms) {
    value += weight * estimate.value;
    // With zero variance, the terms are weighted equally.
    const part = se > 0 ? (weight * estimate.se) / se : Math.sqrt(1 / terms.length);
    inverseDf += part ** 4 / estimate.df;
    skewness += part ** 3 * (estimate.skewness ?? NaN);
  }
  return { value, se, df: 1 / inverseDf, skewness: Number.isNaN(skewness) ? undefined : skewness };
}

/** `a` minus an independent `b`. */
export const subtractEstimates = (a: Estimate, b: Estimate) =>
  sumEstimates([
    { estimate: a, weight: 1 },
    { estimate: b, weight: -1 },
  ]);
