// Profiles the unread columns of a table while its rows are read.
import { EXPERIMENT_NAMES, matchesName } from '../../core/names/known-names.ts';
import { hashText } from '../../table/columns/hash-decoder.ts';
import { copyString } from '../../table/columns/ids/string-dictionary.ts';
import type { Role, Table, UnreadObserver } from '../../table/types.ts';
import { findGroupSizeColumns, findSampleSizeColumns } from './group-sizes.ts';
import { isMeasurement, normalizeValue } from './id-column.ts';
import type { TableProfile } from './table-profile.ts';
import { MAX_SAMPLED_VALUES, ValueSample } from './value-sample.ts';

/** Over all columns; about 10 MB. */
const MAX_TOTAL_SAMPLED_VALUES = 1 << 17;
const MIN_SAMPLED_VALUES = 128;
/** Keys past this many are identified by their hash, so that a continuous truth needs no dictionary. */
const MAX_INDEXED_KEYS = 1024;
const MAX_COMPARED_KEYS = 4;
/** At this interval in rows, a column that proves to be categorical stops being observed. */
const CATEGORY_TEST_INTERVAL = 4096;

/** Limits the profile to the rows whose value of `role` is included. */
interface RowFilter {
  role: Role;
  isIncluded(value: unknown): boolean;
}

interface ProfilerOptions {
  filter?: RowFilter;
  /** The request declares the unit, so only columns named like an experiment id need a profile. */
  isUnitDeclared?: boolean;
}

/** Pass it as the `observer` of `Table.read` or `Table.scan`, then call `createProfile`. */
export class RowProfiler implements UnreadObserver {
  readonly roles: Role[];
  readonly #isUnitDeclared: boolean;
  readonly #hasKey: boolean;
  readonly #filter?: RowFilter;
  readonly #table: Table;
  readonly #columns = new Map<
    string,
    { sample: ValueSample; rowCount: number; valueCount: number; isComplete: boolean }
  >();
  readonly #keyIndexes = new Map<unknown, number>();
  /** The raw values of the keys with the lowest indexes. */
  readonly #firstKeys: unknown[] = [];
  #keyCount = 0;
  #groupSizeColumns: string[] = [];
  #sampleSizeColumns: string[] = [];

  /** `key` is the role of the variant or the truth: the same object that is passed to the table. */
  constructor(table: Table, key: Role | undefined, { filter, isUnitDeclared = false }: ProfilerOptions = {}) {
    this.#table = table;
    this.#hasKey = key !== undefined;
    this.#filter = filter;
    this.#isUnitDeclared = isUnitDeclared;
    this.roles = [key, filter?.role].filter((role) => role !== undefined);
  }

  selectColumns(unreadNames: string[], segmentNames: string[]): string[] {
    if (!this.#isUnitDeclared) this.#findCountColumns(unreadNames);
    // Naming an experiment's id in `by` or `stratify` resolves `several_experiments`.
    const names = unreadNames.filter((name) =>
      matchesName(name, EXPERIMENT_NAMES) ? !segmentNames.includes(name) : !this.#isUnitDeclared,
    );
    const valuesPerColumn = Math.floor(MAX_TOTAL_SAMPLED_VALUES / names.length);
    const capacity = Math.max(MIN_SAMPLED_VALUES, Math.min(MAX_SAMPLED_VALUES, valuesPerColumn));
    for (const name of names) {
      this.#columns.set(name, { sample: new ValueSample(capacity), rowCount: 0, valueCount: 0, isComplete: false });
    }
    return names;
  }

  #findCountColumns(names: string[]): void {
    this.#groupSizeColumns = findGroupSizeColumns(this.#table, names);
    const [key] = this.roles;
    if (key?.parameter === 'variant' && typeof key.source === 'string') {
      this.#sampleSizeColumns = findSampleSizeColumns(this.#table, names, key.source);
    }
  }

  observeExtremes(name: string, values: ArrayLike<unknown>): void {
    const column = this.#columns.get(name);
    if (!column || !Array.from(values).some((value) => isMeasurement(normalizeValue(value) ?? ''))) return;
    column.sample.isMeasurement = true;
    column.isComplete = true;
  }

  needsColumn(name: string): boolean {
    return this.#columns.get(name)?.isComplete === false;
  }

  observeChunk(rowCount: number, roleValues: ArrayLike<unknown>[], columns: [string, ArrayLike<unknown>][]): void {
    const keyIndexes = new Int32Array(rowCount);
    for (let row = 0; this.#hasKey && row < rowCount; row++) keyIndexes[row] = this.#getKeyIndex(roleValues[0][row]);
    for (let row = 0; this.#filter && row < rowCount; row++) {
      if (!this.#filter.isIncluded(roleValues[roleValues.length - 1][row])) keyIndexes[row] = -1;
    }
    for (const [name, values] of columns) {
      const column = this.#columns.get(name);
      if (!column) continue;
      const { sample } = column;
      for (let row = 0; row < rowCount && !column.isComplete; row++) {
        const raw = values[row];
        const value = Number.isSafeInteger(raw) ? (raw as number) : normalizeValue(raw);
        if (value === undefined || keyIndexes[row] < 0) continue;
        sample.addValue(value, keyIndexes[row], roleValues[0]?.[row], 1);
        const isCategory = ++column.valueCount % CATEGORY_TEST_INTERVAL === 0 && sample.takeCategoryEvidence();
        column.isComplete = isCategory || sample.isMeasurement;
      }
      column.rowCount += rowCount;
      column.isComplete ||= column.rowCount * this.#columns.size > this.#table.limits.scannedCells.max;
    }
  }

  /** -1 for a missing key. */
  #getKeyIndex(key: unknown): number {
    // Strings of CSV and Parquet are new objects, which a Map would have to hash.
    for (let index = 0; index < this.#firstKeys.length; index++) if (this.#firstKeys[index] === key) return index;
    const cached = this.#keyIndexes.get(key);
    if (cached !== undefined) return cached;
    const text = normalizeValue(key);
    if (text === undefined) return -1;
    if (this.#keyCount === MAX_INDEXED_KEYS) {
      return this.#keyIndexes.get(text) ?? MAX_INDEXED_KEYS + (hashText(text) >>> 3);
    }
    const index = this.#keyIndexes.getOrInsertComputed(copyString(text), () => this.#keyCount++);
    if (index === this.#firstKeys.length && index < MAX_COMPARED_KEYS)
      this.#firstKeys.push(key === text ? copyString(text) : key);
    if (typeof key !== 'object' && typeof key !== 'string') this.#keyIndexes.set(key, index);
    return index;
  }

  createProfile(): TableProfile {
    return {
      unreadColumns: Array.from(this.#columns, ([name, { sample }]) => sample.createProfile(name)),
      groupSizeColumns: this.#groupSizeColumns,
      sampleSizeColumns: this.#sampleSizeColumns,
    };
  }
}
