import { formatAmount, formatCountedNoun, formatLevel, formatPercentage } from '../../core/number-format.ts';
import type consistency from '../../operations/monitoring/checks-consistency.ts';
import type drift from '../../operations/monitoring/checks-drift.ts';
import type metamorphic from '../../operations/monitoring/checks-metamorphic.ts';
import { createForestPlot, type Mark } from '../charts/forest-plot.ts';
import { joinTruncated } from '../text-formatting.ts';
import type { ReportVerdict, ReportView, ResultOf } from './view.ts';

const createCheckVerdict = (passed: boolean, detail: string): ReportVerdict =>
  passed ? { tone: 'good', headline: 'Passed', detail } : { tone: 'bad', headline: 'Failed', detail };

const formatAllowedRate = (fraction: number) => (fraction === 0 ? '' : `; up to ${formatLevel(fraction)} may`);

const formatUnmatchedIds = (count: number, maxRate: number) =>
  count > 0 ? ` ${formatCountedNoun(count, 'id')} appeared on one side only${formatAllowedRate(maxRate)}.` : '';

export const consistencyView: ReportView<ResultOf<typeof consistency>> = {
  verdict: (result) =>
    createCheckVerdict(
      result.passed,
      `${formatAmount(result.n_mismatched)} of ${formatCountedNoun(result.n_matched, 'row')} differed${formatAllowedRate(result.max_mismatch_rate)}.` +
        formatUnmatchedIds(result.n_only_reference + result.n_only_current, result.max_unmatched_rate),
    ),
};

export const metamorphicView: ReportView<ResultOf<typeof metamorphic>> = {
  verdict: (result) =>
    createCheckVerdict(
      result.passed,
      `${formatAmount(result.n_violations)} of ${formatCountedNoun(result.n, 'row')} broke the relation ${result.relation}${formatAllowedRate(result.max_violation_rate)}.` +
        formatUnmatchedIds(result.n_only_source + result.n_only_follow_up, result.max_unmatched_rate),
    ),
};

type Drift = ResultOf<typeof drift>;

const formatColumnName = ({ column, aspect }: Drift['results'][number]) =>
  aspect === 'values' ? column : `${column} (${aspect})`;

function formatLocalChange({ rows, value, reference_share, current_share }: Drift['local_changes'][number]): string {
  const subject = `rows ${rows.replace('_', ' ')} ${typeof value === 'number' ? formatAmount(value) : value}`;
  if (rows === 'other_than') return `the ${subject} have shifted`;
  return `${subject} went from ${formatPercentage(reference_share)} to ${formatPercentage(current_share)}`;
}

export const driftView: ReportView<Drift> = {
  verdict({ passed, results, local_changes = [] }) {
    const causes = new Map(local_changes.map((change) => [change.column, ` (${formatLocalChange(change)})`]));
    const drifted = results
      .filter((row) => row.drifted)
      .map((row) => formatColumnName(row) + (causes.get(row.column) ?? ''));
    return createCheckVerdict(
      passed,
      drifted.length > 0 ? `Drift in ${joinTruncated(drifted, 8, ', ')}.` : 'No column drifted.',
    );
  },
  buildSections({ results, min_psi }) {
    const marks = results
      .toSorted((a, b) => Number(b.drifted) - Number(a.drifted) || (b.psi ?? 0) - (a.psi ?? 0))
      .map((row): Mark => {
        const remark = row.drifted ? 'drifted' : row.reason;
        return {
          name: formatColumnName(row),
          value: row.psi,
          parts: [row.psi],
          tone: row.drifted ? 'bad' : 'muted',
          remark,
        };
      });
    const note =
      'A column has drifted when its test is significant and its index reaches the dashed line, or when part of it has changed greatly.';
    const charts = [createForestPlot([{ marks, guide: min_psi }])];
    return [{ title: 'Population stability index', note, tables: ['results'], open: true, charts }];
  },
};
