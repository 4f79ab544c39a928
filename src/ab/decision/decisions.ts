import type { Label } from '../../table/types.ts';
import type { Comparison } from '../analysis/comparison.ts';
import type { BiasWarning } from '../analysis/validity/bias-diagnostics.ts';

/** From best to worst. `direction_required` stands for several of the others, so it has no rank. */
export const verdicts = ['ship', 'trade_off', 'inconclusive', 'do_not_ship', 'invalid', 'direction_required'] as const;
export type Verdict = (typeof verdicts)[number];
export const guardrailStatuses = ['clear', 'inconclusive', 'breached'] as const;

const VERDICT_BY_REASON = {
  sample_ratio_mismatch: 'invalid',
  split_differs: 'invalid',
  primary_worse: 'do_not_ship',
  guardrail_breached: 'do_not_ship',
  no_primary: 'inconclusive',
  primary_undefined: 'inconclusive',
  primary_not_significant: 'inconclusive',
  primary_in_doubt: 'inconclusive',
  guardrail_not_cleared: 'inconclusive',
  other_metric_worse: 'trade_off',
  primary_better: 'ship',
  unknown_direction: 'direction_required',
} as const;

export type DecisionReason = keyof typeof VERDICT_BY_REASON;
export const decisionReasons = Object.keys(VERDICT_BY_REASON) as DecisionReason[];

/** Why the whole test is invalid. */
export type InvalidityReason = 'sample_ratio_mismatch' | 'split_differs';

type DiagnosedComparison = Comparison & { biasWarnings: BiasWarning[] };

export interface Decision {
  variant: Label;
  verdict: Verdict;
  reason: DecisionReason;
  /** The verdict if every unknown direction favours the variant. */
  bestCase: Verdict;
  primary?: Comparison;
  /** The comparisons that determined the verdict; for `direction_required`, those that need a direction. */
  evidence: Comparison[];
  /** The primary's difference, signed so that more is better. Its magnitude if the direction is unknown. */
  gain: number;
  /** Whether the variant breaches a guardrail, regardless of the verdict's reason. */
  breaches: boolean;
  /** The bias warnings of the primary metric, the guardrails and `evidence`. */
  biasWarnings: BiasWarning[];
}

/** 1 if an increase is a gain, -1 if a decrease is. An unknown direction is assumed to favour the variant. */
export const getGainSign = ({ metric: { better }, row }: Comparison) =>
  better === 'lower' || (better === undefined && (row.diff ?? 0) < 0) ? -1 : 1;
const getGain = (comparison: Comparison) => getGainSign(comparison) * (comparison.row.diff ?? 0);
const isWorse = (comparison: Comparison) => comparison.row.significant && getGain(comparison) < 0;
const needsDirection = ({ metric, row }: Comparison) => !metric.better && row.significant && row.diff !== 0;

/** Clear if the lift's whole interval is within the margin, breached if none of it is. */
export function getGuardrailStatus(comparison: Comparison): (typeof guardrailStatuses)[number] {
  const { metric, effect, row } = comparison;
  if (!effect) return 'inconclusive';
  const margin = metric.guardrail ?? 0;
  const gains = (bounds: readonly number[]) => bounds.map((bound) => getGainSign(comparison) * bound);
  if (effect.lift.some(Number.isFinite)) {
    const lifts = gains(effect.lift);
    return Math.min(...lifts) >= -margin ? 'clear' : Math.max(...lifts) < -margin ? 'breached' : 'inconclusive';
  }
  // The control's interval contains 0, so the lift is unbounded; the difference can still show or exclude harm.
  const diffs = gains(effect.diff);
  if (Math.min(...diffs) >= 0) return 'clear';
  return Math.max(...diffs) < -margin * Math.abs(row.control_mean ?? 0) ? 'breached' : 'inconclusive';
}

const filterGuardrails = (comparisons: readonly DiagnosedComparison[], status?: string) =>
  comparisons.filter((each) => each.metric.guardrail !== undefined && (!status || getGuardrailStatus(each) === status));

