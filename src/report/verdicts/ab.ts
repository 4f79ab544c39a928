// Formats a readout's `conclusion`. It reads only fields of the result, so reports use it too.

import type { Comparison } from '../../ab/analysis/comparison.ts';
import type { Conclusion, SplitFailure } from '../../ab/decision/conclusion.ts';
import type { Verdict } from '../../ab/decision/decisions.ts';
import type { Better } from '../../ab/specification/goals.ts';
import { formatInteger, formatLabel, formatList, quoteValue, truncateText } from '../../core/messages.ts';
import {
  formatShortPercentage,
  formatSigned,
  formatSignificant,
  formatTestedChange,
} from '../../core/number-format.ts';
import { orientStatistic } from '../../statistics/sequential/decision-rule.ts';
import type { Alternative } from '../../statistics/tests/alternative.ts';
import type { Label } from '../../table/types.ts';
import { MAX_LISTED_NAMES } from './verdict.ts';

type ResultRow = Omit<Comparison['row'], 'test' | 'reason'> & { reason: string | null };

/** The fields of a result that its summary depends on. */
export interface SummaryInput {
  verdict: Verdict;
  conclusion: Conclusion;
  control: Label;
  primary?: string;
  confidence: number;
  alternative: Alternative;
  results: readonly ResultRow[];
  decisions: readonly unknown[];
  metrics: Record<string, { description: string; type: string; better: Better | null; guardrail?: number }>;
  fading?: readonly {
    variant: Label;
    over: string;
    lift_early: number | null;
    lift_late: number | null;
    fades: boolean;
  }[];
  sequential: boolean | string;
  progress?: number;
  predictive_power?: number | null;
  futile?: boolean | null;
}

/** `detail` continues `headline` after a colon. */
interface VerdictText {
  headline: string;
  detail: string;
  /** The first word of `detail` is a variant's label, whose case must be kept. */
  startsWithLabel?: boolean;
}

/** As in "sales by +23.5% (95% interval +3.73% to +47.2%, p = 0.018)". It is the difference where the lift has no interval. */
function formatChange(row: ResultRow, { metrics, confidence }: SummaryInput): string {
  const size =
    row.lift !== null && (row.lift_lower !== null || row.lift_upper !== null)
      ? formatTestedChange([row.lift, row.lift_lower, row.lift_upper], row, confidence, formatShortPercentage)
      : formatTestedChange([row.diff, row.diff_lower, row.diff_upper], row, confidence);
  return `${metrics[row.metric].description} by ${size}`;
}

function formatSplitFailure({
  column,
  variant,
  stratum,
  n = 0,
  expected = 0,
  needs_split_by_stratum,
}: SplitFailure): string {
  if (column !== undefined) {
    const name = truncateText(column);
    return `the split between variants differs by ${name}, so the pooled effect mixes the treatment with ${name}. If that was planned, as in a ramp, set \`stratify\` to ${quoteValue(column)}. Otherwise check the assignment, and that the treatment cannot change ${name}.`;
  }
  const location = stratum === undefined ? '' : ` in the stratum ${quoteValue(stratum)}`;
  const syntax = needs_split_by_stratum ? ', as {stratum: {variant: weight}} for a ramp' : '';
  return `variant ${quoteValue(variant)} has ${formatInteger(n)} of the units${location} where the planned split gives about ${formatInteger(Math.round(expected))}. Check the assignment, the logging and the variants' spelling, or set \`expected_split\`${syntax}.`;
}

/** Shows both choices for each metric, since an example with one of them would be a guess. */
function formatDirectionRequest({ conclusion: { better = {} }, primary, metrics }: SummaryInput): string {
  const choices = '"higher" or "lower"';
  const entries = Object.entries(better);
  const unknown = entries.flatMap(([name, direction]) => (direction ? [] : name));
  const fields = entries.map(
    ([name, direction]) => `${JSON.stringify(name)}: ${direction ? `"${direction}"` : choices}`,
  );
  const value = entries.length === 1 && unknown[0] === primary ? choices : `{${fields.join(', ')}}`;
  const retention = unknown.some((name) => metrics[name].type === 'retention')
    ? ' Retention is the share without the event, so it is "higher" for an adverse event, such as churn.'
    : '';
  return `The verdict depends on which direction of ${formatList(unknown, MAX_LISTED_NAMES)} is better. Set \`better\` to ${value}.${retention}`;
}

