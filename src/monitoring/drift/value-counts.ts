// Counts of a column's distinct values in two datasets. The values come from rows or are the means of pre-aggregated
// bins.
import { allocateFloat64, allocateInt32, getMemoryBudget } from '../../core/resources/arena.ts';
import { computeQuantile } from '../../math/quantile.ts';
import { findFirstInteger } from '../../math/search.ts';
import { compareLabels } from '../../table/labels.ts';
import type { Label } from '../../table/types.ts';

/** In-memory row counts fit in 32 bits, which halves the memory. Counts from SQL may not. */
export type Counts = Int32Array | Float64Array;

/** Each dataset's row count per value or bin. */
export interface Bins {
  reference: Counts;
  current: Counts;
}

export function sumBinCounts({ reference, current }: Bins): [n: number, m: number] {
  let [n, m] = [0, 0];
  for (let i = 0; i < reference.length; i++) {
    n += reference[i];
    m += current[i];
  }
  return [n, m];
}

/** `values` is in ascending order. */
export interface ValueCounts<Values = Float64Array> extends Bins {
  values: Values;
}

/** Both samples must be in ascending order. */
export function countSortedValues(a: Float64Array, b: Float64Array): ValueCounts {
  const capacity = a.length + b.length;
  const [values, reference, current] = [allocateFloat64(capacity), allocateInt32(capacity), allocateInt32(capacity)];
  let size = 0;
  for (let i = 0, j = 0; i < a.length || j < b.length; size++) {
    const [firstI, firstJ] = [i, j];
    const value = j === b.length || (i < a.length && a[i] < b[j]) ? a[i] : b[j];
    while (i < a.length && a[i] === value) i++;
    while (j < b.length && b[j] === value) j++;
    values[size] = value;
    reference[size] = i - firstI;
    current[size] = j - firstJ;
  }
  return {
    values: values.subarray(0, size),
    reference: reference.subarray(0, size),
    current: current.subarray(0, size),
  };
}

/** An entry of the map below, with its list of two counts. */
const BYTES_PER_LABEL = 150;

/** Sums the counts of repeated labels. The result is sorted, so it is symmetric in the datasets. */
export function countLabelValues(
  entries: Iterable<[label: Label, reference: number, current: number]>,
): ValueCounts<Label[]> {
  const counts = new Map<Label, number[]>();
  for (const [label, before, after] of entries) {
    const known = counts.get(label);
    if (!known) getMemoryBudget()?.addValues(BYTES_PER_LABEL);
    const [reference, current] = known ?? [0, 0];
    counts.set(label, [reference + before, current + after]);
  }
  const values = [...counts.keys()].sort(compareLabels);
  const getCounts = (i: number) => Float64Array.from(values, (label) => counts.get(label)?.[i] ?? 0);
  return { values, reference: getCounts(0), current: getCounts(1) };
}

export function roundToFloat32(value: number): number {
  const single = Math.fround(value);
  return Number.isFinite(single) && single !== 0 ? single : value;
}

/** Whether a dataset's values stay distinct in float32, as they do if they were ever stored in it. */
function isDistinctInFloat32(values: Float64Array, counts: Counts): boolean {
  for (let i = 0, last = Number.NaN; i < values.length; i++) {
    if (counts[i] === 0) continue;
    if (roundToFloat32(values[i]) === last) return false;
    last = roundToFloat32(values[i]);
  }
  return true;
}

/**
 * Merges in place the values that differ only by float32 rounding, if either dataset may have been stored as float32.
 */
export function mergeRoundedValues(valueCounts: ValueCounts): ValueCounts {
  const { values, reference, current } = valueCounts;
  if (!isDistinctInFloat32(values, reference) && !isDistinctInFloat32(values, current)) return valueCounts;
  let size = 0;
  for (let i = 0; i < values.length; i++) {
    const isNew = size === 0 || roundToFloat32(values[i]) !== roundToFloat32(values[size - 1]);
    if (isNew) values[size++] = values[i];
    reference[size - 1] = reference[i] + (isNew ? 0 : reference[size - 1]);
    current[size - 1] = current[i] + (isNew ? 0 : current[size - 1]);
  }
  return {
    values: values.subarray(0, size),
    reference: reference.subarray(0, size),
    current: current.subarray(0, size),
  };
}

/** One dataset's distribution, for quantile and cumulative count queries. */
export class EmpiricalDistribution {
  readonly size: number;
  readonly #values: Float64Array;
  /** The rows before each value, and after the last. */
  readonly #cumulativeCounts: Counts;

  constructor(values: Float64Array, counts: Counts) {
    this.#values = values;
    this.#cumulativeCounts = (counts instanceof Int32Array ? allocateInt32 : allocateFloat64)(values.length + 1);
    for (let i = 0; i < counts.length; i++) this.#cumulativeCounts[i + 1] = this.#cumulativeCounts[i] + counts[i];
    this.size = this.#cumulativeCounts[values.length];
  }

  /** The index of the value at the zero-based `rank`. */
  findValueIndex(rank: number): number {
    return findFirstInteger(0, this.#values.length - 2, (i) => this.#cumulativeCounts[i + 1] > rank);
  }

  quantile(level: number): number {
    return computeQuantile((rank) => this.#values[this.findValueIndex(rank)], this.size, level);
  }

  countBelow(edge: number, inclusive: boolean): number {
    const values = this.#values;
    return this.#cumulativeCounts[
      findFirstInteger(0, values.length - 1, (i) => (inclusive ? values[i] > edge : values[i] >= edge))
    ];
  }
}

export type DistributionPair = [reference: EmpiricalDistribution, current: EmpiricalDistribution];

export const toDistributions = ({ values, reference, current }: ValueCounts): DistributionPair => [
  new EmpiricalDistribution(values, reference),
  new EmpiricalDistribution(values, current),
];
