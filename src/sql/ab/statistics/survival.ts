// The part `survival`: the terms of `estimateKaplanMeier` for every retention metric, for any number of distinct
// durations.
import { COLUMN, getMetricColumn, SURVIVAL_COLUMN } from '../../../ab/input/pre-aggregated/columns.ts';
import { formatNumberLiteral } from '../../dialects.ts';
import { formatPartitionBy, type QueryBuilder, type Step, selectColumns } from '../../query-builder.ts';
import {
  applyWeight,
  countRows,
  filterColumns,
  IS_INCLUDED,
  repeatRows,
  SLOT,
  selectByKey,
  selectValueIf,
  WEIGHT,
} from '../grouping.ts';

const [DURATION, EVENT, IS_POOLED] = ['holdout_duration', 'holdout_event', 'holdout_is_pooled'];
const [ENDED, REMOVED, AT_RISK] = ['holdout_ended', 'holdout_removed', 'holdout_at_risk'];

/** `horizons` are by metric index. With `strata`, there is a row for each stratum, and one with null for all of them. */
export function selectSurvival(
  builder: QueryBuilder,
  units: Step,
  horizons: ReadonlyMap<number, number>,
  populationKeys: readonly string[],
  strata: readonly string[],
): Step {
  const selectByMetric = (getValue: (m: number, horizon: string) => string) =>
    selectByKey(
      SLOT,
      Array.from(horizons, ([m, horizon]) => [m, getValue(m, formatNumberLiteral(horizon))] as const),
    );
  const isBeforeHorizon = (m: number, horizon: string) =>
    `${getMetricColumn(m, 'y')} < ${horizon} OR ${getMetricColumn(m, 'y')} = ${horizon} AND ${getMetricColumn(m, 'd')} = 1`;
  const pooling = builder.addIntegers(IS_POOLED, strata.length > 0 ? [0, 1] : [1]);
  const durations = builder.add(
    {
      ...selectColumns([...populationKeys, SLOT, ...filterColumns(units, [WEIGHT])]),
      ...Object.fromEntries(strata.map((name) => [name, selectValueIf(`${IS_POOLED} = 0`, name)])),
      // Null for a unit that outlasts the horizon.
      [DURATION]: selectByMetric((m, horizon) => selectValueIf(isBeforeHorizon(m, horizon), getMetricColumn(m, 'y'))),
      [EVENT]: selectByMetric((m) => getMetricColumn(m, 'd')),
    },
    `${repeatRows(builder, units, SLOT, [...horizons.keys()])} CROSS JOIN ${pooling.name}`,
    { where: `${IS_INCLUDED} AND ${selectByMetric((m) => getMetricColumn(m, 'y'))} IS NOT NULL`, large: true },
  );
  const keys = [...populationKeys, ...strata, SLOT];
  const riskSets = builder.add(
    {
      ...selectColumns([...keys, DURATION]),
      [ENDED]: builder.dialect.double(`SUM(${applyWeight(EVENT, durations)})`),
      [REMOVED]: countRows(durations),
      [AT_RISK]: `SUM(${countRows(durations)}) OVER (${formatPartitionBy(keys)} ORDER BY ${DURATION} DESC NULLS FIRST ROWS UNBOUNDED PRECEDING)`,
    },
    durations.name,
    { groupBy: [...keys, DURATION] },
  );
  const computeSum = (condition: string, term: string) => `SUM(CASE WHEN ${condition} THEN ${term} ELSE 0 END)`;
  const isEarly = `${DURATION} IS NOT NULL`;
  const hasSurvivors = `${isEarly} AND ${ENDED} < ${AT_RISK}`;
  const product = `EXP(${computeSum(hasSurvivors, `LN(1 - ${ENDED} / ${AT_RISK})`)})`;
  return builder.add(
    {
      ...selectColumns(keys.slice(0, -1)),
      [COLUMN.metric]: SLOT,
      [COLUMN.n]: `SUM(${REMOVED})`,
      [SURVIVAL_COLUMN.share]: `CASE WHEN ${computeSum(`${isEarly} AND ${ENDED} = ${AT_RISK}`, '1')} > 0 THEN 0 ELSE ${product} END`,
      [SURVIVAL_COLUMN.greenwood]: computeSum(hasSurvivors, `${ENDED} / ${AT_RISK} / (${AT_RISK} - ${ENDED})`),
      [SURVIVAL_COLUMN.survivorCount]: computeSum(`${DURATION} IS NULL`, REMOVED),
      [SURVIVAL_COLUMN.eventCount]: computeSum(isEarly, ENDED),
      [SURVIVAL_COLUMN.censoredCount]: computeSum(isEarly, `${REMOVED} - ${ENDED}`),
    },
    riskSets.name,
    { groupBy: keys },
  );
}
