// The standard error of a paired difference, from each independent unit's influence on each model's estimate.
import { registerBuffer, runInArena } from '../../core/resources/arena.ts';
import { gatherRows } from '../../math/arrays.ts';
import { sum } from '../../math/vectors.ts';
import type { Measurement } from '../../metric-engine/measure.ts';
import { assertDefined } from '../../metric-engine/sample.ts';
import type { Estimate } from '../../statistics/estimate.ts';
import { estimateLongRunError } from '../../statistics/long-run-variance.ts';
import type { Pair } from '../../statistics/multiplicity/multiple-comparisons.ts';
import { computeErrorMoments, computeSatterthwaiteDf } from '../../statistics/resampling/error-moments.ts';
import { createJackknife } from '../../statistics/resampling/jackknife.ts';
import type { SamplingDesign } from '../../statistics/resampling/sampling-design.ts';
import { type Blocks, isNegativeBin, sumClassWeights } from '../../tasks/classification/curves/blocks.ts';
import { type Alignment, getAlignedInfluence } from './alignment.ts';

export interface Influences {
  test: string;
  byModel: Float64Array[];
  /** The number of units per entry. */
  copies?: Float64Array;
  units: number;
  estimateError(pair: Pair): Omit<Estimate, 'value'>;
}

/** From this df on, the normal approximation to Student's t adds under 0.5 points to a 5% level. */
const NORMAL_APPROXIMATION_DF = 60;

/** The conventional threshold for a small sample. */
export const SMALL_SAMPLE_DF = 30;

/** The total weight of the rows that pass the metric's filter. */
export function sumIncludedWeight({ metric, view: { weights, summary } }: Measurement): number {
  const filter = metric.mean?.among;
  return filter ? weights.reduce((all, weight, bin) => all + weight * +filter(summary, bin), 0) : sum(weights);
}

/** Whether every measurement is a mean of zeros and ones. */
export const isProportionMetric = (measurements: Measurement[]) =>
  measurements.every((each) => each.range[0] === 0 && each.range[1] === 1 && each.isProportion());

export const hasIidRows = ({ group, weight }: SamplingDesign) => !group && !weight;

/** The typical influence among influential rows. */
function estimateTypicalInfluence(measurement: Measurement): number {
  const { metric, view } = measurement;
  if (metric.step) return metric.step(view.summary);
  const { weight, count } = view.design;
  const { se, concentration } = runInArena(() =>
    weight
      ? computeErrorMoments(
          registerBuffer(measurement.computeRowInfluence().map((each, row) => each * weight[row])),
          undefined,
          count,
        )
      : computeErrorMoments(measurement.influence(), undefined, view.weights),
  );
  return se * Math.sqrt(concentration);
}

function aggregateInfluenceByUnit(measurements: Measurement[], alignment: Alignment) {
  const [{ metric, view }] = measurements;
  const { design, bins, summary } = view;
  if (hasIidRows(design)) {
    const df = Math.max(0, sumIncludedWeight(measurements[0]) - 1);
    const modelErrors = measurements.map((measurement) => getAlignedInfluence(measurement, alignment));
    return {
      test: 'paired_t',
      byModel: modelErrors,
      copies: alignment.design.count,
      df,
      getInflation: Math.sqrt(1 + 1 / (df || 1)),
    };
  }
  const filter = metric.mean?.among;
  const { computeUnitErrors, copies, df } = createJackknife(
    design,
    filter && ((row) => filter(summary, bins.codes?.[row] ?? row)),
  );
  const modelErrors = measurements.map((each) => computeUnitErrors(each.influence(), each.view.bins.codes));
  return { test: design.group ? 'clustered_t' : 'weighted_t', byModel: modelErrors, copies, df, getInflation: 1 };
}

/**
 * The delta method, which for a mean is the paired t test. Other metrics may depend on few rows, such as rare
 * positives, and then underestimate the variance. So they use Satterthwaite's degrees of freedom and one typical
 * pseudo-observation, much as Bonett and Price (2012) add one to each discordant count.
 */
