import { buildContingencyTable, type EncodedColumn, type EncodedPairs } from '../../math/codes.ts';

/**
 * The contingency table of two labellings. A sparse table gets two extra bins for each label of `a`, on and beside the
 * diagonal, where intervals can add pseudo-observations. These bins come last.
 */
export function buildLabelTable(a: EncodedColumn, b: EncodedColumn): EncodedPairs {
  const table = buildContingencyTable(a, b);
  if (table.size === a.size * b.size) return table;
  const isPresent = new Uint8Array(2 * a.size);
  for (let bin = 0; bin < table.size; bin++) {
    const offset = (table.second[bin] - (table.first[bin] % b.size) + b.size) % b.size;
    if (offset < 2) isPresent[2 * table.first[bin] + offset] = 1;
  }
  const missingSlots = Int32Array.from(isPresent.keys()).filter((slot) => !isPresent[slot] && slot % 2 < b.size);
  const extended = (observedCodes: Int32Array, getCode: (slot: number) => number) => {
    const all = new Int32Array(table.size + missingSlots.length);
    all.set(observedCodes);
    all.set(missingSlots.map(getCode), table.size);
    return all;
  };
  return {
    codes: table.codes,
    size: table.size + missingSlots.length,
    first: extended(table.first, (slot) => slot >> 1),
    second: extended(table.second, (slot) => ((slot >> 1) + (slot % 2)) % b.size),
  };
}
