import { expect } from 'vitest';
import reference from '../../reference/ab.json';
import { post, postOk } from '../../support/api.ts';

export const { users } = reference;
export const ANALYZE = '/v1/ab/analyze';
export const postAnalyze = (request) => postOk(ANALYZE, request);
export const getFirstResult = async (request) => (await postAnalyze(request)).results[0];

export const createCountSummaries = ([x0, n0, x1, n1]) => [
  { variant: 'A', successes: x0, n: n0 },
  { variant: 'B', successes: x1, n: n1 },
];

export const toRecords = (columns) =>
  columns.variant.map((_, row) => Object.fromEntries(Object.keys(columns).map((name) => [name, columns[name][row]])));

/** One row for each view of each user. */
export const pageViews = toRecords(users).flatMap((user, id) =>
  Array.from({ length: user.views }, (_, view) => ({ ...user, id, clicked: Number(view < user.clicks) })),
);

export const formatRecordsAsCsv = (rows) =>
  [Object.keys(rows[0]), ...rows.map(Object.values)]
    .map((values) => values.map((value) => value ?? '').join(','))
    .join('\n');

export const CSV_CONTENT_TYPE = { 'content-type': 'text/csv' };

export async function expectErrorDetail(path, request, code, expectedText, status = 422) {
  const { body } = await post(path, request);
  expect(body).toMatchObject({ status, code, detail: expect.stringContaining(expectedText) });
}
