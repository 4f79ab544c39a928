import * as v from 'valibot';
import { createMissingParameterError } from '../../core/problem.ts';
import type { Limits } from '../../core/resources/limits.ts';
import type { TableProfile } from '../../diagnostics/profiling/table-profile.ts';
import { runDiagnostics } from '../../diagnostics/registry.ts';
import * as s from '../../schema/primitives.ts';
import { reduceExperiment } from '../../sql/ab/reduce.ts';
import { dialectNames, dialects, formatRelation } from '../../sql/dialects.ts';
import { reduceDrift } from '../../sql/drift.ts';
import { reducePredictions } from '../../sql/predictions.ts';
import type { Reduction, Warehouse } from '../../sql/reduction.ts';
import { createMemoryTable } from '../../table/source-table.ts';
import type { Table } from '../../table/types.ts';
import analyze from '../ab/ab-analyze.ts';
import compare from '../comparison/compare.ts';
import metrics from '../metrics/metrics.ts';
import drift from '../monitoring/checks-drift.ts';
import { type AnyOperation, defineOperation } from '../runtime/operation.ts';
import { validateParameters } from '../runtime/parameters/validate.ts';
import { getParameterEntries } from '../runtime/request.ts';

function reduceAndDiagnoseExperiment(request: Parameters<typeof reduceExperiment>[0], warehouse: Warehouse): Reduction {
  const specification = {
    input: 'ab_rows',
    hasUnit: request.unit !== undefined,
    hasCount: request.count !== undefined,
    independentRows: request.independent_rows === true,
  } as const;
  const run = (profile: TableProfile) => runDiagnostics('table', specification, profile);
  const key = { parameter: 'variant', column: String(request.variant ?? 'variant') };
  const isUnitDeclared = specification.hasUnit || specification.independentRows;
  return { ...reduceExperiment(request, warehouse), diagnostics: { key, isUnitDeclared, run } };
}

/** The columns that a warehouse table is assumed to have, if the request names no others. */
function createDefaultHeader(task: unknown, limits: Limits): Table {
  const names = task === 'scores' ? ['score'] : task === 'regression' ? ['y_true', 'y_pred'] : ['y_true'];
  return createMemoryTable(Object.fromEntries(names.map((name) => [name, []])), limits);
}

/** Each operation whose rows an engine can reduce, and how. `reduce` gets its validated parameters. */
export const reductions: {
  operation: Pick<AnyOperation, 'path' | 'parameters'>;
  reduce(request: never, warehouse: Warehouse): Reduction | Promise<Reduction>;
}[] = [
  { operation: metrics, reduce: reducePredictions },
  { operation: compare, reduce: reducePredictions },
  { operation: drift, reduce: reduceDrift },
  { operation: analyze, reduce: reduceAndDiagnoseExperiment },
];

const path = v.picklist(reductions.map(({ operation }) => operation.path));
const anyObject = v.looseObject({});

export default defineOperation({
  path: '/v1/sql',
  summary: 'Generate SQL that pre-aggregates a large table',
  description:
    "Returns a query to run where the data is. Post its rows to `path` with `parameters`, to get the original request's result. Holdout connects to nothing.",
  parameters: {
    path: s.withDescription(path, "The operation that will receive the query's result."),
    table: s.withDescription(
      v.union([v.string(), v.record(v.string(), v.string())]),
      'A name, or a query in parentheses. For an operation with two tables, an object with one for each, such as `reference` and `current`.',
    ),
    dialect: s.withDescription(v.picklist(dialectNames), 'The engine that will run the query.'),
    parameters: s.defineSetting(anyObject, {}, "The operation's parameters, with columns by name."),
    resolution: s.defineSetting(
      v.pipe(s.number, v.minValue(0.001), v.maxValue(100)),
      1,
      'Multiplies the number of bins. Lower it if many slices make too many for a request.',
    ),
  },
  result: { sql: v.string(), path, parameters: anyObject },
  returnsRows: true,
  example: {
    path: '/v1/metrics',
    table: 'analytics.predictions',
    dialect: 'postgres',
    parameters: { task: 'classification', y_true: 'churned', y_score: 'risk', by: 'country', independent_rows: true },
  },
  async run({ path, table, dialect: name, parameters, resolution }, { limits, assumed }) {
    const [{ operation, reduce }] = reductions.filter((each) => each.operation.path === path);
    const dialect = dialects[name];
    function from(parameter: string): string {
      const namedTable = typeof table === 'string' ? (parameter === 'data' ? table : undefined) : table[parameter];
      const chosen = namedTable ?? parameters[parameter];
      if (typeof chosen === 'string') return formatRelation(chosen, dialect);
      const detail = `${path} needs a table for \`${parameter}\`. Give \`table\` as an object with that key.`;
      throw createMissingParameterError('table', detail);
    }
    const has = (parameter: string) => typeof table === 'object' && Object.hasOwn(table, parameter);
    // The parameters for saving a run apply to the follow-up request.
    const { experiment, label, expires_in_days, at, ...operationParameters } = parameters;
    const request = validateParameters(getParameterEntries(operation), operationParameters, {
      hasColumn: () => true,
      limits,
    });
    const header = createDefaultHeader(request.task, limits);
    const reduced = await reduce(request as never, { dialect, from, has, header, limits, resolution });
    if (parameters.metrics === undefined && reduced.parameters.metrics) {
      assumed.add(
        'parameters.metrics',
        reduced.parameters.metrics as string[],
        'These are the default metrics that pre-aggregated rows support.',
      );
    }
    const merged = Object.entries({ ...parameters, ...reduced.parameters }).filter(([, value]) => value !== undefined);
    return { sql: reduced.sql, path, parameters: Object.fromEntries(merged) };
  },
});
