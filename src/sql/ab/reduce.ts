// Compiles an A/B request to one query, whose result `ab/input/pre-aggregated` reads.

import { createZoneConverter } from '../../ab/input/events/time-zones.ts';
import {
  COLUMN,
  getLevelColumn,
  listKeyColumns,
  listWindowHalfMetrics,
} from '../../ab/input/pre-aggregated/columns.ts';
import { listConditions } from '../../ab/input/pre-aggregated/conditions.ts';
import { type ReducibleRequest, resolveReducibleSpecification } from '../../ab/input/pre-aggregated/specification.ts';
import type { RowMetric } from '../../ab/specification/metric-request.ts';
import type { RowsSpecification } from '../../ab/specification/specification.ts';
import { createContext } from '../../core/context.ts';
import { createValidationError } from '../../core/problem.ts';
import { QueryBuilder, type Step, selectColumns } from '../query-builder.ts';
import { createNotReducibleError, listColumnNames, type Reduction, type Warehouse } from '../reduction.ts';
import { filterColumns } from './grouping.ts';
import { compileEvents } from './input/events.ts';
import { compileRows } from './input/rows.ts';
import { selectMoments } from './statistics/moments.ts';
import { selectQuantileParts } from './statistics/quantiles.ts';
import { selectSurvival } from './statistics/survival.ts';

type AbRequest = ReducibleRequest & Record<string, unknown>;

function assertReducible(request: AbRequest): void {
  const { input, summaries, metrics = [], variant, decimal, time_zone: timeZone } = request;
  if (summaries || input === 'summaries')
    throw createNotReducibleError('input', 'Summaries are aggregated already. Send them as they are');
  if (metrics.length === 0)
    throw createNotReducibleError('metrics', "SQL does not know the table's columns. Name them in `metrics`");
  for (const name of ['unit', 'by', 'stratify', 'count']) listColumnNames(name, request[name]);
  if (variant !== undefined && typeof variant !== 'string')
    throw createNotReducibleError(
      'variant',
      '`variant` holds values, and SQL reads the table. Give the name of a column',
    );
  if (decimal === 'comma')
    throw createNotReducibleError(
      'decimal',
      'SQL reads numbers with a decimal point. Convert them in a query given as `table`',
    );
  // Throws for an unknown time zone.
  if (timeZone !== undefined) createZoneConverter(timeZone);
}

/** The row reader checks these on the columns that a request does not name, which the query cannot see. */
function assertAssumptionsDeclared(
  { unit, independentRows, mayHideRamp }: RowsSpecification,
  { isProfiled }: Warehouse,
): void {
  if (unit === undefined && !independentRows && !isProfiled) {
    const detail =
      'The query cannot check that each row is a separate unit. Set `unit` to the column of the ids that were randomised. If each row was randomised on its own, set `independent_rows` to true.';
    throw createValidationError('unit_required', detail, { parameter: 'parameters.unit' });
  }
  if (mayHideRamp) {
    const detail =
      'The query cannot check that `expected_split` held throughout the test. Set `time` to the column of the dates of entry, by which the split is then checked. If the split never changed, set `merge` to true.';
    throw createValidationError('stratify_required', detail, { parameter: 'parameters.time' });
  }
}

/** The value of an option, by the index of each metric that has it. */
const indexOption = (metrics: readonly RowMetric[], getOption: (metric: RowMetric) => number | undefined) =>
  new Map(metrics.flatMap((metric, m) => [getOption(metric) ?? []].flat().map((value) => [m, value] as const)));

export function reduceExperiment(rawRequest: AbRequest, warehouse: Warehouse): Reduction {
  const { dialect, resolution, limits } = warehouse;
  const input = warehouse.has('events') || warehouse.has('exposures') ? 'events' : 'rows';
  const request = { ...rawRequest, input: rawRequest.input === 'summaries' ? rawRequest.input : input };
  assertReducible(request);
  const specification = resolveReducibleSpecification(request, createContext(limits));
  if (specification.input === 'rows') assertAssumptionsDeclared(specification, warehouse);
  const builder = new QueryBuilder(dialect);
  const compiled =
    specification.input === 'events'
      ? compileEvents(builder, warehouse, specification)
      : compileRows(builder, warehouse, specification);
  const { source, rows, units } = compiled;

  const { unit, by, strata } = listKeyColumns(specification);
  const keys = filterColumns(units, [COLUMN.view, COLUMN.half, COLUMN.variant, ...by]);
  const stratumKeys = filterColumns(units, [...strata, COLUMN.phase]);
  const labels = [COLUMN.variant, ...by, ...strata];
  const metrics = [...specification.metrics, ...listWindowHalfMetrics(specification)];
  const piggyback = rows === units && input === 'rows' ? warehouse.piggyback : undefined;
  const moments = selectMoments(builder, units, metrics, {
    keys: [...keys, ...stratumKeys],
    labels,
    source,
    piggyback,
  });
  // The moments come first, and give most columns their type.
  const parts: [string, Step][] = Object.entries({ moments, ...compiled.parts });
  for (const isClustered of [false, true]) {
    const levels = indexOption(metrics, ({ per, quantile }) =>
      (rows !== units && per === 'row') === isClustered ? quantile : undefined,
    );
    if (levels.size === 0) continue;
    const options = { levels, keys, segments: by, unit: isClustered ? unit : [], resolution };
    parts.push(...Object.entries(selectQuantileParts(builder, isClustered ? rows : units, options)));
  }
  const horizons = indexOption(metrics, ({ horizon }) => horizon);
  if (horizons.size > 0) parts.push(['survival', selectSurvival(builder, units, horizons, keys, stratumKeys)]);

  const named = parts.map(([part, step]) =>
    builder.add({ [COLUMN.part]: dialect.text(dialect.string(part)), ...selectColumns(step.columns) }, step.name),
  );
  const levelColumns = listConditions(specification).map((_, index) => getLevelColumn(index));
  const nonNumericColumns = [
    COLUMN.unreadable,
    ...labels,
    ...levelColumns,
    ...Object.keys(piggyback?.aggregates ?? {}),
  ];
  const { unit: unitName, time } = specification;
  return { sql: builder.stack(named, nonNumericColumns), parameters: { unit: unitName, time, input, cells: true } };
}
