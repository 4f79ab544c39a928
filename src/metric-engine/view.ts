import { runInArena } from '../core/resources/arena.ts';
import { type EncodedColumn, getConstantByCode, renumberCodes } from '../math/codes.ts';
import { sum } from '../math/vectors.ts';
import {
  type SamplingDesign,
  subsetDesign,
  sumWeights,
  withUnitWeights,
} from '../statistics/resampling/sampling-design.ts';
import { getSampleUnits, type Sample, subsetSample } from './sample.ts';

/** Rows, and how they were sampled. A slice or a fold is a view of some of them; no metric knows which it serves. */
export interface View<Kind extends Sample = Sample> {
  sample: Kind;
  design: SamplingDesign;
}

export const subsetView = <Kind extends Sample>({ sample, design }: View<Kind>, rows: Int32Array): View<Kind> => ({
  sample: subsetSample(sample, rows),
  design: subsetDesign(design, rows),
});

/** The same rows of several models, which go on sharing their design. */
export function subsetViews(views: readonly View[], rows: Int32Array): View[] {
  const design = subsetDesign(views[0].design, rows);
  return views.map(({ sample }) => ({ sample: subsetSample(sample, rows), design }));
}

/** Calls `use` with a view of `rows`, or with the whole view, in its own arena scope. */
export const withRows = <Result>(view: View, rows: Int32Array | undefined, use: (part: View) => Result): Result =>
  runInArena(() => use(rows ? subsetView(view, rows) : view));

/** The number of rows that a view represents, including `count`. */
export const countRows = ({ design }: View) => (design.count ? sum(design.count) : design.rows);

/** Converts a view to the form that its task's summarizers expect. */
export function prepareView(view: View): View {
  const { sample, design } = view;
  const unit = getSampleUnits(sample);
  if (unit) return collapseToUnits(view, unit);
  if (!sample.countsPairs || !design.weight || design.weight.every(Number.isInteger)) return view;
  // Pair counts depend on the total weight, so non-integer weights are normalised to a mean of 1.
  const scale = sumWeights(withUnitWeights(design)) / sumWeights(design) || 0;
  return { sample, design: { ...design, weight: design.weight.map((weight) => weight * scale) } };
}

/** Where metrics are means over units, a unit is the design's row, and `count` repeats rows within it. */
function collapseToUnits({ sample, design: { weight, count, group } }: View, unit: EncodedColumn): View {
  const shared = (values: Int32Array | Float64Array) => getConstantByCode(unit, values) as Float64Array;
  return {
    sample: { ...sample, copies: count },
    design: {
      rows: unit.size,
      weight: weight && shared(weight),
      group: group && renumberCodes(Int32Array.from(shared(group.codes))),
    },
  };
}