function formatDecision(input: SummaryInput): VerdictText {
  const { conclusion, results, primary, metrics, alternative } = input;
  const findRow = (metric?: string) =>
    results.find((row) => row.metric === metric && row.variant === conclusion.variant && row.control === input.control);
  const evidence = findRow(conclusion.metrics[0]);
  if (!evidence) return { headline: 'Inconclusive', detail: 'every metric is a guardrail, so none can show a gain.' };

  const [variant, control] = [conclusion.variant, input.control].map(formatLabel);
  const formatEffect = (row = evidence) => `${control}, it changes ${formatChange(row, input)}`;
  const createText = (headline: string, suffix: string, row = evidence) => ({
    headline,
    detail: `against ${formatEffect(row)}${suffix}`,
  });
  const createInconclusive = (predicate: string) => ({
    headline: 'Inconclusive',
    detail: `${variant} ${predicate}`,
    startsWithLabel: true,
  });
  const incomparable = `cannot be compared with ${control} on ${formatLabel(evidence.metric)}`;
  const margin = formatShortPercentage(metrics[evidence.metric].guardrail ?? 0);
  const hasSeveralVariants = input.decisions.length > 1;
  const others = hasSeveralVariants ? ' No other variant can ship either.' : '';
  switch (conclusion.reason) {
    case 'primary_better': {
      const { tied_variants: tiedVariants } = conclusion;
      const rank = hasSeveralVariants && tiedVariants.length === 0 ? ', the best of those that can' : '';
      const tie =
        tiedVariants.length > 0
          ? ` It does not differ significantly from ${formatList(tiedVariants, MAX_LISTED_NAMES)}.`
          : '';
      const hasGuardrails = Object.values(metrics).some(({ guardrail }) => guardrail !== undefined);
      return createText(`Ship ${variant}${rank}`, `.${tie}${hasGuardrails ? ' Every guardrail holds.' : ''}`);
    }
    case 'other_metric_worse': {
      const more = conclusion.metrics.slice(1);
      const also = more.length > 0 ? ` Also worse: ${formatList(more, MAX_LISTED_NAMES)}.` : '';
      const suffix = `, but ${formatChange(evidence, input)}, which is worse.${also} If some harm is acceptable, say how much with \`guardrail\`.`;
      return createText(`Trade-off for ${variant}`, suffix, findRow(primary));
    }
    case 'unknown_direction': {
      const secondary = evidence.metric === primary ? '' : `, and ${formatChange(evidence, input)}`;
      const suffix = `${secondary}. ${formatDirectionRequest(input)}`;
      return createText(`Direction required for ${variant}`, suffix, findRow(primary));
    }
    case 'primary_worse':
      return createText(`Do not ship ${variant}`, `, which is worse.${others}`);
    case 'guardrail_breached':
      return createText(`Do not ship ${variant}`, `, beyond that guardrail's margin of ${margin}.${others}`);
    case 'guardrail_not_cleared': {
      const finding = evidence.p_value === null ? `It ${incomparable}` : `Against ${formatEffect()}`;
      return createInconclusive(
        `is better on the primary metric, but a guardrail is not cleared. ${finding}, and the harm may exceed the margin of ${margin}.`,
      );
    }
    case 'primary_undefined':
      return createInconclusive(`${incomparable} (${evidence.reason?.replaceAll('_', ' ')}).`);
    case 'primary_in_doubt':
      return createText(`Inconclusive for ${variant}`, ', but that gain cannot be trusted.');
    default: {
      const explanation =
        orientStatistic(alternative, evidence.diff ?? 0) < 0
          ? `The test looks only for a ${alternative === 'greater' ? 'rise' : 'fall'}, so it says nothing of this direction.`
          : 'That is not significant, which does not show that there is no effect.';
      const role = metrics[evidence.metric].better ? 'the most promising variant' : 'the variant that differs most';
      return createText(`Inconclusive for ${variant}${hasSeveralVariants ? `, ${role}` : ''}`, `. ${explanation}`);
    }
  }
}

function formatCautions({ conclusion, fading = [] }: SummaryInput): string {
  const fade = fading.find((row) => row.fades && row.variant === conclusion.variant);
  const cautions = [...conclusion.cautions];
  if (fade) {
    const [early, late] = [fade.lift_early, fade.lift_late].map((lift) =>
      formatSigned(lift ?? 0, formatShortPercentage),
    );
    const period =
      fade.over === 'exposure'
        ? `soon after exposure to ${late} later`
        : `in the test's first half to ${late} in its second`;
    cautions.push(`the lift fades, from ${early} ${period}`);
  }
  return cautions.length > 0 ? ` Take care: ${cautions.join('; ')}.` : '';
}

/** For an inconclusive interim analysis with a spending function. */
function formatInterimAdvice(input: SummaryInput): string {
  const { verdict, sequential, progress = 0, predictive_power: power, futile } = input;
  if (typeof sequential !== 'string' || verdict !== 'inconclusive') return '';
  if (progress >= 1) return ' The planned size is reached, so this was the last look.';
  if (power === undefined) return '';
  if (power === null) return ' Set `better` to "higher" or "lower" for the chance of ending with a significant gain.';
  const percent = power < 0.001 ? 'under 0.1' : power > 0.99 ? 'over 99' : formatSignificant(100 * power, 2);
  return ` ${futile ? 'Going on is futile' : 'Go on'}: with ${Math.floor(100 * progress)}% of the planned units in, the chance of ending with a significant gain is ${percent}%.`;
}

export function formatVerdict(input: SummaryInput): VerdictText {
  const { flaw } = input.conclusion;
  if (flaw) return { headline: 'Do not trust this test', detail: formatSplitFailure(flaw) };
  const text = formatDecision(input);
  return { ...text, detail: text.detail + formatCautions(input) + formatInterimAdvice(input) };
}

export function formatSummary(input: SummaryInput): string {
  const { headline, detail } = formatVerdict(input);
  return `${headline}: ${detail}`;
}
