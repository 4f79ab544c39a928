// This rule is not a published method. A sample without errors has zero variance, yet Wilson's interval extends as far
// as z² additional wrong rows would move the estimate. The same allowance is applied to every metric with bounded
// per-row values.
import { isReason } from '../../core/reason.ts';
import { dot, sum } from '../../math/vectors.ts';
import type { Bounds, IntervalContext } from './interval-method.ts';

export const computePseudoObservationFraction = (rows: number, z: number) => (z * z) / (rows + z * z);

/** The range of a mean of `rows` values after adding z² pseudo-observations at either extreme. */
export function boundMeanByPseudoObservations(
  { value, z }: IntervalContext,
  rows: number,
  [minimum, maximum]: Bounds,
): Bounds {
  const fraction = computePseudoObservationFraction(rows, z);
  return [value + fraction * (minimum - value), value + fraction * (maximum - value)];
}

/**
 * The range of a function of a table after adding z² pseudo-observations to the bin that lowers or raises it most,
 * among all bins or the empty ones. `getRowWeights` is the weight of one row in each bin, and 0 for impossible bins.
 */
export function boundTableByPseudoObservations(
  { value, weights, z, reweight: reweighted }: IntervalContext,
  rowWeights: Float64Array,
) {
  let bins = 0;
  for (let bin = 0; bin < rowWeights.length; bin++) if (rowWeights[bin] > 0) bins++;
  // Smooths the table with one row, because an entropy is not differentiable at an empty bin.
  const table = weights.slice();
  for (let bin = 0; bin < table.length; bin++) table[bin] += rowWeights[bin] / bins;
  const filled = reweighted(table);
  const influence = isReason(filled) ? new Float64Array() : filled.influence();
  const valueByBin = new Map([[-1, value]]);

  function evaluateWithPseudoRows(bin: number): number {
    if (!valueByBin.has(bin)) {
      table.set(weights);
      table[bin] += z * z * rowWeights[bin];
      const moved = reweighted(table);
      valueByBin.set(bin, isReason(moved) ? value : moved.value);
    }
    return valueByBin.get(bin) ?? value;
  }

  return (candidates: 'all' | 'empty'): Bounds => {
    const isOfAll = candidates === 'all';
    let [lowest, highest, minimum, maximum] = [-1, -1, 0, 0];
    for (let bin = 0; bin < influence.length; bin++) {
      const effect = isOfAll || weights[bin] === 0 ? influence[bin] * rowWeights[bin] : 0;
      if (effect < minimum) [lowest, minimum] = [bin, effect];
      if (effect > maximum) [highest, maximum] = [bin, effect];
    }
    return [evaluateWithPseudoRows(lowest), evaluateWithPseudoRows(highest)];
  };
}

/**
 * The weight of one row in each bin, by its true class. Weights often depend on the class, as with downsampled
 * negatives, so a pseudo-observation has the typical weight of its class.
 */
export function computeRowWeightsByClass(
  context: IntervalContext,
  classByBin: Int32Array,
  classes: number,
): Float64Array {
  const { weights } = context;
  const typical = context.typicalWeights((bin) => classByBin[bin], classes);
  if (!typical) return new Float64Array(weights.length).fill(1);
  const heaviest = typical.reduce((a, b) => Math.max(a, b));
  return weights.map((_, bin) => typical[classByBin[bin]] || heaviest);
}

/** `getRowWeights` times the design effect, and 0 for impossible bins. */
export function computeIndependentRowWeights(
  { weights, effectiveRows }: IntervalContext,
  rowWeights: Float64Array,
  isPossible: (bin: number) => boolean,
): Float64Array {
  const total = sum(weights);
  const designEffect = (total / dot(weights, rowWeights)) * (total / effectiveRows());
  const independent = new Float64Array(weights.length);
  for (let bin = 0; bin < independent.length; bin++)
    if (isPossible(bin)) independent[bin] = rowWeights[bin] * designEffect;
  return independent;
}
