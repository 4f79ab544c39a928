import { formatList, quoteValue, truncateText } from '../../core/messages.ts';
import { createValidationError } from '../../core/problem.ts';
import type { Roles } from '../types.ts';

export const normalizeColumnName = (name: string) => name.trim().normalize('NFC').toLowerCase();

/** Finds columns by name: exactly, or else ignoring case and surrounding spaces. */
export class ColumnNameIndex {
  readonly all: readonly string[];
  readonly #byNormalizedName: Map<string, number[]>;

  constructor(all: readonly string[]) {
    this.all = all;
    this.#byNormalizedName = Map.groupBy(all.keys(), (columnIndex) => normalizeColumnName(all[columnIndex]));
  }

  has(name: string): boolean {
    return this.#byNormalizedName.has(normalizeColumnName(name));
  }

  findMatches(name: string): number[] {
    const similar = this.#byNormalizedName.get(normalizeColumnName(name)) ?? [];
    const exact = similar.filter((columnIndex) => this.all[columnIndex] === name);
    return exact.length > 0 ? exact : similar;
  }

  getIndex(name: string, parameter: string): number {
    const matches = this.findMatches(name);
    if (matches.length === 1) return matches[0];
    const location = { parameter, column: truncateText(name) };
    const prefix = `\`${parameter}\` names the column ${quoteValue(name)}`;
    if (matches.length > 1) {
      const names = formatList(matches.map((columnIndex) => this.all[columnIndex]));
      throw createValidationError(
        'ambiguous_column',
        `${prefix}, which matches each of ${names}. Rename all but one.`,
        location,
      );
    }
    const rest =
      this.all.length === 0
        ? 'but the request has no table with columns. Send one as `data`, or pass the values as an array.'
        : `which the table lacks. Its columns are ${formatList(this.all)}.`;
    throw createValidationError('unknown_column', `${prefix}, ${rest}`, location);
  }
}

/** The columns that no role reads, excluding any with a duplicate name. */
export function listUnreadColumns(names: readonly string[], roles: Roles): string[] {
  const named = Object.values(roles)
    .flatMap((role) => role ?? [])
    .flatMap(({ source }) => {
      if (typeof source === 'string') return [source, ...source.split(',')];
      return 'index' in source ? [source.column] : source.length <= names.length ? [...source] : [];
    });
  const read = new Set(named.map((name) => normalizeColumnName(String(name))));
  return [...Map.groupBy(names, normalizeColumnName)].flatMap(([name, matches]) =>
    read.has(name) || matches.length > 1 ? [] : matches,
  );
}
