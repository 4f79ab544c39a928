// The part `moments`: sums of products, which merge into the moments that the rows give.
import {
  COLUMN,
  getMetricColumn,
  getRankColumn,
  getSumColumn,
  STATISTIC,
  VARIABLES,
  VIEW,
} from '../../../ab/input/pre-aggregated/columns.ts';
import type { RowMetric } from '../../../ab/specification/metric-request.ts';
import { DAY } from '../../../core/durations.ts';
import { type QueryBuilder, type Selection, type Step, selectColumns, toIndicator } from '../../query-builder.ts';
import type { Warehouse } from '../../reduction.ts';
import { aggregateStatistics, applyWeight, countRows, ENTRY, selectValueIf, WEIGHT } from '../grouping.ts';
import type { SourceReader } from '../input/source-reader.ts';

/** Every choice of one, two and three variables, repeats included. */
const listProducts = (names: readonly string[]) =>
  names.flatMap((a, i) => [
    [a],
    ...names.slice(0, i + 1).flatMap((b, j) => [[a, b], ...names.slice(0, j + 1).map((c) => [a, b, c])]),
  ]);

export interface MomentOptions {
  keys: readonly string[];
  /** The keys that hold text. */
  labels: readonly string[];
  source: SourceReader;
  piggyback: Warehouse['piggyback'];
}

export function selectMoments(
  builder: QueryBuilder,
  units: Step,
  metrics: readonly RowMetric[],
  options: MomentOptions,
): Step {
  const { labels, source, piggyback } = options;
  const isOverall = `${COLUMN.view} = ${VIEW.overall}`;
  const extraKeys: Selection = units.columns.includes(ENTRY)
    ? { [COLUMN.day]: selectValueIf(isOverall, `FLOOR(${ENTRY} / ${DAY})`) }
    : {};
  const keys = [...options.keys, COLUMN.status, ...Object.keys(extraKeys)];
  const sums = metrics.flatMap(({ quantile, horizon }, m) => {
    const getColumn = (name: string) => getMetricColumn(m, name);
    const variables =
      (quantile ?? horizon) === undefined ? VARIABLES.filter((name) => units.columns.includes(getColumn(name))) : [];
    // Units that lack a covariate form a separate group, as in `SufficientStatistics`.
    for (const name of variables.filter((each) => each.startsWith('x')))
      extraKeys[getMetricColumn(m, 'lacks', name)] = toIndicator(`${getColumn(name)} IS NULL`);
    return [
      [
        getColumn('n'),
        units.columns.includes(WEIGHT)
          ? `SUM(${applyWeight(toIndicator(`${getColumn('y')} IS NOT NULL`), units)})`
          : `COUNT(${getColumn('y')})`,
      ],
      ...variables.flatMap((name) =>
        ['min', 'max'].map((end) => [getMetricColumn(m, end, name), `${end.toUpperCase()}(${getColumn(name)})`]),
      ),
      ...listProducts(variables).map((factors) => [
        getSumColumn(m, factors),
        `SUM(${applyWeight(factors.map(getColumn).join(' * '), units)})`,
      ]),
    ];
  });
  const { [STATISTIC.unreadable]: unreadable, ...statistics } = aggregateStatistics(units);
  const selection = {
    ...selectColumns(keys),
    [COLUMN.n]: countRows(units),
    [COLUMN.unreadable]: source.describeUnreadable(unreadable),
    ...Object.fromEntries([
      ...labels.map((name) => [
        getRankColumn(name),
        selectValueIf(`${name} IS NOT NULL`, `DENSE_RANK() OVER (ORDER BY ${name})`),
      ]),
      ...Object.entries(piggyback?.aggregates ?? {}).map(([name, aggregate]) => [
        name,
        selectValueIf(isOverall, aggregate),
      ]),
      ...sums,
    ]),
    ...statistics,
  };
  const groupBy = [...new Set([...keys, ...Object.keys(extraKeys)])];
  return builder.add(selection, builder.amend(units, extraKeys).name, { groupBy });
}
