import { readdirSync, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { dictionary, tableFromArrays, tableToIPC, utf8 } from '@uwdata/flechette';
import { describe, expect, test } from 'vitest';
import { Random } from '../../../../src/math/random.ts';
import truth from '../../../reference/tables.json' with { type: 'json' };
import { readViaEcho } from '../echo.ts';

const directory = new URL('../../../fixtures/tables/', import.meta.url);
const readFixture = (name) => new Uint8Array(readFileSync(new URL(name, directory)));
const query = 'labels=label,region&numbers=score,revenue&ids=user&times=day';
const expected = { ...truth, day: truth.day.map(Date.parse) };
const TYPES = {
  csv: 'text/csv',
  tsv: 'text/tab-separated-values',
  jsonl: 'application/x-ndjson',
  json: 'application/json',
  parquet: 'application/vnd.apache.parquet',
  arrows: 'application/vnd.apache.arrow.stream',
  arrow: 'application/vnd.apache.arrow.file',
  xlsx: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
  zip: 'application/zip',
  feather: 'application/vnd.apache.arrow.file',
};
const getMediaType = (name) => TYPES[name.split('.')[1]];

function createForm(bytes, name) {
  const form = new FormData();
  form.append('data', new Blob([bytes]), name);
  for (const [key, value] of new URLSearchParams(query)) form.append(key, value);
  return form;
}

describe.each(readdirSync(directory))('%s', (name) => {
  const bytes = readFixture(name);
  const body = name.endsWith('.json') ? Buffer.from(`{"data": ${Buffer.from(bytes)}}`) : bytes;

  test('gives the expected values as a body, gzipped, scanned and as a multipart file', async () => {
    const zipped = name.endsWith('.gz');
    if (!zipped) expect(await readViaEcho(query, body, getMediaType(name))).toEqual(expected);
    const gzip = { 'content-encoding': 'gzip' };
    expect(await readViaEcho(`${query}&scan=true`, zipped ? body : gzipSync(body), getMediaType(name), gzip)).toEqual(
      expected,
    );
    expect(await readViaEcho('', createForm(bytes, name))).toEqual(expected);
  });
});

test.each([
  'pandas.parquet',
  'pandas.feather',
  'pyarrow.arrows',
  'pandas.csv',
  'pandas.xlsx',
  'pandas.jsonl',
  'pandas.csv.gz',
])('a multipart file with no type or extension is detected as %s from its first bytes', async (name) =>
  expect(await readViaEcho('', createForm(readFixture(name), 'data'))).toEqual(expected),
);

test.each([
  'pandas.parquet',
  'pyarrow-none.parquet',
  'pandas.feather',
  'pyarrow.arrows',
  'polars-lz4.arrow',
  'pandas.xlsx',
])('corruption of %s never causes an unhandled exception', async (name) => {
  const random = new Random(1);
  const statuses = new Set();
  for (let i = 0; i < 100; i++) {
    const bytes = readFixture(name);
    for (let flips = 0; flips < 3; flips++) bytes[random.below(bytes.length)] = random.below(256);
    const response = await readViaEcho(
      query,
      i % 10 ? bytes : bytes.subarray(0, random.below(bytes.length)),
      getMediaType(name),
    );
    statuses.add(response.status);
  }
  expect(statuses).toContain(400);
});

test('a Parquet run that declares billions of values is rejected before decoding', async () => {
  const bytes = Buffer.from(readFixture('pyarrow-none.parquet'));
  // The first column's levels: two bytes long, a run of six ones.
  bytes.set([0xfe, 0xff, 0xff, 0xff, 0x0f], bytes.indexOf(Buffer.from('020000000c01', 'hex')) + 4);
  expect((await readViaEcho(query, bytes, TYPES.parquet)).detail).toContain('a page is corrupt');
});

test('an Arrow dictionary that declares billions of entries is rejected before decoding', async () => {
  const bytes = Buffer.from(readFixture('pyarrow.arrows'));
  // Its node is the only one with five values and no nulls.
  bytes.writeUInt32LE(
    3e9,
    bytes.lastIndexOf(Buffer.from('05000000000000000000000000000000', 'hex'), bytes.indexOf('NAKöln')),
  );
  expect(await readViaEcho(query, bytes, TYPES.arrows)).toMatchObject({ status: 413, code: 'too_large_decoded' });
});

test.each(['file', 'stream'])(
  'a large Arrow dictionary, with nulls and in batches, is read from a %s',
  async (format) => {
    const user = Array.from({ length: 60_000 }, (_, row) => (row % 7 ? `é${(row * 31) % 40_000}` : null));
    const table = tableFromArrays({ user }, { types: { user: dictionary(utf8()) }, maxBatchRows: 25_000 });
    const type = format === 'file' ? TYPES.arrow : TYPES.arrows;
    expect(await readViaEcho('labels=user', tableToIPC(table, { format }), type)).toEqual({ user });
  },
);

test('an all-null column with an empty dictionary is read', async () => {
  const response = await readViaEcho('numbers=empty', readFixture('pyarrow-groups.parquet'), TYPES.parquet);
  expect(response).toEqual({ empty: Array(6).fill(null) });
});

test('a column of lists is rejected only when it is read', async () => {
  for (const name of ['pyarrow-groups.parquet', 'pyarrow.arrows']) {
    expect(await readViaEcho('numbers=unused', readFixture(name), getMediaType(name))).toMatchObject({ status: 422 });
  }
});

test('ten million rows in a small Parquet file are rejected from its footer or page header', async () => {
  const bytes = readFixture('../ten-million-ones.parquet');
  expect(await readViaEcho('labels=label', bytes, TYPES.parquet)).toMatchObject({ status: 413, code: 'too_many_rows' });
  expect(await readViaEcho('labels=label&scan=true', bytes, TYPES.parquet)).toMatchObject({
    code: 'too_large_decoded',
  });
});
