import { type Bins, type DistributionPair, type EmpiricalDistribution, sumBinCounts } from './value-counts.ts';

/** The fraction substituted for an empty bin, where the PSI would be infinite. */
const EMPTY_BIN_FRACTION = 1e-4;

/**
 * Bins two samples at the reference's deciles, each edge closing the bin on its left. A value that is several
 * deciles at once gets a bin to itself; otherwise a column that is nearly always 1 could fall to 0 unnoticed.
 */
export function binByDeciles([reference, current]: DistributionPair): Bins {
  const deciles = Array.from({ length: 9 }, (_, i) => reference.quantile((i + 1) / 10));
  const count = (distribution: EmpiricalDistribution) => {
    const ends = deciles.map((edge, i) =>
      distribution.countBelow(edge, edge === deciles[i - 1] || edge !== deciles[i + 1]),
    );
    return Float64Array.from([...ends, distribution.size], (end, i) => end - (ends[i - 1] ?? 0));
  };
  return { reference: count(reference), current: count(current) };
}

/** The population stability index, and the Jensen-Shannon distance in natural logarithms. */
export function computeDivergences({ reference, current }: Bins): { psi: number; jsDistance: number } {
  const [n, m] = sumBinCounts({ reference, current });
  let psi = 0;
  let divergence = 0;
  for (let bin = 0; bin < reference.length; bin++) {
    const p = reference[bin] / n;
    const q = current[bin] / m;
    if (p === q) continue;
    const [before, after] = [p || Math.min(q, EMPTY_BIN_FRACTION), q || Math.min(p, EMPTY_BIN_FRACTION)];
    psi += (after - before) * Math.log(after / before);
    if (p > 0) divergence += p * Math.log((2 * p) / (p + q));
    if (q > 0) divergence += q * Math.log((2 * q) / (p + q));
  }
  return { psi, jsDistance: Math.sqrt(Math.max(0, divergence / 2)) };
}
