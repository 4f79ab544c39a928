import Papa from 'papaparse';
import * as v from 'valibot';
import { describe, expect, test } from 'vitest';
import { stripSqlNaN } from '../../../../scripts/stress/fuzz/fuzzer.ts';
import { operations } from '../../../../src/operations/index.ts';
import { renderReport } from '../../../../src/report/render.ts';
import * as s from '../../../../src/schema/primitives.ts';
import { post, postOk } from '../../../support/api.ts';
import { gallery, UNSAFE_NAMES } from '../gallery.ts';

const findEndpoint = (path) => operations.find((operation) => operation.path === path);
const parseCsv = (csv) => Papa.parse(csv, { header: true, skipEmptyLines: true }).data;
const rowSchema = {
  slice: s.verbatimNumber,
  class: s.verbatimNumber,
  value: s.estimate,
  method: s.asideText,
  outcome: s.withDisplay(v.string(), 'status'),
};
const anyEndpoint = { path: '/v1/new', summary: 'New', result: { rows: s.defineRows(rowSchema) }, mainTable: ['rows'] };
const renderRows = (format, rows, rest = {}) => renderReport(format, anyEndpoint, { rows, ...rest });
const INVALID_VALUE_PATTERN = /undefined|NaN|Infinity|\[object/;

describe.for(operations.map((operation) => [operation.path, operation]))('%s', ([path, { example, summary }]) => {
  test.for(['text/plain', 'text/csv', 'text/html'])('responds in %s', async (accept) => {
    const { status, headers, body } = await post(path, example, { accept });
    expect([status, headers.get('content-type')]).toEqual([200, `${accept}; charset=utf-8`]);
    expect(stripSqlNaN(path, body)).not.toMatch(INVALID_VALUE_PATTERN);
    if (accept === 'text/csv')
      expect(Papa.parse(body, { header: true, delimiter: ',', skipEmptyLines: true }).errors).toEqual([]);
    else expect(body).toContain(path === '/v1/ab/analyze' ? 'one_page against control' : summary);
  });
});

test.for(Object.entries(gallery))(
  'the report of %s has its charts and no active content',
  async ([, [path, request, titles]]) => {
    const result = await postOk(path, request);
    const page = renderReport('html', findEndpoint(path), result);
    for (const title of titles) expect(page).toContain(`>${title}`);
    expect(page).not.toMatch(INVALID_VALUE_PATTERN);
    expect(page).not.toMatch(/<(script|img|link|iframe|a)\b|" on\w+=|\b(href|src|style|id)="/);
    expect(renderReport('text', findEndpoint(path), result)).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  },
);

describe('CSV', () => {
  test('contains the main table, unrounded', async () => {
    const [path, request] = gallery.binary;
    const { slices } = await postOk(path, request);
    const rows = parseCsv((await post(path, request, { accept: 'text/csv' })).body);
    expect(rows.map(({ slice, metric, value }) => [slice, metric, Number(value)])).toEqual(
      slices.map(({ slice, metric, value }) => [slice, metric, value]),
    );
  });

  test('names the key of a keyed table, and leaves null empty', () => {
    const body = renderReport('csv', findEndpoint('/v1/metrics'), { metrics: { mae: { value: -0.5, lower: null } } });
    expect(body).toBe('metric,value,lower\nmae,-0.5,\n');
  });

  test.for(['=1+1', '+A1', '-A1', '-1+1', '@SUM(A1)', '\t=1', '\r=1', ' =1', '=1\n+2', '＝1'])(
    'escapes the formula %j',
    (text) => {
      const [header, row] = Papa.parse(renderRows('csv', [{ [text]: text }]), { delimiter: ',', newline: '\n' }).data;
      expect([header, row]).toEqual([[`'${text}`], [`'${text}`]]);
    },
  );

  test('does not escape signed numbers, even as strings', () => {
    expect(renderRows('csv', [{ a: -2, b: '-1.5e-3', c: '+7', d: '-0,5' }])).toBe('a,b,c,d\n-2,-1.5e-3,+7,"-0,5"\n');
  });

  test('writes a list as JSON, and accepts any column name', () => {
    const rows = [JSON.parse('{"__proto__": [1, 2]}'), { constructor: 'x' }];
    expect(renderRows('csv', rows)).toBe('__proto__,constructor\n"[1,2]",\n,x\n');
  });

  test('keeps the header of an empty table', async () => {
    const { body } = await post(
      '/v1/checks/consistency',
      { reference: [1, 2], current: [1, 2] },
      { accept: 'text/csv' },
    );
    expect(body).toMatch(/^row,.*abs_diff.*\n$/);
  });

  test('gives one row to an endpoint with no table', async () => {
    const { body } = await post('/v1/bootstrap', { x: [1, 2, 6] }, { accept: 'text/csv' });
    expect(parseCsv(body)).toMatchObject([{ statistic: 'mean', value: '3' }]);
  });
});

describe('text', () => {
  test('aligns columns in any script, and pairs bounds', () => {
    const rows = [
      { slice: '北京', n: 1200, value: 0.5, lower: 0.25, upper: 0.75, method: 'wilson', reason: null },
      { slice: 'Re\u0301union', n: 7, value: null, lower: null, upper: null, method: 'wilson', reason: null },
    ];
    expect(renderRows('text', rows, { confidence: 0.9 })).toContain(
      [
        'rows (method: wilson)',
        'slice        n   value      90% interval',
        '-------  -----  ------  ----------------',
        '北京     1,200  0.5000  [0.2500, 0.7500]',
        'Re\u0301union      7       –                 –',
      ].join('\n'),
    );
  });

  test('wraps a wide table, repeating the row names', async () => {
    const wide = Object.fromEntries(Array.from({ length: 12 }, (_, i) => [`measurement_${i}`, i]));
    const lines = renderRows('text', [{ segment: 'ios', ...wide }]).split('\n');
    expect(Math.max(...lines.map((line) => line.length))).toBeLessThanOrEqual(120);
    expect(lines.filter((line) => /^segment +measurement/.test(line))).toHaveLength(2);
  });

  test('does not format numeric labels', () => {
    expect(renderRows('text', [{ slice: 20260101, class: 0.123456789 }])).toContain('20260101  0.123456789');
  });

  test('notes the truncation of a long table, which CSV contains in full', () => {
    const rows = Array.from({ length: 5000 }, (_, n) => ({ n }));
    expect(renderRows('text', rows)).toContain('the first 200 of 5,000 rows');
    expect(parseCsv(renderRows('csv', rows))).toHaveLength(5000);
  });
});

describe('the display of a field', () => {
  test('is the default if the schema lacks the field, whatever its name', () => {
    expect(renderRows('text', [{ seed: 12345, metric: 'f1' }])).toContain('12,345  f1');
  });

  test('is a badge only for a declared status', () => {
    const page = renderRows('html', [{ outcome: 'pass', status: 'fail' }]);
    expect(page).toContain('<td><b class="ho-badge ho-good">pass</b></td><td>fail</td>');
  });
});

describe('the verdict', () => {
  const fetchVerdict = async (path, request) =>
    (await post(path, request, { accept: 'text/plain' })).body.split('\n')[2];
  const createGatedRequest = (min) => ({
    ...gallery.binary[1],
    curves: false,
    gates: [{ metric: 'roc_auc', min, slices: 'ignore' }],
  });

  test.for([
    [0.9, 'Passed.'],
    [0.98, 'Not passed: inconclusive.'],
    [0.999, 'Failed.'],
  ])('of a gate at %f', async ([min, prefix]) => {
    expect(await fetchVerdict('/v1/metrics', createGatedRequest(min))).toContain(`${prefix} roc_auc is 0.9846 [`);
  });

  test('never rounds a number onto the bound that it missed', async () => {
    const request = { task: 'classification', y_true: [1, 1, 0], y_pred: [1, 0, 0], metrics: 'accuracy', ci: 'none' };
    const gates = [{ metric: 'accuracy', min: 0.6667, on: 'value' }];
    expect(await fetchVerdict('/v1/metrics', { ...request, gates })).toContain('Failed. accuracy is 0.666667,');
  });

  test('does not call a difference insignificant when it could not be tested', async () => {
    const models = [
      { name: 'a', scores: [1, 2, 3] },
      { name: 'b', scores: [2, 3, 4] },
    ];
    expect(await fetchVerdict('/v1/compare/scores', { test: 'paired_t', models })).toMatch(
      /^No test was possible.*constant/,
    );
  });

  test('of an invalid A/B test colors no lift as favorable', async () => {
    const summaries = [
      { variant: 'A', n: 5000, successes: 500 },
      { variant: 'B', n: 4000, successes: 800 },
    ];
    const fetchHtml = async (request) => (await post('/v1/ab/analyze', request, { accept: 'text/html' })).body;
    expect(await fetchHtml({ summaries, expected_split: { A: 5, B: 4 } })).toContain('<svg class="ho-good"');
    expect(await fetchHtml({ summaries })).not.toContain('<svg class="ho-good"');
  });

  test('follows the direction of the metric and the order of the models', async () => {
    const request = { ...gallery.compare[1], by: undefined, metrics: ['log_loss'] };
    expect(await fetchVerdict('/v1/compare', request)).toMatch(/^y_score is better than y_score_bayes on log_loss\./);
    expect(await fetchVerdict('/v1/compare', { ...request, baseline: 'y_score' })).toMatch(
      /^y_score_bayes is worse than/,
    );
  });

  test('is still in the body of a 409', async () => {
    const { status, body } = await post(
      '/v1/metrics',
      { ...createGatedRequest(0.999), fail: true },
      { accept: 'text/plain' },
    );
    expect([status, body]).toEqual([409, expect.stringContaining('Failed.')]);
  });
});

test('names are escaped everywhere in HTML', () => {
  const page = renderReport(
    'html',
    anyEndpoint,
    { rows: [{ [UNSAFE_NAMES[0]]: UNSAFE_NAMES[1] }], of: { [UNSAFE_NAMES[0]]: 1 } },
    UNSAFE_NAMES[1],
  );
  expect(page).not.toMatch(/<img|<script/);
  expect(page).toContain('&lt;/svg&gt;&lt;script&gt;');
});

test('a query and its parameters are shown in full and escaped', async () => {
  const parameters = { task: 'classification', y_true: '<b>', y_score: 'risk', by: 'country', independent_rows: true };
  const request = { path: '/v1/metrics', table: 'predictions', dialect: 'postgres', parameters };
  const [json, text, page] = await Promise.all(
    ['application/json', 'text/plain', 'text/html'].map(
      async (accept) => (await post('/v1/sql', request, { accept })).body,
    ),
  );
  expect(text).toContain(json.sql);
  expect(text).toContain(JSON.stringify(json.parameters));
  expect(page).toContain(json.sql.split('\n').at(-1));
  expect(page).not.toContain('"<b>"');
  expect(page).toContain('&lt;b&gt;');
});

test('a query keeps its newlines and tabs, and loses control and bidirectional characters', () => {
  const result = { sql: 'a\tb\nc\u001bd\u202ee', path: '/v1/metrics', parameters: {} };
  expect(renderReport('text', findEndpoint('/v1/sql'), result)).toContain('a\tb\nc d e');
});
