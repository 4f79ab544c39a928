// The baseline and standard deviation of a plan's metrics, as specified or estimated from past data.

import type { Context } from '../../core/context.ts';
import { quoteValue } from '../../core/messages.ts';
import {
  createConflictError,
  createInvalidParameterError,
  createMissingParameterError,
  createValidationError,
} from '../../core/problem.ts';
import { assertWithinLimit } from '../../core/resources/limits.ts';
import type { Table } from '../../table/types.ts';
import { createEstimator } from '../analysis/estimator.ts';
import { readRows } from '../input/rows/read-rows.ts';
import { type Goal, resolveGoals } from '../specification/goals.ts';
import { type MetricRequest, type MetricsRequest, toMetricRequest } from '../specification/metric-request.ts';
import { type DesignRequest, resolveRowsSpecification } from '../specification/specification.ts';

export interface SpecifiedDistribution {
  type?: 'proportion' | 'mean';
  baseline?: number;
  sd?: number;
}

export interface MetricDistribution extends SpecifiedDistribution {
  type: 'proportion' | 'mean';
  /**
   * The per-unit standard deviation. For a ratio, a quantile or clustered rows, that of a mean with the same standard
   * error.
   */
  sd: number;
  /** The fraction of `sd` that remains after covariate adjustment. */
  residualSdRatio: number;
}

export type PlannedMetric = Goal & MetricDistribution;

export interface OutcomeRequest
  extends SpecifiedDistribution,
    MetricsRequest,
    Pick<DesignRequest, 'count' | 'independent_rows'> {
  metrics?: readonly (string | (MetricRequest & SpecifiedDistribution))[];
  unit?: DesignRequest['unit'];
  covariate_correlation: number;
}

/** The variance of this many normal values is estimated to within 20%. */
const MIN_RELIABLE_PAST_UNITS = 200;

/** `prefix` is the path of its parameters in the request. */
function resolveDistribution(
  { baseline, sd, type }: SpecifiedDistribution,
  prefix: string,
  { assumed }: Context,
): MetricDistribution {
  if (type === 'mean' || (type === undefined && sd !== undefined)) {
    if (sd !== undefined) return { type: 'mean', baseline, sd, residualSdRatio: 1 };
    throw createMissingParameterError(`${prefix}sd`, "A mean needs `sd`: the standard deviation of one unit's value.");
  }
  if (sd !== undefined)
    throw createConflictError(
      `${prefix}sd`,
      'A proportion\'s `sd` follows from `baseline`. Remove it, or set `type` to "mean".',
    );
  if (baseline === undefined)
    throw createMissingParameterError(
      `${prefix}baseline`,
      "Send a proportion's `baseline`, a mean's `sd`, or past `data` with `metrics`.",
    );
  if (!(baseline > 0 && baseline < 1)) {
    const detail = `\`${prefix}baseline\` is ${baseline}, but a rate lies between 0 and 1. For 5%, send 0.05; for a mean, add \`sd\`.`;
    throw createInvalidParameterError(`${prefix}baseline`, detail);
  }
  if (type === undefined)
    assumed.add(`${prefix}type`, 'proportion', 'There is a `baseline` between 0 and 1, and no `sd`.');
  return { type: 'proportion', baseline, sd: Math.sqrt(baseline * (1 - baseline)), residualSdRatio: 1 };
}

