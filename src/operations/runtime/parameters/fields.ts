// Parses the text of a query parameter or form field according to its schema.

import { quoteValue } from '../../../core/messages.ts';
import { createInvalidParameterError } from '../../../core/problem.ts';
import type { Limits } from '../../../core/resources/limits.ts';
import { parseBoundedJson } from '../../../table/formats/json/parser.ts';
import { parseBoolean } from '../../../table/labels.ts';
import { findBulkKind, flattenUnion, isList, isObject, matchesShape, type SchemaShape } from './shape.ts';

/** The text of a query parameter or form field, once for each time that it was given. */
export class TextField {
  readonly texts: string[] = [];
}

export interface CoercionContext {
  /** Whether the request's table has such a column. */
  hasColumn(name: string): boolean;
  limits: Limits;
}

/** Parses text as JSON, a comma-separated or repeated list, or a single value. */
export function parseField(
  shape: SchemaShape,
  { texts }: TextField,
  scope: CoercionContext,
  parameter: string,
): unknown {
  const choices = flattenUnion(shape);
  const bulk = findBulkKind(choices);
  const acceptsList = bulk ? bulk === 'columns' : choices.some(isList);
  if (texts.length > 1 && !acceptsList) {
    const detail = `\`${parameter}\` is given ${texts.length} times, but takes one value. Give it once.`;
    throw createInvalidParameterError(parameter, detail);
  }
  const values = texts.flatMap((text): unknown[] => {
    if (text === '') return [];
    if (scope.hasColumn(text)) return [text];
    if (/^\s*[[{]/.test(text) && (bulk || acceptsList || choices.some(isObject)))
      return [parseJsonField(text, parameter, scope)];
    return acceptsList
      ? text.split(',', Math.min(scope.limits.listItems.max, text.length) + 1).map((item) => item.trim())
      : [text];
  });
  if (values.length > 1) return values.flat();
  // `stratify=false` is a boolean, although the parameter also accepts a column name.
  const booleanValue =
    typeof values[0] === 'string' && !scope.hasColumn(values[0]) ? parseBoolean(values[0]) : undefined;
  return booleanValue !== undefined && choices.some((choice) => matchesShape(choice, booleanValue === 1))
    ? booleanValue === 1
    : values[0];
}

function parseJsonField(text: string, parameter: string, { limits }: CoercionContext): unknown {
  try {
    return parseBoundedJson(text, limits);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const detail = `\`${parameter}\` is ${quoteValue(text)}, which is not valid JSON. Check its quotes; in a URL, percent-encode it.`;
    throw createInvalidParameterError(parameter, detail);
  }
}
