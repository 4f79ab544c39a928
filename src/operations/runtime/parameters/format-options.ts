import * as v from 'valibot';
import { defineOption } from '../../../schema/primitives.ts';
import type { TableSettings } from '../../../table/request-tables.ts';
import { DATE_ORIGINS, QUOTING_MODES } from '../../../table/source.ts';

/** The file format parameters of every endpoint that reads columns. */
export const formatEntries = {
  decimal: defineOption(v.picklist(['point', 'comma']), 'The decimal mark, if a value such as 1,234 is ambiguous.'),
  date_order: defineOption(
    v.picklist(['dmy', 'mdy']),
    'Day first or month first, if a date such as 03/04/2026 is ambiguous.',
  ),
  date_origin: defineOption(
    v.picklist(DATE_ORIGINS),
    'For dates written as a number of days: `unix` counts from 1970-01-01, as R and Arrow do, and `excel` as spreadsheets do.',
  ),
  quoting: defineOption(
    v.picklist(QUOTING_MODES),
    'In CSV, if it cannot be detected: a quote inside a quoted field is doubled or follows a backslash, or no field is quoted.',
  ),
  header_row: defineOption(
    v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(100)),
    'In CSV or a sheet, the row that holds the column names, counting from 1 and including empty rows. By default it is detected.',
  ),
  repeated_headers: defineOption(
    v.picklist(['skip', 'keep']),
    'Whether a later row that equals the header is skipped or is data, if that cannot be detected.',
  ),
  sheet: defineOption(v.string(), 'The name of the sheet of a workbook. By default the first.'),
  records: defineOption(v.string(), 'The dotted path to the list of rows in a JSON document, such as `samples`.'),
};

export const toTableSettings = ({
  decimal,
  date_order,
  date_origin,
  header_row,
  repeated_headers,
  ...others
}: v.InferOutput<v.ObjectSchema<typeof formatEntries, undefined>>): TableSettings => ({
  ...others,
  headerRow: header_row,
  repeatedHeaders: repeated_headers,
  valueFormat: {
    decimal: decimal && (decimal === 'comma' ? ',' : '.'),
    dateOrder: date_order,
    dateOrigin: date_origin,
  },
});
