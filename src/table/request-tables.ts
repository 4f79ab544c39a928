// The tables of one request, from files or JSON.

import { Assumptions } from '../core/assumptions.ts';
import { quoteValue } from '../core/messages.ts';
import { createInvalidParameterError, Problem } from '../core/problem.ts';
import type { Limits } from '../core/resources/limits.ts';
import { getFileStem } from './formats/file-stem.ts';
import { createJsonSource } from './formats/json/value-source.ts';
import { openFile, type TableFile } from './formats/open-file.ts';
import type { HeaderlessColumns, SourceOptions, TableSource, ValueFormat } from './source.ts';
import { SourceTable, withFileName } from './source-table.ts';
import type { NamedTable, Table } from './types.ts';

export type TableSettings = Pick<SourceOptions, 'records' | 'sheet' | 'quoting' | 'headerRow' | 'repeatedHeaders'> & {
  valueFormat: ValueFormat;
};

export class RequestTables {
  readonly assumed = new Assumptions();
  readonly #files: Map<string, TableFile[]>;
  readonly #settings: TableSettings;
  readonly #limits: Limits;
  readonly #opened = new Map<string, { name: string; table: SourceTable }[]>();

  constructor(files: Map<string, TableFile[]>, settings: TableSettings, limits: Limits) {
    this.#files = files;
    this.#settings = settings;
    this.#limits = limits;
  }

  /** Opens the files of `parameter`, or else the table in `json`, which has no columns if `json` is undefined. */
  async openAll(parameter: string, json: unknown, headerlessColumns?: HeaderlessColumns): Promise<NamedTable[]> {
    const cached = this.#opened.get(parameter);
    if (cached) return cached;
    const files = this.#files.get(parameter) ?? [];
    const options = { ...this.#getSourceOptions(parameter), ...headerlessColumns };
    const tables =
      files.length > 0
        ? []
        : [{ name: parameter, table: this.#createTable(createJsonSource(json, options), parameter) }];
    for (const file of files) {
      const name = file.name?.replace(/^.*[\\/]/, '') || parameter;
      const fileName = options.files > 1 ? name : undefined;
      const source = await openFile(file, options).catch((error) => Promise.reject(withFileName(error, fileName)));
      const table = this.#createTable(source, parameter, fileName);
      tables.push({ name: getFileStem(name), table });
    }
    this.#opened.set(parameter, tables);
    return tables;
  }

  /** With several files, the table has the first file's column names and throws when it is read. */
  async openSingle(parameter: string, json: unknown, headerlessColumns?: HeaderlessColumns): Promise<Table> {
    const [{ table }, second] = await this.openAll(parameter, json, headerlessColumns);
    if (!second) return table;
    const rejectRead = () => {
      const detail = `There are several files called \`${parameter}\`, such as ${quoteValue(second.name)}. Here send one; /v1/compare takes one for each model.`;
      throw createInvalidParameterError(parameter, detail);
    };
    const sample = (columnIndex: number) => (table as SourceTable).source.sample(columnIndex);
    return this.#createTable({ columnNames: table.columnNames, sample, chunks: rejectRead }, parameter);
  }

  /** Adds the line number to an operation's row error, if only one table can contain that row. */
  addSourceLocation(error: unknown): unknown {
    if (!(error instanceof Problem)) return error;
    const candidates = [...this.#opened.values()]
      .flat()
      .filter(({ table }) => table.hasParameter(error.errors[0]?.parameter));
    return candidates.length === 1 ? candidates[0].table.addSourceLocation(error) : error;
  }

  #getSourceOptions(parameter: string) {
    const files = [...this.#files.values()].flat().length;
    return { ...this.#settings, parameter, files, limits: this.#limits, assumed: this.assumed };
  }

  #createTable(source: TableSource, parameter: string, fileName?: string): SourceTable {
    return new SourceTable({ ...this.#getSourceOptions(parameter), source, fileName });
  }
}
