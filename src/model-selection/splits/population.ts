// From a request's columns to the strata and groups that the splitters take.

import { createConflictError } from '../../core/problem.ts';
import { allocateFloat64, runInArena } from '../../core/resources/arena.ts';
import { gatherRows } from '../../math/arrays.ts';
import type { EncodedColumn } from '../../math/codes.ts';
import { rankDistinct } from '../../math/sort.ts';
import { compareLabels } from '../../table/labels.ts';
import { splitColumns } from '../../table/lookup/split-columns.ts';
import { createRole } from '../../table/roles.ts';
import type { ColumnSource, IdColumn, Label, LabelColumn, NumberColumn, Table } from '../../table/types.ts';

export interface Strata extends EncodedColumn {
  name(code: number): Label;
}

export function createStrataRoles(stratify: ColumnSource | undefined, nBins: number | undefined, table: Table) {
  const sources = stratify === undefined ? [] : splitColumns('stratify', stratify, table);
  const kind = nBins === undefined ? 'label' : 'auto';
  return sources.map((source) => createRole('stratify', source, kind));
}

export const encodeGroups = (ids: IdColumn): EncodedColumn => ({
  codes: gatherRows(ids.ranks(), ids.codes),
  size: ids.size,
});

export const buildLabelStrata = ({ codes, levels }: Pick<LabelColumn, 'codes' | 'levels'>): Strata => ({
  codes,
  size: levels.length,
  name: (code) => levels[code],
});

/** Bins closed on the right at linearly interpolated quantiles, as `pandas.qcut` makes them. Empty bins vanish. */
function buildQuantileStrata(ranks: Int32Array, distinct: number, nBins: number): Strata {
  const sorted = ranks.toSorted();
  const binOfRank = new Int32Array(distinct);
  // An edge lies at or just after the value at this position, so the next distinct value starts a bin. An edge at the
  // minimum duplicates the first edge and is dropped.
  for (let bin = 1; bin < nBins; bin++) {
    const position = ((ranks.length - 1) * bin) / nBins;
    const opening = sorted[Math.floor(position)] + 1;
    if (opening < distinct && sorted[Math.ceil(position)] > 0) binOfRank[opening] = 1;
  }
  for (let rank = 1; rank < distinct; rank++) binOfRank[rank] += binOfRank[rank - 1];
  return { codes: gatherRows(binOfRank, ranks), size: binOfRank[distinct - 1] + 1, name: (code) => `bin ${code}` };
}

function buildColumnStrata(column: LabelColumn | NumberColumn, nBins = Infinity): Strata {
  if (column.kind === 'label') return buildLabelStrata(column);
  const { codes, levels } = rankDistinct(column.values);
  if (levels.length > nBins) return buildQuantileStrata(codes, levels.length, nBins);
  return { codes, size: levels.length, name: (code) => levels[code] };
}

/** Combinations are ordered by the text of their values, as scikit-learn orders the rows of a two-dimensional `y`. */
function crossStrata(parts: Strata[]): Strata {
  const textRanks = ({ codes, size, name }: Strata): EncodedColumn => {
    // The prefix keeps numerals from being compared as numbers.
    const texts = Array.from({ length: size }, (_, code) => `_${name(code)}`);
    const ranks = new Int32Array(size);
    const order = texts.map((_, code) => code).sort((a, b) => compareLabels(texts[a], texts[b]));
    for (let rank = 0; rank < size; rank++) ranks[order[rank]] = rank;
    return { codes: gatherRows(ranks, codes), size };
  };
  const crossed = (left: EncodedColumn, right: EncodedColumn): EncodedColumn => {
    const keys = allocateFloat64(left.codes.length);
    for (let row = 0; row < keys.length; row++) keys[row] = left.codes[row] * right.size + right.codes[row];
    const { codes, levels } = rankDistinct(keys);
    return { codes, size: levels.length };
  };
  const { codes, size } = runInArena(() =>
    parts.map(textRanks).reduce((left, right) => runInArena(() => crossed(left, right))),
  );
  return { codes, size, name: (code) => parts.map((part) => part.name(part.codes[codes.indexOf(code)])).join(' / ') };
}

export function buildStrata(columns: (LabelColumn | NumberColumn)[], nBins?: number): Strata | undefined {
  if (nBins !== undefined && !columns.some(({ kind }) => kind === 'number')) {
    const detail = '`n_bins` cuts numeric `stratify` columns, and there is none. Name one, or remove `n_bins`.';
    throw createConflictError('n_bins', detail);
  }
  const parts = columns.map((column) => buildColumnStrata(column, nBins));
  return parts.length < 2 ? parts[0] : crossStrata(parts);
}
