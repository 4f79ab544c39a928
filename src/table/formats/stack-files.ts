// Concatenates the rows of several files into one table.

import { formatList } from '../../core/messages.ts';
import { createValidationError } from '../../core/problem.ts';
import { ColumnNameIndex } from '../lookup/column-names.ts';
import type { Chunk, SourceOptions, TableSource } from '../source.ts';
import { withFileName } from '../source-table.ts';
import { openFile, type TableFile } from './open-file.ts';

/**
 * The table has the first file's columns. Those of a later file are matched by name, and one that it lacks has missing
 * values there. Each file is opened when its rows are reached, so only one is held at a time.
 */
export async function stackFiles(files: readonly TableFile[], options: SourceOptions): Promise<TableSource> {
  const openSource = (file: TableFile) =>
    openFile(file, options).catch((error) => Promise.reject(withFileName(error, file.name)));
  const first = await openSource(files[0]);
  const { columnNames, delimiter, hint } = first;

  async function* readChunks(source: TableSource, columnIndices: number[]): AsyncGenerator<Chunk> {
    const names = new ColumnNameIndex(source.columnNames);
    const sourceIndices = columnIndices.map((columnIndex) => {
      const name = columnNames[columnIndex];
      if (source.columnNames[columnIndex] === name) return columnIndex;
      return names.has(name) ? names.getIndex(name, options.parameter) : -1;
    });
    const presentIndices = [...new Set(sourceIndices)].filter((columnIndex) => columnIndex >= 0);
    if (presentIndices.length === 0 && columnIndices.length > 0) {
      const detail = `The columns are ${formatList(source.columnNames)}, but those of the first file are ${formatList(columnNames)}. Give every file the same header.`;
      throw createValidationError('unknown_column', detail, { parameter: options.parameter });
    }
    for await (const { n, columns } of source.chunks(presentIndices)) {
      const getValues = (columnIndex: number) => columns[presentIndices.indexOf(columnIndex)] ?? Array(n).fill(null);
      yield { n, columns: sourceIndices.map(getValues) };
    }
    source.close?.();
  }

  async function* chunks(columnIndices: number[]): AsyncGenerator<Chunk> {
    for (const [index, file] of files.entries()) {
      try {
        yield* readChunks(index === 0 ? first : await openSource(file), columnIndices);
      } catch (error) {
        throw withFileName(error, file.name);
      }
    }
  }
  return { columnNames, delimiter, hint, sample: (columnIndex) => first.sample(columnIndex), chunks };
}
