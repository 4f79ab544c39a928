// Resolves the metrics of row input, with their defaults.

import type { Context } from '../../core/context.ts';
import { createConflictError, createMissingParameterError } from '../../core/problem.ts';
import { assertWithinLimit } from '../../core/resources/limits.ts';
import { rejectUnusedParameters } from '../../core/unused-parameters.ts';
import { resolveGoals } from './goals.ts';
import {
  type MetricRequest,
  type MetricsRequest,
  type RowMetric,
  resolveWinsorLevels,
  toMetricRequest,
  validateMetricOptions,
} from './metric-request.ts';
import { assertRetentionDirection, normalizeRetentionRequest } from './retention.ts';

function buildDefaultName(column: string, { denominator, quantile, aggregate }: MetricRequest): string {
  if (denominator !== undefined) return `${column}/${denominator}`;
  if (quantile !== undefined) return `${column}_p${Number((100 * quantile).toPrecision(12))}`;
  return aggregate === undefined ? column : `${column}_${aggregate}`;
}

/** Resolves `per` and `aggregate`. By default a ratio is a ratio of sums, and a quantile is over rows. */
function resolveGranularity(request: MetricRequest, shared: MetricsRequest, parameter: string) {
  const isMean = request.denominator === undefined && request.quantile === undefined;
  const aggregate = request.aggregate ?? (isMean && request.per !== 'row' ? shared.aggregate : undefined);
  const per = request.per ?? (request.aggregate ? 'unit' : shared.per) ?? (aggregate && 'unit');
  if (aggregate && (per === 'row' || (request.denominator !== undefined && aggregate !== 'sum'))) {
    const detail = `\`aggregate\` reduces a unit's rows to one value, so \`${parameter}\` cannot also be ${per === 'row' ? 'per row' : 'a ratio of sums'}. Remove one.`;
    throw createConflictError(`${parameter}.aggregate`, detail);
  }
  if (per === 'unit' && shared.unit === undefined) {
    throw createMissingParameterError(
      'unit',
      `\`${parameter}\` is per unit, so name the column of the units' ids in \`unit\`.`,
    );
  }
  const needsPer = per === undefined && isMean && shared.unit !== undefined;
  return { per: per ?? (needsPer ? 'unit' : 'row'), aggregate, needsPer } as const;
}

export function resolveRowMetrics(shared: MetricsRequest, { assumed, limits }: Context): RowMetric[] {
  const requests = (shared.metrics ?? []).map((entry, i) =>
    normalizeRetentionRequest(toMetricRequest(entry), shared, `metrics[${i}]`),
  );
  assertWithinLimit(limits, 'abMetrics', requests.length, 'metrics');
  const metrics = requests.map((request, i) => {
    const parameter = `metrics[${i}]`;
    const { column } = request;
    rejectUnusedParameters(request, ['where', 'window_days', 'covariate_days'], 'without `exposures` and `events`');
    if (column === undefined)
      throw createMissingParameterError(`${parameter}.column`, `\`${parameter}\` needs \`column\`.`);
    validateMetricOptions(request, parameter);
    const granularity = resolveGranularity(request, shared, parameter);
    const dependsOnPer = (request.quantile ?? request.winsorize) !== undefined && shared.unit !== undefined;
    if (dependsOnPer && granularity.per === 'row' && !request.per && !shared.per) {
      assumed.add(`${parameter}.per`, 'row', 'Quantiles and caps are computed over the rows.');
    }
    const sharesColumn = requests.some((other) => other !== request && other.column === column);
    return {
      ...request,
      ...granularity,
      name: request.name ?? (sharesColumn ? buildDefaultName(column, request) : column),
      parameter,
      column,
      winsorize: resolveWinsorLevels(request, parameter),
      missing: request.missing ?? shared.missing ?? 'error',
    };
  });
  const goals = resolveGoals(metrics, shared, assumed);
  for (const [m, entry] of (shared.metrics ?? []).entries())
    assertRetentionDirection(toMetricRequest(entry), goals[m], metrics[m].parameter);
  return metrics.map((metric, m) => ({ ...metric, ...goals[m] }));
}
