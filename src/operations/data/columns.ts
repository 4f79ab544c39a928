import * as v from 'valibot';
import { createValidationError } from '../../core/problem.ts';
import { isIdColumn, summarizeValues } from '../../diagnostics/profiling/id-column.ts';
import * as s from '../../schema/primitives.ts';
import { tasks } from '../../tasks/registry.ts';
import { defineOperation } from '../runtime/operation.ts';
import { suggestParameters } from './column-suggestions.ts';
import { columnsResult } from './columns-result.ts';

const headerlessColumns = Object.fromEntries(tasks.flatMap((task) => Object.entries(task.headerlessColumns ?? {})));

export default defineOperation({
  path: '/v1/columns',
  summary: 'The columns of a table',
  description:
    'Lists the columns of a file as the other endpoints will see them, dotted paths included, with the values in its first rows and the parameters that they suggest.',
  parameters: {
    data: s.data,
    y_true: s.defineOption(v.string(), 'The column of true values that suggestions assume, if the table has it.'),
    variant: s.defineOption(v.string(), 'The column of variants that suggestions assume, if the table has it.'),
    ...Object.fromEntries(
      Object.keys(headerlessColumns).map((name) => [
        name,
        s.defineOption(s.table, 'In place of `data`, a table that may have no header.'),
      ]),
    ),
  },
  result: columnsResult,
  mainTable: ['columns'],
  returnsRows: true,
  example: { data: { y_true: ['spam', 'ham', 'spam'], y_score: [0.9, 0.2, 0.6] } },
  async run({ y_true, variant }, context) {
    const others = await Promise.all(
      Object.entries(headerlessColumns).map(([name, names]) => context.tables(name, names)),
    );
    const preview = await (others.flat()[0]?.table ?? (await context.table())).preview();
    if (preview.n === 0)
      throw createValidationError('no_rows', 'The table has no rows. Send at least one.', { parameter: 'data' });
    const columns = preview.columns.map((column) => ({
      ...column,
      is_key: isIdColumn(summarizeValues(column.sample)),
    }));
    return {
      n: preview.n,
      columns: columns.map(({ sample: _sample, ...column }) => column),
      ...suggestParameters(columns, preview.n, { y_true, variant }),
    };
  },
});
