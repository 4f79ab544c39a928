// An item is a question or a test case. Several rows of one are repeated samples, which are not more items.

import { formatList, quoteValue } from '../../core/messages.ts';
import { createAmbiguityError } from '../../core/problem.ts';
import { allocateFloat64, allocateUint8, registerBuffer } from '../../core/resources/arena.ts';
import { countCodes, type EncodedColumn, renumberCodes } from '../../math/codes.ts';
import { type SampleRows, takeFirstRowPerUnit } from '../../metric-engine/input/sample-reader.ts';
import { getRoleColumnName } from '../../table/roles.ts';
import type { IdColumn, LabelColumn, NumberColumn, Role } from '../../table/types.ts';

/** `samples` and `withinVariance` are not read, but made here: how many samples an item has, and their variance. */
export type ScoreRoles = {
  score: Role<'score'>;
  gold: Role<'score'> | undefined;
  samples?: Role<'score'>;
  withinVariance?: Role<'score'>;
};
export type ScoreRows = SampleRows<{ id: Role<'id'> | undefined }, ScoreRoles>;

/** Ids that restart in each subject are indistinguishable from repeated samples, so duplicates require `repeats`. */
export function assertDistinctItems<Read extends SampleRows>(rows: Read, id: IdColumn, mayRepeat: boolean): Read {
  const seen = allocateUint8(id.size);
  let row = 0;
  while (row < id.codes.length && seen[id.codes[row]]++ === 0) row++;
  if (row === id.codes.length) return rows;
  const earlier = id.codes.indexOf(id.codes[row]);
  const named = Object.entries(rows.extra).flatMap(([name, column]) => {
    const codes = (column as LabelColumn | undefined)?.codes;
    return (codes?.[row] !== codes?.[earlier] && getRoleColumnName(rows.roles.extra[name] as Role)) || [];
  });
  const columns = [...named, ...rows.findDifferingColumns(earlier, row)];
  const idHint =
    columns.length > 0
      ? `Add to \`id\` the columns that distinguish those rows: ${formatList(columns, 8)}.`
      : 'Give each row its own id.';
  const samples = mayRepeat ? ' Or, if they are repeated samples of one item, set `repeats` to true.' : '';
  const detail = `The id ${quoteValue(id.text(id.codes[row]))} occurs more than once for one model. ${idHint}${samples}`;
  const parameter = mayRepeat ? 'repeats' : 'id';
  const location = { ...rows.locate({ parameter, source: [], kind: 'id' }, row), parameter };
  throw createAmbiguityError('duplicate_ids', detail, location, mayRepeat ? [true] : []);
}

/** For each item, how many of its values are not missing, their mean, and their mean squared deviation. */
function computeItemMoments({ codes, size }: EncodedColumn, values: Float64Array, count?: Float64Array) {
  const [samples, means, variances] = [allocateFloat64(size), allocateFloat64(size), allocateFloat64(size)];
  for (let row = 0; row < codes.length; row++) {
    if (Number.isNaN(values[row])) continue;
    samples[codes[row]] += count ? count[row] : 1;
    means[codes[row]] += values[row] * (count ? count[row] : 1);
  }
  for (let item = 0; item < size; item++) means[item] /= samples[item];
  for (let row = 0; row < codes.length; row++) {
    const deviation = values[row] - means[codes[row]];
    variances[codes[row]] += (deviation * deviation * (count ? count[row] : 1)) / samples[codes[row]];
  }
  return { samples, means, variances };
}

/** One model's rows of a long table keep the codes of all its ids, some of which they may lack. */
const encodePresentItems = (id: IdColumn): EncodedColumn =>
  countCodes(id).includes(0) ? renumberCodes(registerBuffer(id.codes.slice())) : id;

const toNumberColumn = (values: Float64Array): NumberColumn => ({ kind: 'number', values });

/** One row for each item. With `repeats`, `count` is a row's number of samples. */
export function aggregateItems(rows: ScoreRows, repeats: boolean): ScoreRows {
  if (!rows.columns.id) return rows;
  if (!repeats) return assertDistinctItems(rows, rows.columns.id, true);
  const id = encodePresentItems(rows.columns.id);
  const { count } = rows.design;
  const models = rows.models.map(({ score, gold }) => {
    const { samples, means, variances } = computeItemMoments(id, score.values, count);
    const judged = gold && toNumberColumn(computeItemMoments(id, gold.values, count).means);
    return {
      score: { ...score, values: means },
      samples: toNumberColumn(samples),
      withinVariance: toNumberColumn(variances),
      gold: judged,
    };
  });
  const items = takeFirstRowPerUnit(
    { ...rows, models: [], design: { ...rows.design, count: undefined } },
    id,
    'question',
  );
  const presence = count && models[0].samples.values.map(Math.sign);
  return { ...items, models, design: { ...items.design, count: presence?.includes(0) ? presence : undefined } };
}
