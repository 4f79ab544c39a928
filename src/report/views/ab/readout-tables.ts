// Formats a readout's fields and tables for non-technical readers.
import {
  type Bound,
  formatAmount,
  formatBounds,
  formatEstimateParts,
  formatLevel,
  formatPercentage,
  formatProbability,
  formatPValue,
  formatPValueClause,
  formatSignedPercentage,
  formatSignificant,
  MISSING_TEXT,
} from '../../../core/number-format.ts';
import type analyze from '../../../operations/ab/ab-analyze.ts';
import type { FormattedResult, ResultOf } from '../view.ts';

export type Readout = ResultOf<typeof analyze>;
export type ReadoutEffect = Readout['results'][number];

const REASONS: Record<string, string> = {
  primary_better: 'the primary metric is better',
  primary_worse: 'the primary metric is worse',
  primary_not_significant: 'no clear change in the primary metric',
  primary_undefined: 'the primary metric cannot be compared',
  primary_in_doubt: 'the gain may be biased',
  other_metric_worse: 'the primary metric is better, but another is worse',
  guardrail_breached: 'a guardrail is breached',
  guardrail_not_cleared: 'a guardrail is not cleared',
  unknown_direction: 'the direction is unknown',
  no_primary: 'every metric is a guardrail',
  sample_ratio_mismatch: 'the split is not as planned',
  split_differs: 'the split differs between groups',
  several_variants: 'seen in several variants',
  window_open: 'their window is still open',
  after_as_of: 'after the cut-off',
  not_exposed: 'not of an exposed unit',
  before_exposure: 'before the exposure',
  after_window: 'after the window',
};
export const SEQUENTIAL_LABELS: Record<string, string> = {
  true: 'any number',
  obrien_fleming: "planned, O'Brien-Fleming",
  pocock: 'planned, Pocock',
};
export const CORRECTION_LABELS = { holm: 'Holm', bonferroni: 'Bonferroni', bh: 'Benjamini-Hochberg', none: 'none' };

const formatCode = (code: string | null | undefined) => code && (REASONS[code] ?? code.replaceAll('_', ' '));
const formatLift = (value: Bound) => (typeof value === 'number' ? formatSignedPercentage(value) : MISSING_TEXT);

/** The control is named only if it differs from the readout's control. */
export const formatVariantPair = (
  { variant, control }: Pick<ReadoutEffect, 'variant' | 'control'>,
  readout: Readout,
) => (control === readout.control ? String(variant) : `${variant} against ${control}`);

type EffectSizes = Pick<
  ReadoutEffect,
  'metric' | 'variant' | 'control' | 'control_mean' | 'variant_mean' | 'lift' | 'lift_lower' | 'lift_upper'
>;

function formatEffectSizeCells(row: EffectSizes, readout: Readout) {
  const isProportion = ['proportion', 'retention'].includes(readout.metrics[row.metric].type);
  const formatMean = (mean: Bound) =>
    isProportion && typeof mean === 'number' ? formatPercentage(mean) : formatAmount(mean);
  return {
    metric: row.metric,
    variant: formatVariantPair(row, readout),
    'control value': formatMean(row.control_mean),
    'variant value': formatMean(row.variant_mean),
    lift: formatLift(row.lift),
    [`${formatLevel(readout.confidence)} interval`]: formatBounds(
      row.lift_lower,
      row.lift_upper,
      formatSignedPercentage,
    ),
  };
}

const formatEffectCells = (row: ReadoutEffect, readout: Readout) => ({
  ...formatEffectSizeCells(row, readout),
  [readout.results.every((each) => each.p_adjusted === each.p_value) && !('segment' in row) ? 'p' : 'adjusted p']:
    formatPValue(row.p_adjusted),
  note: row.reason === 'one_sided' ? undefined : (formatCode(row.reason) ?? undefined),
});

function formatDetailCells(row: ReadoutEffect, readout: Readout) {
  const { description, better, variance_reduction: reduction } = readout.metrics[row.metric];
  return {
    metric: description ?? row.metric,
    variant: formatVariantPair(row, readout),
    better: better ?? 'unknown',
    units: `${formatAmount(row.n_control)} and ${formatAmount(row.n_variant)}`,
    difference: formatEstimateParts({ value: row.diff, lower: row.diff_lower, upper: row.diff_upper }).join(' '),
    'chance of better': formatProbability(row.prob_better),
    'variance removed': reduction === undefined ? undefined : formatProbability(reduction),
  };
}

