// Opens a JSON file. A list of records is streamed at any depth; any other shape is parsed in full.

import { createUnreadableError } from '../../../core/problem.ts';
import { assertWithinLimit, createLimitError } from '../../../core/resources/limits.ts';
import { splitDottedPath } from '../../lookup/dotted-paths.ts';
import type { ByteBlocks, SourceOptions, TableSource } from '../../source.ts';
import { TextWindow } from '../text-decoding.ts';
import { findStringEnd, parseJsonInput, recordKeyOrder } from './parser.ts';
import { createLineSplitter, getJsonSampleLength, openRecordStream, type RecordSplitter } from './record-stream.ts';
import { createJsonSource, createRecordsPathError } from './value-source.ts';

export const openJsonLines = (blocks: ByteBlocks, options: SourceOptions) => openJsonFile(blocks, options, true);

export async function openJsonFile(
  blocks: ByteBlocks,
  options: SourceOptions,
  isDeclaredLines = false,
): Promise<TableSource> {
  const window = new TextWindow(blocks, options);
  await window.fill(getJsonSampleLength(options));
  const isList = /^\s*\[\s*\{/.test(window.text);
  // pandas, Spark and Hugging Face write JSON Lines to files called .json.
  const isLines = isDeclaredLines ? !isList : /^\s*\{[^\n]*\}[ \r]*\n\s*\{/.test(window.text);
  if (isLines) return openRecordStream(window, createLineSplitter(window), options);
  if (!window.ended && (isList || options.records !== undefined)) {
    return openRecordStream(
      window,
      createListSplitter(window, isList ? [] : splitDottedPath(options.records ?? ''), options),
      options,
    );
  }
  const [{ parameter }, { max }] = [options, options.limits.jsonFileBytes];
  await window.fillTo(max);
  if (!window.ended) throw createLimitError('jsonFileBytes', Math.max(window.text.length, max + 1), max, { parameter });
  const value = parseJsonInput(window.text, options.limits);
  recordKeyOrder(value, window.text, []);
  return createJsonSource(value, options);
}

/** Its key in its parent and, for a list, the number of containers in it so far. */
interface OpenContainer {
  key: string;
  items?: number;
}

/**
 * Tracks the brackets of a document, and emits the text of each item of the list at `path`. Items are validated when
 * parsed.
 */
function createListSplitter(window: TextWindow, path: string[], options: SourceOptions): RecordSplitter {
  const tokens = /["[\]{}\n]/g;
  const stack: OpenContainer[] = [];
  const targetPath = path.join('.');
  /** Paths to other lists of objects, for the error hint. */
  const otherPaths = new Set<string>();
  const getCurrentPath = () =>
    stack
      .slice(1)
      .map(({ key }) => key)
      .join('.');
  let [lastString, line, listDepth, isFound] = ['', 1, 0, false];

  function openContainer(bracket: string): void {
    const parent = stack.at(-1);
    if (bracket === '{' && parent?.items === 0 && stack.length <= 3 && otherPaths.size < 30)
      otherPaths.add(getCurrentPath());
    const key = parent?.items === undefined ? lastString : String(parent.items++);
    assertWithinLimit(options.limits, 'nesting', stack.push({ key, items: bracket === '[' ? 0 : undefined }));
    if (bracket === '[' && !isFound && stack.length <= path.length + 1 && getCurrentPath() === targetPath)
      [listDepth, isFound] = [stack.length, true];
  }

  return (onRecord) => {
    const { text } = window;
    /** The end of the consumed text, and its line. An incomplete item or string is scanned again. */
    let [consumed, consumedLine, start, depth] = [0, line, 0, 0];
    for (tokens.lastIndex = 0; tokens.test(text);) {
      const at = tokens.lastIndex - 1;
      const token = text[at];
      if (depth === 0 && listDepth > 0 && (token === '"' || token === '[' || /[^\s,]/.test(text.slice(consumed, at)))) {
        onRecord(text.slice(consumed, consumed + 100).replace(/^[\s,]+/, ''), line);
      }
      if (token === '\n') line++;
      else if (token === '"') {
        tokens.lastIndex = findStringEnd(text, at);
        if (tokens.lastIndex === text.length) break;
        if (depth === 0) lastString = text.slice(at + 1, Math.min(tokens.lastIndex - 1, at + 200));
      } else if (token === '{' || token === '[') {
        if (listDepth === 0) openContainer(token);
        else if (depth++ === 0) start = at;
      } else if (depth === 0) {
        listDepth = 0;
        stack.pop();
      } else if (--depth === 0) onRecord(text.slice(start, at + 1), consumedLine);
      if (depth === 0) [consumed, consumedLine] = [tokens.lastIndex, line];
    }
    window.text = text.slice(consumed);
    line = consumedLine;
    if (!window.ended) return;
    if (stack.length > 0)
      throw createUnreadableError('invalid_json', 'The JSON file is truncated. Send the complete file.');
    if (!isFound) throw createRecordsPathError([...otherPaths], options);
  };
}
