import type { Context } from '../../core/context.ts';
import { createConflictError } from '../../core/problem.ts';
import { isReason } from '../../core/reason.ts';
import { allocateFloat64, runInArena, runOutsideArena } from '../../core/resources/arena.ts';
import { CostBudget } from '../../core/resources/cost-budget.ts';
import { Warnings } from '../../core/warnings.ts';
import { Random } from '../../math/random.ts';
import { computeMeanAndSd, dot } from '../../math/vectors.ts';
import { createSumResampler } from '../../statistics/resampling/binned-sum-resampler.ts';
import { createResampler } from '../../statistics/resampling/resampler.ts';
import { countIndependentUnits, sumByUnit } from '../../statistics/resampling/sampling-design.ts';
import { estimateReplicateCost, RESAMPLING_COST_HINT } from '../cost.ts';
import type { Measurement } from '../measure.ts';

export interface ResamplingSettings {
  n_resamples: number;
  seed: number;
  /** Charges the cost without drawing replicates. */
  dryRun?: boolean;
}

/**
 * Runs `job` after a dry run that charges its whole cost. An over-budget request is thus rejected at once, while only
 * one summarizer is in memory at a time.
 */
export function runAfterDryRun<Settings extends ResamplingSettings, Result>(
  job: (settings: Settings, context: Context) => Result,
  settings: Settings,
  context: Context,
): Result {
  job({ ...settings, dryRun: true }, { ...context, warnings: new Warnings() });
  return job(settings, { ...context, budget: new CostBudget() });
}

/** Replicates of a measurement, or of its paired difference from `baseline`. NaN marks an undefined replicate. */
export type Bootstrap = (measurement: Measurement, baseline?: Measurement) => Float64Array;

/** Bootstraps measurements of one design. Each kind of work is counted before it is done. */
export function createBootstrap(measurements: readonly Measurement[], settings: ResamplingSettings): Bootstrap {
  if (measurements[0]?.view.design.serial) {
    throw createConflictError(
      'ci',
      'A bootstrap would ignore that errors are correlated in time. Use `ci: "auto"`, or name independent units as `group`.',
    );
  }
  let exact: Float64Array[] | undefined;
  return (measurement, baseline) => {
    const linearized = runInArena(() =>
      drawLinearizedReplicates(baseline ? [measurement, baseline] : [measurement], settings),
    );
    if (linearized) return linearized;
    exact ??= runOutsideArena(() => runInArena(() => drawExactReplicates(measurements, settings)));
    const replicates = exact[measurements.indexOf(measurement)];
    const other = baseline && exact[measurements.indexOf(baseline)];
    return other ? replicates.map((value, i) => value - other[i]) : replicates;
  };
}

/**
 * Charges the cost of `draws` replicates, and returns a function that draws one and reports each value and its weights.
 */
function createReplicateSampler(measurements: readonly Measurement[], draws: number, seed: number) {
  const { design, budget } = measurements[0].view;
  const isPlain = !design.group && !design.weight;
  const summarizerByMeasurement = measurements.map(
    ({ metric, options, view }) => (isPlain && metric.coarsen?.(view.summary, view.bins, options)) || view.summarizer,
  );
  const summarizers = [...new Set(summarizerByMeasurement)];
  const summarizerIndices = summarizerByMeasurement.map((summarizer) => summarizers.indexOf(summarizer));
  const metricsOn = (summarizer: unknown) =>
    measurements.flatMap(({ metric }, i) => (summarizerByMeasurement[i] === summarizer ? [metric] : []));
  const costs = summarizers.map((summarizer) => estimateReplicateCost(summarizer, metricsOn(summarizer)));
  const source = createResampler(
    design,
    summarizers.map(({ bins }) => bins),
    new Random(seed),
  );
  budget.spend(costs.reduce((total, cost) => total + cost, source.steps) * draws, RESAMPLING_COST_HINT);
  return (read: (index: number, value: number, weights: Float64Array) => void) =>
    runInArena(() => {
      const weights = source.draw();
      const summaries = summarizers.map((summarizer, i) => summarizer.summarize(weights[i]));
      for (let i = 0; i < measurements.length; i++) {
        const value = measurements[i].computeValue(summaries[summarizerIndices[i]]);
        read(i, isReason(value) ? Number.NaN : value, weights[summarizerIndices[i]]);
      }
    });
}

