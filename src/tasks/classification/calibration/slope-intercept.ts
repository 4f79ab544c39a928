// Cox's (1958) logistic regression of the outcome on the log odds that a model gave it. A calibrated model has a slope
// of 1, and an intercept of 0 when the slope is held at 1 ("calibration in the large").

import { isReason, type Reason } from '../../../core/reason.ts';
import { allocateFloat64, allocateUint8 } from '../../../core/resources/arena.ts';
import { sum } from '../../../math/vectors.ts';
import { defineMetric, type Metric, type Summarizer } from '../../../metric-engine/metric.ts';
import { assertDefined } from '../../../metric-engine/sample.ts';
import { type IntervalMethod, UNBOUNDED, unionIntervals } from '../../../statistics/intervals/interval-method.ts';
import { computeTransformedTInterval } from '../../../statistics/intervals/student.ts';
import type { ClassificationSample } from '../sample.ts';

interface LogOddsRows {
  /** Infinite for a probability of 0 or 1. */
  logOdds: Float64Array;
  oddsAgainst: Float64Array;
  events: Uint8Array;
}

type Line = [intercept: number, slope: number];

/** The gradient of the log likelihood at a line, and the information. */
interface Derivatives {
  gradient: Line;
  information: [ofIntercept: number, ofBoth: number, ofSlope: number];
}

/**
 * A probability of 0 or 1 is unaffected by the coefficients, but a wrong one still counts in the event total. Writes
 * outcome minus probability to `residuals`.
 */
function computeDerivatives(
  [intercept, slope]: Line,
  { logOdds, oddsAgainst, events }: LogOddsRows,
  weights: Float64Array,
  residuals: Float64Array,
): Derivatives {
  const shift = Math.exp(-intercept);
  let byIntercept = 0;
  let bySlope = 0;
  let ofIntercept = 0;
  let ofBoth = 0;
  let ofSlope = 0;
  for (let row = 0; row < logOdds.length; row++) {
    const isInside = Number.isFinite(logOdds[row]);
    const x = isInside ? logOdds[row] : 0;
    // At a slope of 1 no exponential is needed, and they are most of the cost.
    const probability =
      1 / (1 + (slope === 1 || !isInside ? shift * oddsAgainst[row] : Math.exp(-intercept - slope * x)));
    residuals[row] = events[row] - probability;
    const residual = weights[row] * residuals[row];
    const variance = weights[row] * probability * (1 - probability);
    byIntercept += residual;
    bySlope += residual * x;
    ofIntercept += variance;
    ofBoth += variance * x;
    ofSlope += variance * x * x;
  }
  return { gradient: [byIntercept, bySlope], information: [ofIntercept, ofBoth, ofSlope] };
}

/** The inverse information matrix, by rows. Entries of a fixed slope are 0. */
function invertInformation({ information: [a, b, c] }: Derivatives, hasSlope: boolean): [Line, Line] {
  if (!hasSlope)
    return [
      [1 / a, 0],
      [0, 0],
    ];
  const determinant = a * c - b * b;
  return [
    [c / determinant, -b / determinant],
    [-b / determinant, a / determinant],
  ];
}

const computeDotProduct = (a: Line, b: Line) => a[0] * b[0] + a[1] * b[1];
const MAX_EVALUATIONS = 200;

/** Newton's method from the calibrated line. A step is halved while it overshoots the maximum by much. */
function maximizeLikelihood(rows: LogOddsRows, weights: Float64Array, hasSlope: boolean) {
  let line: Line = [0, 1];
  const residuals = allocateFloat64(weights.length);
  let current = computeDerivatives(line, rows, weights, residuals);
  for (let evaluations = 0, stepScale = 1; evaluations < MAX_EVALUATIONS; evaluations++) {
    const inverse = invertInformation(current, hasSlope);
    const step: Line = [
      computeDotProduct(inverse[0], current.gradient),
      computeDotProduct(inverse[1], current.gradient),
    ];
    const length = Math.hypot(...step);
    if (!Number.isFinite(length)) return undefined;
    // Limits the step, because the likelihood is flat for large coefficients.
    const part = stepScale * Math.min(1, (1 + Math.hypot(...line)) / length);
    const next: Line = [line[0] + part * step[0], line[1] + part * step[1]];
    if (length < 1e-7 * Math.hypot(...line) + 1e-9) return { line: next, inverse, residuals };
    const candidate = computeDerivatives(next, rows, weights, residuals);
    if (computeDotProduct(candidate.gradient, step) < -computeDotProduct(current.gradient, step) / 2) stepScale /= 2;
    else [line, current, stepScale] = [next, candidate, 1];
  }
}

