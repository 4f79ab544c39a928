import * as v from 'valibot';
import { createValidationError } from '../../core/problem.ts';
import { assertWithinLimit } from '../../core/resources/limits.ts';
import { gatherRows } from '../../math/arrays.ts';
import { createTimeRoles, resolveTimeOrder } from '../../model-selection/splits/by-time.ts';
import { assertSplitCountWithinLimit, makeSplitter, planSplits } from '../../model-selection/splits/plan.ts';
import { buildStrata, createStrataRoles, encodeGroups } from '../../model-selection/splits/population.ts';
import { warnIfResubstitution, watchHeldOutClasses } from '../../model-selection/splits/split-warnings.ts';
import type { SplitPlan } from '../../model-selection/splits/types.ts';
import { estimateSplitCost } from '../../model-selection/training/cost.ts';
import {
  columns,
  defineInteger,
  defineOption,
  defineRows,
  defineSetting,
  verbatimNumber,
} from '../../schema/primitives.ts';
import { createRole } from '../../table/roles.ts';
import type { Table } from '../../table/types.ts';
import { defineOperation, type Output } from '../runtime/operation.ts';
import { planEntries, splitParameters } from '../schemas/splits.ts';

const parameters = {
  n: defineOption(defineInteger(1), 'The number of rows, when there is no table or column to give it.'),
  stratify: defineOption(columns, 'One or several columns whose classes keep their proportions in every subset.'),
  ...splitParameters,
  include_train: defineSetting(v.boolean(), true, 'False omits the `train` lists, which are most of the response.'),
};

async function readSplitRows(
  { n, stratify, n_bins, group, time, missing }: Output<typeof parameters>,
  plan: SplitPlan,
  table: Table,
) {
  const times = createTimeRoles(plan, time, table);
  if (table.columnNames.length === 0 && stratify === undefined && group === undefined && times.length === 0) {
    const location = { parameter: 'n' };
    if (n === undefined)
      throw createValidationError('missing_parameter', 'Give `n`, the number of rows, or a table or column.', location);
    assertWithinLimit(table.limits, 'rows', n, location);
    return { n, nDropped: 0, columns: { stratify: [], group: undefined, times: [] }, sourceRow: (row: number) => row };
  }
  const frame = await table.read(
    {
      stratify: createStrataRoles(stratify, n_bins, table),
      group: createRole('group', group, 'id'),
      times,
    },
    { missing },
  );
  if (n !== undefined && n !== frame.n + frame.nDropped) {
    const detail = `\`n\` is ${n}, but the data has ${frame.n + frame.nDropped} rows. Remove \`n\`.`;
    throw createValidationError('length_mismatch', detail, { parameter: 'n' });
  }
  return frame;
}

const rowList = v.array(v.number());

export default defineOperation({
  path: '/v1/splits',
  summary: 'Split rows into training and test sets',
  description:
    'Returns zero-based row numbers for k-fold, hold-out, subsampling, leave-one-out, time series or the bootstrap. For the same seed they are the rows that scikit-learn picks.',
  parameters,
  result: {
    ...planEntries,
    splits: defineRows({
      split: verbatimNumber,
      repeat: verbatimNumber,
      fold: verbatimNumber,
      n_train: v.number(),
      n_validation: v.optional(v.number()),
      n_test: v.number(),
      train: v.optional(rowList),
      validation: v.optional(rowList),
      test: rowList,
    }),
  },
  example: { stratify: ['a', 'a', 'a', 'a', 'a', 'a', 'b', 'b', 'b'], n_splits: 3, seed: 42 },
  mainTable: ['splits'],
  returnsRows: true,
  async run(options, context) {
    const plan = planSplits(options);
    const table = await context.table();
    const { n, nDropped, columns, sourceRow } = await readSplitRows(options, plan, table);
    const order = resolveTimeOrder(options.time, columns.times, table, context);
    const strata = buildStrata(columns.stratify, options.n_bins);
    const population = { n, strata, groups: columns.group && encodeGroups(columns.group), times: order?.times };
    const splitter = makeSplitter(plan, population);
    assertSplitCountWithinLimit(plan, population, splitter, context.limits);
    const { count, trainRows, testRows } = splitter;
    const hint =
      count * testRows <= context.limits.outputCells.max
        ? 'Set `include_train: false`, or make fewer splits.'
        : undefined;
    const indexCount = Math.round(count * (testRows + (options.include_train ? trainRows : 0)));
    assertWithinLimit(context.limits, 'outputCells', indexCount, { hint });
    context.budget.spend(estimateSplitCost(plan, population, splitter), 'Lower `n_splits` or `n_repeats`.');
    warnIfResubstitution(plan, context.warnings);

    const checkClasses = watchHeldOutClasses(strata, context.warnings);
    const toSourceRows = (indices: Int32Array) => {
      const subset = order ? gatherRows(order.rows, indices).sort() : indices;
      const sourceRows = new Array<number>(subset.length);
      for (let i = 0; i < subset.length; i++) sourceRows[i] = sourceRow(subset[i]);
      return sourceRows;
    };
    const splits = Array.from(splitter.splits(), (split, index) => {
      checkClasses(split, index);
      return {
        split: index,
        repeat: split.repeat,
        fold: split.fold,
        n_train: split.train.size,
        ...(split.validation && { n_validation: split.validation.length }),
        n_test: split.test.length,
        ...(options.include_train && { train: toSourceRows(split.train.rows()) }),
        ...(split.validation && { validation: toSourceRows(split.validation) }),
        test: toSourceRows(split.test),
      };
    });
    return { n, n_dropped: nDropped, ...plan, stratified: strata !== undefined, splits };
  },
});
