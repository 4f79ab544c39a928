// The one definition of an id column. It depends on values only, never on the name.
import { isMissingMarker } from '../../table/labels.ts';

/**
 * A fraction or a timestamp, in a syntax that SQL engines share. A number with more than six digits before the point is
 * not a fraction: analytics clients write their ids that way.
 */
const MEASUREMENT_PATTERN =
  '^([-+]?[0-9]{0,6}[.,][0-9]*[1-9][0-9]*([eE][-+]?[0-9]+)?%?|[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4}[T ][0-9]{1,2}:[0-9]{2}.*)$';

const MEASUREMENT = new RegExp(MEASUREMENT_PATTERN);
const INTEGER = /^-?(0|[1-9]\d*)$/;
const MIN_ID_COUNT = 20;
const MIN_DISTINCT_FRACTION = 0.9;
const MIN_EXPECTED_COLLISIONS = 5;
const MIN_LONG_ID = 1e8;

export const isMeasurement = (text: string): boolean => MEASUREMENT.test(text);

/** The text under which equal values compare equal: trimmed, with `7.0` as `7`. Undefined if missing or nested. */
export function normalizeValue(value: unknown): string | undefined {
  if (value instanceof Date) return value.toJSON()?.replace('T00:00:00.000Z', '');
  if (value === undefined || typeof value === 'object') return undefined;
  const text = String(value).trim();
  if (text === '' || (text.length <= 4 && isMissingMarker(text))) return undefined;
  return text.endsWith('.0') && INTEGER.test(text.slice(0, -2)) ? text.slice(0, -2) : text;
}

export interface ValueSummary {
  /** Rows that are not missing. */
  valueCount: number;
  distinctCount: number;
  /** `measurement` if any value matches MEASUREMENT_PATTERN, `integer` if all are integers. */
  kind: 'integer' | 'measurement' | 'text';
  /** Set for an `integer` column. */
  minimum?: number;
  maximum?: number;
}

export function summarizeValues(values: Iterable<unknown>): ValueSummary {
  const distinctValues = new Set<string>();
  let valueCount = 0;
  for (const value of values) {
    const text = normalizeValue(value);
    if (text === undefined) continue;
    valueCount++;
    distinctValues.add(text);
  }
  const counts = { valueCount, distinctCount: distinctValues.size };
  if (distinctValues.values().some(isMeasurement)) return { ...counts, kind: 'measurement' };
  if (!distinctValues.values().every((text) => INTEGER.test(text))) return { ...counts, kind: 'text' };
  const minimum = distinctValues.values().reduce((smallest, text) => Math.min(smallest, Number(text)), Infinity);
  const maximum = distinctValues.values().reduce((largest, text) => Math.max(largest, Number(text)), -Infinity);
  return { ...counts, kind: 'integer', minimum, maximum };
}

/**
 * Whether a column gives (nearly) every row a value of its own. Integers such as incomes can be distinct by chance, so
 * they are ids only if they are too densely packed for chance (the birthday bound), or all have one length of 9 digits or more.
 */
export function isIdColumn({ valueCount, distinctCount, kind, minimum = 0, maximum = 0 }: ValueSummary): boolean {
  if (kind === 'measurement' || distinctCount < MIN_ID_COUNT) return false;
  if (distinctCount < MIN_DISTINCT_FRACTION * valueCount) return false;
  if (kind === 'text') return true;
  if (minimum >= MIN_LONG_ID && BigInt(minimum).toString().length === BigInt(maximum).toString().length) return true;
  const range = maximum - minimum + 1;
  const expectedCollisions = valueCount + range * Math.expm1(-valueCount / range);
  return expectedCollisions >= MIN_EXPECTED_COLLISIONS && valueCount - distinctCount <= expectedCollisions / 4;
}
