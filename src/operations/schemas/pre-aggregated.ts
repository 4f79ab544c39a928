// The `cells` parameter, which marks a request whose rows a SQL engine has pre-aggregated.
import * as v from 'valibot';
import type { Context } from '../../core/context.ts';
import * as s from '../../schema/primitives.ts';

export const cellsParameter = s.defineOption(
  v.boolean(),
  'Set by `/v1/sql`: the rows are the pre-aggregated result of its query.',
);

export function recordPreAggregation({ cells }: { cells?: boolean }, { assumed }: Context): void {
  if (!cells) return;
  assumed.add(
    'cells',
    true,
    'The rows were pre-aggregated into narrow bins. Counts and labels are exact; other numbers have an error that is a small fraction of their intervals.',
  );
}
