import type { DifferenceTest } from '../tests/difference.ts';
import { adjustPValues, type Correction } from './corrections.ts';

/** Indices of two models. */
export interface Pair {
  model: number;
  baseline: number;
}

/** Every model against the baseline; for `all`, then also each of the others against those before it. */
export function listModelPairs(modelCount: number, baseline: number, which: 'baseline' | 'all'): Pair[] {
  const others = Array.from({ length: modelCount }, (_, model) => model).filter((model) => model !== baseline);
  const pairs = others.map((model) => ({ model, baseline }));
  if (which === 'baseline') return pairs;
  return pairs.concat(others.flatMap((first, i) => others.slice(i + 1).map((model) => ({ model, baseline: first }))));
}

/** Serialises a family of tests. `significant` uses the adjusted p-value; the bounds are unadjusted. */
export function applyMultiplicityCorrection(
  differences: readonly DifferenceTest[],
  correction: Correction,
  confidence: number,
) {
  const adjusted = adjustPValues(
    differences.map(({ pValue }) => pValue),
    correction,
  );
  return differences.map(({ diff, lower, upper, test, statistic, df, pValue, reason }, i) => ({
    diff,
    lower,
    upper,
    test,
    statistic,
    df,
    p_value: pValue,
    p_adjusted: adjusted[i],
    significant: (adjusted[i] ?? 1) < 1 - confidence,
    reason,
  }));
}

export const verdicts = ['better', 'worse', 'different', 'inconclusive'] as const;

export type Better = 'higher' | 'lower' | 'nearer_zero' | 'nearer_one' | 'neither';

/** Whether a move in one direction is always a gain. */
export const isMonotoneDirection = (better?: Better) => better === 'higher' || better === 'lower';

/** Transforms `value` so that higher is better. */
export function orientValue(better: Better, value: number): number {
  if (isMonotoneDirection(better)) return better === 'higher' ? value : -value;
  return better === 'neither' ? 0 : -Math.abs(value - Number(better === 'nearer_one'));
}

function decideVerdict({ diff, testDirection }: DifferenceTest, better: Better): (typeof verdicts)[number] {
  // A significantly higher bias is not necessarily closer to zero.
  if (!isMonotoneDirection(better)) return 'different';
  return (testDirection ?? diff ?? 0) > 0 === (better === 'higher') ? 'better' : 'worse';
}

/** Applies the multiplicity correction and adds the verdict of each model against its baseline. */
export const withVerdicts = (
  differences: readonly DifferenceTest[],
  better: Better,
  { correction, confidence }: { correction: Correction; confidence: number },
) =>
  applyMultiplicityCorrection(differences, correction, confidence).map((row, i) => ({
    ...row,
    verdict: row.significant ? decideVerdict(differences[i], better) : ('inconclusive' as const),
  }));
