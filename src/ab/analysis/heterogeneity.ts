import { type Reason, toReportedValue } from '../../core/reason.ts';
import type { Estimate } from '../../statistics/estimate.ts';
import { testHeterogeneity } from '../../statistics/tests/heterogeneity.ts';
import type { Label } from '../../table/types.ts';
import type { Experiment, ExperimentMetric } from '../experiment.ts';
import { type Comparison, correctFamily } from './comparison.ts';
import type { VariantComparer } from './variant-comparer.ts';

/**
 * A comparison's difference and log ratio, where their standard errors are reliable. The standard error of the log
 * ratio is derived from the lift's interval, which every metric type has.
 */
export function getEffectEstimates({ row, effect, rule }: Comparison): { diff?: Estimate; lift?: Estimate } {
  // Fisher's test indicates counts too small for a standard error.
  if (!effect || row.test === 'fisher_exact') return {};
  const { df } = effect;
  const toValidEstimate = (value: number, se: number) =>
    se > 0 && Number.isFinite(value + se) ? { value, se, df } : undefined;
  const [lower, upper] = effect.lift.map(Math.log1p);
  return {
    diff: toValidEstimate(row.diff ?? NaN, effect.se),
    lift: toValidEstimate(Math.log1p(row.lift ?? NaN), (upper - lower) / 2 / rule.critical(df)),
  };
}

/** Whether one comparison's difference, and its lift, vary between segments. */
function testSegmentHeterogeneity(segments: readonly ReturnType<typeof getEffectEstimates>[], skipReason?: Reason) {
  const [diffs, lifts] = (['diff', 'lift'] as const).map((scale) => segments.flatMap((each) => each[scale] ?? []));
  const [diff, lift] = [diffs, lifts].map((usable) => toReportedValue(skipReason ?? testHeterogeneity(usable)));
  const reason: Reason | null = diff.reason ?? (lift.reason && 'unbounded_lift');
  return { n_segments: diffs.length, p_value: diff.value, lift_p_value: lift.value, reason };
}

/** All segments form one family. There may be 20,000 comparisons, so only the row of each is retained. */
export function analyzeSegments({ segments, metrics }: Experiment, comparer: VariantComparer) {
  if (!segments) return {};
  const { correction, alpha, sequential } = comparer.settings;
  const { labels, pairs } = comparer;
  const skipReason = sequential ? 'sequential' : segments.overlap ? 'segments_overlap' : undefined;
  const bySegment = segments.parts.map(
    (): { metric: ExperimentMetric; row: Comparison['row'] & { segment: Label } }[] => [],
  );
  const heterogeneity = metrics.flatMap((metric, m) => {
    const rule = comparer.getRule(comparer.n, metric.primary);
    const effectEstimates = segments.parts.map(({ label, population }, s) =>
      comparer.compareMetric(population, m, metric, rule).map((each) => {
        bySegment[s].push({ metric, row: { segment: label, ...each.row } });
        return getEffectEstimates(each);
      }),
    );
    return pairs.map(([c, v], i) => {
      const tests = testSegmentHeterogeneity(
        effectEstimates.map((each) => each[i]),
        skipReason,
      );
      return { metric: metric.name, variant: labels[v], control: labels[c], ...tests };
    });
  });
  const family = bySegment.flat();
  correctFamily(family, correction, alpha);
  return { segments: family.map(({ row }) => row), heterogeneity };
}
