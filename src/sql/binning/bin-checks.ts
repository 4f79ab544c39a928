// Checks that the query evaluates, because its bins cannot show them. Every result row repeats the outcome.

import { quoteValue } from '../../core/messages.ts';
import { createValidationError } from '../../core/problem.ts';
import { runDiagnostics } from '../../diagnostics/registry.ts';
import type { NumericProfile } from '../../table/decoding/total-row.ts';
import type { Table } from '../../table/types.ts';

/** `kind:subject`, or null if every check passed. */
export const FAILED_CHECK_COLUMN = 'holdout_failed_check';
/** A line `sum;sumOfSquares;minimum;maximum;name` for each numeric column, or null if none may hold a total. */
export const NUMERIC_PROFILE_COLUMN = 'holdout_numeric_profile';
export const PROFILE_SEPARATOR = '\u001f';

const CHECK_MESSAGES = {
  number: (column: string) =>
    `The column ${column} has values that are not plain finite numbers, such as text, percentages or decimal commas. Convert them in a query and give that as \`table\``,
  count: (column: string) =>
    `The counts in ${column} are not all whole numbers. Fill in or remove those rows in a query and give that as \`table\``,
  id: (column: string) =>
    `The ids in ${column} repeat, are missing or are not readable in SQL. Give each row its own id, or set \`repeats\` to true if the rows are repeated samples of one item`,
  accuracy: (subject: string) =>
    `The bins are too coarse to keep ${subject} within 5% of the interval's half-width. Raise \`resolution\` tenfold`,
  ties: (column: string) =>
    `Too many different values of ${column} share one bin to keep their order. Round them to 6 significant digits in a query and give that as \`table\`, or raise \`resolution\``,
};

export type CheckKind = keyof typeof CHECK_MESSAGES;

export const encodeCheck = (kind: CheckKind, subject: string) => `${kind}:${subject}`;

function createCheckError(kind: CheckKind, subject: string) {
  const detail = `${CHECK_MESSAGES[kind](quoteValue(subject))}, or send the rows themselves.`;
  return createValidationError('not_reducible', detail, { parameter: 'data' });
}

function parseNumericProfile(line: string): NumericProfile {
  const fields = line.split(';');
  const [sum, sumOfSquares, minimum, maximum] = fields.map(Number);
  return { name: fields.slice(4).join(';'), sum, sumOfSquares, minimum, maximum };
}

function getText(table: Table, column: string): string {
  const [value] = table.sample(column);
  return typeof value === 'string' ? value : '';
}

/** Rejects bins that do not represent their rows, and runs the diagnostics on the numeric profile. */
export function assertBinsUsable(table: Table): void {
  const [kind, ...subject] = getText(table, FAILED_CHECK_COLUMN).split(':');
  if (Object.hasOwn(CHECK_MESSAGES, kind)) throw createCheckError(kind as CheckKind, subject.join(':'));
  const lines = getText(table, NUMERIC_PROFILE_COLUMN).split(PROFILE_SEPARATOR);
  const numericColumns = lines.filter((line) => line.includes(';')).map(parseNumericProfile);
  const specification = { input: 'predictions', hasUnit: false, hasCount: false, independentRows: true } as const;
  runDiagnostics('table', specification, { numericColumns });
}