export function computeDeltaInfluences(
  measurements: Measurement[],
  alignment: Alignment,
  isStandard: boolean,
): Influences {
  const [{ metric, view }] = measurements;
  const { test, byModel: modelErrors, copies, df, getInflation } = aggregateInfluenceByUnit(measurements, alignment);
  const isOfLabels = metric.needs?.some((need) => need === 'labels' || need === 'truth');
  const isDiscrete = !isStandard && (metric.isNonSmooth || isOfLabels || isProportionMetric(measurements));
  const steps = measurements.map((measurement) => (isDiscrete ? estimateTypicalInfluence(measurement) : 0));
  if (view.design.serial) {
    const overTime = ({ model, baseline }: Pair) => {
      const error = estimateLongRunError(
        registerBuffer(modelErrors[model].map((each, time) => each - modelErrors[baseline][time])),
      );
      return { ...error, se: Math.hypot(error.se, steps[model], steps[baseline]) };
    };
    return { test: 'diebold_mariano', byModel: modelErrors, copies, units: df + 1, estimateError: overTime };
  }
  const estimateError = ({ model, baseline }: Pair) => {
    const { se, concentration } = computeErrorMoments(modelErrors[model], modelErrors[baseline], copies);
    const step = Math.hypot(steps[model], steps[baseline]);
    if (metric.mean) return { se: Math.hypot(se * getInflation, step), df };
    if (isStandard) return { se, df: view.design.group ? df : Infinity };
    const tailDf = computeSatterthwaiteDf(concentration, df + 1);
    // Labels may agree on every influential row by chance, so their pseudo-observation uses each model's marginal
    // influence.
    const pseudoObservationError =
      step || (tailDf < SMALL_SAMPLE_DF && !view.design.group ? se * Math.sqrt(concentration) : 0);
    return { se: Math.hypot(se * getInflation, pseudoObservationError), df: Math.min(df, tailDf) };
  };
  return {
    test: metric.mean ? test : isStandard ? 'delta' : 'influence_t',
    byModel: modelErrors,
    copies,
    units: df + 1,
    estimateError,
  };
}

const computeWelchDf = (variances: readonly number[], sizes: readonly number[]) =>
  (variances[0] + variances[1]) ** 2 / (variances[0] ** 2 / (sizes[0] - 1) + variances[1] ** 2 / (sizes[1] - 1));

/**
 * DeLong, DeLong and Clarke-Pearson (1988): a row's influence on an AUC is its centred placement over its class's size.
 * Small classes get Student's t with Welch's degrees of freedom, as the Brunner-Munzel test gives one AUC.
 */
export function computeDelongInfluences(
  measurements: Measurement[],
  alignment: Alignment,
  isStandard: boolean,
): Influences {
  const copies = alignment.design.count;
  const sizes = sumClassWeights(measurements[0].view.summary as Blocks);
  const besselFactors = sizes.map((size) => Math.sqrt(size / Math.max(1, size - 1)));
  const modelErrors = measurements.map((measurement) => {
    const byBin = registerBuffer(measurement.influence().slice());
    for (let bin = 0; bin < byBin.length; bin++) byBin[bin] *= besselFactors[+isNegativeBin(bin)];
    return gatherRows(byBin, assertDefined(alignment.getBins(measurement)));
  });
  const isNormal = isStandard || computeWelchDf([1 / sizes[0], 1 / sizes[1]], sizes) >= NORMAL_APPROXIMATION_DF;
  const estimateDf = ({ model, baseline }: Pair) => {
    const [bins, variances] = [assertDefined(alignment.getBins(measurements[0])), [0, 0]];
    for (let entry = 0; entry < bins.length; entry++) {
      const gap = modelErrors[model][entry] - modelErrors[baseline][entry];
      variances[+isNegativeBin(bins[entry])] += gap * gap * (copies ? copies[entry] : 1);
    }
    return computeWelchDf(variances, sizes) || Math.min(...sizes) - 1;
  };
  const estimateError = (pair: Pair) => ({
    se: computeErrorMoments(modelErrors[pair.model], modelErrors[pair.baseline], copies).se,
    df: isNormal ? Infinity : estimateDf(pair),
  });
  return {
    test: isNormal ? 'delong' : 'delong_t',
    byModel: modelErrors,
    copies,
    units: sizes[0] + sizes[1],
    estimateError,
  };
}
