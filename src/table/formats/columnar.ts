// Shared by the Parquet and Arrow readers.
import { Buffer, isUtf8 } from 'node:buffer';
import { truncateText } from '../../core/messages.ts';
import { createUnreadableError, Problem } from '../../core/problem.ts';
import { runOutsideArena } from '../../core/resources/arena.ts';
import { createLimitError, type Limits } from '../../core/resources/limits.ts';
import type { Chunk, ColumnPredicate, RawValues, TableSource } from '../source.ts';

/** Consecutive values of one column, which are decoded one slice at a time. */
export interface Page {
  length: number;
  slice(start: number, end: number): RawValues;
}

/** Reports a column's decoded size before it is allocated, with its row count if known. */
export type ReserveBytes = (bytes: number, rows?: number) => void;

export type PageReader = (reserve: ReserveBytes) => Iterator<Page>;

export interface ColumnarFile {
  format: 'Parquet' | 'Arrow';
  rowCount: number;
  columns: { name: string; pages: PageReader; isLocalTime?: boolean; getExtremes?(): RawValues }[];
  /** Explains how to write the file with at most `rows` rows per row group or batch. */
  formatHint(rows: number): string;
}

const VALUES_PER_CHUNK = 1 << 14;
/** The approximate size of a decoded string, excluding its characters. */
export const STRING_OVERHEAD_BYTES = 48;

export function createColumnarSource(
  { format, rowCount, columns, formatHint }: ColumnarFile,
  limits: Limits,
): TableSource {
  if (!(rowCount >= 0)) throw new Error('it has no row count');
  function* chunks(columnIndices: number[], isNeeded?: ColumnPredicate): Generator<Chunk> {
    const { max } = limits.decodedBytes;
    const reservedBytes = columnIndices.map(() => 0);
    let total = 0;
    const createReserver =
      (j: number): ReserveBytes =>
      (bytes, pageRows = bytes) => {
        total += bytes - reservedBytes[j];
        reservedBytes[j] = bytes;
        if (bytes >= 0 && total <= max) return;
        // Allow for values twice this size, and at least 400 bytes.
        const valueBytes = Math.max(400, (2 * bytes) / pageRows || 0);
        const rows = 10 ** Math.max(1, Math.floor(Math.log10(max / (valueBytes * columnIndices.length))));
        // A corrupt header can declare a negative size, which leaves no total to report.
        throw createLimitError('decodedBytes', total > max ? total : max + 1, max, { hint: formatHint(rows) });
      };
    try {
      yield* alignPages(
        columnIndices.map((columnIndex, j) => columns[columnIndex].pages(createReserver(j))),
        rowCount,
        (index) => isNeeded?.(columnIndices[index]) !== false,
      );
    } catch (error) {
      throw createCorruptFileError(format, error);
    }
  }
  let isClosed = false;
  /** An unreadable column has an empty sample, and is rejected only when it is requested. */
  function sample(columnIndex: number): RawValues {
    if (isClosed)
      throw new Error(`Column ${columnIndex} is sampled after the table was read and its bytes were freed.`);
    try {
      return runOutsideArena(() => chunks([columnIndex]).next().value?.columns[0] ?? []);
    } catch {
      return [];
    }
  }
  const close = () => {
    isClosed = true;
  };
  return {
    columnNames: columns.map(({ name }) => name),
    rowCount,
    columnar: true,
    isLocalTime: (columnIndex) => columns[columnIndex].isLocalTime === true,
    getExtremes: (columnIndex) => columns[columnIndex].getExtremes?.() ?? [],
    sample,
    chunks,
    close,
  };
}

/** Aligns columns whose pages end at different rows. Only one page per column is retained. */
export function* alignPages(
  columns: Iterator<Page>[],
  rowCount: number,
  isNeeded = (_index: number) => true,
): Generator<Chunk> {
  const cursors = columns.map((pages) => ({ pages, page: [] as Page, at: 0 }));
  const maxRows = columns.length === 0 ? rowCount : Math.max(256, Math.floor(VALUES_PER_CHUNK / columns.length));
  for (let row = 0; row < rowCount;) {
    let n = Math.min(maxRows, rowCount - row);
    const areNeeded = cursors.map((_, index) => isNeeded(index));
    for (const [index, cursor] of cursors.entries()) {
      if (!areNeeded[index]) continue;
      while (cursor.at >= cursor.page.length) {
        const { done, value } = cursor.pages.next();
        if (done) throw new Error('a column ends early');
        cursor.page = value;
        cursor.at = 0;
      }
      n = Math.min(n, cursor.page.length - cursor.at);
    }
    const rawValues = cursors.map((cursor, index) => {
      if (!areNeeded[index]) return [];
      const values = convertSafeBigInts(cursor.page.slice(cursor.at, cursor.at + n));
      if (values.length !== n) throw new Error('a column ends early');
      return values;
    });
    yield { n, columns: rawValues };
    for (const cursor of cursors) cursor.at += n;
    row += n;
  }
}

/** Converts 64-bit integers to doubles if all are exact, because reading a bigint allocates. */
export function convertSafeBigInts<Other extends RawValues>(rawValues: Other): Other | Float64Array {
  if (!(rawValues instanceof BigInt64Array)) return rawValues;
  const words = new Int32Array(rawValues.buffer, rawValues.byteOffset, 2 * rawValues.length);
  const numbers = new Float64Array(rawValues.length);
  for (let i = 0; i < numbers.length; i++) {
    const high = words[2 * i + 1];
    if (high >= 2 ** 21 || high <= -(2 ** 21)) return rawValues;
    numbers[i] = high * 2 ** 32 + (words[2 * i] >>> 0);
  }
  return numbers;
}

/**
 * Decodes bytes as UTF-8 if valid, else as a UUID if there are 16, else as hexadecimal. Lossy decoding would merge ids.
 */
export function decodeBinaryValue(bytes: Uint8Array, isUuid = false): string {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (!isUuid && isUtf8(buffer)) return buffer.toString();
  const hex = buffer.toString('hex');
  return bytes.length === 16 ? hex.replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-') : `\\x${hex}`;
}

/** Converts any error from a format's library to an invalid-file error. */
export function createCorruptFileError(format: ColumnarFile['format'], error: unknown): Problem {
  if (error instanceof Problem) return error;
  const detail = `The table is not a complete, valid ${format} file (${truncateText((error as Error).message)}). Check the Content-Type, and send the file with curl --data-binary, because -d modifies it.`;
  return createUnreadableError(format === 'Parquet' ? 'invalid_parquet' : 'invalid_arrow', detail);
}
