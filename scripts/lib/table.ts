import { createContext } from '../../src/core/context.ts';
import { limits } from '../../src/core/resources/limits.ts';
import { createJsonSource } from '../../src/table/formats/json/value-source.ts';
import { SourceTable } from '../../src/table/source-table.ts';
import type { Table } from '../../src/table/types.ts';

/** A table from any JSON shape, for calling an operation without HTTP. */
export function createTableFromJson(data?: unknown): Table {
  const options = { ...createContext(limits), parameter: 'data', valueFormat: {} };
  return new SourceTable({ ...options, source: createJsonSource(data, options) });
}
