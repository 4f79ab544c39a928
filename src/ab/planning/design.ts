// The design of a planned test: its allocation and the decision rules of its metrics.

import type { Context } from '../../core/context.ts';
import { quoteValue } from '../../core/messages.ts';
import { findControl } from '../../core/names/control-name.ts';
import {
  createConflictError,
  createInvalidParameterError,
  createMissingParameterError,
  createValidationError,
} from '../../core/problem.ts';
import { assertWithinLimit } from '../../core/resources/limits.ts';
import type { Correction } from '../../statistics/multiplicity/corrections.ts';
import { countTails, createDecisionRule, type DecisionRule } from '../../statistics/sequential/decision-rule.ts';
import { computeBoundaries, type Spending } from '../../statistics/sequential/group-sequential.ts';
import type { Alternative } from '../../statistics/tests/alternative.ts';
import { toLabel } from '../../table/labels.ts';
import { toAlpha } from '../errors.ts';
import { createUnusedLooksError } from '../specification/interim-analysis.ts';
import { normalizeWeights } from '../variants.ts';
import type { PlannedMetric } from './metrics.ts';

export interface PlanDesignRequest {
  n_variants?: number;
  allocation?: number[] | Record<string, number>;
  n_metrics?: number;
  confidence?: number;
  alpha?: number;
  alternative: Alternative;
  correction: Correction;
  sequential: boolean | Spending;
  looks?: number;
}

/** With planned looks, `rule` is that of a single look. */
export interface PlannedTest {
  rule: DecisionRule;
  looks?: { fractions: number[]; boundaries: number[] };
}

export interface PlanDesign {
  confidence: number;
  allocationFractions: number[];
  /** Each variant's size over that of the smallest one that is not the control. The control is first. */
  ratios: number[];
  primary: PlannedMetric;
  guardrails: PlannedMetric[];
  test: PlannedTest;
  guardrailTest: PlannedTest;
  /** The probability that no secondary metric is significantly worse, given that none has an effect. */
  noFalsePositiveProbability: number;
}

const MAX_ALLOCATION_RATIO = 1e6;
const DEFAULT_LOOK_COUNT = 5;

/** The variants' weights, the control's first. */
function resolveAllocation({ allocation, n_variants }: PlanDesignRequest, { limits }: Context): number[] {
  const count = n_variants ?? 2;
  assertWithinLimit(limits, 'variants', count, 'n_variants');
  if (allocation === undefined) return Array(count).fill(1);
  const weights = Object.values(allocation);
  assertWithinLimit(limits, 'variants', weights.length, 'allocation');
  if (Array.isArray(allocation) && weights.length === 1 && weights[0] < 1) {
    return [1 - weights[0], ...Array(count - 1).fill(weights[0] / (count - 1))];
  }
  if (weights.length < 2 || weights.length !== (n_variants ?? weights.length)) {
    const detail =
      "`allocation` needs a weight for each of the `n_variants`, the control's first, or one fraction below 1 for the units outside the control.";
    throw createInvalidParameterError('allocation', detail);
  }
  if (Array.isArray(allocation)) return weights;
  const labels = Object.keys(allocation).map(toLabel);
  const control = findControl(labels);
  if (control !== undefined) return [...weights.splice(labels.indexOf(control), 1), ...weights];
  const detail = "No variant of `allocation` is named as the control. Send a list of weights, the control's first.";
  throw createValidationError('control_required', detail, { parameter: 'allocation' });
}

function resolveConfidence({ confidence, alpha }: PlanDesignRequest): number {
  if (alpha === undefined) return confidence ?? 0.95;
  if (alpha >= 0.5)
    throw createInvalidParameterError(
      'alpha',
      `\`alpha\` is ${alpha}, but it is the false-positive rate. A typical value is 0.05.`,
    );
  if (confidence === undefined || Math.abs(1 - alpha - confidence) < 1e-12) return 1 - alpha;
  throw createConflictError('alpha', '`alpha` must equal 1 - `confidence`, but they disagree. Send one.');
}

/** The information fractions of evenly spaced looks. */
function computeLookFractions({ sequential, looks }: PlanDesignRequest, { assumed }: Context): number[] {
  if (typeof sequential === 'boolean') {
    if (looks === undefined) return [];
    throw createUnusedLooksError();
  }
  if (looks === undefined)
    assumed.add('looks', DEFAULT_LOOK_COUNT, 'Additional looks have little effect on the sample size.');
  const length = looks ?? DEFAULT_LOOK_COUNT;
  return Array.from({ length }, (_, look) => (look + 1) / length);
}

export function resolvePlanDesign(
  request: PlanDesignRequest,
  metrics: readonly PlannedMetric[],
  context: Context,
): PlanDesign {
  const { sequential, correction, alternative } = request;
  const allocationFractions = normalizeWeights(resolveAllocation(request, context));
  if (Math.max(...allocationFractions) > MAX_ALLOCATION_RATIO * Math.min(...allocationFractions)) {
    throw createInvalidParameterError(
      'allocation',
      'One weight of `allocation` is over a million times another. Choose a more even split.',
    );
  }
  const primary = metrics.find((metric) => metric.primary);
  if (!primary)
    throw createMissingParameterError('metrics', 'Every metric is a guardrail. Add the one that should improve.');
  const guardrails = metrics.filter(({ guardrail }) => guardrail !== undefined);
  const invalidGuardrail = guardrails.find(({ baseline, guardrail }) => !baseline || !guardrail);
  if (invalidGuardrail) {
    const detail = `The guardrail ${quoteValue(invalidGuardrail.name)} can be cleared only if its margin and its \`baseline\` are not 0. Give both.`;
    throw createInvalidParameterError(`metrics`, detail);
  }

  const confidence = resolveConfidence(request);
  const [alpha, fractions] = [toAlpha(confidence), computeLookFractions(request, context)];
  const createTest = (alternative: Alternative, testCount: number): PlannedTest => {
    const rule = createDecisionRule(alpha, alternative, sequential === true ? 1 : undefined, testCount);
    if (typeof sequential === 'boolean') return { rule };
    const tailCount = countTails(alternative);
    return {
      rule,
      looks: {
        fractions,
        boundaries: computeBoundaries({ spending: sequential, fractions }, rule.alpha / tailCount, tailCount),
      },
    };
  };
  // When only this effect is real, Holm and Benjamini-Hochberg have the same threshold for it as Bonferroni.
  const countCorrectedTests = (testCount: number) =>
    correction === 'none' ? 1 : testCount * (allocationFractions.length - 1);
  const secondaryCount = Math.max((request.n_metrics ?? 1) - 1, metrics.length - 1 - guardrails.length);
  return {
    confidence,
    allocationFractions,
    ratios: allocationFractions.map((fraction) => fraction / Math.min(...allocationFractions.slice(1))),
    primary,
    guardrails,
    test: createTest(alternative, countCorrectedTests(1)),
    guardrailTest: createTest('two-sided', 1),
    noFalsePositiveProbability:
      secondaryCount > 0 ? (1 - alpha / 2 / countCorrectedTests(secondaryCount)) ** secondaryCount : 1,
  };
}
