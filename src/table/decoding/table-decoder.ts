// One pass over a table, which decodes the raw values of each role into a column.
import type { Assumptions } from '../../core/assumptions.ts';
import { formatInteger, quoteValue } from '../../core/messages.ts';
import { createValidationError, Problem } from '../../core/problem.ts';
import { assertWithinLimit, type Limits } from '../../core/resources/limits.ts';
import { ColumnLocation, DecodingContext, type RoleBinding } from '../columns/decoder.ts';
import { HashDecoder } from '../columns/hash-decoder.ts';
import { HashedIdDecoder } from '../columns/ids/hashed-id-decoder.ts';
import { IdDecoder } from '../columns/ids/id-decoder.ts';
import { LabelDecoder } from '../columns/label-decoder.ts';
import { extractListItems, ListDecoder, parseListValue } from '../columns/list-decoder.ts';
import { AutoDecoder, MixedDecoder } from '../columns/mixed-decoder.ts';
import { NumberDecoder } from '../columns/number-decoder.ts';
import { ScoreDecoder } from '../columns/score-decoder.ts';
import { OrderDecoder, TimeDecoder } from '../columns/time-decoder.ts';
import { type ColumnAddress, type ColumnResolver, extractPathValues } from '../lookup/column-resolver.ts';
import { getRoleColumnName, SEGMENT_PARAMETERS } from '../roles.ts';
import type { Chunk, ColumnPredicate, RawValues, TableSource, ValueFormat } from '../source.ts';
import type { Role, UnreadObserver } from '../types.ts';
import { UnreadColumns } from './unread-columns.ts';

const DECODERS = {
  number: NumberDecoder,
  score: ScoreDecoder,
  label: LabelDecoder,
  id: IdDecoder,
  time: TimeDecoder,
  order: OrderDecoder,
  mixed: MixedDecoder,
  auto: AutoDecoder,
  hash: HashDecoder,
  hashedId: HashedIdDecoder,
  labelList: ListDecoder,
  idList: ListDecoder,
};

/** A full read decodes this many Parquet or Arrow columns per pass, since each retains a page while it is read. */
const COLUMNS_PER_PASS = 8;

type AfterChunk = (firstRow: number, n: number) => void;

export interface TableInput {
  source: TableSource;
  /** The parameter that holds the table. */
  parameter: string;
  /** Set if the request has several files. */
  fileName?: string;
  valueFormat: ValueFormat;
  limits: Limits;
  assumed: Assumptions;
}

export class TableDecoder {
  readonly bindings: RoleBinding[];
  readonly context: DecodingContext;
  unread?: UnreadColumns;
  readonly #input: TableInput;
  readonly #inlineRoles: Role[];
  readonly #usesTable: boolean;
  /** The address of each role; undefined for an inline role. */
  readonly #addresses: (ColumnAddress | undefined)[];
  readonly #columnIndices: number[];
  readonly #isScan: boolean;
  #observation?: { observer: UnreadObserver; roleIndexes: number[]; columns: ColumnAddress[] };
  /** Of the columns that the observer still needs. */
  #openPositions = new Set<number>();
  readonly #addressIndex: ColumnResolver;

