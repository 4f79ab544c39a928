// Concatenated files repeat their header. But a data row can also equal it, as when raters A and B answer A and B.
import { isNumeral } from '../../labels.ts';
import type { SourceOptions } from '../../source.ts';
import type { LineIndex } from '../line-index.ts';

type Handling = NonNullable<SourceOptions['repeatedHeaders']>;

/** Infers from the other rows how to handle a row that equals the header; undefined if they are inconclusive. */
function inferHandling(header: string[], otherRows: string[][]): Handling | undefined {
  const names = header.filter((name) => name !== '');
  const occursInSameColumn = (name: string, j: number) => name !== '' && otherRows.some((fields) => fields[j] === name);
  const isAboveNumbers = (name: string, j: number) =>
    !isNumeral(name) && !occursInSameColumn(name, j) && otherRows.some((fields) => isNumeral(fields[j] ?? ''));
  if (header.some(isAboveNumbers)) return 'skip';
  // A single column has no second value to show that its name is also a label, such as "spam".
  if (names.length < 2) return undefined;
  const values = new Set(otherRows.flat());
  if (names.every((name) => values.has(name))) return 'keep';
  return header.some(occursInSameColumn) ? undefined : 'skip';
}

/** Decides whether the rows that equal a table's header are skipped. */
export class RepeatedHeaders {
  readonly #header: string[];
  readonly #sample: string[][];
  readonly #lines: LineIndex;
  readonly #options: SourceOptions;
  #handling?: Handling;

  constructor(header: string[], sample: string[][], lines: LineIndex, options: SourceOptions) {
    this.#header = header;
    this.#sample = sample;
    this.#lines = lines;
    this.#options = options;
    this.#handling = options.repeatedHeaders;
  }

  equalsHeader(fields: readonly unknown[]): boolean {
    return this.#header.every((name, j) => (fields[j] ?? '') === name);
  }

  /** `row` and `line` locate the error if the sample is inconclusive. */
  shouldSkip(fields: readonly unknown[], row: number, line: number): boolean {
    if (!this.equalsHeader(fields)) return false;
    this.#handling ??= this.#resolveHandling(row, line);
    return this.#handling === 'skip';
  }

  /** The first rows without repeated headers, which would make a column of dates or numbers look like text. */
  filterSample(rows: string[][]): string[][] {
    return rows.filter((fields) => !this.equalsHeader(fields));
  }

  #resolveHandling(row: number, line: number): Handling {
    const otherRows = this.filterSample(this.#sample);
    const handling = inferHandling(this.#header, otherRows);
    if (handling) {
      const reason =
        handling === 'skip' ? 'is skipped as a repeated header' : 'is data: its values occur in other rows';
      this.#options.assumed.add('repeated_headers', handling, `Line ${line} equals the header, and ${reason}.`);
      return handling;
    }
    // A concatenated file has one header for many rows; a label that equals the column's name is frequent.
    const isFrequent = 5 * (this.#sample.length - otherRows.length) >= this.#sample.length;
    const choices = isFrequent ? ['keep', 'skip'] : ['skip', 'keep'];
    const hints = choices.map(
      (choice) => `\`repeated_headers=${choice}\` if ${choice === 'keep' ? 'it is data' : 'files were concatenated'}`,
    );
    this.#lines.record(row, line);
    const problem = this.#lines.createError(
      'invalid',
      'ambiguous_header',
      row,
      `equals the header. Add ${hints.join(', or ')}.`,
    );
    Object.assign(problem.errors[0], { parameter: 'repeated_headers', choices });
    throw problem;
  }
}