/** The reason and its evidence, where `losses` are the comparisons that are significantly worse. */
function findReason(
  comparisons: readonly DiagnosedComparison[],
  losses: readonly DiagnosedComparison[],
): [DecisionReason, DiagnosedComparison[]] {
  const primary = comparisons.find(({ metric }) => metric.primary);
  const [breached, uncleared] = ['breached', 'inconclusive'].map((status) => filterGuardrails(comparisons, status));
  if (primary && losses.includes(primary)) return ['primary_worse', [primary]];
  if (breached.length > 0) return ['guardrail_breached', breached];
  if (!primary) return ['no_primary', []];
  if (!primary.effect) return ['primary_undefined', [primary]];
  if (!primary.row.significant) return ['primary_not_significant', [primary]];
  // The variants are no longer comparable, so the gain may be an artefact of the analysis.
  if (primary.biasWarnings.some(({ code }) => /^(uneven_loss|covariate_imbalance)$/.test(code)))
    return ['primary_in_doubt', [primary]];
  if (losses.length > 0) return ['other_metric_worse', [...losses]];
  return uncleared.length > 0 ? ['guardrail_not_cleared', uncleared] : ['primary_better', [primary]];
}

/** One variant's verdict, from its comparisons with the control. It is given only if no unknown direction changes it. */
export function decideVariant(
  variant: Label,
  comparisons: readonly DiagnosedComparison[],
  flaw?: InvalidityReason,
): Decision {
  const primary = comparisons.find(({ metric }) => metric.primary);
  const losses = comparisons.filter((each) => each.metric.guardrail === undefined && isWorse(each));
  const undirected = comparisons.filter(needsDirection);
  const decideWith = (extraLosses: readonly DiagnosedComparison[]): ReturnType<typeof findReason> =>
    flaw ? [flaw, primary ? [primary] : []] : findReason(comparisons, [...losses, ...extraLosses]);
  // The rules are monotone in the losses, so the two extremes agree only if every assignment of directions does.
  const [favorable, unfavorable] = [decideWith([]), decideWith(undirected)];
  const bestCase = VERDICT_BY_REASON[favorable[0]];
  const [reason, evidence] =
    bestCase === VERDICT_BY_REASON[unfavorable[0]] ? favorable : (['unknown_direction', undirected] as const);
  return {
    variant,
    verdict: VERDICT_BY_REASON[reason],
    reason,
    bestCase,
    primary,
    evidence,
    gain: primary ? getGain(primary) : 0,
    breaches: filterGuardrails(comparisons, 'breached').length > 0,
    biasWarnings: [...new Set([primary, ...evidence, ...filterGuardrails(comparisons)])].flatMap(
      (each) => each?.biasWarnings ?? [],
    ),
  };
}

/**
 * The best verdict, and among equals the largest gain. A variant that needs a direction comes first only if a direction
 * could change the overall verdict or the winner.
 */
export function selectBestDecision(decisions: readonly Decision[]): Decision {
  const getRank = (verdict: Verdict) => verdicts.indexOf(verdict);
  const isUndecided = ({ verdict }: Decision) => verdict === 'direction_required';
  // A loss on a secondary metric turns "inconclusive, a guardrail is not cleared" into the higher-ranked `trade_off`.
  const getBestRank = (decision: Decision) =>
    isUndecided(decision) && decision.evidence.some(({ metric }) => !metric.primary)
      ? Math.min(getRank(decision.bestCase), getRank('trade_off'))
      : getRank(decision.bestCase);
  const [best] = decisions.toSorted((a, b) => getBestRank(a) - getBestRank(b) || b.gain - a.gain);
  if (!isUndecided(best) || best.bestCase === 'ship') return best;
  const decided = decisions.filter(({ verdict }) => getRank(verdict) === getBestRank(best));
  return decided.toSorted((a, b) => b.gain - a.gain)[0] ?? best;
}
