// Joins the models' rows on id, so that an index refers to the same item in every model.
import type { Context } from '../../core/context.ts';
import { formatInteger, quoteValue } from '../../core/messages.ts';
import { createAmbiguityError, createValidationError } from '../../core/problem.ts';
import { allocateInt32, registerBuffer } from '../../core/resources/arena.ts';
import { createRange, gatherRows } from '../../math/arrays.ts';
import type { SampleRows } from '../../metric-engine/input/sample-reader.ts';
import type { Column, IdColumn, Label, Roles } from '../../table/types.ts';

export const missingRules = ['error', 'drop', 'zero'] as const;
export type Missing = (typeof missingRules)[number];

/** The ids of all models together. */
export interface Ids {
  size: number;
  text(code: number): string;
}

/** Encodes the ids of several tables with common codes, in order of first appearance. */
export function unionIds(columns: readonly IdColumn[]): Ids & { codes: Int32Array[] } {
  const known: { column: IdColumn; shared: Int32Array }[] = [];
  let size = 0;
  const codes = columns.map((column) => {
    const shared = allocateInt32(column.size).fill(-1);
    for (const earlier of known) {
      const matches = column.codesIn(earlier.column);
      for (let code = 0; code < shared.length; code++)
        if (matches[code] >= 0) shared[code] = earlier.shared[matches[code]];
    }
    if (shared.includes(-1)) known.push({ column, shared });
    for (let code = 0; code < shared.length; code++) if (shared[code] < 0) shared[code] = size++;
    return gatherRows(shared, column.codes);
  });
  const text = (code: number) => {
    const [{ column, shared }] = known.filter((each) => each.shared.includes(code));
    return column.text(shared.indexOf(code));
  };
  return { codes, size, text };
}

/** For each id, a row that has it, or -1. */
export function indexRowsById(codes: Int32Array, size: number): Int32Array {
  const found = allocateInt32(size).fill(-1);
  for (let row = 0; row < codes.length; row++) found[codes[row]] = row;
  return found;
}

const MAX_LISTED_IDS = 100;
const MISSING_ID_HINTS = { drop: '"drop" to compare on the ids that all have', zero: '"zero" to score them 0' };

/** Selects the ids to compare. A truncated run is otherwise undetectable, so unmatched ids require `missing`. */
export function matchIds(
  models: readonly { name: Label; rowById: Int32Array }[],
  ids: Ids,
  { missing, remedies }: { missing?: Missing; remedies: readonly (keyof typeof MISSING_ID_HINTS)[] },
  { warnings }: Context,
) {
  const findModelWithoutId = (code: number) => models.find(({ rowById }) => rowById[code] < 0);
  const all = createRange(0, ids.size);
  const unmatchedCodes = registerBuffer(all.filter((code) => findModelWithoutId(code) !== undefined));
  if (unmatchedCodes.length === ids.size) {
    const detail = 'No id occurs in every model. Check that the models use the same ids, or send fewer models.';
    throw createValidationError('no_matched_ids', detail, { parameter: 'id' });
  }
  const unmatched = Array.from(unmatchedCodes.subarray(0, MAX_LISTED_IDS), (code) => ({
    id: ids.text(code),
    model: findModelWithoutId(code)?.name ?? '',
  }));
  const found = { kept: all, nUnmatched: unmatchedCodes.length, unmatched };
  if (unmatchedCodes.length === 0) return found;
  const cause = `${formatInteger(unmatchedCodes.length)} of ${formatInteger(ids.size)} ids are missing from some model`;
  if (missing !== 'drop' && missing !== 'zero') {
    const example = `${quoteValue(unmatched[0].model)} lacks ${quoteValue(unmatched[0].id)}`;
    const detail = `${cause}: ${example}. Set \`missing\` to ${remedies.map((hint) => MISSING_ID_HINTS[hint]).join(', or ')}.`;
    throw createAmbiguityError('unmatched_ids', detail, { parameter: 'missing' }, remedies);
  }
  warnings.add('unmatched_ids', `${cause}, and ${missing === 'zero' ? 'score 0 there' : 'are left out for all'}.`);
  return missing === 'zero'
    ? found
    : { ...found, kept: registerBuffer(all.filter((code) => !findModelWithoutId(code))) };
}

/** Rows with an index from id code to row. */
export interface Located {
  rows: SampleRows;
  rowById: Int32Array;
}

export const toArray = <Item>(entry: Item | readonly Item[] | undefined) => [entry ?? []].flat() as Item[];

function getColumnValue(column: Column, row: number): unknown {
  if (column.kind === 'list') return undefined;
  if (column.kind === 'number') return column.values[row];
  return column.kind === 'id' ? column.text(column.codes[row]) : column.levels[column.codes[row]];
}

/** Ids that were renumbered in each run would join different items. This detects it from conflicting shared columns. */
export function assertSameItems(base: Located, other: Located, roles: Roles, kept: Int32Array, ids: Ids): void {
  for (const [name, entry] of Object.entries(roles)) {
    const [baseColumns, otherColumns] = [base, other].map(({ rows }) =>
      toArray(rows.columns[name] ?? rows.extra[name]),
    );
    otherColumns.forEach((column, i) => {
      const differs = (code: number) =>
        other.rowById[code] >= 0 &&
        !Object.is(getColumnValue(baseColumns[i], base.rowById[code]), getColumnValue(column, other.rowById[code]));
      const code = kept.find(differs);
      if (code === undefined) return;
      const role = toArray(entry)[i];
      const detail = `\`${role.parameter}\` differs between models for the id ${quoteValue(ids.text(code))}. An id must be the same item in every model: check \`id\`.`;
      throw createValidationError('not_nested', detail, other.rows.locate(role, other.rowById[code]));
    });
  }
}
