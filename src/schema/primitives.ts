// Schema primitives for the parameters and results of operations and tasks.

import * as v from 'valibot';
import { reasons } from '../core/reason.ts';
import { limits } from '../core/resources/limits.ts';
import { isArrayValue } from '../table/source.ts';
import type { ColumnSource } from '../table/types.ts';

export const withDescription = <Schema extends v.GenericSchema>(schema: Schema, description: string) =>
  v.pipe(schema, v.description(description));

/** An optional parameter with no default. */
export const defineOption = <Schema extends v.GenericSchema>(schema: Schema, description: string) =>
  v.optional(withDescription(schema, description));

/** An optional parameter with a default. */
export const defineSetting = <Schema extends v.GenericSchema>(
  schema: Schema,
  defaultValue: v.InferInput<Schema>,
  description: string,
) =>
  v.optional(withDescription(schema, description), defaultValue) as v.GenericSchema<
    v.InferInput<Schema> | undefined,
    v.InferOutput<Schema>
  > & { type: 'optional'; default: v.InferInput<Schema> };

export const number = v.pipe(v.number(), v.finite());
export const positive = v.pipe(number, v.gtValue(0));
export const nonNegative = v.pipe(number, v.minValue(0));
/** From 0 to 1. */
export const proportion = v.pipe(number, v.minValue(0), v.maxValue(1));
/** Strictly between 0 and 1. */
export const probability = v.pipe(number, v.gtValue(0), v.ltValue(1));
export const defineInteger = (min: number) => v.pipe(v.number(), v.safeInteger(), v.minValue(min));
export const label = v.union([v.string(), number, v.boolean()]);

/**
 * Bulk data is checked as the table layer reads it, not element by element here. `bulk` tells the HTTP layer what the
 * parameter is, and `jsonSchema` what to publish.
 */
const defineBulkParameter = <Value>(
  kind: string,
  accepts: (input: unknown) => boolean,
  expected: string,
  jsonSchema: object,
) => v.pipe(v.custom<Value>(accepts, `Expected ${expected}`), v.metadata({ bulk: kind, jsonSchema }));

const isColumn = (input: unknown) => typeof input === 'string' || isArrayValue(input);
const scalarSchema = { type: ['number', 'string', 'boolean', 'null'] };
const arraySchema = { type: 'array', items: scalarSchema };

export const column = defineBulkParameter<ColumnSource>(
  'column',
  isColumn,
  'an array of values or the name of a column',
  { anyOf: [{ type: 'string' }, arraySchema] },
);

/** One column, a list of column names, or one row of values per sample. `splitColumns` separates it. */
export const columns = defineBulkParameter<ColumnSource>(
  'columns',
  isColumn,
  'column names, values, or one row of values per sample',
  {
    anyOf: [{ type: 'string' }, arraySchema, { type: 'array', items: arraySchema }],
  },
);

/** A label or id that may be made of several columns. `createKeyRole` reads it as one. */
export const key = defineBulkParameter<ColumnSource>(
  'columns',
  isColumn,
  'an array of values, or the names of one or more columns',
  { anyOf: [{ type: 'string' }, arraySchema] },
);

/** A table in any of its JSON shapes. Operations read it through `context.table`. */
export const table = defineBulkParameter<object>(
  'table',
  (input) => typeof input === 'object' && input !== null,
  'a list of records or an object of columns',
  {
    anyOf: [
      { type: 'array', items: { type: 'object', additionalProperties: true } },
      { type: 'object', additionalProperties: true },
    ],
  },
);

export const data = defineOption(
  table,
  'A table: a list of records, an object of columns, or the `dict` or `split` form of pandas.',
);
export const confidence = defineSetting(
  v.pipe(number, v.minValue(0.01), v.maxValue(0.999_999_999)),
  0.95,
  'The level of intervals. Tests use alpha = 1 - confidence.',
);
export const seed = defineSetting(v.pipe(defineInteger(0), v.maxValue(2 ** 32 - 1)), 0, 'Seeds every random draw.');
export const nResamples = defineSetting(
  defineInteger(2),
  2000,
  `Bootstrap replicates, at most ${limits.resamples.max}.`,
);
export const missing = defineSetting(
  v.picklist(['error', 'drop']),
  'error',
  'Reject missing values, or drop their rows and count them in `n_dropped`.',
);
export const fail = defineSetting(
  v.boolean(),
  false,
  'Respond with 409 instead of 200 when `passed` is false, for `curl --fail`.',
);

/** How a report presents a result field. Without one, a number is rounded and its thousands are grouped. */
export type Display =
  | 'verbatim' // A label, index or request value: never rounded or grouped.
  | 'aside' // Verbatim, and a note instead of a column if every row has the same text.
  | 'estimate' // Rounded to the precision of its interval.
  | 'percentage' // A relative change, with its interval.
  | 'p_value'
  | 'status' // A badge in HTML.
  | 'verdict' // Omitted if the report has a verdict, which states it.
  | 'setting' // Listed with the echoed parameters.
  | 'excluded_count' // A setting if it is 0, and otherwise a finding.
  | 'chart'; // A table that is shown only as a chart.

export const withDisplay = <Schema extends v.GenericSchema>(schema: Schema, display: Display) =>
  v.pipe(schema, v.metadata({ display }));

/** In results: a statistic that may be undefined, and the code that says why. */
export const statistic = v.nullable(v.number());
export const reason = v.nullable(v.picklist(reasons));
export const estimate = withDisplay(statistic, 'estimate');
export const pValue = withDisplay(statistic, 'p_value');
export const verbatimNumber = withDisplay(v.number(), 'verbatim');
export const excludedCount = withDisplay(v.number(), 'excluded_count');
export const asideText = withDisplay(v.string(), 'aside');
export const summary = withDisplay(v.string(), 'verdict');
export const passed = withDisplay(v.boolean(), 'verdict');
export const defineRows = <Entries extends v.ObjectEntries>(entries: Entries) => v.array(v.object(entries));
