// Reads an experiment from the result of a `/v1/sql` query, with the same validation as for rows or events.

import type { Context } from '../../../core/context.ts';
import { formatInteger } from '../../../core/messages.ts';
import { createValidationError } from '../../../core/problem.ts';
import { assertWithinLimit } from '../../../core/resources/limits.ts';
import { assertEventCoding } from '../../../diagnostics/registry.ts';
import { createTotalRowError, findTotalColumns } from '../../../table/decoding/total-row.ts';
import type { Label, Table } from '../../../table/types.ts';
import type { Experiment } from '../../experiment.ts';
import { getEventCoding } from '../../specification/retention.ts';
import { toVariants } from '../../variants.ts';
import { buildExperiment } from '../build-experiment.ts';
import { getMetricColumn, getStatisticColumn, type ReducibleSpecification, VIEW } from './columns.ts';
import { PopulationReader } from './populations.ts';
import { readNumericProfiles, readProfile } from './profile.ts';
import { QueryResult } from './query-result.ts';
import { type ReducibleRequest, resolveReducibleSpecification } from './specification.ts';
import { verifyQueryResult } from './verify.ts';

/** The checks that the row reader makes while it decodes a table. */
function checkColumns(
  result: QueryResult,
  moments: readonly number[],
  specification: ReducibleSpecification,
  levels: ReadonlyMap<string, Label[]>,
  { assumed }: Context,
): void {
  const { input, metrics } = specification;
  const [total] = findTotalColumns(
    readNumericProfiles(result, input === 'rows' ? moments : result.getPart('days'), specification),
  );
  if (total) throw createTotalRowError('sum', { column: total.name });
  for (const [m, metric] of metrics.entries()) {
    const { parameter, event } = metric;
    const invalidCount = result.computeSum(getStatisticColumn('sum', m, 'invalid'), moments);
    if (invalidCount > 0) {
      const detail = `In ${formatInteger(invalidCount)} of the rows, \`${parameter}.duration\` is negative${event === undefined ? ` or \`${parameter}.censored\` is not 0 or 1` : ''}. Count the duration from the unit's entry.`;
      throw createValidationError('out_of_range', detail, { parameter });
    }
    if (event !== undefined) assertEventCoding('ab_rows', levels.get(event) ?? [], getEventCoding(metric), assumed);
  }
}

export async function readPreAggregated(
  table: Table,
  request: ReducibleRequest,
  context: Context,
): Promise<Experiment> {
  const { limits, budget } = context;
  const specification = resolveReducibleSpecification(request, context);
  const { metrics } = specification;
  const result = await QueryResult.read(table, specification);
  const { variant, keys } = result;
  assertWithinLimit(limits, 'variants', variant.levels.length, 'variant');
  for (const name of ['by', 'stratify'] as const)
    assertWithinLimit(limits, 'slices', keys[name]?.levels.length ?? 0, name);
  assertWithinLimit(limits, 'abResults', ((keys.by?.levels.length ?? 1) * variant.levels.length * metrics.length) / 2);
  budget.spend(200 * variant.codes.length * result.numbers.size, 'Ask for fewer metrics, segments or strata.');

  const levels = verifyQueryResult(result, specification);
  const populations = new PopulationReader(result, specification);
  const moments = populations.getMoments(VIEW.overall);
  checkColumns(result, moments, specification, levels, context);
  const profile = readProfile(result, moments, specification, levels);
  const included = result.selectIncluded(moments);
  const aggregates = {
    variants: toVariants(variant, specification.variant),
    overall: populations.readOverall(),
    segments: populations.readSegments(profile.unitCount),
    cohorts: populations.readCohorts(),
    history: populations.readHistory(limits),
    eligible: profile.events && metrics.map((_, m) => result.countByVariant(included, getMetricColumn(m, 'n'))),
    profile,
  };
  return buildExperiment(specification, aggregates, context);
}
