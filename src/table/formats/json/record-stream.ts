// Parses records incrementally as their text streams in, so that only the requested values are retained.

import { quoteValue } from '../../../core/messages.ts';
import { isRecord } from '../../../core/objects.ts';
import { createLimitError, type LimitName, type Limits } from '../../../core/resources/limits.ts';
import { estimateRowCount, SAMPLE_ROWS, type SourceOptions, type TableSource } from '../../source.ts';
import { LineIndex } from '../line-index.ts';
import type { TextWindow } from '../text-decoding.ts';
import { countContainers } from './memory-estimate.ts';
import { isDeeperThan, parseJson } from './parser.ts';
import { collectRecordKeys, extractRecordColumn } from './value-source.ts';

/** The columns are the keys in this many initial characters, divided among a request's files. */
const SAMPLE_LENGTH = 1 << 21;

export const getJsonSampleLength = ({ files = 1 }: SourceOptions) => Math.ceil(SAMPLE_LENGTH / files);

/** Removes each complete record from the window, and emits its text and first line number. */
export type RecordSplitter = (onRecord: (text: string, line: number) => void) => void;

export async function openRecordStream(
  window: TextWindow,
  splitRecords: RecordSplitter,
  options: SourceOptions,
): Promise<TableSource> {
  const lines = new LineIndex(options.parameter);
  let row = 0;
  function takeRecords(): unknown[] {
    const records: unknown[] = [];
    splitRecords((text, line) => {
      lines.record(row, line);
      records.push(parseRecord(text, row++, lines, options));
    });
    return records;
  }
  const sampleLength = window.text.length;
  let first = takeRecords();
  while (first.length === 0 && !window.ended) {
    await window.fill(getJsonSampleLength(options) / 8);
    first = takeRecords();
  }
  const columnNames = collectRecordKeys(first, options);
  const retained = first.slice(0, SAMPLE_ROWS);
  return {
    columnNames,
    expectedRows: estimateRowCount(first.length, sampleLength, options.size),
    sample: (columnIndex) => extractRecordColumn(first.length > 0 ? first : retained, columnNames[columnIndex]),
    getLineNumber: (rowIndex) => lines.getLine(rowIndex),
    async *chunks(columnIndices) {
      const extractChunk = (records: unknown[]) => ({
        n: records.length,
        columns: columnIndices.map((columnIndex) => extractRecordColumn(records, columnNames[columnIndex])),
      });
      yield extractChunk(first.splice(0));
      while (!window.ended) {
        await window.fill();
        yield extractChunk(takeRecords());
      }
    },
  };
}

function createRecordError(name: LimitName, limits: Limits, row: number, lines: LineIndex) {
  const { code, message } = createLimitError(name, limits[name].max + 1, limits[name].max);
  return lines.createError('too_large', code, row, `is too large. ${message}`);
}

function parseRecord(text: string, row: number, lines: LineIndex, { limits }: SourceOptions): unknown {
  const maxContainers = limits.recordContainers.max;
  if (text.length > 2 * maxContainers && countContainers(text, maxContainers + 1) > maxContainers)
    throw createRecordError('recordContainers', limits, row, lines);
  let record: unknown;
  try {
    record = parseJson(text);
  } catch {
    // Reported below, like a line that is valid JSON of another kind.
  }
  const maxDepth = limits.nesting.max;
  if (text.length > 2 * maxDepth && countContainers(text, maxDepth + 1) > maxDepth && isDeeperThan(record, maxDepth))
    throw createRecordError('nesting', limits, row, lines);
  if (isRecord(record)) return record;
  const message = `is ${quoteValue(text)}, which is not one JSON object. In JSON Lines write one object per line, and send the file with curl --data-binary, because -d removes line breaks.`;
  throw lines.createError('unreadable', 'invalid_json', row, message);
}

export function createLineSplitter(window: TextWindow): RecordSplitter {
  let line = 0;
  return (onRecord) => {
    const texts = window.text.split('\n');
    window.text = window.ended ? '' : (texts.pop() as string);
    for (const text of texts) {
      line++;
      if (text.trim() !== '') onRecord(text, line);
    }
  };
}
