// Parameters and result rows that the checks have in common.

import * as v from 'valibot';
import { limits } from '../../core/resources/limits.ts';
import { DEFAULT_RELATIVE_TOLERANCE } from '../../monitoring/consistency/check-relation.ts';
import * as s from '../../schema/primitives.ts';
import { defineLabelRecord } from './label-record.ts';
import { resultLabel } from './metrics.ts';

/** The HTTP layer passes a dataset through unchanged, and accepts a form file of the same name. */
const datasetValue = v.pipe(
  v.custom<string | object>(
    (input) => typeof input === 'string' || (typeof input === 'object' && input !== null),
    'Expected an array of values, the name of a column, or a table',
  ),
  v.metadata({
    bulk: 'side',
    jsonSchema: {
      anyOf: [{ type: 'string' }, { type: 'array', items: {} }, { type: 'object', additionalProperties: true }],
    },
  }),
);

export const defineDataset = (description: string) =>
  s.defineOption(datasetValue, `${description} Values, the name of a column of \`data\`, a table, or a form file.`);

export const columnNames = v.pipe(v.array(v.string()), v.minLength(1));

export const datasetParameters = {
  columns: s.defineOption(columnNames, 'For two tables: the columns to check. By default, all that they share.'),
  missing: s.defineSetting(
    v.picklist(['error', 'drop', 'compare']),
    'error',
    'Reject missing values, drop them, or compare them like any other value.',
  ),
};

export const defineIdColumn = (dataset: string) =>
  s.defineOption(s.column, `The id of each row of \`${dataset}\`, on which the two datasets are joined.`);

export const relationParameters = {
  id: s.defineOption(v.string(), 'The column of ids, if it has the same name in both datasets.'),
  ...datasetParameters,
  tolerance: s.defineSetting(s.nonNegative, 1e-9, 'The absolute tolerance for numbers.'),
  relative_tolerance: s.defineOption(
    s.nonNegative,
    `Added to \`tolerance\`, as a fraction of the expected value. By default ${DEFAULT_RELATIVE_TOLERANCE}, or 0 for columns of whole numbers.`,
  ),
  max_unmatched_rate: s.defineSetting(s.proportion, 0, 'The fraction of all ids that may be in only one dataset.'),
  max_rows: s.defineSetting(
    v.pipe(s.defineInteger(0), v.maxValue(limits.listedRows.max)),
    20,
    'The maximum number of rows or ids to list.',
  ),
  fail: s.fail,
};

export const relationEcho = {
  columns: v.optional(v.array(v.string())),
  tolerance: v.number(),
  relative_tolerance: v.number(),
  max_unmatched_rate: v.number(),
  n_dropped: s.excludedCount,
  unmatched_rate: v.number(),
};

export const locationEntries = { row: s.verbatimNumber, id: v.optional(v.string()), column: v.optional(v.string()) };
export const checkedValue = v.nullable(resultLabel);
export const listedIds = v.optional(v.array(v.string()));
export const mapping = defineLabelRecord(s.label);