function formatReadoutTables(readout: Readout): FormattedResult['tables'] {
  const {
    decisions,
    guardrails,
    results,
    segments,
    heterogeneity,
    timeline,
    fading,
    srm,
    left_out,
    arms = [],
  } = readout;
  const formatKeyCells = (row: Pick<ReadoutEffect, 'metric' | 'variant' | 'control'>) => ({
    metric: row.metric,
    variant: formatVariantPair(row, readout),
  });
  return {
    decisions:
      decisions.length > 1
        ? decisions.map(({ variant, verdict, reason }) => ({
            variant,
            verdict: formatCode(verdict),
            why: formatCode(reason),
          }))
        : [],
    guardrails: guardrails.map(({ metric, variant, margin, status }) => ({
      metric,
      variant,
      'harm tolerated': formatLevel(margin),
      status,
    })),
    results: results.map((row) => formatEffectCells(row, readout)),
    details: results.map((row) => formatDetailCells(row, readout)),
    segments: segments?.map((row) => ({ segment: row.segment, ...formatEffectCells(row, readout) })),
    'differences between segments': heterogeneity?.map((row) => ({
      ...formatKeyCells(row),
      'p for one lift': formatPValue(row.lift_p_value),
      'p for one difference': formatPValue(row.p_value),
      note: formatCode(row.reason) ?? undefined,
    })),
    timeline: timeline?.map((row) => ({ date: row.time, ...formatEffectSizeCells(row, readout) })),
    fading: fading?.map((row) => ({
      ...formatKeyCells(row),
      'halves of': row.over === 'exposure' ? 'the time since exposure' : 'the test',
      'early lift': formatLift(row.lift_early),
      'late lift': formatLift(row.lift_late),
      p: formatPValue(row.p_value),
      fades: row.fades ? 'yes' : 'no',
    })),
    'best variant': (arms.length > 2 ? arms : []).map(({ variant, prob_best, weight }) => ({
      variant,
      'chance of being best': formatProbability(prob_best),
      'share of traffic next': formatProbability(weight),
    })),
    split: srm.counts.map(({ variant, n, expected }) => ({
      variant,
      units: formatAmount(n),
      planned: formatAmount(Math.round(expected)),
    })),
    'left out': left_out?.map(({ of, reason, metric, n }) => ({
      what: of,
      number: formatAmount(n),
      why: formatCode(reason),
      from: metric ?? 'every metric',
    })),
  };
}

export function formatReadoutFields(readout: Readout): FormattedResult {
  const { n, n_dropped, control, primary, srm, as_of, confidence, alternative, correction, sequential, planned_n } =
    readout;
  const { progress, boundary, predictive_power } = readout;
  const metrics = Object.keys(readout.metrics);
  return {
    findings: {
      units: formatAmount(n),
      'rows left out': n_dropped > 0 ? formatAmount(n_dropped) : undefined,
      control,
      'primary metric': primary,
      split: `${srm.mismatch ? 'not ' : ''}as planned (${formatPValueClause(srm.p_value, (p) => formatSignificant(p, 2))})`,
      'planned units in': progress === undefined ? undefined : formatLevel(Number(progress.toFixed(3))),
      'critical z': boundary?.toFixed(2),
      'chance of a win by the end': predictive_power === undefined ? undefined : formatProbability(predictive_power),
      'data up to': as_of && `${as_of.slice(0, 16).replace('T', ' ')} UTC`,
    },
    tables: formatReadoutTables(readout),
    settings: {
      confidence: formatLevel(confidence),
      test:
        alternative === 'two-sided' ? alternative : `one-sided, for a ${alternative === 'greater' ? 'rise' : 'fall'}`,
      correction: CORRECTION_LABELS[correction],
      looks: sequential ? `${SEQUENTIAL_LABELS[String(sequential)]}, for ${formatAmount(planned_n)} units` : 'one',
    },
    formatParameterName: (parameter) =>
      parameter.replaceAll('_', ' ').replace(/^metrics\[(\d+)\]\.(.*)/, (_, m, option) => `${option} of ${metrics[m]}`),
  };
}
