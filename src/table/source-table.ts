import { Assumptions } from '../core/assumptions.ts';
import { formatInteger, quoteValue, truncateText } from '../core/messages.ts';
import { createValidationError, type ErrorDetail, Problem } from '../core/problem.ts';
import { assertWithinLimit, type Limits } from '../core/resources/limits.ts';
import { CompositeKeyEncoder, type KeyColumn } from './columns/composite-key.ts';
import { ColumnLocation, type RoleBinding } from './columns/decoder.ts';
import { isDate } from './columns/time-decoder.ts';
import { countDroppedRows, selectCompleteRows } from './decoding/missing-values.ts';
import { TableDecoder, type TableInput } from './decoding/table-decoder.ts';
import { TotalRowDetector } from './decoding/total-row-detector.ts';
import { createJsonSource } from './formats/json/value-source.ts';
import { ColumnResolver } from './lookup/column-resolver.ts';
import { splitKey } from './lookup/split-columns.ts';
import { readPreview } from './preview.ts';
import { readRecords } from './records.ts';
import { getRoleColumnName } from './roles.ts';
import type { TableSource } from './source.ts';
import type {
  Batch,
  Column,
  Columns,
  Frame,
  RawTable,
  ReadOptions,
  Role,
  Roles,
  Table,
  UnreadObserver,
} from './types.ts';

/** Implements `Table` over the source of any format: column lookup, decoding and missing values. */
export class SourceTable implements Table {
  readonly columnNames: readonly string[];
  readonly hint?: string;
  readonly limits: Limits;
  readonly source: TableSource;
  readonly #input: TableInput;
  readonly #resolver: ColumnResolver;
  /** The parameters whose row indices refer to this table. */
  readonly #parameters: Set<string | undefined>;

  constructor(input: TableInput) {
    this.columnNames = input.source.columnNames;
    this.hint = input.source.hint;
    this.limits = input.limits;
    this.source = input.source;
    this.#input = input;
    this.#resolver = new ColumnResolver(input.source);
    this.#parameters = new Set([input.parameter]);
  }

  has(name: string): boolean {
    return this.#resolver.has(name);
  }

  sample(name: string): unknown[] {
    return this.has(name) ? this.#resolver.sample(this.#resolver.resolve(name, this.#input.parameter)) : [];
  }

  isLocalTime(name: string): boolean {
    return this.source.isLocalTime?.(this.#resolver.resolve(name, this.#input.parameter).columnIndex) ?? false;
  }

  findDateColumns(): string[] {
    return this.columnNames.filter((name, columnIndex) => {
      const areDates = this.#resolver.sample({ name, columnIndex, path: [] }).map(isDate);
      return areDates.includes(true) && !areDates.includes(false);
    });
  }

  read<R extends Roles>(roles: R, options: ReadOptions): Promise<Frame<R>> {
    return this.#read(roles, options).catch((error) => Promise.reject(this.addSourceLocation(error)));
  }

  scan<R extends Roles>(roles: R, onBatch: (batch: Batch<R>) => void, observer?: UnreadObserver): Promise<void> {
    return this.#scan(roles, onBatch, observer).catch((error) => Promise.reject(this.addSourceLocation(error)));
  }

  async #read<R extends Roles>(roles: R, options: ReadOptions): Promise<Frame<R>> {
    const { tableDecoder, roleReaders, roleList } = this.#prepare(roles, false);
    const totalRowDetector = options.allowTotalRow ? undefined : new TotalRowDetector(this.source, roleList);
    if (options.trackUnread) tableDecoder.trackUnreadColumns();
    if (options.observer) tableDecoder.attachObserver(options.observer);
    const n = await tableDecoder.run();
    const keep = selectCompleteRows(tableDecoder.bindings, n, options);
    const nDropped = keep ? countDroppedRows(tableDecoder.bindings, n, keep) : 0;
    const columns = roleReaders.map(({ bindings, joiner }) => {
      const each = bindings.map(({ decoder }) => decoder.finish(keep));
      return joiner?.finish(each as KeyColumn[]) ?? each[0];
    });
    const { unread } = tableDecoder;
    const sourceRow = (row: number) => keep?.[row] ?? row;
    totalRowDetector?.addColumns(roleList, columns, keep?.length ?? n, sourceRow);
    totalRowDetector?.assertNoTotalRow();
    return {
      n: keep?.length ?? n,
      nDropped,
      columns: arrangeByRole(roles, columns),
      sourceRow,
      findDifferingColumns: (a, b) => unread?.findDifferingColumns(sourceRow(a), sourceRow(b)) ?? [],
    };
  }

