import * as v from 'valibot';
import { buildDriftColumns, markIdColumns } from '../../monitoring/drift/input/columns.ts';
import { readDriftAggregates } from '../../monitoring/drift/input/pre-aggregated.ts';
import { buildDriftReport } from '../../monitoring/drift/report.ts';
import {
  buildDatasetRequests,
  findDateAndPeriodColumns,
  type MissingRule,
  readDatasets,
} from '../../monitoring/read-datasets.ts';
import * as s from '../../schema/primitives.ts';
import { defineOperation, type RequestContext } from '../runtime/operation.ts';
import { correctionChoices } from '../schemas/comparison.ts';
import * as shared from '../schemas/monitoring.ts';
import { cellsParameter, recordPreAggregation } from '../schemas/pre-aggregated.ts';

const number = v.number();

async function readDriftRows(
  parameters: { missing: MissingRule; columns?: string[]; categorical?: string[] },
  context: RequestContext,
) {
  const { missing, categorical, columns } = parameters;
  const options = { getTable: context.table, missing, categorical, kind: 'mixed', skipsDates: true } as const;
  const datasets = await readDatasets(
    buildDatasetRequests(parameters, 'reference', 'current'),
    options,
    context.warnings,
  );
  const table = await context.table('reference');
  const areColumnsExplicit = columns !== undefined || table.columnNames.length === 0;
  const compared = buildDriftColumns(datasets, context);
  return areColumnsExplicit ? compared : markIdColumns(compared, datasets, findDateAndPeriodColumns(table), context);
}

export default defineOperation({
  path: '/v1/checks/drift',
  summary: 'Check columns for drift',
  description:
    'Compares the distribution of each column between two samples: Kolmogorov-Smirnov for numbers, chi-square for categories, and a search for changed tails, sentinels and rare values. A column has drifted when a change is both significant and large.',
  parameters: {
    data: s.data,
    reference: shared.defineDataset('The earlier sample.'),
    current: shared.defineDataset('The later sample.'),
    columns: shared.datasetParameters.columns,
    missing: s.defineSetting(
      v.picklist(['error', 'drop', 'compare']),
      'compare',
      "`compare` tests each column's proportion of missing values. `drop` does too, and counts them in `n_dropped`. `error` rejects them.",
    ),
    categorical: s.defineOption(
      shared.columnNames,
      'Columns whose numbers are categories. Plain values are called `value`.',
    ),
    min_psi: s.defineSetting(s.nonNegative, 0.1, 'The minimum population stability index that counts as drift.'),
    min_ratio: s.defineSetting(
      v.pipe(s.number, v.gtValue(1)),
      2,
      'The minimum factor by which the proportion of a tail or a value must change.',
    ),
    correction: s.defineSetting(correctionChoices, 'holm', 'The multiple-comparison correction over columns.'),
    confidence: s.confidence,
    cells: cellsParameter,
    fail: s.fail,
  },
  result: {
    passed: s.passed,
    n_drifted: number,
    n_dropped: s.excludedCount,
    min_psi: number,
    min_ratio: number,
    correction: correctionChoices,
    confidence: s.verbatimNumber,
    results: s.defineRows({
      column: v.string(),
      aspect: s.asideText,
      n_reference: number,
      n_current: number,
      test: s.asideText,
      statistic: s.statistic,
      p_value: s.pValue,
      p_adjusted: s.pValue,
      psi: s.statistic,
      js_distance: s.statistic,
      wasserstein: s.statistic,
      drifted: v.boolean(),
      reason: s.reason,
    }),
    local_changes: s.defineRows({
      column: v.string(),
      rows: v.picklist(['equal_to', 'above', 'below', 'other_than']),
      value: s.withDisplay(v.union([v.string(), number]), 'estimate'),
      reference_share: number,
      current_share: number,
      psi: v.optional(s.withDescription(number, 'With `other_than`: the shift among those rows.')),
      p_adjusted: s.withDisplay(number, 'p_value'),
    }),
  },
  mainTable: ['results'],
  aggregates: ['results'],
  example: {
    reference: {
      age: [23, 35, 41, 29, 52, 38, 31, 45],
      plan: ['free', 'free', 'pro', 'free', 'pro', 'free', 'free', 'pro'],
    },
    current: { age: [54, 61, 58, 49, 66, 57], plan: ['free', 'pro', 'free', 'free', 'pro', 'free'] },
  },
  async run(parameters, context) {
    const { min_psi, min_ratio, correction, confidence } = parameters;
    recordPreAggregation(parameters, context);
    const compared = parameters.cells
      ? await readDriftAggregates(await context.table(), parameters)
      : await readDriftRows(parameters, context);
    const { results, local_changes, ...totals } = buildDriftReport(compared, parameters, context);
    return { ...totals, min_psi, min_ratio, correction, confidence, results, local_changes };
  },
});
