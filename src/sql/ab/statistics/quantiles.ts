// The parts `values` and `ranks`, for all quantile metrics of a step at once.
import { COLUMN, getMetricColumn } from '../../../ab/input/pre-aggregated/columns.ts';
import { computeBinMean } from '../../binning/binning-query.ts';
import { formatNumberLiteral } from '../../dialects.ts';
import { type QueryBuilder, type Step, selectColumns, toIndicator } from '../../query-builder.ts';
import { applyWeight, countRows, SLOT, selectByKey } from '../grouping.ts';
import { interpolateQuantile, RUNNING_COUNT, rankValues, TOTAL_COUNT, unpivotValues } from './ordered-values.ts';

const { value: VALUE, n: N } = COLUMN;
const QUANTILE = 'holdout_quantile';

/** Bins for each unit of ln(1 + z), where z is a rank's distance from the quantile's in standard errors. */
const BINS_PER_LOG_UNIT = 100;

export interface QuantileOptions {
  /** The level of each quantile metric, by its index. */
  levels: ReadonlyMap<number, number>;
  /** The columns that identify a variant of a population, and those of them that are segments and may be null. */
  keys: readonly string[];
  segments: readonly string[];
  /** The columns of the unit's id, if the rows are clustered. */
  unit: readonly string[];
  resolution: number;
}

/**
 * Only ranks near the quantile's bound it, so bins widen with the distance, and a group has under 2,000 of them. With
 * `unit`, `ranks` counts the units by how many of their rows lie below the quantile.
 */
export function selectQuantileParts(
  builder: QueryBuilder,
  step: Step,
  options: QuantileOptions,
): { values: Step; ranks?: Step } {
  const { levels, segments, unit, resolution } = options;
  const keys = [...options.keys, SLOT];
  const output = { ...selectColumns(options.keys), [COLUMN.metric]: SLOT };
  const variables = new Map(Array.from(levels.keys(), (m) => [m, getMetricColumn(m, 'y')]));
  const rows = unpivotValues(builder, step, variables, [...options.keys, ...unit]);
  const ranked = rankValues(builder, rows, keys);
  const level = selectByKey(
    SLOT,
    Array.from(levels, ([m, value]) => [m, formatNumberLiteral(value)] as const),
  );
  const computeBin = (rank: string) => {
    const z = `(${rank} - ${level} * ${TOTAL_COUNT}) / SQRT(${level} * (1 - ${level}) * ${TOTAL_COUNT})`;
    return `SIGN(${z}) * CEIL(${formatNumberLiteral(BINS_PER_LOG_UNIT * resolution)} * LN(1 + ABS(${z})))`;
  };
  // A value that many rows share spans several bins, and so has a result row to itself.
  const bins = { holdout_first: computeBin(`${RUNNING_COUNT} - ${N}`), holdout_last: computeBin(RUNNING_COUNT) };
  const values = builder.add(
    { ...output, [VALUE]: computeBinMean(VALUE, N), [N]: `SUM(${N})` },
    builder.amend(ranked, bins).name,
    {
      groupBy: [...keys, ...Object.keys(bins)],
    },
  );
  if (unit.length === 0) return { values };

  const quantiles = builder.add({ ...selectColumns(keys), [QUANTILE]: interpolateQuantile(level) }, ranked.name, {
    groupBy: keys,
  });
  // A label is never the empty string, which therefore stands for null in the join.
  const getKey = ({ name }: Step, key: string) =>
    segments.includes(key) ? `COALESCE(${name}.${key}, '')` : `${name}.${key}`;
  const condition = keys.map((key) => `${getKey(rows, key)} = ${getKey(quantiles, key)}`).join(' AND ');
  const joined = builder.amend(rows, selectColumns([QUANTILE]), ` JOIN ${quantiles.name} ON ${condition}`);
  const count = (comparison: string) => `SUM(${applyWeight(toIndicator(`${VALUE} ${comparison} ${QUANTILE}`), rows)})`;
  const sizes = { [COLUMN.rows]: countRows(rows), [COLUMN.below]: count('<'), [COLUMN.upTo]: count('<=') };
  const units = builder.add({ ...output, ...sizes }, joined.name, { groupBy: [...keys, ...unit] });
  return {
    values,
    ranks: builder.add({ ...selectColumns(units.columns), [N]: 'COUNT(*)' }, units.name, { groupBy: units.columns }),
  };
}
