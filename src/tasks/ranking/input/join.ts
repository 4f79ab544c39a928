// Joins a model's results to the judgments. Runs of unjudged documents are run-length encoded.
import { allocateFloat64, allocateInt32, allocateUint8 } from '../../../core/resources/arena.ts';
import { sortRange } from '../../../math/sort.ts';
import { type RankedLists, UNJUDGED } from '../lists.ts';
import { type Documents, RowsByKey } from './documents.ts';

/** Sorts a query's rows by descending score. Ties that include a judged document are broken as in trec_eval. */
function sortByScore(
  { rows, keys, name, values }: Documents,
  levels: Float64Array,
  first: number,
  end: number,
  judged: RowsByKey,
): void {
  if (!values) return;
  let isInOrder = true;
  for (let i = first; i < end; i++) {
    levels[i] = -values[rows[i]];
    isInOrder &&= i === first || levels[i - 1] <= levels[i];
  }
  if (!isInOrder) sortRange(levels, rows, first, end);
  for (let start = first, next = first + 1; start < end; start = next++) {
    while (next < end && levels[next] === levels[start]) next++;
    if (next - start === 1) continue;
    const tie = rows.subarray(start, next);
    if (!tie.some((row) => judged.findRow(keys[row]) >= 0)) continue;
    const named = Array.from(tie, (row) => ({ row, name: name(row) }));
    tie.set(named.sort((a, b) => (a.name < b.name ? 1 : -1)).map(({ row }) => row));
  }
}

/** `getResultIndex` gives each judged query's index in `results`, or -1. Reorders `results.rows` in place. */
export function joinLists(
  judged: Documents,
  results: Documents,
  getResultIndex: (query: number) => number,
  skipsUnjudged: boolean,
): RankedLists {
  const queries = judged.starts.length - 1;
  const capacity = 2 * judged.rows.length + queries;
  const [starts, missed, grades, copies] = [
    allocateInt32(queries + 1),
    allocateInt32(queries),
    allocateFloat64(capacity),
    allocateFloat64(capacity),
  ];
  const index = new RowsByKey(judged);
  const [levels, retrieved] = [
    allocateFloat64(results.values ? results.rows.length : 0),
    allocateUint8(judged.rows.length),
  ];
  const getGrade = (row: number) => (!judged.values ? 1 : judged.values[row] >= 0 ? judged.values[row] : UNJUDGED);
  let size = 0;
  const add = (grade: number, count: number) => {
    if (count === 0 || (grade === UNJUDGED && skipsUnjudged)) return;
    grades[size] = grade;
    copies[size++] = count;
  };

  for (let query = 0; query < queries; query++) {
    const resultIndex = getResultIndex(query);
    if (resultIndex >= 0) {
      index.fill(query);
      const [first, end] = [results.starts[resultIndex], results.starts[resultIndex + 1]];
      sortByScore(results, levels, first, end, index);
      let since = first;
      for (let i = first; i < end; i++) {
        const row = index.findRow(results.keys[results.rows[i]]);
        if (row < 0) continue;
        add(UNJUDGED, i - since);
        add(getGrade(row), 1);
        retrieved[row] = 1;
        since = i + 1;
      }
      add(UNJUDGED, end - since);
    }
    missed[query] = size;
    for (let i = judged.starts[query]; i < judged.starts[query + 1]; i++) {
      if (!retrieved[judged.rows[i]]) add(getGrade(judged.rows[i]), 1);
    }
    starts[query + 1] = size;
  }
  return { starts, missed, grades: grades.subarray(0, size), copies: copies.subarray(0, size) };
}
