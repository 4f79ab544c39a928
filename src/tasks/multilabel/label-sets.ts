// Sets of labels from lists of them, from 0/1 matrices and from columns.
import { allocateInt32 } from '../../core/resources/arena.ts';
import { ensureCapacity, trimArray } from '../../math/arrays.ts';
import type { LabelColumn, ListColumn } from '../../table/types.ts';
import { FALSE_ALARM, HIT, MISS, type Sets } from './sample.ts';

/** `fill` is given each row in turn, and adds its items. */
function buildSets(rows: number, fill: (row: number, add: (item: number) => void) => void): Sets {
  const starts = allocateInt32(rows + 1);
  let [items, size] = [allocateInt32(2 * rows), 0];
  const add = (item: number) => {
    if (size === items.length) items = ensureCapacity(items, size + 1);
    items[size++] = item;
  };
  for (let row = 0; row < rows; row++) {
    fill(row, add);
    starts[row + 1] = size;
  }
  return { starts, items: trimArray(items, size) };
}

/** The labels whose column reaches `threshold`. */
export const buildSetsFromColumns = (columns: readonly Float64Array[], threshold: number) =>
  buildSets(columns[0].length, (row, add) => {
    for (let label = 0; label < columns.length; label++) if (columns[label][row] >= threshold) add(label);
  });

/** A label that a row lists twice counts once. */
export function buildSetsFromLists({ starts, items }: ListColumn<LabelColumn>, codeOfLevel: readonly number[]): Sets {
  const lastRow = new Int32Array(codeOfLevel.length).fill(-1);
  return buildSets(starts.length - 1, (row, add) => {
    for (let at = starts[row]; at < starts[row + 1]; at++) {
      const level = items.codes[at];
      if (lastRow[level] !== row) add(codeOfLevel[level]);
      lastRow[level] = row;
    }
  });
}

export function buildOutcomeSets(truth: Sets, predicted: Sets, labels: number): Sets {
  const [trueIn, predictedIn] = [new Int32Array(labels).fill(-1), new Int32Array(labels).fill(-1)];
  return buildSets(truth.starts.length - 1, (row, add) => {
    for (let at = truth.starts[row]; at < truth.starts[row + 1]; at++) trueIn[truth.items[at]] = row;
    for (let at = predicted.starts[row]; at < predicted.starts[row + 1]; at++) {
      const label = predicted.items[at];
      predictedIn[label] = row;
      add(3 * label + (trueIn[label] === row ? HIT : FALSE_ALARM));
    }
    for (let at = truth.starts[row]; at < truth.starts[row + 1]; at++) {
      if (predictedIn[truth.items[at]] !== row) add(3 * truth.items[at] + MISS);
    }
  });
}

/** For each row, the total of a value for each of its items. */
export function sumSetsByRow(
  set: Int32Array,
  { starts, items }: Sets,
  values: ArrayLike<number>,
  totals: Float64Array,
) {
  for (let row = 0; row < set.length; row++) {
    let total = 0;
    for (let at = starts[set[row]]; at < starts[set[row] + 1]; at++) total += values[items[at]];
    totals[row] = total;
  }
  return totals;
}

/** For each of `size` items, the weight of the rows that have it. */
export function sumSetsByItem(set: Int32Array, { starts, items }: Sets, weights: Float64Array, size: number) {
  const totals = new Float64Array(size);
  for (let row = 0; row < set.length; row++) {
    for (let at = starts[set[row]]; at < starts[set[row] + 1]; at++) totals[items[at]] += weights[row];
  }
  return totals;
}
