// Finds the column that joins events to exposures, from the first rows of both tables and never from its name.
import { isMeasurement, normalizeValue } from '../../../diagnostics/profiling/id-column.ts';
import type { Table } from '../../../table/types.ts';

export type SampledTable = Pick<Table, 'columnNames' | 'has' | 'sample' | 'findDateColumns'>;

/** A unit has one variant, except for a few crossovers. A category has several. */
const MAX_CROSSOVER_FRACTION = 0.2;
/** A column with a tenth of another's distinct values is coarser than the unit. */
const MIN_RELATIVE_CARDINALITY = 0.1;

type Values = (string | undefined)[];

interface ColumnSample {
  name: string;
  values: Values;
  valueCount: number;
  distinctCount: number;
  /** Integers that increase or decrease by 1 from row to row. */
  isRowNumber: boolean;
  /** Strictly monotone integers, such as row numbers after a filter. */
  isSerial: boolean;
}

/** Undefined for a column that cannot hold ids: one that is empty, or has fractions or dates. */
function sampleColumn(table: SampledTable, name: string, dateColumns: readonly string[]): ColumnSample | undefined {
  const values = table.sample(name).map(normalizeValue);
  const present = values.filter((value) => value !== undefined);
  if (present.length === 0 || present.some(isMeasurement) || dateColumns.includes(name)) return undefined;
  const steps = present.slice(1).map((value, index) => Number(value) - Number(present[index]));
  const isSerial = steps.length > 0 && (steps.every((step) => step > 0) || steps.every((step) => step < 0));
  return {
    name,
    values,
    valueCount: present.length,
    distinctCount: new Set(present).size,
    isRowNumber: isSerial && steps.every((step) => Math.abs(step) === 1),
    isSerial,
  };
}

/** The fraction of rows whose value first occurred with another variant. */
function computeCrossoverFraction({ values, valueCount }: ColumnSample, variants: Values): number {
  const firstVariants = new Map<string, string | undefined>();
  const isCrossover = (value: string | undefined, row: number) =>
    value !== undefined && firstVariants.getOrInsert(value, variants[row]) !== variants[row];
  return values.filter(isCrossover).length / valueCount;
}

/**
 * `choices` are the columns of both tables that may hold the unit's id, the likeliest first. `key` is the first of them, if the
 * values rule out every other. `variant` is the column of the exposures that holds the variants; `excluded` are columns
 * that have another role, such as the times.
 */
export function findJoinKey(
  tables: { exposures: SampledTable; events: SampledTable },
  variant: string | undefined,
  excluded: readonly string[] = [],
): { key?: string; choices: string[] } {
  const [exposureColumns, eventColumns] = [tables.exposures, tables.events].map((table) => {
    const dateColumns = table.findDateColumns();
    const names = table.columnNames.filter((name) => name !== variant && !excluded.includes(name));
    return names.flatMap((name) => sampleColumn(table, name, dateColumns) ?? []);
  });
  const variants = variant === undefined ? [] : tables.exposures.sample(variant).map(normalizeValue);
  const variantCount = new Set(variants).size;
  const mayBeUnit = (column: ColumnSample) => computeCrossoverFraction(column, variants) <= MAX_CROSSOVER_FRACTION;
  const isFineGrained = (column: ColumnSample) =>
    column.distinctCount > column.valueCount / 2 || (variantCount > 1 && column.distinctCount > 2 * variantCount);

  const shared = exposureColumns.flatMap((exposure) => {
    const event = tables.events.has(exposure.name) && sampleColumn(tables.events, exposure.name, []);
    if (!event) return [];
    const isRowNumber = exposure.isRowNumber && event.isRowNumber;
    // An id that repeats among the events is not the events' own key.
    const rank = 2 * +(exposure.isSerial && event.isSerial) + +(event.distinctCount === event.valueCount);
    return { ...exposure, isRowNumber, rank, eventValues: event.values };
  });
  const maxDistinctCount = Math.max(0, ...shared.map((column) => (column.isSerial ? 0 : column.distinctCount)));
  const plausible = shared.filter(
    (column) => mayBeUnit(column) && column.distinctCount >= MIN_RELATIVE_CARDINALITY * maxDistinctCount,
  );
  plausible.sort(
    (a, b) => +isFineGrained(b) - +isFineGrained(a) || a.rank - b.rank || b.distinctCount - a.distinctCount,
  );
  const choices = (plausible.length > 0 ? plausible : shared).map(({ name }) => name);

  // Two tables that number their rows share those numbers by accident, unless their rows agree in another column too.
  const isAccidental = (column: (typeof shared)[number]) =>
    column.isRowNumber &&
    plausible.some(
      (other) =>
        other !== column && isFineGrained(other) && other.values.some((value, row) => value !== other.eventValues[row]),
    );
  const [key, otherKey] = plausible.filter((column) => !isAccidental(column));
  if (!key || otherKey) return { choices };
  // The unit's id may also have a different name in each table.
  const hasUnsharedIds =
    exposureColumns.some((column) => !tables.events.has(column.name) && mayBeUnit(column) && isFineGrained(column)) &&
    eventColumns.some((column) => !tables.exposures.has(column.name) && isFineGrained(column));
  const isProven = key.rank < 2 ? isFineGrained(key) || shared.length === 1 : !hasUnsharedIds;
  if (isProven) return { key: key.name, choices };
  return { choices: key.isRowNumber ? [] : choices };
}