  async #scan<R extends Roles>(roles: R, onBatch: (batch: Batch<R>) => void, observer?: UnreadObserver): Promise<void> {
    const { tableDecoder, roleReaders, roleList } = this.#prepare(roles, true);
    const totalRowDetector = new TotalRowDetector(this.source, roleList);
    if (observer) tableDecoder.attachObserver(observer);
    await tableDecoder.run((firstRow, n) => {
      const columns = roleReaders.map(({ bindings, joiner }) => {
        const each = bindings.map(({ decoder }) => decoder.takeBatch());
        return joiner?.join(each as KeyColumn[]) ?? each[0];
      });
      totalRowDetector.addColumns(roleList, columns, n, (index) => firstRow + index);
      onBatch({ firstRow, n, columns: arrangeByRole(roles, columns) });
    });
    totalRowDetector.assertNoTotalRow();
  }

  readAll(): Promise<RawTable> {
    const { source, valueFormat, limits } = this.#input;
    return readRecords(source, { ...valueFormat, delimiter: source.delimiter }, limits);
  }

  preview() {
    return readPreview(this.source, this.limits.columns.max);
  }

  /** Whether an error in `parameter` refers to this table. */
  hasParameter(parameter: string | undefined): boolean {
    return this.#parameters.has(parameter);
  }

  /** Adds the line number and file name to an error in this table. */
  addSourceLocation(error: unknown): unknown {
    if (!(error instanceof Problem)) return error;
    const [errorDetail] = error.errors;
    const isFromThisTable =
      errorDetail?.row !== undefined && errorDetail.line === undefined && this.hasParameter(errorDetail.parameter);
    const line = isFromThisTable ? this.source.getLineNumber?.(errorDetail.row as number) : undefined;
    const withLine =
      line === undefined
        ? error
        : amendProblem(error, `Row ${errorDetail.row} is on line ${formatInteger(line)}.`, { line });
    return withFileName(withLine, this.#input.fileName);
  }

  /** Each role reads one column, or several that are joined. */
  #prepare(roles: Roles, isScan: boolean) {
    const roleList = Object.values(roles).flatMap((role) => role ?? []);
    const split = roleList.map((role) => this.#splitRole(role));
    for (const role of split.flat()) if (getRoleColumnName(role) !== undefined) this.#parameters.add(role.parameter);
    const tableDecoder = new TableDecoder(this.#input, this.#resolver, split.flat(), isScan);
    let next = 0;
    const roleReaders = split.map((parts, i): { bindings: RoleBinding[]; joiner?: CompositeKeyEncoder } => ({
      bindings: parts.map(() => tableDecoder.bindings[next++]),
      joiner:
        parts.length > 1
          ? new CompositeKeyEncoder(new ColumnLocation(roleList[i].parameter), tableDecoder.context, roleList[i])
          : undefined,
    }));
    return { tableDecoder, roleReaders, roleList };
  }

  #splitRole(role: Role): Role[] {
    if (!role.allowComposite) return [role];
    const { parameter, kind } = role;
    const sources = splitKey(parameter, role.source, this, this.source.rowCount);
    if (sources.length === 1) return [{ ...role, source: sources[0] }];
    assertWithinLimit(this.limits, 'keyColumns', sources.length, parameter);
    if (kind === 'label' || kind === 'id') return sources.map((source) => ({ ...role, source, within: undefined }));
    const detail = `\`${parameter}\` names ${sources.length} columns, but here it is read as a ${kind}. Specify one column.`;
    throw createValidationError('invalid_parameter', detail, { parameter });
  }
}

function amendProblem(
  { cause, code, message, errors, retryAfterSeconds }: Problem,
  sentence: string,
  location: Partial<ErrorDetail>,
) {
  const detail = `${message} ${sentence}`;
  return new Problem(cause, code, detail, {
    errors: [{ ...errors[0], ...location, detail }, ...errors.slice(1)],
    retryAfterSeconds,
  });
}

export const withFileName = (error: unknown, file?: string) =>
  error instanceof Problem && file !== undefined && error.errors[0]?.file === undefined
    ? amendProblem(error, `The file is ${quoteValue(file)}.`, { file: truncateText(file) })
    : error;

/** Arranges `columns`, ordered as the flattened roles, in the structure of `roles`. */
function arrangeByRole<R extends Roles>(roles: R, columns: Column[]): Columns<R> {
  let next = 0;
  const takeNext = () => columns[next++];
  const entries = Object.entries(roles).map(([name, role]) => [
    name,
    Array.isArray(role) ? role.map(takeNext) : role && takeNext(),
  ]);
  return Object.fromEntries(entries);
}

/** A table of columns that are in memory. With empty columns it is a header, against which names can be resolved. */
export function createMemoryTable(columns: Record<string, readonly unknown[]>, limits: Limits): Table {
  const options = { parameter: 'data', limits, assumed: new Assumptions(), valueFormat: {} };
  return new SourceTable({ ...options, source: createJsonSource(columns, options) });
}
