// A table of rows as each metric's variables, by row and by unit.
import {
  COLUMN,
  getMetricColumn,
  getStatisticColumn,
  listKeyColumns,
  STATISTIC,
  VARIABLES,
} from '../../../ab/input/pre-aggregated/columns.ts';
import { type Condition, listConditions } from '../../../ab/input/pre-aggregated/conditions.ts';
import { listCovariates, type RowMetric } from '../../../ab/specification/metric-request.ts';
import type { RowsSpecification } from '../../../ab/specification/specification.ts';
import { isSummedByDefault } from '../../../diagnostics/checks/ab.ts';
import type { Dialect } from '../../dialects.ts';
import { type QueryBuilder, type Selection, type Step, selectColumns, toIndicator } from '../../query-builder.ts';
import type { Warehouse } from '../../reduction.ts';
import {
  aggregateStatistics,
  aggregateValue,
  applyWeight,
  ENTRY,
  filterColumns,
  selectValueIf,
  TIME,
} from '../grouping.ts';
import { applyCaps } from '../statistics/winsorization.ts';
import { expandViews } from '../views.ts';
import { describeUnits, readDesign, selectPhase } from './assignment.ts';
import { compileCondition, readConditions, selectLevels } from './conditions.ts';
import { readNumericProfiles, SourceReader } from './source-reader.ts';

/** A retention metric's event as 0 or 1, and the count of rows with an invalid duration or flag. */
function readRetention(source: SourceReader, dialect: Dialect, metric: RowMetric, conditions: readonly Condition[]) {
  const isNegative = `${source.readNumber(metric.column)} < 0`;
  const condition = conditions.find(({ parameter }) => parameter === `${metric.parameter}.event`);
  if (!condition) {
    const censored = source.readNumber(String(metric.censored));
    return { event: `(1 - ${censored})`, invalid: toIndicator(`${isNegative} OR ${censored} NOT IN (0, 1)`) };
  }
  const isEvent = toIndicator(compileCondition(source, dialect, condition.column, condition.labels));
  return {
    event: selectValueIf(`${source.readLabel(condition.column)} IS NOT NULL`, isEvent),
    invalid: toIndicator(isNegative),
  };
}

function readVariables(
  source: SourceReader,
  dialect: Dialect,
  metric: RowMetric,
  m: number,
  conditions: readonly Condition[],
): Selection {
  const { column, denominator, covariate_denominator: covariateDenominator, aggregate, missing } = metric;
  const retention = metric.horizon === undefined ? undefined : readRetention(source, dialect, metric, conditions);
  const value = source.readNumber(column);
  const outcomes = {
    y: aggregate === 'count' ? dialect.double(toIndicator(`${value} IS NOT NULL`)) : value,
    ...(denominator !== undefined && { d: retention?.event ?? source.readNumber(denominator) }),
  };
  const isComplete = Object.values(outcomes)
    .map((outcome) => `${outcome} IS NOT NULL`)
    .join(' AND ');
  const keepIfComplete = (variable: string) => (missing === 'zero' ? variable : selectValueIf(isComplete, variable));
  const covariates = Object.fromEntries(listCovariates(metric).map((name, k) => [`x${k}`, source.readNumber(name)]));
  if (covariateDenominator !== undefined) covariates.w = source.readNumber(covariateDenominator);
  const keepIfPaired = (variable: string) =>
    covariates.w ? selectValueIf(`${covariates.x0} IS NOT NULL AND ${covariates.w} IS NOT NULL`, variable) : variable;
  const fillOutcome = (outcome: string) =>
    missing === 'zero' ? `COALESCE(${outcome}, 0)` : denominator === undefined ? outcome : keepIfComplete(outcome);
  return {
    ...Object.fromEntries([
      ...Object.entries(outcomes).map(([name, outcome]) => [getMetricColumn(m, name), fillOutcome(outcome)]),
      ...Object.entries(covariates).map(([name, covariate]) => [
        getMetricColumn(m, name),
        keepIfComplete(keepIfPaired(covariate)),
      ]),
    ]),
    ...(missing !== 'zero' && { [getStatisticColumn('sum', m, 'missing')]: toIndicator(`NOT (${isComplete})`) }),
    ...(retention && { [getStatisticColumn('sum', m, 'invalid')]: retention.invalid }),
  };
}

