import * as v from 'valibot';
import { limits } from '../../core/resources/limits.ts';
import { buildFollowUpTables } from '../../monitoring/metamorphic/follow-up-tables.ts';
import { DEFAULT_RELATIVE_SD } from '../../monitoring/metamorphic/perturb.ts';
import * as s from '../../schema/primitives.ts';
import { defineOperation } from '../runtime/operation.ts';
import { columnNames, mapping } from '../schemas/monitoring.ts';

const name = s.defineOption(v.string(), 'The name of its table. By default, its type.');
const defineColumnPerturbation = <Type extends string, Entries extends v.ObjectEntries>(type: Type, entries: Entries) =>
  v.strictObject({
    type: v.literal(type),
    name,
    columns: s.withDescription(columnNames, 'The columns to change.'),
    ...entries,
  });
const rate = s.defineSetting(s.proportion, 0.1, 'The fraction of rows to change.');

const perturbation = v.variant('type', [
  defineColumnPerturbation('noise', {
    sd: s.defineOption(s.positive, 'The standard deviation of the normal noise.'),
    relative_sd: s.defineOption(
      s.positive,
      `In place of \`sd\`: a multiple of the column's standard deviation. By default ${DEFAULT_RELATIVE_SD}.`,
    ),
  }),
  defineColumnPerturbation('scale', { factor: s.number }),
  defineColumnPerturbation('shift', { amount: s.number }),
  defineColumnPerturbation('missing', { rate }),
  defineColumnPerturbation('shuffle', {}),
  v.strictObject({ type: v.literal('reorder_rows'), name }),
  v.strictObject({ type: v.literal('reorder_columns'), name }),
  defineColumnPerturbation('flip_labels', { rate }),
  defineColumnPerturbation('rename_labels', { mapping }),
]);

export default defineOperation({
  path: '/v1/checks/perturb',
  summary: 'Make perturbed copies of a table',
  description:
    'Returns a seeded copy of the table for each perturbation. Score them with your own model, then send the predictions to /v1/checks/metamorphic or /v1/compare.',
  parameters: {
    data: s.data,
    perturbations: s.withDescription(
      v.pipe(v.array(perturbation), v.minLength(1), v.maxLength(limits.perturbations.max)),
      'Each gives one table, made from the original.',
    ),
    seed: s.seed,
  },
  result: {
    n: v.number(),
    seed: s.verbatimNumber,
    tables: s.defineRows({
      name: v.string(),
      type: s.asideText,
      settings: v.record(v.string(), v.unknown()),
      n_changed: v.number(),
      columns: v.array(v.string()),
      source_rows: v.optional(v.array(v.number())),
      data: v.array(v.record(v.string(), v.nullable(s.label))),
    }),
  },
  // Several tables are concatenated, with a first column that names each row's perturbation.
  mainTable: {
    buildRows({ tables }) {
      if (tables.length === 1) return tables[0].data;
      let key = 'perturbation';
      while (tables[0].columns.includes(key)) key += '_';
      return tables.flatMap(({ name, data }) => data.map((record) => ({ [key]: name, ...record })));
    },
  },
  returnsRows: true,
  example: {
    data: { customer: ['c1', 'c2', 'c3'], income: [32000, 58000, 41000], region: ['north', 'south', 'north'] },
    perturbations: [{ type: 'scale', columns: ['income'], factor: 1.1 }, { type: 'reorder_rows' }],
  },
  async run({ perturbations, seed }, context) {
    return { seed, ...(await buildFollowUpTables(await context.table(), perturbations, seed, context.warnings)) };
  },
});
