// The text summary of a comparison. The verdict uses one metric, which limits false positives.

import { type ComparisonRow, type Findings, findSecondaryDifferences } from '../../comparison/results/findings.ts';
import { formatInteger, formatLabel } from '../../core/messages.ts';
import { formatTestedChange } from '../../core/number-format.ts';
import type { Warning } from '../../core/warnings.ts';
import { formatAbbreviatedList, joinWithWarnings, MAX_LISTED_NAMES, type ReportVerdict } from './verdict.ts';

/** A rank test's bounds are about the pseudomedian. */
const formatDifference = (row: ComparisonRow, confidence: number) =>
  `${formatLabel(row.model)} − ${formatLabel(row.baseline)} is ${row.pseudomedian === undefined ? '' : 'typically '}${formatTestedChange([row.pseudomedian ?? row.diff, row.lower, row.upper], row, confidence)}`;

function formatVerdicts(found: readonly ComparisonRow[]): string[] {
  const formatRelation = ({ verdict, baseline }: ComparisonRow) =>
    `${verdict} ${verdict === 'different' ? 'from' : 'than'} ${formatLabel(baseline)}`;
  return Array.from(
    Map.groupBy(found, formatRelation),
    ([relation, rows]) =>
      `${formatAbbreviatedList(rows.map(({ model }) => formatLabel(model)))} ${rows.length > 1 ? 'are' : 'is'} ${relation}`,
  );
}

const VERDICT_VERBS: Record<string, string> = { better: 'gains', worse: 'loses', different: 'differs' };

function describeSecondaryMetrics(others: readonly ComparisonRow[], all: readonly ComparisonRow[]): string[] {
  if (others.length === 0) return [];
  const against = (row: ComparisonRow) =>
    all.some(({ baseline }) => baseline !== row.baseline) ? ` against ${formatLabel(row.baseline)}` : '';
  // Losses come first, so that a long list cannot hide them.
  const inOrder = others.toSorted((a, b) => +(b.verdict === 'worse') - +(a.verdict === 'worse'));
  const clauses = Array.from(
    Map.groupBy(inOrder, (row) => `${formatLabel(row.model)} ${VERDICT_VERBS[row.verdict]}${against(row)}`),
    ([move, rows]) => `${move} on ${formatAbbreviatedList(rows.map(({ metric }) => metric))}`,
  );
  const metrics = new Set(all.map(({ metric }) => metric)).size;
  return [
    `Corrected over ${metrics > 2 ? `all ${metrics}` : 'both'} metrics, ${clauses.slice(0, MAX_LISTED_NAMES).join('; ')}.`,
  ];
}

/** Slices are counted, not named: a saved run keeps this sentence, and a slice's name may be an id. */
function describeWorseSlices(slices: readonly ComparisonRow[]): string[] {
  return Array.from(Map.groupBy(slices, (row) => `${formatLabel(row.model)} loses to ${formatLabel(row.baseline)}`))
    .map(([clause, rows]) => ({
      clause,
      of: rows.length,
      lost: rows.filter(({ verdict }) => verdict === 'worse').length,
    }))
    .filter(({ lost }) => lost > 0)
    .slice(0, MAX_LISTED_NAMES)
    .map(({ clause, lost, of }) => `${clause} in ${formatInteger(lost)} of ${formatInteger(of)} slices.`);
}

export function buildComparisonHeadline(findings: Findings): ReportVerdict {
  const { confidence, slices = [], significant = true } = findings;
  // Out-of-fold predictions come from several trained models, so the row-level test is anti-conservative.
  const all = findings.fold_comparisons ?? findings.comparisons;
  const { primary = all[0].metric } = findings;
  const subject = `${['score', 'mean'].includes(primary) ? '' : ` on ${primary}`}${findings.fold_comparisons ? ' over the folds' : ''}`;
  const rows = all.filter(({ metric }) => metric === primary);
  const tested = rows.filter(({ p_value }) => p_value !== null).sort((a, b) => Number(a.p_value) - Number(b.p_value));
  const found = significant ? rows.filter((row) => row.significant) : [];
  const others = findSecondaryDifferences(all, primary, confidence);
  const losses = describeWorseSlices(slices.filter(({ metric }) => metric === primary));
  const needsDirection = findings.better === null && found.some(({ verdict }) => verdict === 'different');
  const hints = needsDirection ? ['Set `better` to "higher" or "lower" to learn which model is better.'] : [];
  const detail = (...lead: string[]) =>
    [...lead, ...describeSecondaryMetrics(others, all), ...losses, ...hints].join(' ');

  if (tested.length === 0) {
    const reasons = [...new Set(rows.map(({ reason }) => String(reason).replaceAll('_', ' ')))];
    return {
      tone: 'unsure',
      headline: `No test was possible${subject}`,
      detail: detail(`Reason: ${formatAbbreviatedList(reasons)}.`),
    };
  }
  const evidence = `${tested.length > 1 ? 'At its clearest, ' : ''}${formatDifference(tested[0], confidence)}.`;
  if (found.length === 0) {
    const caveat = 'That does not show that they are equal.';
    return { tone: 'unsure', headline: `No significant difference${subject}`, detail: detail(evidence, caveat) };
  }
  const claims = formatVerdicts(found);
  if (claims.length > 1) {
    const countText = `${formatInteger(found.length)} of ${formatInteger(rows.length)} differences${subject} are significant`;
    return {
      tone: 'plain',
      headline: countText,
      detail: detail(`${claims.slice(0, MAX_LISTED_NAMES).join('; ')}.`, evidence),
    };
  }
  const { verdict } = found[0];
  const isMixed = losses.length > 0 || others.some((row) => row.verdict === 'worse');
  const tone = verdict === 'worse' ? 'bad' : verdict !== 'better' ? 'plain' : isMixed ? 'unsure' : 'good';
  return { tone, headline: claims[0] + subject, detail: detail(evidence) };
}

export function summarizeComparison(
  findings: Findings & { n_dropped: number; gates?: readonly { status: string }[] },
  warnings: readonly Warning[],
): string {
  const { headline, detail } = buildComparisonHeadline(findings);
  const { n_dropped, gates = [] } = findings;
  const unmet = gates.filter(({ status }) => status !== 'pass').length;
  return joinWithWarnings(
    [
      `${headline}. ${detail}`,
      gates.length > 0 && (unmet > 0 ? `Gates not passed: ${unmet} of ${gates.length}.` : 'Every gate passed.'),
      n_dropped > 0 && `Rows left out for a missing value: ${formatInteger(n_dropped)}.`,
    ],
    warnings,
  );
}
