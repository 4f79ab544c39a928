// Resolves a request without its tables, identically for the SQL compiler and the reader of the query's result.
import type { Context } from '../../../core/context.ts';
import { createValidationError } from '../../../core/problem.ts';
import { parseDateText, parseNumericTime } from '../../../table/columns/parsing/dates.ts';
import { isNumeral } from '../../../table/labels.ts';
import {
  type DesignRequest,
  resolveEventsSpecification,
  resolveRowsSpecification,
} from '../../specification/specification.ts';
import type { ReducibleSpecification } from './columns.ts';

export interface ReducibleRequest extends DesignRequest {
  input?: string;
  event_time?: string;
  time_zone?: string;
  as_of?: string | number;
}

function parseAsOfTime(asOf: string | number): number {
  const time = typeof asOf === 'number' || isNumeral(asOf) ? parseNumericTime(Number(asOf)) : parseDateText(asOf);
  if (typeof time === 'number' && Number.isFinite(time)) return time;
  const detail = '`as_of` is not an unambiguous time. Write it as 2026-04-03 or 2026-04-03T09:30:00Z.';
  throw createValidationError('not_reducible', detail, { parameter: 'parameters.as_of' });
}

export function resolveReducibleSpecification(request: ReducibleRequest, context: Context): ReducibleSpecification {
  const { variant = 'variant', unit = 'unit', time = 'time', event_time: eventTime = time, as_of: asOf } = request;
  if (request.input !== 'events')
    return resolveRowsSpecification({ ...request, variant, time: request.timeline ? time : request.time }, context);
  return resolveEventsSpecification(
    request,
    { unit, time, eventTime, asOf: asOf === undefined ? undefined : parseAsOfTime(asOf) },
    context,
  );
}
