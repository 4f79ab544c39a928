// The jackknife standard error over independent units (groups, or else rows).

import { allocateInt32, runInArena } from '../../core/resources/arena.ts';
import { dot, sum } from '../../math/vectors.ts';
import { type SamplingDesign, sumByUnit } from './sampling-design.ts';

export interface Jackknife {
  /** The weight of each unit. */
  sizes: Float64Array;
  /** Kish's effective number of units. */
  effectiveUnits: number;
  df: number;
  /** The number of identical units that each entry represents. */
  copies?: Float64Array;
  /** Converts influences by bin or by row into errors by unit, whose squares sum to the variance. */
  computeUnitErrors(influence: Float64Array, bins?: Int32Array): Float64Array;
}

/**
 * Jackknife factors for units whose squared weight shares sum to `concentration`. Omitting a unit with share p changes
 * a mean by its influence divided by 1 - p. For equal units this is exactly Student's t; for unequal units it avoids
 * the downward bias of the cluster-robust standard error.
 */
export function computeJackknifeFactors(concentration: number) {
  const shrink = Math.sqrt(1 - concentration) || 0;
  return {
    /** Kish's effective number of units, less one; 0 when there are not two units. */
    df: shrink > 1e-6 ? Math.max(1, 1 / concentration - 1) : 0,
    /** The factor that converts the influence of a unit with this weight share into its jackknife error. */
    getInflation: (fraction: number) => (fraction < 1 ? shrink / (1 - fraction) : 0),
  };
}

function computeUnitSizes(design: SamplingDesign, includesRow?: (row: number) => boolean): Float64Array {
  if (design.weight && !design.group && !includesRow) return design.weight;
  const indicators = allocateInt32(design.rows).fill(1);
  if (includesRow) for (let row = 0; row < indicators.length; row++) indicators[row] = +includesRow(row);
  return sumByUnit(design, Float64Array.of(0, 1), indicators);
}

/** `includesRow` selects the rows that the mean is taken over. */
export function createJackknife(design: SamplingDesign, includesRow?: (row: number) => boolean): Jackknife {
  const copies = design.group ? undefined : design.count;
  const sizes = runInArena(() => computeUnitSizes(design, includesRow));
  const weight = copies ? dot(sizes, copies) : sum(sizes);
  let concentration = 0;
  for (let unit = 0; unit < sizes.length; unit++) {
    concentration += (sizes[unit] / weight) ** 2 * (copies ? copies[unit] : 1);
  }
  const { df, getInflation } = computeJackknifeFactors(concentration);
  return {
    sizes,
    effectiveUnits: 1 / concentration,
    df,
    copies,
    computeUnitErrors(influence, bins) {
      const errors = sumByUnit(design, influence, bins);
      for (let unit = 0; unit < errors.length; unit++) errors[unit] *= getInflation(sizes[unit] / weight);
      return errors;
    },
  };
}
