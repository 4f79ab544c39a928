// Parses the parameters that save a request as a run.

import { quoteValue } from '../../core/messages.ts';
import { createInvalidParameterError, createValidationError } from '../../core/problem.ts';
import type { AnyOperation, Output } from '../../operations/runtime/operation.ts';
import { parseDateText, parseNumericTime } from '../../table/columns/parsing/dates.ts';
import { saveParameters } from './schema.ts';

type SaveParameters = Output<typeof saveParameters>;

export interface SaveOptions extends SaveParameters {
  experiment: string;
  /** ISO 8601, in UTC. */
  at?: string;
}

/** A date or time as ISO 8601 in UTC. */
export function parseTimestamp(at: string | number, parameter: string): string {
  const parsed = Number.isNaN(Number(at)) ? parseDateText(String(at).trim()) : parseNumericTime(Number(at));
  const candidates = new Set((typeof parsed === 'number' ? [parsed] : Object.values(parsed)).filter(Number.isFinite));
  // Runs are sorted by this string, which is valid only for four-digit years.
  const [text] = Array.from(candidates, (time) => new Date(time).toJSON() ?? '');
  if (candidates.size === 1 && /^\d{4}-/.test(text)) return text;
  const reason = candidates.size > 1 ? 'which could be day first or month first' : 'which is not a date';
  const detail = `\`${parameter}\` is ${quoteValue(at)}, ${reason}. Write it as 2027-01-31 or 2027-01-31T09:30Z.`;
  throw createInvalidParameterError(parameter, detail);
}

/** Undefined when the request saves nothing. */
export function parseSaveOptions(
  operation: AnyOperation,
  parameters: Record<string, unknown>,
): SaveOptions | undefined {
  const { experiment, label, at, expires_in_days } = parameters as SaveParameters;
  if (experiment === undefined) {
    const parameter = Object.keys(saveParameters).find((name) => parameters[name] !== undefined);
    if (parameter === undefined) return undefined;
    const detail = `\`${parameter}\` describes a saved run. Add \`experiment\`, or omit it.`;
    throw createValidationError('experiment_required', detail, { parameter });
  }
  if (!operation.returnsRows)
    return { experiment, label, at: at === undefined ? at : parseTimestamp(at, 'at'), expires_in_days };
  const detail = `${operation.path} returns rows, and rows are never stored. Omit \`experiment\`.`;
  throw createValidationError('not_storable', detail, { parameter: 'experiment' });
}
