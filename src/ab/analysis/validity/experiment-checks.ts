// Experiment-level checks: conditions that invalidate the test, and cautions that every verdict must mention.

import type { Context } from '../../../core/context.ts';
import { formatInteger, quoteValue } from '../../../core/messages.ts';
import { formatShortPercentage } from '../../../core/number-format.ts';
import type { WarningCode } from '../../../core/warnings.ts';
import type { Label } from '../../../table/types.ts';
import type { SplitFailure } from '../../decision/conclusion.ts';
import type { InvalidityReason } from '../../decision/decisions.ts';
import { type Experiment, sumCounts, type VariantCounts } from '../../experiment.ts';
import type { Comparison } from '../comparison.ts';
import type { VariantComparer } from '../variant-comparer.ts';
import { hasUnequalSplits, MISMATCH_ALPHA, testSampleRatio } from './sample-ratio.ts';

/** Excluding a smaller fraction of the units has little effect on a result. */
const MIN_MATERIAL_FRACTION = 0.01;

/** The variant furthest below its expected size, which also reveals a mistyped name. */
function findShortfall(labels: readonly Label[], counts: readonly number[], expected: readonly number[]): SplitFailure {
  const getRatio = (v: number) => (expected[v] === 0 ? (counts[v] > 0 ? -1 : 1) : counts[v] / expected[v]);
  const [v] = [...labels.keys()].sort((a, b) => getRatio(a) - getRatio(b));
  return { variant: labels[v], n: counts[v], expected: expected[v] };
}

/**
 * The columns by which the split differs, within a stratum if there are strata: `ramp` for groups that were pooled, and
 * `segment` for `by`, which never changes the overall result.
 */
function findUnevenSplits({ segments, cohorts }: Experiment, comparer: VariantComparer) {
  const subpopulations =
    segments?.parts.flatMap(({ population }) => population.strata ?? { label: '', population }) ?? [];
  const byStratum = [...Map.groupBy(subpopulations, ({ label }) => label).values()];
  const bySegment = segments && {
    ...segments,
    counts: byStratum.map((subset) => subset.map(({ population }) => population.counts)),
  };
  const hasDifferentSplits = (strata: VariantCounts[][]) =>
    hasUnequalSplits(strata.map((groups) => groups.map((counts) => comparer.orderCounts(counts))));
  const [cohort, segment] = [cohorts, bySegment].map((each) =>
    each && hasDifferentSplits(each.counts) ? each.column : undefined,
  );
  return { ramp: cohort ?? (segments?.arePooled ? segment : undefined), segment };
}

export function checkSplit(experiment: Experiment, comparer: VariantComparer, { warnings }: Context) {
  const { overall } = experiment;
  const { labels, split } = comparer;
  const parts = (split.isByStratum && overall.strata) || [{ label: undefined, population: overall }];
  const strata = parts.map(({ label, population }) => ({
    counts: comparer.orderCounts(population.counts),
    fractions: split.getFractions(labels, label),
  }));
  const { expected, pValue, worst } = testSampleRatio(strata);
  const counts = comparer.orderCounts(overall.counts);
  const mismatch = pValue < MISMATCH_ALPHA;
  const { ramp, segment } = findUnevenSplits(experiment, comparer);
  if (mismatch)
    warnings.add(
      'sample_ratio_mismatch',
      "The variants' sizes do not fit `expected_split`, so no result can be trusted.",
    );
  if (ramp)
    warnings.add('segment_mismatch', `The split differs by ${quoteValue(ramp)}, so the pooled results are biased.`);
  else if (segment) {
    const message = `The split differs by ${quoteValue(segment)}. If units had that value before they entered, the overall results are biased: set \`stratify\` to it. If the treatment can change it, the results by segment are biased.`;
    warnings.add('segment_mismatch', message);
  }

  const shortfall = {
    ...findShortfall(labels, strata[worst].counts, testSampleRatio([strata[worst]]).expected),
    stratum: parts[worst].label,
    needs_split_by_stratum: overall.strata && !split.isByStratum,
  };
  const flaw: InvalidityReason | undefined = ramp ? 'split_differs' : mismatch ? 'sample_ratio_mismatch' : undefined;
  const fractions = split.isByStratum ? expected.map((size) => size / sumCounts(expected)) : strata[0].fractions;
  return {
    flaw,
    flawDetails: flaw && (ramp ? { column: ramp } : shortfall),
    srm: {
      p_value: pValue,
      mismatch,
      counts: labels.map((variant, v) => ({ variant, n: counts[v], expected: expected[v] })),
    },
    expected_split: Object.fromEntries(labels.map((label, v) => [label, fractions[v]])),
  };
}

/** Clauses that qualify any verdict. Each is also added as a warning. */
export function listCautions(
  experiment: Experiment,
  primary: readonly Comparison[],
  comparer: VariantComparer,
  { warnings }: Context,
) {
  const { overall, nCrossovers = 0 } = experiment;
  const { alternative } = comparer.settings;
  const cautions: string[] = [];
  const addCaution = (code: WarningCode, finding: string, hint: string, isMaterial = true) => {
    warnings.add(code, `${finding[0].toUpperCase()}${finding.slice(1)}. ${hint}`);
    if (isMaterial) cautions.push(finding);
  };
  const metric = primary[0]?.metric;
  if (metric?.better && alternative === (metric.better === 'higher' ? 'less' : 'greater')) {
    const finding = `${quoteValue(metric.name)} is better ${metric.better}, so \`alternative\` "${alternative}" tests only for harm and no variant can ship`;
    addCaution(
      'tests_only_harm',
      finding,
      `Set \`alternative\` to "${alternative === 'less' ? 'greater' : 'less'}", or omit it.`,
    );
  }
  if (nCrossovers > 0) {
    // Each crossover unit was counted in two variants.
    const fraction = nCrossovers / Math.max(nCrossovers, sumCounts(overall.counts) - nCrossovers);
    const finding = `${formatInteger(nCrossovers)} of the units (${formatShortPercentage(fraction, 2)}) were exposed to several variants and were excluded`;
    addCaution(
      'crossover',
      finding,
      'If they are many, check the assignment and `unit`.',
      fraction > MIN_MATERIAL_FRACTION,
    );
  }
  const unmatched = Math.max(0, ...primary.map((each) => each.unmatched));
  if (unmatched > 0) {
    const finding = `${formatShortPercentage(unmatched, 2)} of the units were excluded for being in strata that lack a variant`;
    addCaution(
      'thin_strata',
      finding,
      'A stratum needs two units of each variant. Merge small strata.',
      unmatched > MIN_MATERIAL_FRACTION,
    );
  }
  const strata = overall.strata?.map(({ population }) => comparer.orderCounts(population.counts));
  if (strata && !comparer.split.isByStratum && hasUnequalSplits([strata])) {
    const hint =
      'If that was planned, give `expected_split` by stratum. If units were lost, stratification does not remove the bias.';
    addCaution(
      'segment_mismatch',
      'the split differs between strata, and `expected_split` does not say that it should',
      hint,
    );
  }
  return cautions;
}