/** One row for each unit of each population. A covariate is the mean of the unit's rows, as in `UnitSums`. */
function groupByUnit(builder: QueryBuilder, rows: Step, specification: RowsSpecification): Step {
  const computeSum = (value: string) => `SUM(${applyWeight(value, rows)})`;
  const variables = specification.metrics.flatMap((metric, m) => {
    const { per, aggregate = 'sum', denominator, quantile } = metric;
    const [y, d] = [getMetricColumn(m, 'y'), getMetricColumn(m, 'd')];
    const covariates = filterColumns(
      rows,
      VARIABLES.slice(2).map((name) => getMetricColumn(m, name)),
    );
    const rowCount = computeSum(`(0 * ${y} + 1)`);
    const mean = aggregateValue('mean', y, computeSum);
    const repetition = [
      [getStatisticColumn('max', m, 'varies'), toIndicator(`MAX(${y}) - MIN(${y}) > 1e-9 * ABS(MAX(${y}))`)],
      [getStatisticColumn('min', m, 'mean'), mean],
      [getStatisticColumn('max', m, 'mean'), mean],
      [getStatisticColumn('sum', m, 'repeats'), selectValueIf(`MAX(${y}) <> 0`, `COUNT(${y}) - 1`)],
    ];
    return [
      [y, aggregateValue(aggregate, y, computeSum)],
      ...(denominator !== undefined
        ? [[d, computeSum(d)]]
        : per === 'row' && quantile === undefined
          ? [[d, rowCount]]
          : []),
      ...covariates.map((name) => [name, aggregateValue('mean', name, computeSum)]),
      [getStatisticColumn('max', m, 'several'), toIndicator(`${rowCount} > 1`)],
      ...(isSummedByDefault(metric) ? repetition : []),
    ];
  });
  const { unit, by, strata } = listKeyColumns(specification);
  const { view, status, variant, phase, half } = COLUMN;
  const groupBy = filterColumns(rows, [...unit, view, status, variant, ...by, ...strata, phase, half, ENTRY]);
  const selection = {
    ...selectColumns(groupBy),
    ...(rows.columns.includes(TIME) && { [TIME]: `MIN(${TIME})` }),
    ...aggregateStatistics(rows),
    ...Object.fromEntries(variables),
  };
  return builder.add(selection, rows.name, { groupBy });
}

/** `rows` and `units` are the same step without `unit`. */
export function compileRows(builder: QueryBuilder, warehouse: Warehouse, specification: RowsSpecification) {
  const { metrics, timeline, time } = specification;
  const { dialect, piggyback } = warehouse;
  const source = new SourceReader(warehouse, 'data');
  const conditions = listConditions(specification);
  const design = readDesign(source, specification);
  const hasUnits = specification.unit !== undefined;
  const selection = {
    ...design,
    ...(time !== undefined && !hasUnits && { [ENTRY]: design[TIME] }),
    ...(timeline && { [STATISTIC.firstTime]: design[TIME], [STATISTIC.lastTime]: design[TIME] }),
    ...Object.assign({}, ...metrics.map((metric, m) => readVariables(source, dialect, metric, m, conditions))),
    ...readConditions(source, dialect, conditions),
    ...readNumericProfiles(source, specification),
  };
  let rows = source.select(builder, selection, piggyback?.columns);
  const parts = conditions.length > 0 ? { levels: selectLevels(builder, rows, conditions) } : {};

  // A window over units is cheaper than one over rows, so it comes after the grouping unless an earlier step needs it.
  const ordersRows = metrics.some(
    ({ per, winsorize, quantile }) => per === 'row' && (winsorize ?? quantile) !== undefined,
  );
  const describesRows = hasUnits && (ordersRows || (timeline ?? specification.stratify) !== undefined);
  if (describesRows) rows = describeUnits(builder, rows, specification);
  if (specification.isStratifiedByEntry) rows = builder.amend(rows, selectPhase(specification));
  rows = applyCaps(builder, rows, metrics, ({ per }) => per === 'row');
  const primary = metrics.findIndex((metric) => metric.primary);
  const hasPrimary = primary < 0 ? undefined : `${getMetricColumn(primary, 'y')} IS NOT NULL`;
  rows = expandViews(builder, rows, specification, { time: TIME, lastTime: TIME, hasPrimary });
  if (!hasUnits) return { source, rows, units: rows, parts };
  let units = groupByUnit(builder, rows, specification);
  if (!describesRows) units = describeUnits(builder, units, specification);
  return { source, rows, units: applyCaps(builder, units, metrics, ({ per }) => per === 'unit'), parts };
}
