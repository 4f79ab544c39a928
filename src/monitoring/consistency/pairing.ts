import { formatInteger, quoteValue } from '../../core/messages.ts';
import { createMissingParameterError, createValidationError } from '../../core/problem.ts';
import { createRange } from '../../math/arrays.ts';
import type { IdColumn } from '../../table/types.ts';
import type { Dataset } from '../read-datasets.ts';

export interface Pairing {
  /** For each row of the first dataset, the matching row of the second, or -1. */
  partners: Int32Array;
  /** Per dataset, the count and first few of the ids that the other lacks. */
  unmatched: { count: number; ids?: string[] }[];
  /** Rows that have no id. */
  nDropped: number;
}

function indexUniqueIds({ codes, size, text }: IdColumn, datasetName: string): Int32Array {
  const rows = new Int32Array(size).fill(-1);
  for (let row = 0; row < codes.length; row++) {
    const code = codes[row];
    if (code < 0) continue;
    if (rows[code] >= 0) {
      const detail = `Rows ${rows[code]} and ${row} of \`${datasetName}\` both have the id ${quoteValue(text(code))}. Send one row for each id.`;
      throw createValidationError('duplicate_ids', detail, { parameter: `${datasetName}_id`, row });
    }
    rows[code] = row;
  }
  return rows;
}

function pairByPosition(a: Dataset, b: Dataset): Pairing {
  if (a.id || b.id) {
    const parameter = `${(a.id ? b : a).parameter}_id`;
    throw createMissingParameterError(parameter, `Only one side has ids. Give \`${parameter}\` too.`);
  }
  if (a.n !== b.n) {
    const detail = `\`${a.parameter}\` has ${formatInteger(a.n)} rows, but \`${b.parameter}\` has ${formatInteger(b.n)}. Send the same rows in the same order, or join them on \`${a.parameter}_id\` and \`${b.parameter}_id\`.`;
    throw createValidationError('length_mismatch', detail, { parameter: b.parameter });
  }
  return { partners: createRange(0, a.n), unmatched: [a, b].map(() => ({ count: 0 })), nDropped: 0 };
}

/** Joins two datasets on their ids, or pairs rows by position if there are none. */
export function pairRows(a: Dataset, b: Dataset, maxListed: number): Pairing {
  if (!a.id || !b.id) return pairByPosition(a, b);
  const [rowsA, rowsB] = [indexUniqueIds(a.id, a.parameter), indexUniqueIds(b.id, b.parameter)];
  const matches = a.id.codesIn(b.id);
  const partners = new Int32Array(a.n).fill(-1);
  const isMatched = new Uint8Array(rowsB.length);
  for (let code = 0; code < matches.length; code++) {
    if (matches[code] < 0) continue;
    partners[rowsA[code]] = rowsB[matches[code]];
    isMatched[matches[code]] = 1;
  }
  const listUnmatched = (id: IdColumn, isUnmatched: (code: number) => boolean) => {
    const ids: string[] = [];
    let count = 0;
    for (let code = 0; code < id.size; code++) if (isUnmatched(code) && count++ < maxListed) ids.push(id.text(code));
    return { count, ids };
  };
  return {
    partners,
    unmatched: [listUnmatched(a.id, (code) => matches[code] < 0), listUnmatched(b.id, (code) => isMatched[code] === 0)],
    nDropped: a.n - a.id.size + b.n - b.id.size,
  };
}
