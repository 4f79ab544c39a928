// The sampling error of an estimate, from its influence function (its derivative in each bin's weight).

import { allocateFloat64, allocateInt32, runInArena } from '../../core/resources/arena.ts';
import type { EncodedColumn } from '../../math/codes.ts';
import { dot, sum } from '../../math/vectors.ts';
import { computeSkewAdjustedDf, type SamplingError } from '../intervals/interval-method.ts';
import { estimateLongRunError } from '../long-run-variance.ts';
import { computeErrorMoments, computeSatterthwaiteDf } from './error-moments.ts';
import { createJackknife, type Jackknife } from './jackknife.ts';
import {
  type Bins,
  cachePerDesign,
  countIndependentUnits,
  countUnitCopies,
  getRowWeights,
  type SamplingDesign,
} from './sampling-design.ts';

/** Bins with their weights under a sampling design. */
export interface WeightedBins {
  design: SamplingDesign;
  bins: Bins;
  weights: Float64Array;
}

const isSimpleRandomSample = ({ weight, group, stratum }: SamplingDesign) => !weight && !group && !stratum;

/** Selects the bins that a mean is taken over. */
export type BinFilter = (bin: number) => boolean;

const getCachedJackknife = cachePerDesign(createJackknife);

const getFilteredJackknife = (design: SamplingDesign, { codes }: Bins, filter?: BinFilter) =>
  filter ? createJackknife(design, (row) => filter(codes ? codes[row] : row)) : getCachedJackknife(design);

export function sumFilteredWeights(weights: Float64Array, filter?: BinFilter): number {
  if (!filter) return sum(weights);
  let total = 0;
  for (let bin = 0; bin < weights.length; bin++) if (filter(bin)) total += weights[bin];
  return total;
}

export function centerWithinStrata(
  values: Float64Array,
  copies: Float64Array,
  { rows, group }: SamplingDesign,
  stratum: EncodedColumn,
): void {
  const unitStrata = allocateInt32(values.length);
  for (let row = 0; row < rows; row++) unitStrata[group ? group.codes[row] : row] = stratum.codes[row];
  const totals = new Float64Array(stratum.size);
  const sizes = new Float64Array(stratum.size);
  for (let unit = 0; unit < values.length; unit++) {
    totals[unitStrata[unit]] += copies[unit] * values[unit];
    sizes[unitStrata[unit]] += copies[unit];
  }
  for (let unit = 0; unit < values.length; unit++) values[unit] -= totals[unitStrata[unit]] / sizes[unitStrata[unit]];
}

/** Shifts an influence so that its weighted sum is zero: a sample of fixed size cannot gain weight everywhere. */
export function centerInfluence(influence: Float64Array, weights: Float64Array): Float64Array {
  const mean = dot(influence, weights) / sum(weights);
  for (let bin = 0; bin < influence.length; bin++) influence[bin] -= mean;
  return influence;
}

/** From errors by unit, whose squares times `factor` add up to the variance. */
function summarizeUnitErrors(
  errors: Float64Array,
  copies: Float64Array | undefined,
  df: number,
  factor: number,
): SamplingError {
  const { se, skewness, concentration } = computeErrorMoments(errors, undefined, copies);
  if (se === 0 || !(df > 0)) return { se: 0, skewness: 0, df, tailDf: df };
  return {
    se: se * Math.sqrt(factor),
    skewness,
    df,
    tailDf: Math.min(df, computeSatterthwaiteDf(concentration, df + 1)),
  };
}

function estimateUnitSamplingError(
  design: SamplingDesign,
  { codes }: Bins,
  influence: Float64Array,
  units: Jackknife,
): SamplingError {
  const errors = units.computeUnitErrors(influence, codes);
  // A unit without weight has no error, until its stratum's mean is taken off.
  const copies = design.stratum ? countUnitCopies(design) : units.copies;
  if (design.stratum && copies) centerWithinStrata(errors, copies, design, design.stratum);
  const countFreeUnits = (strata: number) => Math.max(1, countIndependentUnits(design) - strata);
  const dfRatio = countFreeUnits(design.stratum?.size ?? 1) / countFreeUnits(1);
  const samplingError = summarizeUnitErrors(errors, copies, units.df && Math.max(1, units.df * dfRatio), 1 / dfRatio);
  if (design.group && !design.serial) return { ...samplingError, isClustered: true };
  if (!design.serial || samplingError.se === 0) return samplingError;
  const { se, df } = estimateLongRunError(errors);
  return { ...samplingError, se, tailDf: Math.min(df, samplingError.tailDf) };
}

