import * as v from 'valibot';
import type { Context } from '../../core/context.ts';
import { createConflictError, createMissingParameterError } from '../../core/problem.ts';
import { decomposeCandidates, decomposeRounds } from '../../model-selection/bias-variance.ts';
import { buildHyperparameterColumns } from '../../model-selection/input/candidates.ts';
import { readRounds } from '../../model-selection/input/read-rounds.ts';
import { readSetup } from '../../model-selection/input/read-setup.ts';
import * as s from '../../schema/primitives.ts';
import type { ColumnSource, Table } from '../../table/types.ts';
import { defineOperation, type Output } from '../runtime/operation.ts';
import { metricParameters } from '../schemas/metrics.ts';
import { hyperparameterEntries, learnerParameters, supervisedTask } from '../schemas/model-selection.ts';
import { splitParameters } from '../schemas/splits.ts';

const parameters = {
  ...learnerParameters,
  features: v.optional(learnerParameters.features),
  predictions: s.defineOption(
    s.columns,
    'From your own model: one array (or column name) per training round, each for all rows.',
  ),
  data: s.data,
  classes: metricParameters.classes,
  n_splits: s.defineOption(s.defineInteger(2), 'With `features`: the number of bootstrap rounds. 200 by default.'),
  group: splitParameters.group,
  seed: s.seed,
  missing: s.missing,
};

const LEARNER_ONLY_PARAMETERS = ['features', 'categorical', 'models', 'standardize', 'n_splits', 'group'] as const;

async function decomposePredictions(
  options: Output<typeof parameters>,
  predictions: ColumnSource,
  table: Table,
  context: Context,
) {
  const unused = LEARNER_ONLY_PARAMETERS.find((name) => options[name] !== undefined);
  if (unused) {
    const detail = `\`${unused}\` is for the built-in learners. Send either it or \`predictions\`.`;
    throw createConflictError(unused, detail);
  }
  const { n, nDropped, truth, rounds, nClasses } = await readRounds(options, predictions, table, context);
  const results = [{ model: 'predictions', ...decomposeRounds(truth, rounds, nClasses) }];
  return { n, n_dropped: nDropped, n_splits: rounds.length, results };
}

export default defineOperation({
  path: '/v1/bias-variance',
  summary: 'Decompose an error into bias and variance',
  description:
    'Decomposes squared or 0-1 loss, from the predictions of your own model over several training rounds, or from built-in models trained on bootstrap samples.',
  parameters,
  result: {
    task: supervisedTask,
    loss: v.picklist(['squared', 'zero_one']),
    n: v.number(),
    n_dropped: s.excludedCount,
    n_splits: v.number(),
    standardize: v.optional(v.boolean()),
    seed: v.optional(s.verbatimNumber),
    results: s.defineRows({
      model: v.string(),
      ...hyperparameterEntries,
      loss: s.statistic,
      bias: s.statistic,
      variance: s.statistic,
      n: v.number(),
      reason: s.reason,
    }),
  },
  aggregates: ['results'],
  example: {
    task: 'regression',
    y_true: [1, 2, 3, 4],
    predictions: [
      [1.5, 2.1, 2.6, 3.2],
      [1.1, 2.5, 3.0, 3.8],
      [1.9, 2.3, 2.5, 3.5],
    ],
  },
  mainTable: ['results'],
  async run(options, context) {
    const { task, predictions, features, seed } = options;
    const table = await context.table();
    const common = { task, loss: task === 'regression' ? ('squared' as const) : ('zero_one' as const) };
    if (predictions !== undefined)
      return { ...common, ...(await decomposePredictions(options, predictions, table, context)) };
    if (features === undefined) {
      const detail = 'Send `predictions` from your own model, or `features` for the built-in `models`.';
      throw createMissingParameterError('predictions', detail);
    }
    const { setup, echo } = await readSetup({ ...options, features, split: 'bootstrap' }, table, context);
    const { candidates, parts } = decomposeCandidates(setup, context);
    const settings = buildHyperparameterColumns(candidates);
    const results = candidates.map(({ name }, i) => ({ model: name, ...settings[i], ...parts[i] }));
    const { n, n_dropped, standardize } = echo;
    return { ...common, n, n_dropped, n_splits: setup.splitter.count, standardize, seed, results };
  },
});
