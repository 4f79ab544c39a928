import { quoteValue } from '../../core/messages.ts';
import { allocateInt32 } from '../../core/resources/arena.ts';
import { createLimitError } from '../../core/resources/limits.ts';
import { unwrapSingleton } from '../source.ts';
import { BufferedDecoder } from './buffered-decoder.ts';
import { formatTimeLabel } from './parsing/dates.ts';

/** A decoder that stores integer codes, with -1 for a missing value. */
export abstract class CodesDecoder extends BufferedDecoder<Int32Array> {
  protected allocate(length: number): Int32Array {
    return allocateInt32(length);
  }

  /** Converts a JavaScript value to its CSV text. */
  protected toText(rawValue: unknown, row: number): string {
    if (typeof rawValue === 'string') return rawValue;
    if (rawValue === null || rawValue === undefined || Number.isNaN(rawValue)) return '';
    if (unwrapSingleton(rawValue) !== rawValue) return this.toText(unwrapSingleton(rawValue), row);
    if (rawValue instanceof Date && !Number.isNaN(rawValue.getTime())) return formatTimeLabel(rawValue);
    if (typeof rawValue === 'object') {
      throw this.location.createError(
        'invalid_cell',
        row,
        `is ${quoteValue(rawValue)}. Each value must be one number, string or boolean.${this.formatPathHint(rawValue)}`,
      );
    }
    if (typeof rawValue === 'number' && Math.abs(rawValue) > Number.MAX_SAFE_INTEGER)
      throw this.createPrecisionLossError(rawValue, row);
    return String(rawValue);
  }

  protected assertTextLength(text: string, row: number): string {
    const { max } = this.context.limits.cellLength;
    if (text.length <= max) return text;
    throw createLimitError('cellLength', text.length, max, this.location.locate(row));
  }

  protected createPrecisionLossError(rawValue: number | string, row: number) {
    if (!Number.isFinite(Number(rawValue)))
      return this.location.createError('not_finite', row, 'is infinite. Send finite numbers.');
    const message = `is ${rawValue}, a number too long to be stored exactly, so distinct values may have merged. Send the column as text.`;
    return this.location.createError('rounded_id', row, message);
  }

  /** A scan cannot reread aggregated rows, so it fails if its interpretation of `NA` turns out to be wrong. */
  protected createAmbiguousMissingError(marker: string, row: number) {
    const message = `is ${quoteValue(marker)}, which is a missing value in a numeric column and a label in a text column, and the rows read with it imply a different type than the whole column. Leave missing values empty, or shuffle the rows.`;
    return this.location.createError('ambiguous_missing', row, message);
  }
}
