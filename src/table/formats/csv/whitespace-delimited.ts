// Headerless text whose fields are separated by spaces or tabs, such as TREC judgments and runs.
import { isNumeral } from '../../labels.ts';
import { type Chunk, estimateRowCount, type SourceOptions, type TableSource } from '../../source.ts';
import { LineIndex } from '../line-index.ts';
import type { TextWindow } from '../text-decoding.ts';

const splitFirstLines = (text: string) =>
  text
    .split('\n', 20)
    .map((line) => line.trim().split(/\s+/))
    .filter(([first]) => first !== '' && first !== '#');

/** Whether the first line is a row of the expected width. A header would hold no number. */
export function isWhitespaceDelimited(text: string, { columns }: SourceOptions): boolean {
  const [first] = columns ? splitFirstLines(text) : [];
  return first !== undefined && first.length === columns?.length && first.some(isNumeral);
}

const encoder = new TextEncoder();
const allocateBuffers = (length: number) => ({ units: new Uint8Array(length), boundaries: new Int32Array(length + 1) });
const scratchBuffers = allocateBuffers(1 << 15);

/**
 * Alternating field start and end offsets, up to the line break before `end`. Bytes are faster to scan than a string.
 */
function findFieldBoundaries(text: string, end: number) {
  const { units, boundaries } = end > scratchBuffers.units.length ? allocateBuffers(end) : scratchBuffers;
  const { read, written } = encoder.encodeInto(text, units);
  if (read !== written || read < end) for (let at = 0; at < end; at++) units[at] = Math.min(text.charCodeAt(at), 0xff);
  let size = 0;
  // Branchless, since field lengths are unpredictable.
  for (let at = 0, wasInField = 0; at < end; at++) {
    const isInField = (0x20 - units[at]) >>> 31;
    boundaries[size] = at;
    size += isInField ^ wasInField;
    wasInField = isInField;
  }
  return { units, boundaries, size };
}

export function openWhitespaceDelimited(
  window: TextWindow,
  { columns: columnNames = [], parameter, size }: SourceOptions,
): TableSource {
  const lines = new LineIndex(parameter);
  const sample = splitFirstLines(window.text);
  let [row, line] = [0, 0];

  /** Removes the complete lines from the window. Only the requested fields become strings. */
  function extractChunk(columnIndices: number[]): Chunk {
    const text = window.ended ? `${window.text}\n` : window.text;
    const end = text.lastIndexOf('\n') + 1;
    window.text = text.slice(end);
    const { units, boundaries, size } = findFieldBoundaries(text, end);
    const width = columnNames.length;
    /** The index of each row's first boundary. */
    const rowStarts: number[] = [];
    for (let at = 0, boundary = 0; at < end;) {
      line++;
      const isComment = units[at] === 0x23 && units[at + 1] === 0x20;
      const first = boundary;
      at = text.indexOf('\n', at) + 1;
      while (boundary < size && boundaries[boundary] < at) boundary += 2;
      if (boundary === first || isComment) continue;
      lines.record(row, line);
      if (boundary - first !== 2 * width) {
        const message = `has ${(boundary - first) / 2} fields. Each line must have ${width}: ${columnNames.join(', ')}.`;
        throw lines.createError('unreadable', 'ragged_row', row, message);
      }
      rowStarts.push(first);
      row++;
    }
    /** A field that equals the previous row's, as a query id does, reuses its string. */
    function extractColumn(offset: number): string[] {
      const fields = new Array<string>(rowStarts.length);
      for (let i = 0, previousStart = 0, field = ''; i < fields.length; i++) {
        const start = boundaries[rowStarts[i] + offset];
        let unmatchedLength = boundaries[rowStarts[i] + offset + 1] - start;
        if (unmatchedLength === field.length)
          while (
            unmatchedLength > 0 &&
            units[start + unmatchedLength - 1] === units[previousStart + unmatchedLength - 1] &&
            units[start + unmatchedLength - 1] < 0xff
          )
            unmatchedLength--;
        if (unmatchedLength > 0) field = text.slice(start, boundaries[rowStarts[i] + offset + 1]);
        fields[i] = field;
        previousStart = start;
      }
      return fields;
    }
    return { n: rowStarts.length, columns: columnIndices.map((columnIndex) => extractColumn(2 * columnIndex)) };
  }

  return {
    columnNames,
    delimiter: ' ',
    expectedRows: estimateRowCount(window.text.split('\n').length, window.text.length, size),
    sample: (columnIndex) => sample.map((fields) => fields[columnIndex]),
    getLineNumber: (each) => lines.getLine(each),
    async *chunks(columnIndices) {
      yield extractChunk(columnIndices);
      while (!window.ended) {
        await window.fill();
        yield extractChunk(columnIndices);
      }
    },
  };
}
