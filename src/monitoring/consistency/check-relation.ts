// Checks a relation between paired predictions. Consistency is the relation `equal`.
import type { Context } from '../../core/context.ts';
import { toReportedValue } from '../../core/reason.ts';
import type { Label } from '../../table/types.ts';
import type { Dataset, MissingRule, ValueColumn } from '../read-datasets.ts';
import { pairRows } from './pairing.ts';

export interface Relation {
  /** The expected second value, given the first. */
  expect(value: Label): Label;
  /** The direction in which deviations are allowed: 1 above, -1 below, 0 neither. */
  free: -1 | 0 | 1;
}

export const EQUALITY: Relation = { expect: (value) => value, free: 0 };

export interface RelationOptions {
  tolerance: number;
  relative_tolerance?: number;
  max_unmatched_rate: number;
  max_rows: number;
  missing: MissingRule;
}

/** A row that violates the relation, with the column of its largest deviation. */
interface Violation {
  row: number;
  column: number;
  /** Infinite where the values are not both numbers. */
  distance: number;
}

function getValue(column: ValueColumn, row: number): Label | null {
  if (column.kind === 'label') return column.levels[column.codes[row]] ?? null;
  return Number.isNaN(column.values[row]) ? null : column.values[row];
}

const isMissing = (column: ValueColumn, row: number) =>
  column.kind === 'label' ? column.codes[row] < 0 : Number.isNaN(column.values[row]);

/** The top-k violations, with ties broken by row. The buffer is truncated when it reaches twice the capacity. */
class TopViolations {
  #violations: Violation[] = [];
  #minDistance = 0;
  readonly #capacity: number;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  offer(row: number, column: number, distance: number): void {
    if (distance <= this.#minDistance) return;
    if (this.#violations.push({ row, column, distance }) > 2 * this.#capacity) {
      this.#minDistance = this.list().at(-1)?.distance ?? Infinity;
    }
  }

  list(): Violation[] {
    this.#violations.sort((a, b) => (a.distance === b.distance ? a.row - b.row : b.distance - a.distance));
    this.#violations = this.#violations.slice(0, this.#capacity);
    return this.#violations;
  }
}

/** Tolerates a round trip through float32. */
export const DEFAULT_RELATIVE_TOLERANCE = 1e-6;

/** Whether a column holds integers, such as ids, that cannot have been rounded to float32. */
function hasExactIntegers(column: ValueColumn): boolean {
  const values = column.kind === 'number' ? column.values : column.levels.filter((label) => typeof label === 'number');
  let [isLarge, isFloat32] = [false, true];
  for (const value of values) {
    if (Number.isNaN(value)) continue;
    if (!Number.isInteger(value)) return false;
    isLarge ||= Math.abs(value) > 2 ** 24;
    isFloat32 &&= Math.fround(value) === value;
  }
  return !(isLarge && isFloat32);
}

function findViolations(
  a: Dataset,
  b: Dataset,
  partners: Int32Array,
  { expect, free }: Relation,
  options: RelationOptions,
) {
  const relativeTolerances = a.columns.map(
    (column, i) =>
      options.relative_tolerance ??
      (hasExactIntegers(column) && hasExactIntegers(b.columns[i]) ? 0 : DEFAULT_RELATIVE_TOLERANCE),
  );
  const worst = new TopViolations(options.max_rows);
  const found = { n: 0, nDropped: 0, violationCount: 0, largest: -1, relativeTolerances, worst };
  const hasMissingValue = (dataset: Dataset, row: number) => dataset.columns.some((column) => isMissing(column, row));
  for (let row = 0; row < partners.length; row++) {
    const partner = partners[row];
    if (partner < 0) continue;
    if (options.missing === 'drop' && (hasMissingValue(a, row) || hasMissingValue(b, partner))) {
      found.nDropped++;
      continue;
    }
    let maxDistance = 0;
    let worstColumn = 0;
    for (let column = 0; column < a.columns.length; column++) {
      const sourceValue = getValue(a.columns[column], row);
      const expected = sourceValue === null ? null : expect(sourceValue);
      const actual = getValue(b.columns[column], partner);
      let distance = expected === actual ? 0 : Infinity;
      if (typeof expected === 'number' && typeof actual === 'number' && Number.isFinite(expected)) {
        distance = free * (actual - expected) > 0 ? 0 : Math.abs(actual - expected);
        if (distance > found.largest) found.largest = distance;
        if (distance <= options.tolerance + relativeTolerances[column] * Math.abs(expected)) continue;
      }
      if (distance > maxDistance) [maxDistance, worstColumn] = [distance, column];
    }
    found.n++;
    if (maxDistance === 0) continue;
    found.violationCount++;
    worst.offer(row, worstColumn, maxDistance);
  }
  return found;
}

/** A number passes within `tolerance` + `relative_tolerance` x |expected|, as in numpy's `isclose`. */
export function checkRelation([a, b]: Dataset[], relation: Relation, options: RelationOptions, context: Context) {
  const { partners, unmatched, nDropped } = pairRows(a, b, options.max_rows);
  const found = findViolations(a, b, partners, relation, options);
  if (options.relative_tolerance === undefined && found.relativeTolerances.includes(0)) {
    context.assumed.add('relative_tolerance', 0, 'Columns of whole numbers, such as ids or classes, must be equal.');
  }
  const unmatchedCount = unmatched[0].count + unmatched[1].count;
  const unmatchedRate = unmatchedCount === 0 ? 0 : unmatchedCount / (unmatchedCount + found.n + found.nDropped);
  const rate = found.n === 0 ? null : found.violationCount / found.n;
  return {
    n: found.n,
    violationCount: found.violationCount,
    rate,
    unmatched,
    echo: {
      columns: a.names,
      tolerance: options.tolerance,
      relative_tolerance: Math.max(...found.relativeTolerances),
      max_unmatched_rate: options.max_unmatched_rate,
      n_dropped: nDropped + found.nDropped,
      unmatched_rate: unmatchedRate,
    },
    largestDistance:
      found.largest >= 0 ? found.largest : found.n === 0 ? ('no_matched_rows' as const) : ('not_numbers' as const),
    passes: (maxRate: number) => rate !== null && rate <= maxRate && unmatchedRate <= options.max_unmatched_rate,
    worst: found.worst.list().map(({ row, column, distance }) => {
      const first = getValue(a.columns[column], row);
      const second = getValue(b.columns[column], partners[row]);
      const expected = first === null ? null : relation.expect(first);
      return {
        location: { row, id: a.id?.text(a.id.codes[row]), column: a.names?.[column] },
        partner: partners[row],
        first,
        second,
        expected: typeof expected === 'number' && !Number.isFinite(expected) ? null : expected,
        distance: toReportedValue(
          typeof expected === 'number' && typeof second === 'number' ? distance : 'not_numbers',
        ),
      };
    }),
  };
}
