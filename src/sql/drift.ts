// Reduces the two datasets of a drift check to counts of each column's texts and of narrow bins of its numbers.
import { LABEL_PREFIX } from '../monitoring/drift/input/pre-aggregated.ts';
import { ColumnNameIndex } from '../table/lookup/column-names.ts';
import { getScoreRegion, toBinningScale } from './binning/bin-keys.ts';
import { computeBinMean } from './binning/binning-query.ts';
import { type Dialect, formatNumberLiteral } from './dialects.ts';
import { QueryBuilder, type Selection, type Step, selectColumns, toIndicator } from './query-builder.ts';
import { createNotReducibleError, type Reduction, type Warehouse } from './reduction.ts';
import { filterFinite, parseNumber } from './values.ts';

export interface DriftRequest {
  columns?: string[];
  categorical?: string[];
}

interface DriftColumn {
  name: string;
  isCategorical: boolean;
  /** The aliases of its two parts. */
  number: string;
  label: string;
}

const SIDE = 'holdout_side';
/** A bin then has under 0.1% of the rows, the smallest fraction that is tested as one value. */
const MIN_BINS_PER_SD = '1e3';

/** As `parseNumber`, but null where drift reads a category: yes and no, and codes such as 007 or of 16 digits and more. */
function parseQuantity(dialect: Dialect, column: string): string {
  const text = `TRIM(${dialect.text(column)})`;
  const [nativeType] = dialect.nativeNumbers(column);
  const isCategory = dialect.matches(text, '[yYnNtTfF]|[yY][eE][sS]|[nN][oO]|-?0[0-9]+|-?[0-9]{16,}');
  const branches = [
    ...(nativeType ? [`WHEN ${nativeType[0]} THEN ${nativeType[1]}`] : []),
    `WHEN ${dialect.text(column)} LIKE '%.%' THEN ${parseNumber(dialect, column)}`,
    `WHEN ${isCategory} THEN NULL`,
  ];
  return `CASE ${branches.join(' ')} ELSE ${parseNumber(dialect, column)} END`;
}

/** The rows of both datasets. Each value is a number, or else its text, which is parsed by the row reader's rules. */
function addRows(builder: QueryBuilder, { dialect, from }: Warehouse, columns: readonly DriftColumn[]): Step {
  const { identifier, double, text } = dialect;
  const values: Selection = {};
  const parsed: Selection = {};
  for (const { name, isCategorical, number, label } of columns) {
    parsed[`${label}_raw`] = identifier(name);
    parsed[`${number}_parsed`] = isCategorical ? double('NULL') : parseQuantity(dialect, identifier(name));
    values[number] = filterFinite(dialect, `${number}_parsed`);
    values[label] = `CASE WHEN ${values[number]} IS NULL THEN ${text(`${label}_raw`)} END`;
  }
  const datasets = ['reference', 'current'].map((dataset, index) => {
    const { name } = builder.add(parsed, from(dataset), { large: true });
    return `SELECT * FROM ${builder.add({ [SIDE]: `${index}`, ...values }, name, { large: true }).name}`;
  });
  const union = `(${datasets.join(' UNION ALL ')}) AS holdout_sides`;
  return builder.add(selectColumns([SIDE, ...Object.keys(values)]), union, { large: true });
}

export function reduceDrift({ columns: names, categorical = [] }: DriftRequest, warehouse: Warehouse): Reduction {
  const { identifier, string } = warehouse.dialect;
  if (!names) throw createNotReducibleError('columns', "SQL does not know the tables' columns. List them in `columns`");
  const categoricalNames = new ColumnNameIndex(categorical);
  if (!categorical.every((name) => new ColumnNameIndex(names).has(name)))
    throw createNotReducibleError(
      'categorical',
      '`categorical` names a column that `columns` does not. List it in both',
    );
  const columns = names.map((name, index) => ({
    name,
    isCategorical: categoricalNames.has(name),
    number: `holdout_number_${index}`,
    label: `holdout_label_${index}`,
  }));
  const builder = new QueryBuilder(warehouse.dialect);
  const rows = addRows(builder, warehouse, columns);
  const density = `${formatNumberLiteral(warehouse.resolution)} * GREATEST(${MIN_BINS_PER_SD}, SQRT(COUNT(*)) / 2)`;
  const binDensities = columns.map(({ number }) => [
    `${number}_cuts`,
    `${density} / NULLIF(STDDEV_POP(${toBinningScale(number)}), 0)`,
  ]);
  const scales = builder.add(Object.fromEntries(binDensities), rows.name);
  const parts = columns.map(({ name, number, label }) => {
    const fields = {
      column: string(name),
      number: computeBinMean(number),
      label: `${string(LABEL_PREFIX)} || ${label}`,
      is_merged: toIndicator(`MIN(${number}) < MAX(${number})`),
      reference: `SUM(1 - ${SIDE})`,
      current: `SUM(${SIDE})`,
    };
    const groupBy = [
      label,
      getScoreRegion(number),
      `FLOOR(${toBinningScale(number)} * ${number}_cuts)`,
      // Round values, such as sentinels, are not merged with their neighbours.
      `${number} = FLOOR(${number})`,
      `ABS(1e2 * ${number} - ROUND(1e2 * ${number})) < 1e-7`,
    ];
    const selection = Object.entries(fields).map(([field, expression]) => [identifier(field), expression]);
    return builder.add(Object.fromEntries(selection), `${rows.name} CROSS JOIN ${scales.name}`, { groupBy });
  });
  return { sql: builder.stack(parts), parameters: { cells: true, reference: undefined, current: undefined } };
}