/** A top-level `baseline` or `sd` defines the primary metric, which then precedes `metrics`. */
function resolveSpecifiedMetrics(request: OutcomeRequest, context: Context): PlannedMetric[] {
  const { metrics = [], baseline, sd } = request;
  assertWithinLimit(context.limits, 'abMetrics', metrics.length, 'metrics');
  const specified = metrics.map((entry, i) => {
    const parameter = `metrics[${i}]`;
    const { name, column, better, guardrail, type, baseline, sd, ...rest }: MetricRequest & SpecifiedDistribution =
      toMetricRequest(entry);
    const [option] = Object.keys(rest);
    if (option)
      throw createMissingParameterError(
        'data',
        `\`${parameter}.${option}\` applies to rows, so send past rows as \`data\`.`,
      );
    const outcome = resolveDistribution({ type, baseline, sd }, `${parameter}.`, context);
    return { name: name ?? column ?? parameter, better, guardrail, parameter, ...outcome };
  });
  const hasTopLevelPrimary = metrics.length === 0 || (baseline ?? sd) !== undefined;
  const all = hasTopLevelPrimary
    ? [{ name: 'primary', parameter: 'baseline', ...resolveDistribution(request, '', context) }, ...specified]
    : specified;
  // An unnamed primary takes the direction of the effect, so no assumption is recorded.
  const better = request.better ?? (hasTopLevelPrimary ? 'higher' : undefined);
  const primary = request.primary ?? (hasTopLevelPrimary ? 'primary' : undefined);
  const residualSdRatio = Math.sqrt(1 - request.covariate_correlation ** 2);
  const entries = hasTopLevelPrimary ? [{}, ...metrics] : metrics;
  return resolveGoals(all, { primary, better, metrics: entries }, context.assumed).map((goal, m) => ({
    ...all[m],
    ...goal,
    residualSdRatio: goal.primary ? residualSdRatio : 1,
  }));
}

/** Past rows are read as one variant of a readout would be. */
async function estimateFromPastData(table: Table, request: OutcomeRequest, context: Context) {
  const entries = [request, ...(request.metrics ?? []).map(toMetricRequest)] as SpecifiedDistribution[];
  const conflicting = (['baseline', 'sd', 'type'] as const).find((key) =>
    entries.some((entry) => entry[key] !== undefined),
  );
  if (conflicting)
    throw createConflictError(conflicting, `\`${conflicting}\` follows from \`data\`. Remove one of them.`);
  if (request.covariate_correlation !== 0)
    throw createConflictError(
      'covariate_correlation',
      "With `data`, name the covariate's column in the metric's `covariate`.",
    );
  if (!request.metrics?.length)
    throw createMissingParameterError('metrics', 'Name the columns to plan for in `metrics`, as in a readout.');
  const { metrics, overall } = await readRows(table, resolveRowsSpecification(request, context), context);
  const planned = metrics.map(({ name, better, guardrail, primary }, m): PlannedMetric => {
    const { type, arms } = createEstimator(overall.metrics[m]);
    const { n, value, se } = arms[0] ?? {};
    // A metric that excludes units needs more of them to enter the test.
    const sd = se * Math.sqrt(overall.counts[0] ?? n);
    if (!(sd > 0 && Number.isFinite(value + sd))) {
      const detail = `The past data has no variance in ${quoteValue(name)}. Send more units, or omit the metric.`;
      throw createValidationError('sample_too_small', detail, { parameter: `metrics[${m}]` });
    }
    const isRate = type === 'proportion' && n === overall.counts[0];
    return { name, better, guardrail, primary, type: isRate ? type : 'mean', baseline: value, sd, residualSdRatio: 1 };
  });
  const pastUnits = overall.counts[0] ?? 0;
  if (pastUnits < MIN_RELIABLE_PAST_UNITS) {
    const message = `The variance estimated from ${pastUnits} past units is uncertain, so the sample size may be off by more than 20%. Send more units.`;
    context.warnings.add('few_units', message);
  }
  return { metrics: planned, pastUnits };
}

export async function resolvePlannedMetrics(
  table: Table,
  request: OutcomeRequest,
  context: Context,
): Promise<{ metrics: PlannedMetric[]; pastUnits?: number }> {
  if (table.columnNames.length > 0) return estimateFromPastData(table, request, context);
  const option = (['unit', 'per', 'aggregate', 'count', 'missing', 'independent_rows'] as const).find(
    (key) => request[key] !== undefined,
  );
  if (option)
    throw createMissingParameterError('data', `\`${option}\` applies to rows, so send past rows as \`data\`.`);
  return { metrics: resolveSpecifiedMetrics(request, context) };
}
