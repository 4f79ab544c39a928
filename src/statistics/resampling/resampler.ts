import { allocateFloat64, runInArena } from '../../core/resources/arena.ts';
import { createRange } from '../../math/arrays.ts';
import { type EncodedColumn, encodePairs } from '../../math/codes.ts';
import type { Random } from '../../math/random.ts';
import { rankDistinct } from '../../math/sort.ts';
import { createMultinomialSampler, estimateDrawCost } from './multinomial.ts';
import { type Bins, computeBinWeights, getRowWeights, type SamplingDesign } from './sampling-design.ts';

export interface Resampler {
  /** The cost of one draw, in cost-budget steps. */
  steps: number;
  /** One bootstrap replicate, as the weights of each set of bins. The next draw overwrites the arrays. */
  draw(): Float64Array[];
}

/** Merging rows pays only when it leaves much fewer of them. */
const isWorthMerging = (size: number, { rows }: SamplingDesign) => size <= Math.max(64, rows / 4);

/** Resamples the units of a design. All sets of bins share each draw, which pairs the replicates of two models. */
export function createResampler(design: SamplingDesign, binSets: readonly Bins[], random: Random): Resampler {
  const unitClasses = runInArena(() => groupExchangeableUnits(design, binSets));
  // A group without weight is not part of the sample.
  const sizes = computeBinWeights(design.group ? design : { ...design, weight: undefined }, unitClasses);
  if (design.group)
    for (let unitClass = 0; unitClass < sizes.length; unitClass++) sizes[unitClass] = Math.sign(sizes[unitClass]);
  const counts = allocateFloat64(unitClasses.size);
  const strata = getStratumRanges(design, unitClasses).map(([from, to]) => ({
    counts: counts.subarray(from, to),
    draw: createMultinomialSampler(sizes.subarray(from, to), random, design.stratum?.size),
  }));
  const scatters = binSets.map((bins) =>
    bins.codes === unitClasses.codes && !design.weight ? undefined : createScatter(design, unitClasses, sizes, bins),
  );
  const weights = scatters.map((each) => each?.weights ?? counts);
  return {
    steps: scatters.reduce((all, each) => all + 3 * (each?.entries ?? 0), estimateDrawCost(sizes, strata.length)),
    draw() {
      for (const stratum of strata) stratum.draw(stratum.counts);
      for (const each of scatters) each?.fill(counts);
      return weights;
    },
  };
}

function withCodes({ size, codes }: Bins): EncodedColumn {
  return { size, codes: codes ?? createRange(0, size) };
}

/** Groups exchangeable units into classes, each of which needs one draw. Classes are ordered by stratum. */
function groupExchangeableUnits(design: SamplingDesign, binSets: readonly Bins[]): Bins {
  const { rows, group, weight, stratum } = design;
  const cross = (a: Bins, b: Bins): EncodedColumn =>
    runInArena(() => {
      const { codes, size } = encodePairs(withCodes(a), withCodes(b));
      return { codes, size };
    });
  const refine = (unitClasses: Bins, by: Bins) =>
    [unitClasses, by].every(({ size, codes }) => codes && isWorthMerging(size, design))
      ? cross(unitClasses, by)
      : { size: rows };
  let unitClasses: Bins = group ?? binSets.reduce(refine);
  if (weight && !group && unitClasses.codes) {
    const { codes, levels } = rankDistinct(weight);
    unitClasses = refine(unitClasses, { codes, size: levels.length });
  }
  return stratum ? cross(stratum, unitClasses) : unitClasses;
}

function getStratumRanges({ stratum }: SamplingDesign, unitClasses: Bins): [from: number, to: number][] {
  if (!stratum) return [[0, unitClasses.size]];
  const ends = new Int32Array(stratum.size);
  withCodes(unitClasses).codes.forEach((unitClass, row) => {
    ends[stratum.codes[row]] = Math.max(ends[stratum.codes[row]], unitClass + 1);
  });
  return Array.from(ends, (end, code) => [code === 0 ? 0 : ends[code - 1], end]);
}

/** One entry per row, or per pair of bin and unit class, with the weight that one draw of the class adds to the bin. */
function buildScatterEntries(design: SamplingDesign, unitClasses: Bins, sizes: Float64Array, bins: Bins) {
  const merges = design.group
    ? [unitClasses, bins].every(({ size, codes }) => codes && isWorthMerging(size, design))
    : unitClasses.size < design.rows;
  if (!merges) {
    const entryWeights = design.group ? getRowWeights(design) : design.weight;
    return { entries: design.rows, binIndices: bins.codes, classIndices: unitClasses.codes, fractions: entryWeights };
  }
  const merged = encodePairs(withCodes(bins), withCodes(unitClasses));
  const entryWeights = computeBinWeights(design, merged).map((weight, i) => weight / (sizes[merged.second[i]] || 1));
  return { entries: merged.size, binIndices: merged.first, classIndices: merged.second, fractions: entryWeights };
}

/** Converts counts of unit classes into bin weights. */
function createScatter(design: SamplingDesign, unitClasses: Bins, sizes: Float64Array, bins: Bins) {
  const {
    entries,
    binIndices,
    classIndices,
    fractions: entryWeights,
  } = runInArena(() => buildScatterEntries(design, unitClasses, sizes, bins));
  const weights = allocateFloat64(bins.size);
  return {
    weights,
    entries,
    fill(counts: Float64Array): void {
      weights.fill(0);
      for (let i = 0; i < entries; i++) {
        const count = counts[classIndices === undefined ? i : classIndices[i]];
        weights[binIndices === undefined ? i : binIndices[i]] +=
          entryWeights === undefined ? count : count * entryWeights[i];
      }
    },
  };
}
