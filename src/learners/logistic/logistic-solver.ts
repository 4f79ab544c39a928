// L-BFGS with the two-loop recursion, preconditioned by an exact Hessian when that is cheaper overall.

import { dot, findMaxAbsolute } from '../../math/vectors.ts';
import { addScaled, allocateColumns } from '../kernels.ts';
import { cholesky, solveNormal } from '../linear/qr.ts';
import type { CostMeter } from '../types.ts';
import type { LogisticLoss } from './logistic-loss.ts';

const HISTORY_SIZE = 12;
const MAX_ITERATIONS = 3000;
const MAX_TRIALS = 60;
/** The last step is one that moves no logit by more than this. It leaves an error some ten times smaller. */
const TOLERANCE = 1e-6;
/** A larger Hessian would take over 8 MB. */
const MAX_HESSIAN_SIZE = 1000;

/** A converged solution, used to warm-start the next fold. */
export interface Solution {
  weights: Float64Array;
  hessianFactor?: Float64Array;
}

interface CurvaturePair {
  step: Float64Array;
  change: Float64Array;
  product: number;
}

function computeDescentDirection(
  loss: LogisticLoss,
  gradient: Float64Array,
  pairs: CurvaturePair[],
  direction: Float64Array,
  factor?: Float64Array,
) {
  const { size } = loss;
  addScaled(direction.fill(0), -1, gradient, size);
  const alphas: number[] = [];
  for (let i = pairs.length - 1; i >= 0; i--) {
    alphas[i] = dot(pairs[i].step, direction, size) / pairs[i].product;
    addScaled(direction, -alphas[i], pairs[i].change, size);
  }
  if (factor) {
    solveNormal(factor, size, direction);
  } else {
    const last = pairs.at(-1);
    const scale = last
      ? last.product / last.change.reduce((sum, y, j) => sum + (y * y) / loss.curvatureBound(j), 0)
      : 1;
    for (let j = 0; j < size; j++) direction[j] *= scale / loss.curvatureBound(j);
  }
  pairs.forEach(({ step, change, product }, i) => {
    addScaled(direction, alphas[i] - dot(change, direction, size) / product, step, size);
  });
}

/**
 * A line search on the slope alone. The loss is convex, and its slope stays accurate after differences of the loss are
 * lost to rounding. A small overshoot is accepted only for a short step.
 */
function searchLine(evaluateSlope: (step: number) => number, initial: number, maxLogitChange: number): number {
  let [low, lowSlope, high, highSlope] = [0, initial, Infinity, 0];
  let step = Math.min(1, 20 / maxLogitChange);
  for (let trial = 1; ; trial++) {
    const slope = evaluateSlope(step);
    const flat = slope <= 0 ? slope >= 0.7 * initial : step * maxLogitChange <= 1 && slope <= -0.3 * initial;
    if (flat || trial === MAX_TRIALS) return step;
    if (slope < 0) [low, lowSlope] = [step, slope];
    else [high, highSlope] = [step, slope];
    const secant = Math.min(0.9, Math.max(0.1, lowSlope / (lowSlope - highSlope)));
    step = high === Infinity ? 3 * step : low + secant * (high - low);
  }
}

/** The minimum, or undefined if it was not reached. */
export function minimizeLogisticLoss(loss: LogisticLoss, warmStart: Solution | undefined, meter: CostMeter) {
  const { size, steps } = loss;
  const weights = warmStart?.weights.slice() ?? new Float64Array(size);
  let hessianFactor = warmStart?.hessianFactor;
  let pairs: CurvaturePair[] = [];
  let lastStepSize = 0;
  loss.setDirection(weights);
  loss.advance(1);
  // Vectors are reused, since thousands of features would leave hundreds of megabytes of them to the collector.
  const [gradient, direction, penaltyDirection] = allocateColumns(3, size);
  loss.gradient(weights, gradient);
  // The Hessian is recomputed once the iterations since the last one have cost twice as much as it does.
  const hessianInterval =
    size > MAX_HESSIAN_SIZE ? Infinity : Math.max(8, (2 * steps.hessian) / (steps.gradient + steps.trial));
  for (let iteration = 0, age = warmStart ? 0 : hessianInterval - 3; iteration < MAX_ITERATIONS; iteration++, age++) {
    if (age >= hessianInterval && size <= MAX_HESSIAN_SIZE) {
      meter.spendOnce(steps.hessian);
      hessianFactor = loss.hessian();
      cholesky(hessianFactor, size);
      pairs = [];
      age = 0;
    }
    meter.spend(steps.gradient + (hessianFactor?.length ?? 0));
    computeDescentDirection(loss, gradient, pairs, direction, hessianFactor);
    const maxLogitChange = loss.setDirection(direction);
    // Warm-start weights must also converge in directions that do not affect this fold's logits.
    const stepSize = Math.max(maxLogitChange, warmStart ? findMaxAbsolute(direction, size) : 0);
    // When steps shrink fast, their ratio says what error this one will leave.
    const isConverging = stepSize < 30 * TOLERANCE && stepSize * stepSize < 0.3 * TOLERANCE * lastStepSize;
    lastStepSize = stepSize;
    if (stepSize < TOLERANCE || isConverging) {
      addScaled(weights, 1, direction, size);
      return { weights, hessianFactor };
    }
    const initial = dot(gradient, direction, size);
    if (!(initial < 0)) return undefined;

    for (let j = 0; j < size; j++) penaltyDirection[j] = direction[j] * loss.penalty(j);
    const [penaltySlope, penaltyCurvature] = [
      dot(penaltyDirection, weights, size),
      dot(penaltyDirection, direction, size),
    ];
    let currentStep = 0;
    const evaluateSlope = (step: number) => {
      meter.spend(steps.trial);
      const slope = loss.advance(step - currentStep) + penaltySlope + step * penaltyCurvature;
      currentStep = step;
      return slope;
    };
    const length = searchLine(evaluateSlope, initial, maxLogitChange);
    addScaled(weights, length, direction, size);
    const oldest = pairs.length === HISTORY_SIZE ? pairs.shift() : undefined;
    const [step, change] = oldest ? [oldest.step, oldest.change] : allocateColumns(2, size);
    addScaled(step.fill(0), length, direction, size);
    addScaled(change.fill(0), -1, gradient, size);
    loss.gradient(weights, gradient);
    addScaled(change, 1, gradient, size);
    const product = dot(step, change, size);
    if (product > 0) pairs.push({ step, change, product });
  }
  return undefined;
}
