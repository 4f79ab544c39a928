// Plain data about a table, which the row reader and SQL both produce.
import type { NumericProfile } from '../../table/decoding/total-row.ts';

/** The distinct values of a column that occur in exactly `rowCount` rows each. */
export interface ValueFrequency {
  rowCount: number;
  valueCount: number;
  /** How many of those values have the same key in all their rows. */
  nestedCount: number;
}

export interface KeyFrequency {
  /** Rows with this key and a value in the column. */
  rowCount: number;
  /** Distinct values that occur with this key only. */
  nestedCount: number;
}

/**
 * How the values of an unread column relate to the key: the variant of an A/B test, or the truth of predictions.
 * It may describe a sample of the distinct values, each with all its rows.
 */
export interface UnreadColumnProfile {
  name: string;
  /** Some value is a fraction or a timestamp, so the column identifies nothing. */
  isMeasurement: boolean;
  /** The values are numbers, and the key is a threshold or a monotone function of them. */
  isKeyThreshold: boolean;
  /** The values are numbers with a smooth histogram, which lies elsewhere for each key: an outcome, not an id. */
  isShiftedQuantity: boolean;
  frequencies: ValueFrequency[];
  keys: KeyFrequency[];
}

/** An engine omits the parts that it cannot compute. */
export interface TableProfile {
  unreadColumns?: UnreadColumnProfile[];
  /** Profiles of the numeric columns that the request reads. */
  numericColumns?: NumericProfile[];
  /** Unread columns that hold the group sizes of a GROUP BY over the others. */
  groupSizeColumns?: string[];
  /** Unread columns that hold the sample sizes of a table of totals by variant. */
  sampleSizeColumns?: string[];
}