/** All measurements see the same draws, which is what pairs them. */
function drawExactReplicates(measurements: readonly Measurement[], { n_resamples, seed, dryRun }: ResamplingSettings) {
  const draw = createReplicateSampler(measurements, n_resamples, seed);
  const replicates = measurements.map(() => allocateFloat64(dryRun ? 0 : n_resamples));
  for (let replicate = 0; replicate < replicates[0].length; replicate++) {
    draw((index, value) => {
      replicates[index][replicate] = value;
    });
  }
  return replicates;
}

/** Below either threshold the exact bootstrap is cheap. */
const BINNING_THRESHOLDS = { units: 2000, bins: 500 };
const CALIBRATION_REPLICATES = 24;
/** In standard errors. An unexplained remainder of this size adds 0.5% to an interval's width. */
const MAX_REMAINDER = 0.1;

/**
 * Fits the nonlinear remainder as a quadratic in the linear term. Undefined if the curvature or the residual is large.
 */
function fitRemainderCurve(linear: Float64Array, remainders: Float64Array): ((shift: number) => number) | undefined {
  const [, se] = computeMeanAndSd(linear);
  const squares = linear.map((shift) => (shift / se) ** 2);
  const [[meanSquare], [bias]] = [computeMeanAndSd(squares), computeMeanAndSd(remainders)];
  const centred = squares.map((square) => square - meanSquare);
  const curvature = dot(centred, remainders) / dot(centred, centred);
  const curve = (shift: number) => bias + curvature * ((shift / se) ** 2 - meanSquare);
  const [, unexplained] = computeMeanAndSd(remainders.map((remainder, i) => remainder - curve(linear[i])));
  return Math.max(unexplained, Math.abs(curvature)) <= MAX_REMAINDER * se ? curve : undefined;
}

/**
 * In a large sample a smooth estimate is nearly linear in its units' influences, whose sum can be resampled in bins. A
 * few exact replicates calibrate the nonlinear remainder.
 */
function drawLinearizedReplicates(terms: Measurement[], { n_resamples, seed, dryRun }: ResamplingSettings) {
  const { design, budget } = terms[0].view;
  const isExpensive =
    design.group || design.weight || terms.some(({ view }) => view.bins.size > BINNING_THRESHOLDS.bins);
  if (!isExpensive || countIndependentUnits(design) < BINNING_THRESHOLDS.units || (design.group && design.stratum))
    return undefined;
  if (terms.some(({ metric }) => metric.isNonSmooth)) return undefined;

  const signs = [1, -1];
  const [linear, remainders] = [new Float64Array(CALIBRATION_REPLICATES), new Float64Array(CALIBRATION_REPLICATES)];
  const [draw, influences] = [
    createReplicateSampler(terms, CALIBRATION_REPLICATES, seed),
    terms.map((term) => term.influence()),
  ];
  for (let check = 0; check < CALIBRATION_REPLICATES; check++) {
    draw((index, value, weights) => {
      const shift = dot(influences[index], weights);
      linear[check] += signs[index] * shift;
      remainders[check] += signs[index] * (value - Number(terms[index].value) - shift);
    });
  }
  const curve = fitRemainderCurve(linear, remainders);
  if (!curve) return undefined;

  const [unitSums, other] = terms.map(({ view }, index) => sumByUnit(design, influences[index], view.bins.codes));
  if (other) for (let unit = 0; unit < unitSums.length; unit++) unitSums[unit] -= other[unit];
  const centre = terms.reduce((all, { value }, index) => all + signs[index] * Number(value), 0);
  const source = createSumResampler(design, unitSums, new Random(seed));
  budget.spend(source.steps * n_resamples, RESAMPLING_COST_HINT);
  return allocateFloat64(dryRun ? 0 : n_resamples).map(() => {
    const shift = source.draw();
    return centre + shift + curve(shift);
  });
}
