// Solves for the sample size or the minimum detectable effect.

import { quoteValue } from '../../core/messages.ts';
import { createValidationError } from '../../core/problem.ts';
import { bisect } from '../../math/search.ts';
import type { PlanDesign } from './design.ts';
import { computeGuardrailPower, computePlanPower } from './power.ts';

export const MAX_VARIANT_UNITS = 1e14;

/** A sample size that reaches `power` while one unit fewer does not. */
export function solveSize(design: PlanDesign, diff: number, power: number): number {
  const hasPower = (n: number) => computePlanPower(design, diff, n) >= power;
  let [lower, upper] = [1, Math.floor(MAX_VARIANT_UNITS / Math.max(...design.ratios))];
  if (!hasPower(upper)) {
    const detail =
      'Even 100 trillion units would not give this power. Choose a larger effect or margin, or less `power`.';
    throw createValidationError('effect_too_small', detail, { parameter: 'mde' });
  }
  while (upper - lower > 1) {
    const middle = Math.max(lower + 1, Math.floor(upper > 2 * lower ? Math.sqrt(lower * upper) : (lower + upper) / 2));
    if (hasPower(middle)) upper = middle;
    else lower = middle;
  }
  return upper;
}

/** The smallest effect of this `sign` that reaches `power`. `parameter` is the one that specified `n`. */
export function solveEffect(design: PlanDesign, sign: number, n: number, power: number, parameter: string): number {
  const { type, baseline = 0, sd } = design.primary;
  const largest = type === 'mean' ? 1e12 * sd : sign > 0 ? 1 - baseline : baseline;
  const getEffect = (logFraction: number) => sign * largest * Math.exp(logFraction);
  const hasPower = (logFraction: number) => computePlanPower(design, getEffect(logFraction), n) >= power;
  if (hasPower(0)) return getEffect(bisect(hasPower, 0, -80, 48));
  const [limitingGuardrail] = design.guardrails
    .map((metric) => ({ name: metric.name, probability: computeGuardrailPower(design, metric, n) }))
    .sort((a, b) => a.probability - b.probability);
  const cause = limitingGuardrail
    ? `: the guardrail ${quoteValue(limitingGuardrail.name)} is cleared ${Math.round(100 * limitingGuardrail.probability)}% of the time`
    : '';
  const detail = `With ${n} units a variant, no possible effect has power ${power}${cause}. Raise \`${parameter}\` or lower \`power\`.`;
  throw createValidationError('sample_too_small', detail, { parameter });
}