  constructor(input: TableInput, resolver: ColumnResolver, roles: Role[], isScan: boolean) {
    const { source, valueFormat, limits, assumed } = input;
    this.#input = input;
    this.#isScan = isScan;
    this.#addressIndex = resolver;
    this.#inlineRoles = roles.filter((role) => getRoleColumnName(role) === undefined);
    this.#usesTable = this.#inlineRoles.length < roles.length || roles.length === 0;
    this.#addresses = roles.map((role) => {
      const column = getRoleColumnName(role);
      return column === undefined ? undefined : resolver.resolve(column, role.parameter);
    });
    this.#columnIndices = [
      ...new Set(
        this.#addresses.flatMap((address) => (address ? [address.columnIndex, ...(address.duplicates ?? [])] : [])),
      ),
    ];
    const knownRowCount = this.#usesTable ? source.rowCount : getInlineValues(roles[0]).length;
    if (knownRowCount !== undefined) {
      this.#validateRowCount(knownRowCount);
      this.#assertInlineLengths(knownRowCount);
    }
    const capacity = isScan ? 0 : (knownRowCount ?? Math.min(source.expectedRows ?? 0, this.#getMaxRows()));
    this.context = new DecodingContext({ ...valueFormat, delimiter: source.delimiter }, limits, assumed);
    this.bindings = roles.map((role, i) => {
      const location = new ColumnLocation(role.parameter, this.#addresses[i]?.name);
      return { role, location, decoder: new DECODERS[role.kind](location, this.context, capacity, role) };
    });
  }

  trackUnreadColumns(): void {
    if (this.#usesTable) this.unread = new UnreadColumns(this.#input.source, new Set(this.#columnIndices));
  }

  /** A column whose name is not unique cannot be named by a parameter, so it is not offered to `observer`. */
  attachObserver(observer: UnreadObserver): void {
    const { columnNames } = this.#input.source;
    const roleIndexes = observer.roles.map((observed) => this.bindings.findIndex(({ role }) => role === observed));
    if (!this.#usesTable || roleIndexes.includes(-1)) return;
    const isSegment = (index: number) => SEGMENT_PARAMETERS.includes(this.bindings[index].role.parameter);
    const readAddresses = this.#addresses.filter((_, index) => !isSegment(index));
    const segmentAddresses = this.#addresses.filter((_, index) => isSegment(index));
    const unreadColumns = Map.groupBy(columnNames.keys(), (index) => columnNames[index])
      .values()
      .flatMap(([columnIndex, duplicate]) =>
        duplicate === undefined ? this.#addressIndex.listLeaves(columnIndex) : [],
      )
      .filter((column) => !readAddresses.some((address) => containsAddress(address, column)))
      .toArray();
    const getNames = (resolver: ColumnAddress[]) => resolver.map(({ name }) => name);
    const segments = unreadColumns.filter((column) => segmentAddresses.some((each) => containsAddress(each, column)));
    const names = new Set(observer.selectColumns(getNames(unreadColumns), getNames(segments)));
    const columns = unreadColumns.filter(({ name }) => names.has(name));
    for (const { name, columnIndex } of columns)
      observer.observeExtremes(name, this.#input.source.getExtremes?.(columnIndex) ?? []);
    this.#observation = { observer, roleIndexes, columns };
    this.#openPositions = new Set(columns.map(({ columnIndex }) => columnIndex));
    this.#removeCompleteColumns();
  }

  /** Decodes every row, and returns the row count. */
  async run(afterChunk?: AfterChunk): Promise<number> {
    const { source } = this.#input;
    const observed = source.columnar ? [] : (this.#observation?.columns.map(({ columnIndex }) => columnIndex) ?? []);
    const columnIndices = [...new Set([...this.#columnIndices, ...(this.unread?.columnIndices ?? []), ...observed])];
    const step = source.columnar && !this.#isScan ? COLUMNS_PER_PASS : columnIndices.length;
    const rows = await this.#decodeColumns(columnIndices.slice(0, step), true, afterChunk);
    for (let from = step; from < columnIndices.length; from += step)
      await this.#decodeColumns(columnIndices.slice(from, from + step), false);
    if (source.columnar) await this.#observeColumnar();
    if (this.#usesTable) source.close?.();
    this.#assertInlineLengths(rows);
    if (rows > 0) return rows;
    const { parameter } = this.#usesTable ? this.#input : this.#inlineRoles[0];
    const subject = parameter === 'data' ? 'The table' : `\`${parameter}\``;
    throw createValidationError('no_rows', `${subject} has no rows. Send at least one.`, { parameter });
  }

  /** Decodes the roles that read these columns. */
  async #decodeColumns(columnIndices: number[], withInline: boolean, afterChunk?: AfterChunk): Promise<number> {
    const slots = new Map(columnIndices.map((columnIndex, slot) => [columnIndex, slot]));
    const roleIndices = this.#addresses.flatMap((address, i) =>
      (address ? slots.has(address.columnIndex) : withInline) ? i : [],
    );
    const chunks = this.#usesTable
      ? this.#input.source.chunks(
          columnIndices,
          this.#createColumnPredicate([...this.#columnIndices, ...(this.unread?.columnIndices ?? [])]),
        )
      : [{ n: getInlineValues(this.#inlineRoles[0]).length, columns: [] }];
    let rows = 0;
    for await (const chunk of chunks) {
      const { n } = chunk;
      const firstRow = rows;
      rows += n;
      this.#validateRowCount(rows);
      if (n === 0 || this.#inlineRoles.some((role) => getInlineValues(role).length < rows)) continue;
      const columns = roleIndices.map(this.#createValueGetter(chunk, slots, firstRow));
      this.context.chunk = roleIndices.map((i, j) => ({ kind: this.bindings[i].role.kind, rawValues: columns[j] }));
      for (const [j, i] of roleIndices.entries()) this.bindings[i].decoder.append(columns[j], n, firstRow);
      if (this.unread)
        for (const [j, at] of columnIndices.entries()) this.unread.append(at, chunk.columns[j], n, firstRow);
      if (!this.#input.source.columnar) this.#observeChunk(chunk, slots, firstRow, this.#observation?.columns ?? []);
      afterChunk?.(firstRow, n);
    }
    this.context.chunk = [];
    return rows;
  }

  /** True for `readPositions`, and for the columns of which the observer needs more values. */
  #createColumnPredicate(readPositions: number[]): ColumnPredicate {
    const alwaysNeeded = new Set(readPositions);
    return (columnIndex) => this.#openPositions.has(columnIndex) || alwaysNeeded.has(columnIndex);
  }

  #removeCompleteColumns(): void {
    if (!this.#observation) return;
    const { observer, columns } = this.#observation;
    this.#observation.columns = columns.filter(({ name }) => observer.needsColumn(name));
    if (this.#observation.columns.length < columns.length)
      this.#openPositions = new Set(this.#observation.columns.map(({ columnIndex }) => columnIndex));
  }

  #observeChunk(chunk: Chunk, slots: Map<number, number>, firstRow: number, resolver: ColumnAddress[]): void {
    if (!this.#observation) return;
    const { observer, roleIndexes } = this.#observation;
    const columns = resolver.map((address): [string, RawValues] => [
      address.name,
      extractPathValues(chunk.columns[slots.get(address.columnIndex) as number], address, chunk.n),
    ]);
    if (columns.length > 0)
      observer.observeChunk(chunk.n, roleIndexes.map(this.#createValueGetter(chunk, slots, firstRow)), columns);
    this.#removeCompleteColumns();
  }

  async #observeColumnar(): Promise<void> {
    const columns = this.#observation?.columns ?? [];
    for (let from = 0; from < columns.length; from += COLUMNS_PER_PASS)
      await this.#observeColumns(columns.slice(from, from + COLUMNS_PER_PASS), 0);
  }

  /** One pass over the rows from `startRow` on. It ends as soon as the observer needs none of `columns`. */
  async #observeColumns(columns: ColumnAddress[], startRow: number): Promise<void> {
    if (!this.#observation) return;
    const { observer, roleIndexes } = this.#observation;
    const rolePositions = roleIndexes.flatMap((index) => this.#addresses[index]?.columnIndex ?? []);
    const columnIndices = [...new Set([...rolePositions, ...columns.map(({ columnIndex }) => columnIndex)])];
    const slots = new Map(columnIndices.map((columnIndex, slot) => [columnIndex, slot]));
    const listOpenColumns = () => columns.filter(({ name }) => observer.needsColumn(name));
    let rowCount = 0;
    try {
      for await (const chunk of this.#input.source.chunks(columnIndices, this.#createColumnPredicate(rolePositions))) {
        const skippedCount = Math.min(chunk.n, Math.max(0, startRow - rowCount));
        if (skippedCount < chunk.n)
          this.#observeChunk(skipRows(chunk, skippedCount), slots, rowCount + skippedCount, listOpenColumns());
        rowCount += chunk.n;
        if (listOpenColumns().length === 0) return;
      }
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      // An unread column that is corrupt, unsupported or too large must neither fail the request nor hide the others.
      if (columns.length === 1) return;
      for (const column of listOpenColumns()) await this.#observeColumns([column], Math.max(startRow, rowCount));
    }
  }

  #createValueGetter({ n, columns }: Chunk, slots: Map<number, number>, firstRow: number) {
    const lists = new Map<string, RawValues>();
    return (i: number): RawValues => {
      const { role, location } = this.bindings[i];
      const address = this.#addresses[i];
      if (!address)
        return n === getInlineValues(role).length
          ? getInlineValues(role)
          : getInlineValues(role).slice(firstRow, firstRow + n);
      const getColumnValues = (columnIndex: number) => columns[slots.get(columnIndex) as number];
      for (const duplicate of address.duplicates ?? [])
        assertDuplicateColumnEqual(
          getColumnValues(address.columnIndex),
          getColumnValues(duplicate),
          location,
          firstRow,
        );
      const extractValues = () => extractPathValues(getColumnValues(address.columnIndex), address, n);
      if (typeof role.source === 'string' || !('index' in role.source)) return extractValues();
      const listValues = lists.getOrInsertComputed(address.name, () => Array.from(extractValues(), parseListValue));
      return extractListItems(listValues, n, role.source.index, role.source.length, location, firstRow);
    };
  }

  #getMaxRows(): number {
    const { rows, cells: valueLimit, scannedCells } = this.#input.limits;
    const width = this.#addresses.length;
    return Math.floor(this.#isScan ? scannedCells.max / width : Math.min(rows.max, valueLimit.max / width));
  }

  #validateRowCount(rows: number): void {
    if (rows <= this.#getMaxRows()) return;
    const { limits } = this.#input;
    const width = this.#addresses.length;
    const remedy = this.#isScan ? 'Send `summaries`' : 'Merge identical rows and send `count`, send a sample';
    const hint = `With ${width} named columns a request may have ${formatInteger(this.#getMaxRows())} rows. ${remedy}, or name fewer columns.`;
    if (!this.#isScan) assertWithinLimit(limits, 'rows', rows, { hint });
    assertWithinLimit(limits, this.#isScan ? 'scannedCells' : 'cells', rows * width, { hint });
  }

  #assertInlineLengths(rows: number): void {
    const mismatched = this.#inlineRoles.find((role) => getInlineValues(role).length !== rows);
    if (!mismatched) return;
    const other = this.#usesTable ? 'the table' : `\`${this.#inlineRoles[0].parameter}\``;
    const detail = `\`${mismatched.parameter}\` has ${formatInteger(getInlineValues(mismatched).length)} values, but ${other} has ${formatInteger(rows)}. Send one for each row.`;
    throw createValidationError('length_mismatch', detail, { parameter: mismatched.parameter });
  }
}

/** Whether `inner` is `outer` or a field inside it. */
const containsAddress = (outer: ColumnAddress | undefined, inner: ColumnAddress) =>
  outer?.columnIndex === inner.columnIndex && outer.path.every((key, depth) => key === inner.path[depth]);

const skipRows = (chunk: Chunk, rowCount: number): Chunk =>
  rowCount === 0
    ? chunk
    : { n: chunk.n - rowCount, columns: chunk.columns.map((rawValues) => Array.from(rawValues).slice(rowCount)) };

function assertDuplicateColumnEqual(
  rawValues: RawValues,
  duplicate: RawValues,
  location: ColumnLocation,
  firstRow: number,
): void {
  for (let i = 0; i < rawValues.length; i++) {
    if (Object.is(rawValues[i], duplicate[i])) continue;
    const message = `is ${quoteValue(rawValues[i])}, but ${quoteValue(duplicate[i])} in another column of that name. Rename one of them.`;
    throw location.createError('ambiguous_column', firstRow + i, message);
  }
}

const getInlineValues = ({ source }: Role) => source as readonly unknown[];
