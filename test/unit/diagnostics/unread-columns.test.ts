import { parquetMetadata } from 'hyparquet';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, test } from 'vitest';
import { Random } from '../../../src/math/random.ts';
import { post } from '../../support/api.ts';
import { CSV_HEADERS, createRows, formatCsv } from './support.ts';

const AB = '/v1/ab/analyze?metrics=revenue';
const CLASSES = '/v1/metrics?task=classification&metrics=accuracy';
const PARQUET_HEADERS = { 'content-type': 'application/vnd.apache.parquet' };

const random = new Random(1);
const postCsv = async (path, rows) => (await post(path, formatCsv(rows), CSV_HEADERS)).body;
const createExpectedError = (code, column) => ({ code, errors: [{ column }] });
const createVisits = (rowCount, userCount, createOthers = (_index) => ({})) =>
  createRows(rowCount, (index) => ({
    variant: 'AB'[index % 2],
    revenue: random.below(100),
    ...createOthers(index),
    asiakas: `c${index % userCount}`,
  }));
const copies = createRows(120, (index) => ({ y_true: index % 2, y_pred: random.below(2), kuva: `k${index % 30}` }));

describe('a column that only splits the rows', () => {
  test.each(['by', 'stratify'])('is still a repeated unit when `%s` names it', async (parameter) => {
    const response = await postCsv(`${AB}&${parameter}=asiakas`, createVisits(200, 20));
    expect(response).toMatchObject(createExpectedError('unit_required', 'asiakas'));
  });

  test.each(['by', 'between'])('is still a repeated item when `%s` names it', async (parameter) => {
    const path = parameter === 'by' ? CLASSES : CLASSES.replace('metrics?', 'compare?');
    expect(await postCsv(`${path}&${parameter}=kuva`, copies)).toMatchObject(
      createExpectedError('group_required', 'kuva'),
    );
  });

  test('is accepted if it is an ordinary category', async () => {
    expect((await postCsv(`${AB}&by=asiakas`, createVisits(210, 7))).results[0].n_control).toBe(105);
  });
});

test('repeats are detected in a nested path whose sibling paths are read', async () => {
  const data = copies.map(({ y_true, y_pred, kuva }) => ({ doc: { label: y_true, source: { id: kuva } }, y_pred }));
  const request = { task: 'classification', y_true: 'doc.label', data };
  expect((await post('/v1/metrics', request)).body).toMatchObject(
    createExpectedError('group_required', 'doc.source.id'),
  );
  expect((await post('/v1/metrics', { ...request, group: 'doc.source.id' })).status).toBe(200);
});

test('repeats are found in long texts that differ only in the middle', async () => {
  const padding = 'x'.repeat(200);
  const rows = copies.map((row) => ({ ...row, kuva: padding + row.kuva + padding }));
  expect(await postCsv(CLASSES, rows)).toMatchObject(createExpectedError('group_required', 'kuva'));
});

describe('a corrupt unread column of Parquet', () => {
  /** Overwrites the column `note` in the second of three row groups. */
  function writeCorruptParquet(userCount) {
    const rows = createVisits(3000, userCount, (index) => ({ note: `n${index}` }));
    const columnData = Object.keys(rows[0]).map((name) => ({ name, data: rows.map((row) => row[name]) }));
    const buffer = parquetWriteBuffer({ columnData, rowGroupSize: 1000 });
    const start = Number(parquetMetadata(buffer).row_groups[1].columns[2].meta_data?.data_page_offset);
    return new Uint8Array(buffer).fill(0xff, start, start + 40);
  }

  test('neither fails the request nor makes rows count twice', async () => {
    expect((await post(AB, writeCorruptParquet(3000), PARQUET_HEADERS)).body.results[0].n_control).toBe(1500);
    expect((await post(`${AB}&unit=note`, writeCorruptParquet(3000), PARQUET_HEADERS)).body.code).toBe(
      'invalid_parquet',
    );
  });

  test('does not hide the later repeats of another column', async () => {
    const { body } = await post(AB, writeCorruptParquet(2500), PARQUET_HEADERS);
    expect(body).toMatchObject(createExpectedError('unit_required', 'asiakas'));
  });
});
