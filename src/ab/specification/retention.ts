// The readers treat a retention metric like a ratio: `column` holds the duration, and `denominator` the event.

import { quoteValue } from '../../core/messages.ts';
import { ADVERSE_EVENT_NAMES, matchesName } from '../../core/names/known-names.ts';
import { createConflictError, createMissingParameterError } from '../../core/problem.ts';
import { allocateFloat64 } from '../../core/resources/arena.ts';
import { createEventPredicate, type EventCoding } from '../../table/event-indicator.ts';
import { getRoleLocation } from '../../table/roles.ts';
import type { LabelColumn, Role } from '../../table/types.ts';
import type { MetricVariables } from '../aggregation/accumulators.ts';
import type { Goal } from './goals.ts';
import type { MetricRequest, MetricsRequest, RowMetric } from './metric-request.ts';

export const retentionOptions = ['duration', 'event', 'event_value', 'censored', 'horizon'] as const;

/** Maps a retention metric's columns to `column` and `denominator`. Returns any other metric unchanged. */
export function normalizeRetentionRequest(
  request: MetricRequest,
  shared: MetricsRequest,
  parameter: string,
): MetricRequest {
  if (retentionOptions.every((option) => request[option] === undefined)) return request;
  const { duration, event, event_value, censored, horizon, name, better, guardrail, missing, ...rest } = request;
  const absent =
    duration === undefined
      ? 'duration'
      : (event ?? censored) === undefined
        ? 'event'
        : horizon === undefined && 'horizon';
  if (absent) {
    const detail = `Retention needs \`duration\` (how long each unit was observed), \`event\` (whether that ended in the event) and \`horizon\`. \`${parameter}\` lacks \`${absent}\`.`;
    throw createMissingParameterError(`${parameter}.${absent}`, detail);
  }
  const hasBoth = censored !== undefined && (event ?? event_value) !== undefined;
  const conflicting = Object.keys(rest)[0] ?? (missing === 'zero' ? 'missing' : hasBoth && 'censored');
  if (conflicting)
    throw createConflictError(
      `${parameter}.${conflicting}`,
      `\`${parameter}\` is a retention metric, which cannot take this \`${conflicting}\`. Remove it.`,
    );
  if (shared.timeline) {
    const detail = `A duration is known only as of now, so \`${parameter}\` has no \`timeline\`. Ask for several horizons instead.`;
    throw createConflictError('timeline', detail);
  }
  return {
    ...request,
    name: name ?? `retained_${horizon}`,
    column: duration,
    denominator: event ?? censored,
    per: shared.unit === undefined ? 'row' : 'unit',
    missing: missing ?? (shared.missing === 'drop' ? 'drop' : 'error'),
  };
}

/**
 * Less churn is better, but the value is the proportion that did not churn, so "lower" would ship the worse variant.
 */
export function assertRetentionDirection({ horizon, name, event }: MetricRequest, goal: Goal, parameter: string): void {
  if (horizon === undefined || goal.better !== 'lower' || !matchesName(name ?? event ?? '', ADVERSE_EVENT_NAMES))
    return;
  const detail = `The value of ${quoteValue(goal.name)} is the proportion of units that have not had the event, so for an adverse event more is better. Set \`better\` to "higher". If the event is desirable, set \`${parameter}.name\` to "without_event".`;
  throw createConflictError(`${parameter}.better`, detail);
}

export const getEventCoding = ({ event, event_value, parameter }: RowMetric): EventCoding => ({
  eventValue: event_value,
  column: event,
  prefix: `${parameter}.`,
});

/** 1 for an event, 0 for a censored row and NaN for a missing value. */
export function decodeEvents(metric: RowMetric, { codes, levels }: LabelColumn): Float64Array {
  const isEvent = levels.map(createEventPredicate(getEventCoding(metric)));
  const events = allocateFloat64(codes.length);
  for (let i = 0; i < codes.length; i++) events[i] = codes[i] < 0 ? Number.NaN : Number(isEvent[codes[i]]);
  return events;
}

/** Rejects invalid durations and event indicators, and inverts `censored` into events in place. */
export function validateDurations(
  { censored }: RowMetric,
  { y: durations, d: events }: Required<Pick<MetricVariables, 'y' | 'd'>>,
  roles: [duration: Role, event: Role],
  firstRow: number,
): void {
  for (let i = 0; i < durations.length; i++) {
    if (durations[i] < 0)
      throw getRoleLocation(roles[0]).createError(
        'out_of_range',
        firstRow + i,
        `is ${durations[i]}, but a duration is 0 or more. Count it from the unit's entry.`,
      );
    if (events[i] * (events[i] - 1) !== 0 && !Number.isNaN(events[i]))
      throw getRoleLocation(roles[1]).createError(
        'out_of_range',
        firstRow + i,
        `is ${events[i]}, but it must be 0 or 1. Send the column as \`event\`, with \`event_value\`.`,
      );
    if (censored !== undefined) events[i] = 1 - events[i];
  }
}
