// An A/B request, resolved once. The readers and the SQL compiler take the result, and the diagnostics check against it.
import type { Context } from '../../core/context.ts';
import type { ColumnSource } from '../../table/types.ts';
import type { Period } from '../input/entry-times.ts';
import { type EventMetric, resolveEventMetrics } from './event-metrics.ts';
import type { Goal } from './goals.ts';
import type { MetricsRequest, MissingPolicy, RowMetric } from './metric-request.ts';
import { resolveRowMetrics } from './row-metrics.ts';

/** The parameters that assign a row to a variant, unit, segment and stratum. */
export interface DesignRequest extends MetricsRequest {
  variant?: ColumnSource;
  unit?: ColumnSource;
  by?: ColumnSource;
  stratify?: ColumnSource;
  count?: ColumnSource;
  time?: string;
  expected_split?: object;
  independent_rows?: boolean;
  merge?: boolean;
}

interface Design {
  /** Undefined for the past data of a plan, whose rows form one variant. */
  variant?: ColumnSource;
  unit?: ColumnSource;
  by?: ColumnSource;
  stratify?: ColumnSource;
  time?: string;
  /** `stratify` names the column of `time`, so the strata are dates of entry. */
  isStratifiedByEntry: boolean;
  timeline?: Period;
  expectedSplit?: object;
  missing: MissingPolicy;
}

export interface RowsSpecification extends Design {
  input: 'rows';
  count?: ColumnSource;
  independentRows: boolean;
  /** `expected_split` could hide a ramp, and neither `time`, `stratify` nor `merge` accounts for one. */
  mayHideRamp: boolean;
  metrics: RowMetric[];
}

/** The columns that join events to exposures. */
export interface JoinColumns {
  unit: ColumnSource;
  time: string;
  eventTime: string;
}

export interface EventsSpecification extends Omit<Design, keyof JoinColumns>, JoinColumns {
  input: 'events';
  variant: ColumnSource;
  /** The specified `as_of`, in milliseconds since 1970. */
  asOf?: number;
  /** The specified `time_zone`. */
  timeZone?: string;
  metrics: EventMetric[];
}

export type SummaryMetric = Goal & { hasCovariate: boolean };

/** A table of summaries names its own metrics, so this is resolved after the table is read. */
export interface SummariesSpecification extends Design {
  input: 'summaries';
  metrics: SummaryMetric[];
}

export type AbSpecification = RowsSpecification | EventsSpecification | SummariesSpecification;

export function resolveDesign(request: DesignRequest): Design {
  const { variant, unit, by, stratify, time, timeline, expected_split: expectedSplit, missing = 'error' } = request;
  const isStratifiedByEntry = time !== undefined && stratify === time;
  return { variant, unit, by, stratify, time, isStratifiedByEntry, timeline, expectedSplit, missing };
}

export const resolveRowsSpecification = (request: DesignRequest, context: Context): RowsSpecification => ({
  ...resolveDesign(request),
  input: 'rows',
  count: request.count,
  independentRows: request.independent_rows === true,
  mayHideRamp:
    request.variant !== undefined &&
    request.expected_split !== undefined &&
    !(request.time || request.stratify || request.merge),
  metrics: resolveRowMetrics(request, context),
});

export const resolveEventsSpecification = (
  request: DesignRequest & { time_zone?: string },
  { asOf, ...columns }: JoinColumns & { asOf?: number },
  context: Context,
): EventsSpecification => ({
  ...resolveDesign({ ...request, time: columns.time }),
  ...columns,
  input: 'events',
  variant: request.variant ?? 'variant',
  asOf,
  timeZone: request.time_zone,
  metrics: resolveEventMetrics(request, context),
});
