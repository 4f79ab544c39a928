// Reads one metric's arms from aggregate rows.

import { quoteValue } from '../../../core/messages.ts';
import { createValidationError } from '../../../core/problem.ts';
import { gatherRows } from '../../../math/arrays.ts';
import { Moments } from '../../../statistics/moments.ts';
import { estimateQuantile } from '../../../statistics/tests/two-sample/two-quantiles.ts';
import { SufficientStatistics, X } from '../../aggregation/sufficient-statistics.ts';
import { createOverflowError } from '../../errors.ts';
import type { Arms } from '../../experiment.ts';
import type { RowMetric } from '../../specification/metric-request.ts';
import { COLUMN, getMetricColumn, getSumColumn, VARIABLES } from './columns.ts';

/** The numeric columns by name. An absent column is undefined, and a null value is NaN. */
export type NumericColumns = ReadonlyMap<string, Float64Array>;

/** Indices of aggregate rows, by variant. */
export type RowsByVariant = readonly (readonly number[])[];

/** The relative rounding error of a sum per square root of its term count, with a margin of three digits. */
const SUM_TOLERANCE = 1e-13;

function readMoments(numbers: NumericColumns, row: number, metric: RowMetric, m: number, names: readonly string[]) {
  const getValue = (column: string) => numbers.get(column)?.[row] ?? NaN;
  const n = getValue(getMetricColumn(m, 'n'));
  const minima = names.map((name) => getValue(getMetricColumn(m, 'min', name)));
  const varies = names.map((name, i) => minima[i] < getValue(getMetricColumn(m, 'max', name)));
  const sum = (...indices: number[]) =>
    getValue(
      getSumColumn(
        m,
        indices.map((index) => names[index]),
      ),
    );
  const means = names.map((_, i) => (varies[i] ? sum(i) / n : Number.isNaN(minima[i]) ? 1 : minima[i]));
  const sumCentralPair = (i: number, j: number) => (varies[i] && varies[j] ? sum(i, j) - n * means[i] * means[j] : 0);
  const tolerance = SUM_TOLERANCE * Math.sqrt(n);
  for (const i of names.keys()) {
    if (!varies[i] || sumCentralPair(i, i) > tolerance * sum(i, i)) continue;
    if (!Number.isFinite(sumCentralPair(i, i))) throw createOverflowError(metric.parameter);
    const detail = `The values of ${quoteValue(metric.name)} vary too little relative to their magnitude to be represented by sums. Subtract a constant from them in the query.`;
    throw createValidationError('not_reducible', detail, { parameter: metric.parameter });
  }
  const sumCentralTriple = (i: number, j: number, k: number) => {
    if (!(varies[i] && varies[j] && varies[k])) return 0;
    const scale = Math.sqrt((sumCentralPair(i, i) * sumCentralPair(j, j) * sumCentralPair(k, k)) / n);
    // Third moments lose precision sooner; the skewness is then unknown.
    if (tolerance * Math.abs(sum(i, j, k)) > 10 * scale) return NaN;
    return (
      sum(i, j, k) -
      means[i] * sumCentralPair(j, k) -
      means[j] * sumCentralPair(i, k) -
      means[k] * sumCentralPair(i, j) -
      n * means[i] * means[j] * means[k]
    );
  };
  const covariateMask = minima.slice(X).reduce((bits, value, k) => bits + (Number.isNaN(value) ? 0 : 1 << k), 0);
  return { moments: Moments.fromProducts(n, means, sumCentralPair, sumCentralTriple), known: covariateMask };
}

/** Whether every value of metric `m` in `rows` is 0 or 1. In [0, 1], only the endpoints equal their squares. */
export function isZeroOrOne(numbers: NumericColumns, rows: readonly number[], m: number): boolean {
  const columns = [
    getSumColumn(m, ['y']),
    getSumColumn(m, ['y', 'y']),
    getMetricColumn(m, 'min', 'y'),
    getMetricColumn(m, 'max', 'y'),
  ];
  return rows.every((row) => {
    const [sum, squares, min, max] = columns.map((column) => numbers.get(column)?.[row] ?? NaN);
    return Number.isNaN(sum) || (min >= 0 && max <= 1 && sum === squares);
  });
}

export function readMomentArms(
  numbers: NumericColumns,
  byVariant: RowsByVariant,
  metric: RowMetric,
  m: number,
  isBinary: boolean,
): Arms {
  const names = VARIABLES.slice(0, VARIABLES.findLastIndex((name) => numbers.has(getSumColumn(m, [name]))) + 1);
  const sizes = numbers.get(getMetricColumn(m, 'n')) as Float64Array;
  const arms = byVariant.map((rows) => {
    const statistics = new SufficientStatistics();
    for (const row of rows.filter((each) => sizes[each] > 0)) {
      const { moments, known: covariateMask } = readMoments(numbers, row, metric, m, names);
      statistics.addSummary(moments, covariateMask);
    }
    return statistics;
  });
  const isProportion = names.length === 1 && !metric.winsorize && isBinary;
  return { type: metric.denominator !== undefined ? 'ratio' : isProportion ? 'proportion' : 'mean', arms };
}

export function readQuantileArms(
  numbers: NumericColumns,
  values: RowsByVariant,
  ranks: RowsByVariant,
  level: number,
): Arms {
  const column = (name: string) => numbers.get(name) as Float64Array;
  const arms = values.map((members, variant) => {
    if (members.length === 0) return undefined;
    const units = Int32Array.from(ranks[variant]);
    const gatherColumn = (name: string) => gatherRows(column(name), units);
    const rankCounts =
      units.length > 0
        ? {
            rows: gatherColumn(COLUMN.rows),
            below: gatherColumn(COLUMN.below),
            upTo: gatherColumn(COLUMN.upTo),
            counts: gatherColumn(COLUMN.n),
          }
        : undefined;
    return estimateQuantile(
      Int32Array.from(members),
      { values: column(COLUMN.value), counts: column(COLUMN.n), ranks: rankCounts },
      level,
    );
  });
  return { type: 'quantile', level, arms };
}
