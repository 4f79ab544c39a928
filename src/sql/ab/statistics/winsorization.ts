// Winsorises any number of metrics with one more scan.
import { COLUMN, getCapColumn, getMetricColumn, VIEW } from '../../../ab/input/pre-aggregated/columns.ts';
import type { RowMetric } from '../../../ab/specification/metric-request.ts';
import { formatNumberLiteral } from '../../dialects.ts';
import {
  formatJoinCondition,
  formatPartitionBy,
  type QueryBuilder,
  type Selection,
  type Step,
  selectColumns,
  toIndicator,
} from '../../query-builder.ts';
import { filterColumns, SLOT, selectByKey, selectValueIf } from '../grouping.ts';
import { interpolateQuantile, rankValues, unpivotValues } from './ordered-values.ts';

const { value: VALUE, n: N } = COLUMN;
const [FLOOR, CAP] = ['holdout_floor', 'holdout_cap'];

/** The statistics of `Caps`, as aggregates of the rows that satisfy `isSlot`. */
function selectCapStatistics(m: number, isSlot: string): Selection {
  const count = (condition: string) => `SUM(${N} * ${toIndicator(`${isSlot} AND ${condition}`)})`;
  const movedCounts = [`> ${CAP}`, `< ${FLOOR}`].map((comparison) => count(`${VALUE} <> 0 AND ${VALUE} ${comparison}`));
  return {
    [getCapColumn(m, 'floor')]: `MIN(${selectValueIf(isSlot, FLOOR)})`,
    [getCapColumn(m, 'cap')]: `MIN(${selectValueIf(isSlot, CAP)})`,
    [getCapColumn(m, 'moved')]: `GREATEST(${movedCounts.join(', ')})`,
    [getCapColumn(m, 'zeros')]: count(`${VALUE} = 0`),
    [getCapColumn(m, 'nonZero')]: count(`${VALUE} <> 0`),
  };
}

/**
 * Caps the value and the denominator of each metric that has `winsorize` and is selected, and adds the statistics of
 * the caps. If `step` has views, each has its own caps, except that a metric with a window keeps the overall ones.
 */
export function applyCaps(
  builder: QueryBuilder,
  step: Step,
  metrics: readonly RowMetric[],
  isSelected: (metric: RowMetric) => boolean,
): Step {
  const variables = metrics.flatMap((metric, m) => {
    const { winsorize: levels } = metric;
    if (!levels || !isSelected(metric)) return [];
    return filterColumns(step, [getMetricColumn(m, 'y'), getMetricColumn(m, 'd')]).map((name) => ({
      name,
      m,
      metric,
      levels,
    }));
  });
  if (variables.length === 0) return step;
  const views = filterColumns(step, [COLUMN.view]);
  const keys = [...views, SLOT];
  const values = new Map(
    variables.map(({ name, metric }, slot) => [slot, metric.ignore_zeros ? `NULLIF(${name}, 0)` : name]),
  );
  const ranked = rankValues(builder, unpivotValues(builder, step, values, keys.slice(0, -1)), keys);
  const computeLimit = (end: number) =>
    interpolateQuantile(
      selectByKey(
        SLOT,
        variables.map(({ levels }, slot) => [slot, formatNumberLiteral(levels[end])] as const),
      ),
      ` OVER (${formatPartitionBy(keys)})`,
    );
  const limited = builder.amend(ranked, { [FLOOR]: computeLimit(0), [CAP]: computeLimit(1) });

  const [limits, statistics, changes]: Selection[] = [{}, {}, {}];
  for (const [slot, { name, m, metric }] of variables.entries()) {
    const isSlot = `${SLOT} = ${slot}`;
    const [floor, cap] = [`${name}_floor`, `${name}_cap`];
    const isShared = views.length > 0 && metric.window_days !== undefined;
    for (const [alias, column] of [
      [floor, FLOOR],
      [cap, CAP],
    ]) {
      limits[alias] = isShared
        ? `MIN(MIN(${selectValueIf(`${isSlot} AND ${COLUMN.view} = ${VIEW.overall}`, column)})) OVER ()`
        : `MIN(${selectValueIf(isSlot, column)})`;
    }
    const zeroBranch = metric.ignore_zeros ? `WHEN ${name} = 0 THEN 0 ` : '';
    changes[name] =
      `CASE ${zeroBranch}WHEN ${name} > ${cap} THEN ${cap} WHEN ${name} < ${floor} THEN ${floor} ELSE ${name} END`;
    if (name === getMetricColumn(m, 'y')) Object.assign(statistics, selectCapStatistics(m, isSlot));
  }
  const caps = builder.add({ ...selectColumns(views), ...limits, ...statistics }, limited.name, { groupBy: views });
  const join =
    views.length > 0
      ? ` LEFT JOIN ${caps.name} ON ${formatJoinCondition(step, caps, views)}`
      : ` CROSS JOIN ${caps.name}`;
  return builder.amend(step, { ...changes, ...selectColumns(Object.keys(statistics)) }, join);
}
