import { gatherRows } from '../math/arrays.ts';
import { renumberCodes } from '../math/codes.ts';

/** What a task's metrics read. Every typed array in it, alone or in a list, has one entry for each row. */
export interface Sample {
  task: string;
  /** Where metrics are means over units of several rows, such as queries: each row's unit, and how many there are. */
  unit?: Int32Array;
  units?: number;
  /** With `unit`: the number of identical rows that each row represents within its unit, taken from `count`. */
  copies?: Float64Array;
  /** Set where metrics count pairs of rows, and so depend on the total weight. */
  countsPairs?: true;
  /** One column of scores for each class. A pass over them costs that many times more. */
  scores?: Float64Array[];
}

/** Plain numbers, for the statistics of `/v1/bootstrap`. */
export interface ValuesSample {
  task: 'values';
  x: Float64Array;
  y?: Float64Array;
}

export function subsetSample<Kind extends Sample>(sample: Kind, rows: Int32Array): Kind {
  const pick = (field: unknown): unknown => {
    if (field instanceof Int32Array || field instanceof Float64Array) return gatherRows(field, rows);
    return Array.isArray(field) ? field.map(pick) : field;
  };
  const subset = { ...sample };
  for (const key in subset) subset[key] = pick(subset[key]) as (typeof subset)[typeof key];
  return subset.unit ? { ...subset, units: renumberCodes(subset.unit).size } : subset;
}

/** The unit of each row, where rows are not their own. */
export const getSampleUnits = ({ unit, units = 0 }: Sample) => unit && { codes: unit, size: units };

/** Returns a field of a sample whose presence the metric's `needs` guarantee. */
export function assertDefined<Part>(part: Part | undefined): Part {
  if (part === undefined) throw new Error('A metric was computed without a column that it needs.');
  return part;
}