/** Why the likelihood has no maximum, if so. */
function diagnoseNoMaximum(
  { logOdds, events }: LogOddsRows,
  weights: Float64Array,
  hasSlope: boolean,
): Reason | undefined {
  const [lowest, highest, classWeights] = [
    [Infinity, Infinity],
    [-Infinity, -Infinity],
    [0, 0],
  ];
  let wrong = 0;
  for (let row = 0; row < logOdds.length; row++) {
    const x = logOdds[row];
    const event = events[row];
    classWeights[event] += weights[row];
    if (!Number.isFinite(x)) wrong += event === +(x > 0) ? 0 : weights[row];
    else if (weights[row] > 0) {
      if (x < lowest[event]) lowest[event] = x;
      if (x > highest[event]) highest[event] = x;
    }
  }
  if (classWeights.includes(0)) return 'one_class';
  if (!hasSlope) return undefined;
  if (wrong > 0) return 'certain_and_wrong';
  if (Math.min(...lowest) === Math.max(...highest)) return 'constant_input';
  return highest[0] <= lowest[1] || highest[1] <= lowest[0] ? 'separated_classes' : undefined;
}

/** One coefficient. `variance` is model-based, with weights treated as counts. */
type Fit = Reason | { value: number; variance: number; influence(): Float64Array };

function toLogOddsRows({ truth, positive, score }: ClassificationSample): LogOddsRows {
  const probabilities = assertDefined(score);
  const rows = {
    logOdds: allocateFloat64(truth.length),
    oddsAgainst: allocateFloat64(truth.length),
    events: allocateUint8(truth.length),
  };
  for (let row = 0; row < truth.length; row++) {
    rows.oddsAgainst[row] = (1 - probabilities[row]) / probabilities[row];
    rows.logOdds[row] = -Math.log(rows.oddsAgainst[row]);
    rows.events[row] = +(truth[row] === positive);
  }
  return rows;
}

function fitCoefficient(rows: LogOddsRows, weights: Float64Array, hasSlope: boolean): Fit {
  const found =
    diagnoseNoMaximum(rows, weights, hasSlope) ?? maximizeLikelihood(rows, weights, hasSlope) ?? 'not_converged';
  if (isReason(found)) return found;
  const [{ line, inverse, residuals }, index] = [found, Number(hasSlope)];
  const [byOne, byX] = inverse[index];
  function influence(): Float64Array {
    const slopes = allocateFloat64(weights.length);
    for (let row = 0; row < slopes.length; row++) {
      const x = rows.logOdds[row];
      slopes[row] = residuals[row] * (Number.isFinite(x) ? byOne + byX * x : byOne);
    }
    return slopes;
  }
  return { value: line[index], variance: inverse[index][index], influence };
}

/**
 * The union of two intervals: the sandwich error is robust to nonlinearity, and the model-based error to few large
 * residuals.
 */
const coefficientInterval: IntervalMethod<Fit> = {
  name: 'transformed_t',
  bounds(intervalContext) {
    const { summary, weights, effectiveRows } = intervalContext;
    if (isReason(summary)) return summary;
    const samplingError = intervalContext.getSamplingError();
    const ofModel = Math.sqrt((summary.variance * sum(weights)) / effectiveRows(undefined, undefined, true));
    return unionIntervals(
      computeTransformedTInterval(intervalContext),
      computeTransformedTInterval(intervalContext, { ...samplingError, se: ofModel }, samplingError.df),
    );
  },
};

const COST_PER_ROW = 100;

const defineCoefficientMetric = (metric: Pick<Metric, 'name' | 'description' | 'better'>, hasSlope: boolean) =>
  defineMetric<ClassificationSample, Fit>({
    ...metric,
    range: UNBOUNDED,
    needs: ['score', 'positive', 'probabilities'],
    summary(sample, _options, { shared }): Summarizer<Fit> {
      const [rows, size] = [shared(toLogOddsRows), sample.truth.length];
      const cost = { summary: COST_PER_ROW * size, influence: (COST_PER_ROW * size) / 5 };
      return { bins: { size }, cost, summarize: (weights) => fitCoefficient(rows, weights, hasSlope) };
    },
    value: (found) => (isReason(found) ? found : found.value),
    influence: (found) => assertDefined(isReason(found) ? undefined : found).influence(),
    interval: coefficientInterval,
  });

export const calibrationLineMetrics = [
  defineCoefficientMetric(
    {
      name: 'calibration_slope',
      description: 'The logistic slope of the outcome on the log odds. Under 1, probabilities are too extreme.',
      better: 'nearer_one',
    },
    true,
  ),
  defineCoefficientMetric(
    {
      name: 'calibration_intercept',
      description:
        'The log-odds offset that matches the observed number of positives. Under 0, probabilities are too high.',
      better: 'nearer_zero',
    },
    false,
  ),
];
