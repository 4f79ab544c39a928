// The metrics of a table of events. Each is made of measures, and a measure is one number for each unit.

import type { Context } from '../../core/context.ts';
import { DAY } from '../../core/durations.ts';
import { createConflictError, createMissingParameterError } from '../../core/problem.ts';
import { assertWithinLimit } from '../../core/resources/limits.ts';
import { rejectUnusedParameters } from '../../core/unused-parameters.ts';
import type { Aggregate } from './aggregates.ts';
import { listMetricNames } from './event-metric-names.ts';
import { resolveGoals } from './goals.ts';
import {
  type MetricRequest,
  type MetricsRequest,
  type RowMetric,
  resolveWinsorLevels,
  toMetricRequest,
  validateMetricOptions,
} from './metric-request.ts';
import { retentionOptions } from './retention.ts';

export interface Measure extends Pick<MetricRequest, 'where' | 'column' | 'missing'> {
  parameter: string;
  aggregate: Aggregate;
  /** Events count from `from` up to, not including, `to`, both in milliseconds after the unit's first exposure. */
  from: number;
  to: number;
}

export interface EventMetric extends RowMetric {
  value: Measure;
  divisor?: Measure;
  /** The pre-exposure measures, used as covariates. */
  before: Measure[];
}

function resolveMeasure(
  request: MetricRequest,
  shared: MetricsRequest,
  parameter: string,
  { assumed }: Context,
): Measure {
  const { where, column, window_days: days = Infinity, missing = shared.missing } = request;
  const specified = request.aggregate ?? shared.aggregate;
  const aggregate = specified ?? (column === undefined ? 'count' : 'sum');
  if (column === undefined && aggregate !== 'count' && aggregate !== 'any') {
    throw createMissingParameterError(
      `${parameter}.column`,
      `\`${parameter}\` takes the ${aggregate} of a column of the events. Name it in \`column\`, or set \`aggregate\` to "count" or "any".`,
    );
  }
  if (!specified)
    assumed.add(`${parameter}.aggregate`, aggregate, `A unit's events are ${column ? 'summed' : 'counted'}.`);
  if (days === Infinity)
    assumed.add(`${parameter}.window_days`, null, 'Events count from the exposure up to the end of the data.');
  return { parameter, where, column, missing, aggregate, from: 0, to: days * DAY };
}

export function resolveEventMetrics(shared: MetricsRequest, context: Context): EventMetric[] {
  const requests = (shared.metrics ?? []).map(toMetricRequest);
  assertWithinLimit(context.limits, 'abMetrics', requests.length, 'metrics');
  const names = listMetricNames(requests);
  const measures = requests.map((request, i) => resolveMeasure(request, shared, `metrics[${i}]`, context));
  const metrics = requests.map((request, i) => {
    const parameter = `metrics[${i}]`;
    const { denominator, covariate_days: days, per = shared.per ?? 'unit' } = request;
    const value = measures[i];
    rejectUnusedParameters(
      request,
      ['covariate_denominator'],
      'for events, where `covariate_days` makes the covariate of a ratio',
    );
    rejectUnusedParameters(request, retentionOptions, 'for events; retention takes one row for each unit');
    validateMetricOptions({ ...request, column: undefined }, parameter);
    const isPerEvent = per === 'row' && denominator === undefined;
    if (isPerEvent && (value.aggregate !== 'sum' || (request.quantile ?? request.winsorize) !== undefined)) {
      const detail = `With events, \`per\` "row" is the mean of \`column\` over them, so \`${parameter}\` can have no other aggregate, quantile or cap. Make it per unit, or send the events as rows.`;
      throw createConflictError(`${parameter}.per`, detail);
    }
    // A denominator is another metric's events, or another column of this metric's events. Both use this window.
    const other = measures.find((_, m) => m !== i && names[m] === denominator);
    const divisor: Measure | undefined =
      denominator !== undefined
        ? {
            ...(other ?? { ...value, parameter: `${parameter}.denominator`, column: denominator, aggregate: 'sum' }),
            to: value.to,
          }
        : isPerEvent
          ? { ...value, aggregate: 'count' }
          : undefined;
    const before =
      days === undefined ? [] : [value, divisor ?? []].flat().map((each) => ({ ...each, from: -days * DAY, to: 0 }));
    return {
      ...request,
      name: names[i],
      parameter,
      column: request.column ?? names[i],
      winsorize: resolveWinsorLevels(request, parameter),
      per: isPerEvent ? ('row' as const) : ('unit' as const),
      aggregate: divisor ? undefined : value.aggregate,
      missing: value.missing ?? 'error',
      value,
      divisor,
      before,
    };
  });
  const goals = resolveGoals(metrics, shared, context.assumed);
  return metrics.map((metric, m) => ({ ...metric, ...goals[m] }));
}
