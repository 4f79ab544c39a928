// The endpoint-specific parts of a report. An endpoint without a view still gets its tables.
import type * as v from 'valibot';
import type metrics from '../../operations/metrics/metrics.ts';
import type { Output } from '../../operations/runtime/operation.ts';
import { describeWorseThanChance, type MetricEstimate } from '../../tasks/worse-than-chance.ts';
import type { Chart } from '../charts/axis.ts';
import type { ReportVerdict } from '../verdicts/verdict.ts';

export type { ReportVerdict };

export interface Section {
  title: string;
  /** How to read the charts. */
  note?: string;
  charts: readonly Chart[];
  /** The keys of the result tables that the charts visualise. */
  tables: readonly string[];
  /** Expands those tables by default. */
  open?: boolean;
}

type FormattedFields = Record<string, string | number | null | undefined>;

/** A result whose names and numbers are already formatted. A report shows it instead of the raw fields. */
export interface FormattedResult {
  findings: FormattedFields;
  tables: Record<string, FormattedFields[] | undefined>;
  settings: FormattedFields;
  formatParameterName(parameter: string): string;
}

export interface ReportView<Result> {
  /** `experiment` is the name that the run is saved under. */
  title?(result: Result, experiment?: string): string;
  formatFields?(result: Result): FormattedResult;
  verdict?(result: Result): ReportVerdict | undefined;
  buildSections?(result: Result): Section[];
  /** Fields that are meant to be copied, and are therefore never truncated. */
  code?(result: Result): Record<string, string>;
}

export type ResultOf<Operation extends { result: v.ObjectEntries }> = Output<Operation['result']>;

export type MetricsResult = ResultOf<typeof metrics>;

/** The task-specific parts of a report. */
export interface TaskView {
  buildSections?(result: MetricsResult): Section[];
}

/** Adds a warning to `verdict` if any metric is worse than chance, even if the verdict is a pass. */
export function withChanceWarning(
  verdict: ReportVerdict | undefined,
  estimates: readonly MetricEstimate[],
): ReportVerdict | undefined {
  const detail = describeWorseThanChance(estimates);
  const warning: ReportVerdict | undefined = detail
    ? { tone: 'bad', headline: 'Worse than chance', detail }
    : undefined;
  if (!verdict || !warning) return verdict ?? warning;
  return {
    tone: warning.tone,
    headline: `${verdict.headline}. ${warning.headline}`,
    detail: `${verdict.detail} ${warning.detail}`,
  };
}

/** Rows by the value of a key, in order of first appearance. */
export const groupRowsBy = <Row, Key>(rows: readonly Row[] | undefined, getKey: (row: Row) => Key) => [
  ...Map.groupBy(rows ?? [], getKey),
];

export const groupByMetric = <Row extends { metric: unknown }>(rows: readonly Row[] | undefined) =>
  groupRowsBy(rows, (row) => row.metric as Row['metric']);
