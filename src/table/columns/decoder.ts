import type { Assumptions } from '../../core/assumptions.ts';
import type { Code } from '../../core/codes.ts';
import { quoteValue } from '../../core/messages.ts';
import { createValidationError, type ErrorLocation, type Problem } from '../../core/problem.ts';
import { assertWithinLimit, createLimitError, type Limits } from '../../core/resources/limits.ts';
import type { DecimalMark, RawValues, ValueFormat } from '../source.ts';
import type { Column, ColumnKind, Role } from '../types.ts';
import { findDecimalMarkEvidence } from './parsing/formatted-number.ts';

export type DecodedValues = Float64Array | Int32Array;

/** Decodes one column's raw values into numbers or codes, chunk by chunk. */
export interface Decoder {
  /** The number of missing values found so far. */
  readonly missingCount: number;
  /** Decodes `n` rows starting at `firstRow`, and appends them to the buffer. */
  append(rawValues: RawValues, n: number, firstRow: number): void;
  /** For a scan: returns the buffered rows, which the next `append` overwrites. */
  takeBatch(): Column;
  /** After the last chunk: marks the missing values that depend on the whole column, and returns its rows. */
  resolveValues(): DecodedValues;
  /** Returns the column, restricted to the rows in `keep`. */
  finish(keep?: Int32Array): Column;
}

/** A role with its decoder and error location. */
export interface RoleBinding {
  role: Role;
  location: ColumnLocation;
  decoder: Decoder;
}

const SHARED_LABEL_BYTES = 120;

const NUMERIC_KINDS: ColumnKind[] = ['number', 'score', 'mixed', 'auto'];

/** State that the decoders of one table share: inferred formats and limit counters. */
export class DecodingContext {
  readonly valueFormat: ValueFormat;
  readonly limits: Limits;
  readonly assumed: Assumptions;
  /** The columns of the current chunk. */
  chunk: { kind: ColumnKind; rawValues: RawValues }[] = [];
  #listSeparator?: string;
  #decimalMark?: DecimalMark;
  #decimalCommas?: boolean;
  readonly #labels = new Set<string>();
  readonly #usage = { labels: 0, ids: 0, textBytes: 0, formatted: 0 };

  constructor(valueFormat: ValueFormat, limits: Limits, assumed: Assumptions) {
    this.assumed = assumed;
    this.limits = limits;
    this.valueFormat = valueFormat;
  }

  /** The decimal mark that any column shows unambiguously, which resolves `1,234` in the others. */
  inferDecimalMark(): DecimalMark | undefined {
    for (const { kind, rawValues } of this.chunk) {
      if (NUMERIC_KINDS.includes(kind))
        this.#decimalMark ??= findDecimalMarkEvidence(rawValues, 0, rawValues.length)?.mark;
    }
    return this.#decimalMark;
  }

  /** The separator of lists without brackets. If any list uses `|` or `;`, items may contain commas. */
  inferListSeparator(): string | undefined {
    const occurs = (mark: string) =>
      this.chunk.some(
        ({ kind, rawValues }) =>
          kind.endsWith('List') &&
          Array.from(rawValues).some((rawValue) => typeof rawValue === 'string' && rawValue.includes(mark)),
      );
    this.#listSeparator ??= ['|', ';', ','].find(occurs);
    return this.#listSeparator;
  }

  /** Whether a label or id such as `1,0` is a number. It is decided once, so that all rows are parsed consistently. */
  usesDecimalComma(): boolean {
    const { decimal, delimiter } = this.valueFormat;
    this.#decimalCommas ??= decimal ? decimal === ',' : delimiter === ';' || this.inferDecimalMark() === ',';
    return this.#decimalCommas;
  }

  /** Counts a number such as $1,234.50, which is 50 times slower to parse than a plain one, against its limit. */
  chargeFormattedNumber(location: ColumnLocation): void {
    const { max } = this.limits.formattedCells;
    if (++this.#usage.formatted > max) throw createLimitError('formattedCells', max + 1, max, location.locate());
  }

  /** A label that another column also has, such as a class of several models, counts once towards the label limit. */
  chargeLabel(text: string, location: ColumnLocation): void {
    const isNew = !this.#labels.has(text);
    this.#labels.add(text);
    this.chargeDistinct('labels', +isNew, 2 * text.length + (isNew ? 0 : SHARED_LABEL_BYTES), location);
  }

  /** Counts new distinct labels or ids against their limits. */
  chargeDistinct(kind: 'labels' | 'ids', count: number, bytes: number, location: ColumnLocation): void {
    const { limits } = this;
    this.#usage.textBytes += bytes;
    this.#usage[kind] += count;
    if (this.#usage[kind] <= limits[kind].max && this.#usage.textBytes <= limits.textBytes.max) return;
    assertWithinLimit(limits, kind, this.#usage[kind], location.locate());
    assertWithinLimit(limits, 'textBytes', this.#usage.textBytes, {
      ...location.locate(),
      code: `too_many_${kind}`,
      hint: `Send shorter or fewer distinct ${kind}.`,
    });
  }
}

/** The parameter and name of a column, for its errors. */
export class ColumnLocation {
  readonly name: string;
  readonly parameter: string;
  readonly column?: string;
  readonly #base: ErrorLocation;

  constructor(parameter: string, column?: string) {
    this.parameter = parameter;
    this.column = column;
    this.#base = column === undefined ? { parameter } : { parameter, column };
    this.name = column === undefined ? `\`${parameter}\`` : `\`${parameter}\` (column ${quoteValue(column)})`;
  }

  locate(row?: number): ErrorLocation {
    return row === undefined ? this.#base : { ...this.#base, row };
  }

  /** `message` continues the sentence "Row 3 of `y_true` ...". */
  createError(code: Code<'invalid'>, row: number, message: string): Problem {
    const errorLocation = this.locate(row);
    return createValidationError(code, `Row ${errorLocation.row} of ${this.name} ${message}`, errorLocation);
  }

  /**
   * `createError` for a value that one of the `choices` for `parameter` would resolve. The first detail locates the
   * value.
   */
  createAmbiguityError(
    code: Code<'invalid'>,
    row: number,
    message: string,
    parameter: string,
    choices: string[],
  ): Problem {
    const problem = this.createError(code, row, message);
    problem.errors.push({ parameter, detail: problem.message, choices });
    return problem;
  }
}
