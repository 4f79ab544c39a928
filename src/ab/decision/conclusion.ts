// The overall verdict as data. `report/verdicts` formats it, for a result's `summary` and for reports.
import type { Label } from '../../table/types.ts';
import type { Better, GoalRequest } from '../specification/goals.ts';
import type { Decision, DecisionReason } from './decisions.ts';

/** Why the split between variants invalidates the test. */
export interface SplitFailure {
  /** For `split_differs`: the column across whose values the split differs. */
  column?: string;
  /** For `sample_ratio_mismatch`: the variant that is furthest below its planned size. */
  variant?: Label;
  stratum?: Label;
  n?: number;
  expected?: number;
  /** The analysis has strata, but `expected_split` has one set of weights for all of them. */
  needs_split_by_stratum?: boolean;
}

export interface Conclusion {
  /** The variant whose decision is the overall verdict. */
  variant: Label;
  reason: DecisionReason;
  /** The metrics that determined the verdict. */
  metrics: string[];
  /** Other variants that do not differ significantly from the winner on the primary metric. */
  tied_variants: Label[];
  /** The findings of the warnings that affect the verdict. */
  cautions: string[];
  flaw?: SplitFailure;
  /** For `direction_required`: the request's `better` by metric, with null for each direction to add. */
  better?: Record<string, Better | null>;
}

const MAX_BIAS_WARNINGS = 3;

/** Covers every undecided variant, so that one more request decides them all. */
function listDirections(decisions: readonly Decision[], { primary }: Decision, better: GoalRequest['better'] = {}) {
  const specified = typeof better === 'object' ? better : { [primary?.metric.name ?? '']: better };
  const undecided = decisions.filter(({ verdict }) => verdict === 'direction_required');
  const unknown = undecided.flatMap(({ evidence }) => evidence.map(({ metric }) => [metric.name, null] as const));
  return { ...specified, ...Object.fromEntries(unknown) };
}

export function createConclusion(
  best: Decision,
  decisions: readonly Decision[],
  {
    tied_variants,
    cautions,
    flaw,
    better,
  }: Pick<Conclusion, 'tied_variants' | 'cautions' | 'flaw'> & Pick<GoalRequest, 'better'>,
): Conclusion {
  return {
    variant: best.variant,
    reason: best.reason,
    metrics: best.evidence.map(({ metric }) => metric.name),
    tied_variants,
    cautions: [...best.biasWarnings.slice(0, MAX_BIAS_WARNINGS).map(({ finding }) => finding), ...cautions],
    flaw,
    better: best.verdict === 'direction_required' ? listDirections(decisions, best, better) : undefined,
  };
}
