// Sample size, minimum detectable effect or power of a paired comparison, from the noncentral t distribution.
import { createInvalidParameterError } from '../core/problem.ts';
import { bisect, findFirstInteger } from '../math/search.ts';
import { computeTPower } from '../statistics/power/power.ts';
import { createDecisionRule } from '../statistics/sequential/decision-rule.ts';

export interface PlanChoice {
  mde?: number;
  n?: number;
  power?: number;
  confidence: number;
}

export interface DifferenceVariability {
  /** The standard error of the difference times sqrt(item count). */
  sd: number;
  /** Independent units for each item: under 1 where items come in groups. */
  unitsPerItem: number;
  /** The number of comparisons in the multiplicity correction. */
  tests: number;
  /** Whether the scores are binary, so that McNemar's exact test applies. */
  isExact: boolean;
}

const MAX_ITEMS = 1e12;
export const DEFAULT_COMPARISON_POWER = 0.8;

export function solvePlan(
  { mde, n, power = DEFAULT_COMPARISON_POWER, confidence }: PlanChoice,
  variability: DifferenceVariability,
) {
  const rule = createDecisionRule(1 - confidence, 'two-sided', undefined, variability.tests);
  const powerAt = (size: number, items: number) =>
    computeTPower((size * Math.sqrt(items)) / variability.sd, Math.max(1, items * variability.unitsPerItem - 1), rule);
  if (!(mde && n) && power <= 1 - confidence) {
    throw createInvalidParameterError('power', '`power` must be above 1 - `confidence`, which any test has.');
  }
  /** `continuityCorrection` is in items gained. */
  function findSampleSize(size: number, target: number, continuityCorrection = 0): number {
    const found = findFirstInteger(
      2,
      MAX_ITEMS,
      (items) => powerAt(Math.max(0, size - continuityCorrection / items), items) >= target,
    );
    if (found <= MAX_ITEMS) return found;
    throw createInvalidParameterError('mde', 'That would take more than 10^12 items. Raise `mde`.');
  }
  const items = n ?? findSampleSize(Number(mde), power);
  const size =
    mde ?? variability.sd * Math.exp(bisect((log) => powerAt(variability.sd * Math.exp(log), items) >= power, 30, -30));
  const achievedPower = mde && n ? powerAt(mde, n) : power;
  // The exact test needs about one more item gained than the t test: its continuity correction.
  const reportsExactSize = variability.isExact && achievedPower < 0.999 && achievedPower > 1 - confidence;
  return {
    n: items,
    mde: size,
    power: achievedPower,
    n_exact: reportsExactSize ? findSampleSize(size, achievedPower, 1) : undefined,
  };
}
