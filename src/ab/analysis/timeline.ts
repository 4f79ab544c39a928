// The cumulative result at each date, and a test of whether the primary metric's lift decays.

import { type Reason, toFiniteOrNull, toReportedValue } from '../../core/reason.ts';
import { runInArena } from '../../core/resources/arena.ts';
import { createDecisionRule } from '../../statistics/sequential/decision-rule.ts';
import { testHeterogeneity } from '../../statistics/tests/heterogeneity.ts';
import type { Experiment, ExperimentMetric, Halves } from '../experiment.ts';
import type { Comparison } from './comparison.ts';
import { getEffectEstimates } from './heterogeneity.ts';
import type { VariantComparer } from './variant-comparer.ts';

/** Only a confidence sequence is valid at every date; a group-sequential test is valid at its planned looks. */
const isAlwaysValid = ({ settings: { sequential } }: VariantComparer) =>
  sequential !== undefined && !sequential.spending;

/** The rows omit significance, since a fixed-horizon test is valid for one look only. */
function buildTimelineRows({ dates }: NonNullable<Experiment['history']>, comparer: VariantComparer) {
  const { alpha, alternative } = comparer.settings;
  const byDate = dates.map(({ label, population: getPopulation }) =>
    runInArena(() => {
      const population = getPopulation();
      const n = comparer.countAnalyzedUnits(population);
      const getRule = (isPrimary: boolean) =>
        isAlwaysValid(comparer)
          ? comparer.getRule(n, isPrimary)
          : createDecisionRule(alpha, isPrimary ? alternative : 'two-sided');
      return comparer.compare(population, getRule).flatMap(({ row }) => {
        const { per, test, p_adjusted, significant, prob_better, expected_loss, ...fields } = row;
        // No field of a timeline row depends on the direction.
        const reason = row.reason === 'unknown_direction' ? null : row.reason;
        return row.n_control + row.n_variant === 0 ? [] : { time: label, ...fields, reason };
      });
    }),
  );
  return byDate.reverse().flat();
}

/**
 * Compares running totals, where `cumulative` includes `early`. Increments are assumed independent, so the covariance
 * of the two log ratios is the variance of `early` times its fraction of the total.
 */
function testNestedHalves(early: Comparison, cumulative: Comparison): { pValue: number | Reason; lift: number } {
  const computeIncrement = (arm: 'control' | 'variant') => {
    const [before, after] = [early, cumulative].map(({ row }) => row[`n_${arm}`] * (row[`${arm}_mean`] ?? NaN));
    return { fraction: before / after, mean: (after - before) / cumulative.row[`n_${arm}`] };
  };
  const [control, variant] = [computeIncrement('control'), computeIncrement('variant')];
  const lift = (variant.mean - control.mean) / Math.abs(control.mean);
  const [a, b] = [getEffectEstimates(early).lift, getEffectEstimates(cumulative).lift];
  if (!a || !b) return { pValue: 'unbounded_lift', lift };
  const covariance = Math.min((a.se ** 2 * (control.fraction + variant.fraction)) / 2, b.se ** 2);
  const variance = a.se ** 2 + b.se ** 2 - 2 * covariance;
  return {
    pValue: variance > 0 ? early.rule.pValue((a.value - b.value) / Math.sqrt(variance), a.df) : 'zero_variance',
    lift,
  };
}

function testFading(halves: readonly Halves[], primary: ExperimentMetric, comparer: VariantComparer) {
  const { alpha } = comparer.settings;
  const rule = createDecisionRule(alpha, 'two-sided');
  const pairs = comparer.pairs.filter(([control]) => control === 0);
  return halves.flatMap(({ over, nested, ...populations }) => {
    const [early, late, ratio] = [populations.early, populations.late, populations.ratio].map(
      (population) => population && comparer.compareMetric(population, 0, primary, rule, pairs),
    ) as [Comparison[], Comparison[], Comparison[]?];
    return early.map((first, i) => {
      const lifts = [first, late[i]].flatMap((each) => getEffectEstimates(each).lift ?? []);
      const testSeparateHalves = () =>
        ratio?.[i].row.p_value ??
        ratio?.[i].row.reason ??
        (lifts.length === 2 ? testHeterogeneity(lifts) : 'unbounded_lift');
      const { pValue, lift } = nested
        ? testNestedHalves(first, late[i])
        : { pValue: testSeparateHalves(), lift: late[i].row.lift };
      const { value, reason } = toReportedValue(pValue);
      const { metric, variant, control, lift: before } = first.row;
      const after = toFiniteOrNull(lift);
      const shrinks =
        before !== null &&
        after !== null &&
        (after * before < 0 ? Math.abs(after) < 2 * Math.abs(before) : Math.abs(after) < Math.abs(before));
      const fades = shrinks && value !== null && value < alpha / halves.length / pairs.length;
      return { metric, variant, control, over, lift_early: before, lift_late: after, p_value: value, fades, reason };
    });
  });
}

export function analyzeTimeline({ history, metrics }: Experiment, comparer: VariantComparer) {
  if (!history) return {};
  const primary = metrics.find((metric) => metric.primary);
  return {
    fading: primary ? testFading(history.halves, primary, comparer) : [],
    timeline: buildTimelineRows(history, comparer),
    timeline_intervals: isAlwaysValid(comparer) ? ('sequential' as const) : ('pointwise' as const),
  };
}
