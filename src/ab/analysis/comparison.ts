import { isReason, type Reason, toFiniteOrNull } from '../../core/reason.ts';
import { type Bounds, UNBOUNDED } from '../../statistics/intervals/interval-method.ts';
import { adjustPValues, type Correction } from '../../statistics/multiplicity/corrections.ts';
import type { DecisionRule } from '../../statistics/sequential/decision-rule.ts';
import type { Label } from '../../table/types.ts';
import type { ExperimentMetric } from '../experiment.ts';
import type { MetricEstimator } from './estimator.ts';

const UNDEFINED_REASON_BY_TYPE: Partial<Record<MetricEstimator['type'], Reason>> = {
  ratio: 'zero_denominator',
  retention: 'horizon_not_reached',
};

/**
 * A row of `results`, with the further data that decisions need. `unmatched` is the fraction of units in unusable
 * strata.
 */
export function compareVariants(
  metric: ExperimentMetric,
  estimator: MetricEstimator,
  labels: readonly Label[],
  [c, v]: readonly number[],
  rule: DecisionRule,
  unmatched = 0,
) {
  const [control, variant] = [estimator.arms[c], estimator.arms[v]];
  const diff = variant.value - control.value;
  const lift = diff / Math.abs(control.value);
  const undefinedReason = UNDEFINED_REASON_BY_TYPE[estimator.type] ?? 'overflow';
  const outcome =
    control.n === 0 || variant.n === 0
      ? 'no_data'
      : Number.isFinite(diff)
        ? estimator.compare(c, v, rule)
        : undefinedReason;
  const effect = isReason(outcome) ? undefined : outcome;
  const applyAlternative = ([lower, upper]: Bounds = UNBOUNDED): Bounds => [
    rule.alternative === 'less' ? -Infinity : lower,
    rule.alternative === 'greater' ? Infinity : upper,
  ];
  const [diffBounds, liftBounds] = [applyAlternative(effect?.diff), applyAlternative(effect?.lift)];
  const [betterTail, worseTail] =
    metric.better === 'lower' ? (['below', 'above'] as const) : (['above', 'below'] as const);
  const posterior = metric.better && effect?.posterior;

  const findNullReason = (): Reason | null => {
    if (isReason(outcome)) return outcome;
    if (control.value === 0) return 'zero_control_mean';
    if (!outcome.diff.every(Number.isFinite)) return 'too_few_units';
    if (![lift, ...outcome.lift].every(Number.isFinite)) return 'unbounded_lift';
    if (!Number.isFinite(outcome.posterior[worseTail].distance)) return 'too_few_units';
    if (rule.alternative !== 'two-sided') return 'one_sided';
    return metric.better ? null : 'unknown_direction';
  };
  const row = {
    metric: metric.name,
    variant: labels[v],
    control: labels[c],
    per: metric.per,
    n_control: control.n,
    n_variant: variant.n,
    control_mean: toFiniteOrNull(control.value),
    variant_mean: toFiniteOrNull(variant.value),
    diff: toFiniteOrNull(diff),
    diff_lower: toFiniteOrNull(diffBounds[0]),
    diff_upper: toFiniteOrNull(diffBounds[1]),
    lift: toFiniteOrNull(lift),
    lift_lower: toFiniteOrNull(liftBounds[0]),
    lift_upper: toFiniteOrNull(liftBounds[1]),
    test: estimator.test(c, v),
    p_value: toFiniteOrNull(effect?.pValue),
    p_adjusted: toFiniteOrNull(effect?.pValue),
    significant: false,
    prob_better: toFiniteOrNull(posterior?.[betterTail].probability),
    expected_loss: toFiniteOrNull(posterior?.[worseTail].distance),
    reason: findNullReason(),
  };
  return { metric, estimator, pair: [c, v], row, effect, rule, unmatched };
}

export type Comparison = ReturnType<typeof compareVariants>;

/**
 * Sets `p_adjusted` and `significant` for one family of comparisons. Guardrails are not corrected, since a correction
 * would only hide harm.
 */
export function correctFamily(
  family: readonly Pick<Comparison, 'metric' | 'row'>[],
  correction: Correction,
  alpha: number,
): void {
  const rows = family.filter(({ metric }) => metric.guardrail === undefined).map(({ row }) => row);
  const adjusted = adjustPValues(
    rows.map((row) => row.p_value),
    correction,
  );
  for (const [i, row] of rows.entries()) row.p_adjusted = adjusted[i];
  for (const { row } of family) row.significant = row.p_adjusted !== null && row.p_adjusted < alpha;
}