/** The jackknife over independent units, for a centred influence. */
export function estimateSamplingError(
  { design, bins, weights }: WeightedBins,
  influence: Float64Array,
  filter?: BinFilter,
): SamplingError {
  if (!isSimpleRandomSample(design))
    return runInArena(() =>
      estimateUnitSamplingError(design, bins, influence, getFilteredJackknife(design, bins, filter)),
    );
  const rows = sumFilteredWeights(weights, filter);
  return summarizeUnitErrors(influence, weights, rows - 1, rows / (rows - 1));
}

/** For each class of bins, the size-biased mean row weight: its total weight divided by Kish's effective size. */
export function computeTypicalWeights(
  { design, bins: { codes } }: WeightedBins,
  getClass: (bin: number) => number,
  classCount: number,
): Float64Array | undefined {
  const [{ weight }, totalWeights] = [design, getRowWeights(design)];
  if (!weight || !totalWeights) return undefined;
  const [totals, squares] = [new Float64Array(classCount), new Float64Array(classCount)];
  for (let row = 0; row < weight.length; row++) {
    const kind = getClass(codes === undefined ? row : codes[row]);
    totals[kind] += totalWeights[row];
    squares[kind] += totalWeights[row] * weight[row];
  }
  return squares.map((square, kind) => square / (totals[kind] || 1));
}

const dropGroups = cachePerDesign((design): SamplingDesign => ({ ...design, group: undefined, serial: undefined }));

/** The influence restricted to the selected bins, and centred over them. */
function restrictInfluence(influence: Float64Array, weights: Float64Array, filter: BinFilter): Float64Array {
  const part = allocateFloat64(influence.length);
  for (let bin = 0; bin < part.length; bin++) if (filter(bin)) part[bin] = influence[bin];
  const mean = dot(part, weights) / sumFilteredWeights(weights, filter);
  for (let bin = 0; bin < part.length; bin++) if (filter(bin)) part[bin] -= mean;
  return part;
}

/**
 * The effective sample size of the bins that `filter` selects (Korn and Graubard 1998). `getDfDiscount` discounts a
 * design effect with few degrees of freedom, down to one row per group, which is also the result for a sample without
 * variation. Without `filter` the influence must be centred. The result is capped at Kish's effective size unless
 * `weightsFollowOutcome` is set.
 */
export function estimateEffectiveRows(
  { design, bins, weights }: WeightedBins,
  filter: BinFilter | undefined,
  influence: () => Float64Array,
  getDfDiscount: (df: number) => number,
  weightsFollowOutcome = false,
): number {
  const total = sumFilteredWeights(weights, filter);
  if (isSimpleRandomSample(design) || total === 0) return total;
  const influences = filter ? restrictInfluence(influence(), weights, filter) : influence();
  let plainVariance = 0;
  for (let bin = 0; bin < influences.length; bin++)
    plainVariance += weights[bin] * influences[bin] * (total * influences[bin]);
  // Anything this small is the rounding of a numerical derivative.
  const varies = plainVariance > 1e-18;

  function estimateSizes(each: SamplingDesign) {
    if (isSimpleRandomSample(each)) return { kish: total, observed: total, df: total - 1 };
    const units = getFilteredJackknife(each, bins, filter);
    const kish = units.effectiveUnits;
    if (!varies || units.df === 0) return { kish, observed: kish, df: 1 };
    const samplingError = estimateUnitSamplingError(each, bins, influences, units);
    // Without the small-sample factor, so that equal weights and groups of one row change nothing.
    return {
      kish,
      observed: plainVariance / (samplingError.se ** 2 * (1 - 1 / kish)),
      df: computeSkewAdjustedDf(samplingError),
    };
  }
  const units = runInArena(() => estimateSizes(design));
  const rows = design.group ? runInArena(() => estimateSizes(dropGroups(design))) : units;
  const maximum = weightsFollowOutcome && Number.isFinite(rows.observed) ? rows.observed : rows.kish;
  const discounted = units.observed * getDfDiscount(units.df);
  // An independent group counts as at least one row. Serially correlated time steps do not.
  const minimum = design.serial && varies ? 1 : Math.min(units.kish, units.observed);
  return Math.min(maximum, Math.max(minimum, discounted));
}
