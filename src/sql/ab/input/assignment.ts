// Assigns rows to units, variants, segments and strata, and gives each excluded row its reason.

import { listPhases } from '../../../ab/input/entry-times.ts';
import { MISSING_SEGMENT } from '../../../ab/input/missing-segment.ts';
import {
  COLUMN,
  listKeyColumns,
  type ReducibleSpecification,
  STATISTIC,
  STATUS,
  splitNames,
} from '../../../ab/input/pre-aggregated/columns.ts';
import { DAY } from '../../../core/durations.ts';
import { formatNumberLiteral } from '../../dialects.ts';
import { formatPartitionBy, type QueryBuilder, type Selection, type Step, toIndicator } from '../../query-builder.ts';
import { ENTRY, IS_INCLUDED, selectValueIf, TIME, WEIGHT } from '../grouping.ts';
import type { SourceReader } from './source-reader.ts';

const isAnyNull = (values: readonly string[]) => values.map((value) => `${value} IS NULL`).join(' OR ');

/** The design columns and the status of each row of a table of rows or exposures. */
export function readDesign(source: SourceReader, specification: ReducibleSpecification): Selection {
  const { unit, by, strata } = listKeyColumns(specification);
  const { count, timeZone } = { count: undefined, timeZone: undefined, ...specification };
  const readLabels = (names: unknown) => splitNames(names).map((name) => source.readLabel(name));
  const ids = source.readIds(unit, specification.unit);
  const segments = readLabels(specification.by);
  const values = {
    variant: [source.readLabel(String(specification.variant))],
    unit: Object.values(ids),
    stratify: strata.length > 0 ? readLabels(specification.stratify) : [],
    count: count === undefined ? [] : [source.readNumber(String(count))],
    time: specification.time === undefined ? [] : [source.readTime(specification.time, timeZone)],
  };
  const [[weight], [time]] = [values.count, values.time];
  const branches = Object.entries(values)
    .filter(([, columns]) => columns.length > 0)
    .map(([name, columns]) => `WHEN ${isAnyNull(columns)} THEN ${STATUS[name as keyof typeof values]}`);
  if (weight) {
    branches.push(`WHEN ${weight} = 0 THEN ${STATUS.zeroCount}`);
    branches.push(`WHEN ${weight} < 0 OR ${weight} <> FLOOR(${weight}) THEN ${STATUS.invalidCount}`);
  }
  // A row that lacks one of several segment columns is in the one missing segment.
  const hasSegment = segments.length > 1 ? `NOT (${isAnyNull(segments)})` : `${segments[0]} <> '${MISSING_SEGMENT}'`;
  return {
    [COLUMN.status]: `CASE ${branches.join(' ')} ELSE ${STATUS.included} END`,
    [COLUMN.variant]: values.variant[0],
    ...ids,
    ...Object.fromEntries(by.map((name, index) => [name, selectValueIf(hasSegment, segments[index])])),
    ...Object.fromEntries(strata.map((name, index) => [name, values.stratify[index]])),
    ...(weight && { [WEIGHT]: `CASE WHEN ${weight} > 0 THEN ${weight} ELSE 1 END` }),
    ...(time && { [TIME]: time }),
    [STATISTIC.rowCount]: '1',
  };
}

/** Adds what depends on all rows of a unit: its entry time, and whether it is in several variants or strata. */
export function describeUnits(builder: QueryBuilder, step: Step, specification: ReducibleSpecification): Step {
  const { unit, strata } = listKeyColumns(specification);
  const aggregate = (name: 'MIN' | 'MAX', value: string, condition = IS_INCLUDED) =>
    `${name}(${selectValueIf(condition, value)}) OVER (${formatPartitionBy(unit)})`;
  const varies = (column: string) => `${aggregate('MIN', column)} <> ${aggregate('MAX', column)}`;
  const { status, variant } = COLUMN;
  const isCrossover = `${IS_INCLUDED} AND ${varies(variant)}`;
  const isLate = `${status} = ${STATUS.lateExposure}`;
  const branches = [
    `WHEN ${isCrossover} THEN CASE WHEN ${variant} = ${aggregate('MIN', variant)} THEN ${STATUS.crossover} ELSE ${STATUS.duplicate} END`,
  ];
  let entry = aggregate('MIN', TIME);
  if (specification.input === 'events') {
    branches.push(
      `WHEN ${isLate} AND ${entry} IS NULL AND ${variant} = ${aggregate('MIN', variant, isLate)} THEN ${STATUS.lateUnit}`,
    );
    entry = aggregate('MIN', TIME, `${status} IN (${STATUS.included}, ${STATUS.lateExposure})`);
  }
  return builder.amend(step, {
    [status]: `CASE ${branches.join(' ')} ELSE ${status} END`,
    ...(step.columns.includes(TIME) && { [ENTRY]: entry }),
    ...(specification.input === 'rows' &&
      strata.length > 0 && {
        // Without its strata, a crossover unit is counted once in each variant.
        ...Object.fromEntries(strata.map((name) => [name, `CASE WHEN ${isCrossover} THEN NULL ELSE ${name} END`])),
        [STATISTIC.severalStrata]: toIndicator(strata.map(varies).join(' OR ')),
      }),
  });
}

/** If the strata are dates of entry, the start of each unit's stratum, by the rule of `stratifyByEntry`. */
export function selectPhase({ isStratifiedByEntry, expectedSplit }: ReducibleSpecification): Selection {
  if (!isStratifiedByEntry) return {};
  const branches = listPhases(expectedSplit).map(
    ({ start }) => `WHEN ${ENTRY} >= ${formatNumberLiteral(start)} THEN ${formatNumberLiteral(start)}`,
  );
  const start = `CASE WHEN NOT ${IS_INCLUDED} THEN NULL ${branches.join(' ')} ELSE ${DAY} * FLOOR(${ENTRY} / ${DAY}) END`;
  // BigQuery cannot partition by a double.
  return { [COLUMN.phase]: `CAST(${start} AS BIGINT)` };
}
