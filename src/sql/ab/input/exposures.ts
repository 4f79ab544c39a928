// One row for each unit and variant of the exposures, with the attributes of the unit's first exposure.
import {
  COLUMN,
  getMetricColumn,
  listKeyColumns,
  STATISTIC,
  STATUS,
} from '../../../ab/input/pre-aggregated/columns.ts';
import { listCovariates } from '../../../ab/specification/metric-request.ts';
import type { EventsSpecification } from '../../../ab/specification/specification.ts';
import { type QueryBuilder, type Selection, type Step, selectColumns, toIndicator } from '../../query-builder.ts';
import { aggregateStatistics, ENTRY, IS_INCLUDED, selectValueIf, TIME } from '../grouping.ts';
import { describeUnits, readDesign, selectPhase } from './assignment.ts';
import { AS_OF } from './event-days.ts';
import type { SourceReader } from './source-reader.ts';

export function readTimeFormats(source: SourceReader, column: string): Selection {
  const format = source.readTimeFormat(column);
  return { [STATISTIC.minTimeFormat]: format, [STATISTIC.maxTimeFormat]: format };
}

/** `asOf` is a step with one row. */
export function selectEntries(
  builder: QueryBuilder,
  source: SourceReader,
  specification: EventsSpecification,
  asOf: Step,
): Step {
  const { unit, by, strata } = listKeyColumns(specification);
  const covariates = specification.metrics.flatMap((metric, m) =>
    listCovariates(metric).map((name, k) => [
      getMetricColumn(m, `x${metric.before.length + k}`),
      source.readNumber(name),
    ]),
  );
  const parsed = source.select(builder, {
    ...readDesign(source, specification),
    ...Object.fromEntries(covariates),
    ...readTimeFormats(source, specification.time),
  });
  const status = `CASE WHEN ${IS_INCLUDED} AND ${TIME} > ${AS_OF} THEN ${STATUS.lateExposure} ELSE ${COLUMN.status} END`;
  const dated = builder.amend(
    parsed,
    { [COLUMN.status]: status, ...selectColumns([AS_OF]) },
    ` CROSS JOIN ${asOf.name}`,
  );
  const exposures = describeUnits(builder, dated, specification);

  const attributes = [...by, ...strata, ...covariates.map(([name]) => name)];
  const keepFirst = (value: string) => selectValueIf(`${TIME} = ${ENTRY}`, value);
  // A table has no row order that could break a tie between first exposures.
  const conflicts = attributes
    .map(keepFirst)
    .map((first) => `MIN(${first}) <> MAX(${first}) OR COUNT(${first}) NOT IN (0, COUNT(${keepFirst('1')}))`);
  const groupBy = [...unit, COLUMN.variant, COLUMN.status, ENTRY, AS_OF];
  const selection = {
    ...selectColumns(groupBy),
    ...Object.fromEntries(attributes.map((name) => [name, `MIN(${keepFirst(name)})`])),
    ...selectPhase(specification),
    ...aggregateStatistics(exposures),
    ...(conflicts.length > 0 && { [STATISTIC.ambiguousEntry]: toIndicator(conflicts.join(' OR ')) }),
    ...(specification.timeline && {
      [STATISTIC.firstTime]: ENTRY,
      [STATISTIC.lastTime]: selectValueIf(`${ENTRY} <= ${AS_OF}`, ENTRY),
    }),
  };
  return builder.add(selection, exposures.name, { groupBy });
}
