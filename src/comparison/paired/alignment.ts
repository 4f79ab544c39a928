// Aligns the bins of several models, so that their influences can be compared element-wise.
import { runInArena } from '../../core/resources/arena.ts';
import { gatherRows } from '../../math/arrays.ts';
import { buildContingencyTable, type EncodedColumn } from '../../math/codes.ts';
import type { Measurement, SummarizedView } from '../../metric-engine/measure.ts';
import { computeBinWeights, type SamplingDesign } from '../../statistics/resampling/sampling-design.ts';

export interface Alignment {
  /** Its rows are the entries: the sample's rows, or counted joint bins of rows that are identical for every model. */
  design: SamplingDesign;
  /** Each entry's bin in a model's summary, or undefined if bins are rows. */
  getBins(measurement: Measurement): Int32Array | undefined;
}

const MAX_JOINT_BINS = 4096;

/**
 * Two binary classifiers' labels yield eight joint bins, so the cost of label metrics is independent of the row count.
 */
export function alignBins(summaries: readonly SummarizedView[]): Alignment {
  const { design } = summaries[0];
  const byRow: Alignment = { design, getBins: ({ view }) => view.bins.codes };
  if (design.group || design.weight) return byRow;
  const combinations = summaries.reduce((all, { bins }) => all * (bins.codes ? bins.size : Infinity), 1);
  if (combinations > Math.min(MAX_JOINT_BINS, design.rows)) return byRow;

  const bins = summaries.map((summarized) => summarized.bins as EncodedColumn);
  const jointBins = bins.reduce((all, modelBins) => buildContingencyTable(all, modelBins));
  const example = new Int32Array(jointBins.size);
  for (let row = 0; row < design.rows; row++) example[jointBins.codes[row]] = row;
  const count = computeBinWeights(design, jointBins);
  return {
    design: { rows: jointBins.size, count },
    getBins: ({ view }) => gatherRows(view.bins.codes as Int32Array, example),
  };
}

/** The influence of each entry. It may alias the measurement's array, so it must not be modified. */
export function getAlignedInfluence(measurement: Measurement, { getBins }: Alignment): Float64Array {
  const bins = getBins(measurement);
  return bins ? runInArena(() => gatherRows(measurement.influence(), bins)) : measurement.influence();
}
