import { readFileSync } from 'node:fs';
import { tableFromArrays, tableToIPC } from '@uwdata/flechette';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, test } from 'vitest';
import periods from '../../../reference/periods.json';
import { post } from '../../../support/api.ts';
import { readViaEcho } from '../echo.ts';

describe.each(
  Object.entries({
    'text/csv': (dates) => `day,x\n${dates.map((date) => `${date.toISOString()},1`).join('\n')}`,
    'application/x-ndjson': (dates) => dates.map((day) => JSON.stringify({ day })).join('\n'),
    'application/vnd.apache.parquet': (data) => parquetWriteBuffer({ columnData: [{ name: 'day', data }] }),
    'application/vnd.apache.arrow.stream': (day) => tableToIPC(tableFromArrays({ day }), {}),
  }),
)('a time-series split of %s', (type, encode) => {
  const dates = Array.from({ length: 9 }, (_, i) => new Date(Date.UTC(2026, 0, 1 + i, 12)));
  const split = async (rows, query = '') =>
    (await post(`/v1/splits?split=time_series&n_splits=2${query}`, encode(rows), { 'content-type': type })).body;

  test('accepts sorted dates', async () => expect((await split(dates)).splits[1].test).toEqual([6, 7, 8]));

  test('rejects unsorted dates, and the first choice tests on the latest rows', async () => {
    const { code, errors } = await split(dates.toReversed());
    expect([code, errors[0].choices]).toEqual(['time_required', ['day', false]]);
    expect((await split(dates.toReversed(), '&time=day')).splits[1].test.toSorted()).toEqual([0, 1, 2]);
  });
});

test.each([
  ['periods.parquet', 'application/vnd.apache.parquet'],
  ['periods.arrow', 'application/vnd.apache.arrow.file'],
])('the periods in %s have the labels and start times that pandas gives them', async (name, type) => {
  const file = readFileSync(new URL(`../../../fixtures/${name}`, import.meta.url));
  const { Y: _, ...starts } = periods.starts;
  expect(await readViaEcho(`times=${Object.keys(starts)}`, file, type)).toEqual(starts);
  expect(await readViaEcho('labels=Y,Q,M,D', file, type)).toEqual({ ...periods.labels, Y: [2025, null, 1965] });
});

test('a day number with an ambiguous epoch is rejected, and `date_origin` resolves it', async () => {
  // In R, as.numeric(as.Date("2026-04-23")) is 20566.
  const text = 'x,y\n20566,a\n';
  const { code, errors } = await readViaEcho('times=x', text);
  expect([code, errors[1].choices]).toEqual(['ambiguous_date', ['unix', 'excel']]);
  expect(await readViaEcho('times=x&date_origin=unix', text)).toEqual({ x: [Date.UTC(2026, 3, 23)] });
  expect(await readViaEcho('times=x&date_origin=excel', text)).toEqual({ x: [Date.UTC(1899, 11, 30 + 20566)] });
});
