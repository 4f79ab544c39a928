import { formatInteger } from '../../core/messages.ts';
import { createValidationError } from '../../core/problem.ts';
import { isReason } from '../../core/reason.ts';
import { runInArena } from '../../core/resources/arena.ts';
import { assertWithinLimit, type Limits } from '../../core/resources/limits.ts';
import { normal } from '../../math/distributions.ts';
import { bisect } from '../../math/search.ts';
import { sortNonMissing } from '../../math/sort.ts';
import type { Bootstrap } from '../../metric-engine/bootstrap/replicates.ts';
import type { IntervalSettings } from '../../metric-engine/estimate.ts';
import type { Measurement } from '../../metric-engine/measure.ts';
import {
  type BootstrapMethod,
  computeBootstrapInterval,
  isDegenerate,
} from '../../statistics/resampling/bootstrap-intervals.ts';
import { computeErrorMoments } from '../../statistics/resampling/error-moments.ts';
import { createJackknife } from '../../statistics/resampling/jackknife.ts';
import {
  computeRoundingTolerance,
  createUndefinedTest,
  createZeroDifference,
  type DifferenceTest,
} from '../../statistics/tests/difference.ts';
import { computeMetricDifference } from '../independent-samples.ts';

/** The minimum two-sided p-value attainable with this many replicates. */
const computeMinPValue = (replicates: number) => 2 / (replicates + 1);

export function validatePairedResamples(
  { n_resamples, confidence }: IntervalSettings,
  measurements: number,
  limits: Limits,
): void {
  const location = { parameter: 'n_resamples' };
  if (computeMinPValue(n_resamples) >= 1 - confidence) {
    const detail = `${n_resamples} replicates cannot show a p-value below 1 - \`confidence\`. Raise \`n_resamples\` above ${formatInteger(Math.ceil(2 / (1 - confidence)))}.`;
    throw createValidationError('invalid_parameter', detail, location);
  }
  assertWithinLimit(limits, 'pairedReplicates', n_resamples * measurements, location);
}

function estimateDifferenceSkewness(model: Measurement, baseline: Measurement): number {
  const { computeUnitErrors, copies } = createJackknife(model.view.design);
  const [modelErrors, baselineErrors] = [model, baseline].map((each) =>
    computeUnitErrors(each.influence(), each.view.bins.codes),
  );
  return computeErrorMoments(modelErrors, baselineErrors, copies).skewness;
}

/** The bootstrap interval of the difference, and the p-value that inverts it. */
export function testPairedBootstrap(
  method: BootstrapMethod,
  model: Measurement,
  baseline: Measurement,
  getReplicates: Bootstrap,
  confidence: number,
): DifferenceTest {
  const test = 'paired_bootstrap';
  const diff = computeMetricDifference(model, baseline) ?? 0;
  const [replicates, rounding] = [
    getReplicates(model, baseline),
    computeRoundingTolerance(Math.abs(Number(model.value))),
  ];
  const sorted = sortNonMissing(replicates.map((gap) => (Math.abs(gap) <= rounding ? 0 : gap)));
  if (sorted.length < replicates.length / 2 || computeMinPValue(sorted.length) >= 1 - confidence) {
    return createUndefinedTest(test, diff, 'undefined_in_most_replicates');
  }
  if (isDegenerate(sorted))
    return diff === 0 ? createZeroDifference(test) : createUndefinedTest(test, diff, 'constant_difference');
  const skewness = method === 'bca' ? runInArena(() => estimateDifferenceSkewness(model, baseline)) : 0;
  const boundsAt = (alpha: number) => computeBootstrapInterval(method, sorted, diff, alpha, () => skewness);
  const bounds = boundsAt(1 - confidence);
  if (isReason(bounds)) return createUndefinedTest(test, diff, bounds);
  const excludesZero = (each: ReturnType<typeof boundsAt>) => !isReason(each) && (each[0] > 0 || each[1] < 0);
  // The search is restricted to the side of alpha that the interval implies, so the p-value and the interval agree.
  const pValue = excludesZero(bounds)
    ? bisect((alpha) => excludesZero(boundsAt(alpha)), 1 - confidence, computeMinPValue(sorted.length), 30) *
      (1 - 1e-12)
    : bisect((alpha) => diff === 0 || !excludesZero(boundsAt(alpha)), 1 - confidence, 1);
  const leaning = Math.sign(excludesZero(bounds) ? bounds[0] : diff);
  const statistic = leaning * normal.upperQuantile(pValue / 2) + 0;
  return {
    test,
    diff,
    lower: bounds[0],
    upper: bounds[1],
    statistic,
    df: null,
    pValue,
    reason: null,
    testDirection: leaning,
  };
}
