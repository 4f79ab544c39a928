import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, test } from 'vitest';
import { unlimited } from '../../../../../src/core/resources/limits.ts';
import { openParquet } from '../../../../../src/table/formats/parquet/source.ts';

test.for([
  ['distinct', (row) => `好 ${row}`],
  ['distinct, with nulls', (row) => (row % 7 === 0 ? null : `u${row}`)],
  ['in a dictionary', (row) => `u${row % 5000}`],
  [
    'in a dictionary, with nulls and empty texts',
    (row) => [null, ''][row % 11] ?? (row % 11 ? `u${row % 6000}` : null),
  ],
])('long pages of text are read as written: %s', async ([, getValue]) => {
  const data = Array.from({ length: 40_000 }, (_, row) => getValue(row));
  const file = parquetWriteBuffer({ columnData: [{ name: 'id', data, type: 'STRING' }], rowGroupSize: 30_000 });
  const source = await openParquet(new Uint8Array(file), { limits: unlimited });
  expect([...source.chunks([0])].flatMap(({ columns }) => [...columns[0]])).toEqual(data);
});
