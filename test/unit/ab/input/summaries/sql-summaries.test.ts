// Summaries from a user-written SQL query give the same result as the raw rows.
import { readFileSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { postOk } from '../../../../support/api.ts';
import { expectClose } from '../../../../support/expect-close.ts';
import { ANALYZE, CSV_CONTENT_TYPE, formatRecordsAsCsv, postAnalyze, toRecords, users } from '../../support.ts';

const readDocsFile = (path) => readFileSync(new URL(`../../../../../docs/${path}`, import.meta.url), 'utf8');
const queries = [
  `SELECT variant, 'converted' AS metric, platform AS segment, COUNT(*) AS n, SUM(converted) AS successes
  FROM users GROUP BY variant, platform`,
  `SELECT variant, 'revenue' AS metric, COUNT(*) AS n, AVG(y) AS mean, STDDEV_SAMP(y) AS sd,
    AVG(x) AS covariate_mean, STDDEV_SAMP(x) AS covariate_sd, COVAR_SAMP(y, x) AS cov_yx
  FROM (SELECT variant, COALESCE(revenue, 0) AS y, revenue_before AS x FROM users) AS units
  GROUP BY variant, x IS NULL`,
  `SELECT variant, 'ctr' AS metric, COUNT(*) AS n, AVG(y) AS mean, STDDEV_SAMP(y) AS sd,
    AVG(x) AS covariate_mean, STDDEV_SAMP(x) AS covariate_sd, COVAR_SAMP(y, x) AS cov_yx, COVAR_SAMP(d, x) AS cov_dx,
    AVG(d) AS denominator_mean, STDDEV_SAMP(d) AS denominator_sd, COVAR_SAMP(y, d) AS cov_yd
  FROM (SELECT variant, clicks AS y, views AS d, revenue_before AS x FROM users) AS units
  GROUP BY variant, x IS NULL`,
  `SELECT variant, 'clicked' AS metric, COUNT(*) AS n, AVG(y) AS mean, STDDEV_SAMP(y) AS sd,
    AVG(d) AS denominator_mean, STDDEV_SAMP(d) AS denominator_sd, COVAR_SAMP(y, d) AS cov_yd
  FROM (
    SELECT MIN(variant) AS variant, SUM(clicked) AS y, COUNT(*) AS d
    FROM visits GROUP BY visits.user HAVING COUNT(DISTINCT variant) = 1
  ) AS units
  GROUP BY variant`,
  `SELECT variant, views, COUNT(*) AS n FROM users GROUP BY variant, views`,
];
const computeMean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

function computeCovariance(pairs) {
  if (pairs.length < 2) return null;
  const [a, b] = [0, 1].map((side) => computeMean(pairs.map((pair) => pair[side])));
  return pairs.reduce((sum, [x, y]) => sum + (x - a) * (y - b), 0) / (pairs.length - 1);
}

const database = new DatabaseSync(':memory:');
// SQLite lacks these two standard aggregates.
const appendCompletePair = (pairs, x, y) => {
  if (x !== null && y !== null) pairs.push([x, y]);
  return pairs;
};
database.aggregate('covar_samp', { start: () => [], step: appendCompletePair, result: computeCovariance });
database.aggregate('stddev_samp', {
  start: () => [],
  step: (pairs, x) => appendCompletePair(pairs, x, x),
  result: (pairs) => computeCovariance(pairs) && Math.sqrt(computeCovariance(pairs)),
});
for (const table of ['users', 'visits']) {
  const [header, ...lines] = readDocsFile(`data/ab-${table}.csv`)
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(','));
  database.exec(`CREATE TABLE ${table} (${header.map((name) => `${name} NUMERIC`)})`);
  const insert = database.prepare(`INSERT INTO ${table} VALUES (${header.map(() => '?')})`);
  for (const values of lines) insert.run(...values.map((value) => value || null));
}

const HISTOGRAM = [
  { column: 'views', quantile: 0.9 },
  { column: 'views', winsorize: 0.99 },
];
const rowRequests = [
  ['users', { metrics: 'converted', by: 'platform' }],
  ['users', { metrics: [{ column: 'revenue', missing: 'zero', covariate: 'revenue_before' }] }],
  ['users', { metrics: [{ name: 'ctr', column: 'clicks', denominator: 'views', covariate: 'revenue_before' }] }],
  ['visits', { metrics: 'clicked', unit: 'user', per: 'row' }],
  ['users', { metrics: HISTOGRAM }],
];

test.each(queries.map((sql, i) => [i, sql]))('query %d gives the same result as the raw rows', async (i, sql) => {
  const [table, request] = rowRequests[i];
  const data = database.prepare(`SELECT * FROM ${table}`).all();
  const { results, segments = null, srm, summary } = await postAnalyze({ data, ...request });
  const summaries = database.prepare(sql).all();
  const responses =
    request.metrics === HISTOGRAM
      ? [await postAnalyze({ data: summaries, count: 'n', ...request })]
      : [
          await postAnalyze({ summaries }),
          await postOk(`${ANALYZE}?input=summaries`, formatRecordsAsCsv(summaries), CSV_CONTENT_TYPE),
        ];
  expect(results[0].p_value).toBeTypeOf('number');
  const expected = { results, segments, srm, summary: summary.replace(/ per (user|row)/, '') };
  for (const response of responses) expectClose({ segments: null, ...response }, expected);
});

test('single-unit summaries merge to the result of the raw rows, with all four variables', async () => {
  const summaries = toRecords(users).map((user) => ({
    variant: user.variant,
    metric: 'clicks',
    n: 1,
    mean: user.clicks,
    denominator_mean: user.views,
    covariate_mean: user.old_clicks,
    covariate_denominator_mean: user.old_views,
  }));
  const metric = {
    column: 'clicks',
    denominator: 'views',
    covariate: 'old_clicks',
    covariate_denominator: 'old_views',
    better: 'higher',
  };
  const getResults = async (request) => (await postAnalyze({ ...request, ci: 'standard' })).results;
  expectClose(await getResults({ summaries }), await getResults({ data: users, metrics: [metric] }));
});

test('each moment column of a summary maps to the correct statistic', async () => {
  const summaries = database
    .prepare(`SELECT variant, 'clicks' AS metric, COUNT(*) AS n, AVG(y) AS mean, COVAR_SAMP(y, y) AS variance,
      AVG(d) AS denominator_mean, STDDEV_SAMP(d) AS denominator_sd, AVG(x) AS covariate_mean, STDDEV_SAMP(x) AS covariate_sd,
      AVG(w) AS covariate_denominator_mean, STDDEV_SAMP(w) AS covariate_denominator_sd,
      ${['yd', 'yx', 'dx', 'yw', 'dw', 'xw'].map(([a, b]) => `COVAR_SAMP(${a}, ${b}) AS cov_${a}${b}`)}
      FROM (SELECT *, clicks AS y, views AS d, converted AS x, user AS w FROM users) GROUP BY variant, platform`)
    .all();
  const metric = { column: 'clicks', denominator: 'views', covariate: 'converted', covariate_denominator: 'user' };
  const { results } = await postAnalyze({
    data: database.prepare('SELECT * FROM users').all(),
    metrics: [metric],
    better: 'higher',
  });
  expectClose((await postAnalyze({ summaries })).results, results);
});
