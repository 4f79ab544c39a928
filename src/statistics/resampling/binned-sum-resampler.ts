// Bootstraps a sum over units. Units with similar terms share a bin, so the cost of a draw is independent of their
// number.

import { allocateFloat64, allocateInt32 } from '../../core/resources/arena.ts';
import { sumByCode } from '../../math/codes.ts';
import type { Random } from '../../math/random.ts';
import { dot, sum } from '../../math/vectors.ts';
import { createResampler } from './resampler.ts';
import { computeBinWeights, countUnitCopies, type SamplingDesign } from './sampling-design.ts';
import { centerWithinStrata } from './sampling-error.ts';

/** Bins per unit of sqrt(|term| / RMS term). This resolution preserves about 98% of the variance. */
const BINS_PER_SQRT_UNIT = 4;

/**
 * Each `draw` returns the resampled sum of `terms` minus the observed sum. Strata are supported only without groups.
 */
export function createSumResampler(design: SamplingDesign, terms: Float64Array, random: Random) {
  const copies = countUnitCopies(design);
  if (design.stratum) centerWithinStrata(terms, copies, design, design.stratum);
  let squares = 0;
  for (let unit = 0; unit < terms.length; unit++) squares += copies[unit] * terms[unit] * terms[unit];
  const scale = BINS_PER_SQRT_UNIT ** 2 / (Math.sqrt(squares / sum(copies)) || 1);

  const codes = allocateInt32(terms.length);
  let [lowest, highest] = [0, 0];
  for (let unit = 0; unit < terms.length; unit++) {
    if (copies[unit] === 0) continue;
    const code = Math.round(Math.sign(terms[unit]) * Math.sqrt(Math.abs(terms[unit]) * scale));
    codes[unit] = code;
    if (code < lowest) lowest = code;
    if (code > highest) highest = code;
  }
  const totals = allocateFloat64(terms.length);
  for (let unit = 0; unit < terms.length; unit++) {
    codes[unit] -= lowest;
    totals[unit] = copies[unit] * terms[unit];
  }

  const [bins, units] = [
    { codes, size: highest - lowest + 1 },
    { rows: terms.length, count: copies, stratum: design.stratum },
  ];
  const sizes = computeBinWeights(units, bins);
  const means = sumByCode(bins, totals).map((total, bin) => total / (sizes[bin] || 1));
  // Restores the within-bin variance that binning removed.
  const varianceCorrection =
    Math.sqrt(
      squares /
        dot(
          means.map((mean) => mean * mean),
          sizes,
        ),
    ) || 0;
  const [{ steps, draw }, observedSum] = [createResampler(units, [bins], random), dot(means, sizes)];
  return { steps: steps + bins.size, draw: () => varianceCorrection * (dot(means, draw()[0]) - observedSum) };
}
