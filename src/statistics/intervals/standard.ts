// The textbook's intervals, for `ci: "standard"`.
import { computeHalfWidth } from '../estimate.ts';
import type { Bounds, IntervalMethod, SamplingError } from './interval-method.ts';
import { hasVariance, stepOnTransformedScale } from './student.ts';

export const createSymmetricInterval = (value: number, margin: number): Bounds => [value - margin, value + margin];

/** The sandwich estimate of the standard error, which divides by n where the jackknife divides by n - 1. */
export const computeSandwichError = ({ se, df }: SamplingError) => se * Math.sqrt(df / (df + 1));

export const deltaMethodInterval: IntervalMethod = {
  name: 'delta',
  bounds: (context) =>
    hasVariance(context)
      ? createSymmetricInterval(context.value, context.z * computeSandwichError(context.getSamplingError()))
      : 'no_variation',
};

export const studentTInterval: IntervalMethod = {
  name: 't',
  bounds(context) {
    const { value, alpha, getSamplingError } = context;
    return hasVariance(context)
      ? createSymmetricInterval(value, computeHalfWidth({ value, ...getSamplingError() }, 1 - alpha))
      : 'no_variation';
  },
};

export const fisherZInterval: IntervalMethod = {
  name: 'fisher_z',
  bounds({ value, range, z, effectiveRows }) {
    const rows = effectiveRows();
    if (rows <= 3) return range;
    const margin = (z * (1 - value * value)) / Math.sqrt(rows - 3);
    return [stepOnTransformedScale(range, value, -margin), stepOnTransformedScale(range, value, margin)];
  },
};
