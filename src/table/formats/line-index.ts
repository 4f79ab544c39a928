import type { Cause, Code } from '../../core/codes.ts';
import { formatInteger } from '../../core/messages.ts';
import { Problem } from '../../core/problem.ts';

/** After this many changes of the row-to-line offset, later rows have no line numbers. */
const MAX_OFFSET_CHANGES = 200_000;

/** Maps each row of a file to its first line. It stores only the rows at which the offset changes. */
export class LineIndex {
  readonly #parameter: string;
  readonly #rows: number[] = [];
  readonly #offsets: number[] = [];
  #offset?: number;

  constructor(parameter: string) {
    this.#parameter = parameter;
  }

  /** Rows must be recorded in order. */
  record(row: number, line: number): void {
    if (line - row === this.#offset || this.#rows.length > MAX_OFFSET_CHANGES) return;
    this.#offset = line - row;
    this.#rows.push(row);
    this.#offsets.push(this.#offset);
  }

  getLine(row: number): number | undefined {
    const index = this.#rows.findLastIndex((first) => first <= row);
    return index < 0 || index >= MAX_OFFSET_CHANGES ? undefined : row + this.#offsets[index];
  }

  /** `message` continues the sentence "Row 3 (line 5) ...". */
  createError(cause: Cause, code: Code, row: number, message: string): Problem {
    const line = this.getLine(row);
    const detail = `Row ${row}${line === undefined ? '' : ` (line ${formatInteger(line)})`} ${message}`;
    return new Problem(cause, code, detail, { errors: [{ parameter: this.#parameter, row, line, detail }] });
  }
}
