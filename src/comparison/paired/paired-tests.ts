// Closed-form tests of one metric between models on the same rows.
import { isReason } from '../../core/reason.ts';
import { findMaxAbsolute } from '../../math/vectors.ts';
import type { IntervalSettings } from '../../metric-engine/estimate.ts';
import type { Measurement } from '../../metric-engine/measure.ts';
import type { Estimate } from '../../statistics/estimate.ts';
import { combineErrors } from '../../statistics/intervals/interval-method.ts';
import type { Pair } from '../../statistics/multiplicity/multiple-comparisons.ts';
import { computeErrorMoments, computeSatterthwaiteDf } from '../../statistics/resampling/error-moments.ts';
import { type DifferenceTest, runTTest } from '../../statistics/tests/difference.ts';
import { runMcnemarTest } from '../../statistics/tests/mcnemar.ts';
import { computeMarginalBounds, computeMetricDifference, testIndependentSamples } from '../independent-samples.ts';
import { type Omnibus, testWald } from '../omnibus.ts';
import type { Alignment } from './alignment.ts';
import {
  computeDelongInfluences,
  computeDeltaInfluences,
  hasIidRows,
  type Influences,
  isProportionMetric,
  SMALL_SAMPLE_DF,
  sumIncludedWeight,
} from './influence.ts';
import { createProportionTests } from './proportion-tests.ts';

/** The tests of one metric. Models are identified by index. */
export interface PairedTests {
  compare(pair: Pair): DifferenceTest;
  /** Defined if it is much cheaper than `compare`. */
  pValue?(pair: Pair): number | null;
  omnibus(): Omnibus;
}

/** The relative precision of influences, which are numerical derivatives. */
const PRECISION = 1e-9;

/**
 * Near a perfect score, a few rows account for all of a model's error. A sample without them underestimates both the
 * difference and its standard error, so a worse model would pass a gate. Marginal intervals allow for such rows, so the
 * bound farther from zero is widened to at least MOVER's, scaled by the ratio of the paired to the unpaired standard
 * error.
 */
function createBoundWidener(
  measurements: Measurement[],
  { byModel: ofModels, copies, units }: Influences,
  confidence: number,
) {
  const marginalErrors = ofModels.map((each) => computeErrorMoments(each, undefined, copies));
  const isFlat = (model: number) => marginalErrors[model].se <= PRECISION * Math.abs(Number(measurements[model].value));
  const hasLowDf = (model: number) =>
    isFlat(model) || computeSatterthwaiteDf(marginalErrors[model].concentration, units) < SMALL_SAMPLE_DF;
  const cache: ReturnType<typeof computeMarginalBounds>[] = [];
  const getMarginalBounds = (model: number) => {
    cache[model] ??= computeMarginalBounds(measurements[model], 1 - confidence);
    return cache[model];
  };
  return (tested: DifferenceTest, { model, baseline }: Pair, { se, df }: Estimate): DifferenceTest => {
    // If both variances are zero, as with two perfect models, pairing gives no information.
    if (df > 0 && isFlat(model) && isFlat(baseline)) {
      const unpaired = testIndependentSamples(measurements[model], measurements[baseline], confidence);
      return unpaired.pValue === null ? tested : unpaired;
    }
    const { diff, lower, upper } = tested;
    if (diff === null || lower === null || upper === null || !(hasLowDf(model) || hasLowDf(baseline))) return tested;
    const [ofModel, ofBaseline] = [getMarginalBounds(model), getMarginalBounds(baseline)];
    if (isReason(ofModel) || isReason(ofBaseline)) return tested;
    const [a, b] = [model, baseline].map((each) => Number(measurements[each].value));
    const unpaired = combineErrors(0, [ofModel[0] - a, ofModel[1] - a], [b - ofBaseline[1], b - ofBaseline[0]]);
    // An outlier common to both models makes their marginal bounds infinite, but cancels in the difference.
    const pairDf = () =>
      computeSatterthwaiteDf(computeErrorMoments(ofModels[model], ofModels[baseline], copies).concentration, units);
    if (!unpaired.every(Number.isFinite) && pairDf() >= SMALL_SAMPLE_DF) return tested;
    const errorRatio = se / Math.hypot(marginalErrors[model].se, marginalErrors[baseline].se);
    const [below, above] = unpaired.map((error) => diff + (errorRatio * error || 0));
    return {
      ...tested,
      lower: diff > 0 ? lower : Math.min(lower, below),
      upper: diff < 0 ? upper : Math.max(upper, above),
    };
  };
}

/**
 * Discrete values, such as grades, may agree on every row by chance. The bound is the exact upper limit on the
 * proportion of discordant rows times the range of the values.
 */
function computeAgreementBounds(measurement: Measurement, units: number, confidence: number) {
  const { range, value } = measurement;
  const observedRange =
    2 * findMaxAbsolute(measurement.influence()) * sumIncludedWeight(measurement) || Math.abs(Number(value));
  const upper = Math.min(range[1] - range[0], observedRange) * Number(runMcnemarTest(0, 0, units, confidence).upper);
  return { lower: 0 - upper, upper };
}

function createStudentTests(
  measurements: Measurement[],
  influences: Influences,
  isStandard: boolean,
  confidence: number,
): PairedTests {
  const { test, estimateError, units } = influences;
  const cache = new Map<number, Omit<Estimate, 'value'>>();
  const between = (model: number, baseline: number): Estimate => {
    const key = Math.max(model, baseline) * measurements.length + Math.min(model, baseline);
    const { se, df } = cache.get(key) ?? estimateError({ model, baseline });
    cache.set(key, { se, df });
    const value = computeMetricDifference(measurements[model], measurements[baseline]) ?? 0;
    return { value, se: se <= PRECISION * Math.abs(value) ? 0 : se, df };
  };
  const [{ metric, range }] = measurements;
  const widened =
    isStandard || !range.some(Number.isFinite) ? undefined : createBoundWidener(measurements, influences, confidence);
  return {
    compare(pair) {
      const estimate = between(pair.model, pair.baseline);
      const tested = runTTest(test, estimate, confidence);
      if (!isStandard && metric.mean && estimate.se === 0 && tested.pValue === 1 && !isProportionMetric(measurements)) {
        return { ...tested, ...computeAgreementBounds(measurements[pair.model], units, confidence) };
      }
      return widened?.(tested, pair, estimate) ?? tested;
    },
    omnibus: () => testWald(measurements.length, between, test),
  };
}

/** Selects the test from the metric and the sampling design. Every measurement must support an interval. */
export function selectPairedTests(
  measurements: Measurement[],
  alignment: Alignment,
  settings: IntervalSettings,
): PairedTests {
  const { confidence } = settings;
  const isStandard = settings.ci === 'standard';
  const isPlain = hasIidRows(alignment.design);
  if (isPlain && isProportionMetric(measurements)) return createProportionTests(measurements, alignment, confidence);
  const computeInfluences =
    isPlain && measurements[0].metric.usesDelongPlacements ? computeDelongInfluences : computeDeltaInfluences;
  return createStudentTests(
    measurements,
    computeInfluences(measurements, alignment, isStandard),
    isStandard,
    confidence,
  );
}
