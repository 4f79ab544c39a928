import { allocateFloat64, registerBuffer, runInArena, runOutsideArena } from '../../core/resources/arena.ts';
import { gatherRows } from '../../math/arrays.ts';
import { countCodes, type EncodedColumn, renumberCodes, renumberCodesInOrder, sumByCode } from '../../math/codes.ts';
import { sum } from '../../math/vectors.ts';

/** How the rows were sampled. `weight` and `count` enter a value alike, but only `count` adds observations. */
export interface SamplingDesign {
  rows: number;
  weight?: Float64Array;
  /** The number of identical rows that each row represents. */
  count?: Float64Array;
  /** Rows of one group are not independent. */
  group?: EncodedColumn;
  /** The groups are times, coded in their order, and neighbours are not independent either. */
  serial?: true;
  /** Strata of fixed size. A group lies within one stratum. */
  stratum?: EncodedColumn;
}

/** Rows that are equivalent for a summary share a bin. Without `codes`, each row is its own bin. */
export interface Bins {
  size: number;
  codes?: Int32Array;
}

export const getRowWeight = ({ weight, count }: SamplingDesign, row: number) =>
  (weight === undefined ? 1 : weight[row]) * (count === undefined ? 1 : count[row]);

const designCache = new WeakMap<SamplingDesign, Map<unknown, unknown>>();

/** Memoises `compute` for each design. */
export function cachePerDesign<Result>(
  compute: (design: SamplingDesign) => Result,
): (design: SamplingDesign) => Result {
  return (design) => {
    const cached = designCache.get(design) ?? new Map();
    if (!cached.has(compute)) {
      designCache.set(design, cached);
      cached.set(
        compute,
        runOutsideArena(() => compute(design)),
      );
    }
    return cached.get(compute);
  };
}

const getWeightedCounts = cachePerDesign((design) => design.weight?.map((_, row) => getRowWeight(design, row)));

/** Weight times count for each row, or undefined if all are 1. The result must not be modified. */
export const getRowWeights = (design: SamplingDesign) =>
  design.weight && design.count ? getWeightedCounts(design) : (design.weight ?? design.count);

export function computeBinWeights(design: SamplingDesign, { size, codes }: Bins): Float64Array {
  const weights = getRowWeights(design);
  if (weights) return codes ? sumByCode({ codes, size }, weights) : registerBuffer(weights.slice());
  if (!codes) return allocateFloat64(size).fill(1);
  return runInArena(() => registerBuffer(new Float64Array(countCodes({ codes, size }))));
}

export function sumWeights(design: SamplingDesign): number {
  const weights = getRowWeights(design);
  return weights ? sum(weights) : design.rows;
}

/** A copy of the design with every non-zero weight set to 1, so that totals count rows. */
export const withUnitWeights = (design: SamplingDesign): SamplingDesign => ({
  ...design,
  weight: design.weight?.map(Math.sign),
});

export function subsetDesign(
  { weight, count, group, serial, stratum }: SamplingDesign,
  rows: Int32Array,
): SamplingDesign {
  return {
    rows: rows.length,
    weight: weight && gatherRows(weight, rows),
    count: count && gatherRows(count, rows),
    group: group && (serial ? renumberCodesInOrder : renumberCodes)(gatherRows(group.codes, rows)),
    serial,
    stratum: stratum && renumberCodes(gatherRows(stratum.codes, rows)),
  };
}

/** The number of independent units in each group or row: 0 if it has no weight, otherwise 1 or its `count`. */
export function countUnitCopies(design: SamplingDesign): Float64Array {
  const { rows, count, group } = design;
  const copies = computeBinWeights(design, group ?? { size: rows });
  for (let unit = 0; unit < copies.length; unit++) {
    if (copies[unit] > 0) copies[unit] = count && !group ? count[unit] : 1;
  }
  return copies;
}

export const countIndependentUnits = cachePerDesign((design) =>
  design.group || getRowWeights(design) ? runInArena(() => sum(countUnitCopies(design))) : design.rows,
);

/** Sums each row's weighted bin value within units. Without groups, `count` means that many separate units. */
export function sumByUnit(design: SamplingDesign, valuesByBin: Float64Array, bins?: Int32Array): Float64Array {
  const { rows, group } = design;
  const totals = allocateFloat64(group ? group.size : rows);
  const units = group?.codes;
  const weights = group ? getRowWeights(design) : design.weight;
  for (let row = 0; row < rows; row++) {
    const unit = units === undefined ? row : units[row];
    const value = valuesByBin[bins === undefined ? row : bins[row]];
    if (weights === undefined) totals[unit] += value;
    else if (weights[row] > 0) totals[unit] += weights[row] * value;
  }
  return totals;
}
