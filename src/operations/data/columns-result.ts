// The result of /v1/columns. The playground takes its types from here, so this imports nothing that needs Node.
import * as v from 'valibot';
import * as s from '../../schema/primitives.ts';

export const columnsResult = {
  n: s.withDescription(v.number(), 'The number of rows read: all, up to a million values.'),
  columns: s.defineRows({
    name: v.string(),
    kind: v.picklist(['integer', 'number', 'text']),
    values: s.withDescription(v.array(v.string()), 'The first 50 distinct values, as text.'),
    has_more: s.withDescription(v.boolean(), 'Whether there are further values.'),
    is_key: s.withDescription(v.boolean(), 'Whether nearly every row has a distinct value, as an id does.'),
  }),
  suggestions: v.object({
    columns: s.withDescription(v.record(v.string(), v.string()), 'For each parameter, the column that it may name.'),
    task: v.optional(v.picklist(['classification', 'regression'])),
    input: s.withDescription(v.picklist(['rows', 'summaries']), 'What the table holds, as an A/B test.'),
    features: s.withDescription(v.array(v.string()), 'The columns other than the target and ids.'),
    models: s.withDescription(v.array(v.string()), "The columns that may each hold one model's predictions."),
    columns_are: v.optional(v.picklist(['y_pred', 'y_score'])),
    multiclass_models: s.withDescription(
      s.defineRows({ name: v.string(), y_score: v.array(v.string()) }),
      'The sets of columns that hold a probability for each of three or more classes.',
    ),
  }),
  diagnostics: s.withDescription(
    s.defineRows({ code: v.string(), parameter: v.string(), choices: v.array(v.string()) }),
    'The diagnostics of the first 1,000 rows. The endpoint that reads all rows may report others.',
  ),
};

export type ColumnsResult = v.InferOutput<v.ObjectSchema<typeof columnsResult, undefined>>;
