// Row-level data and ids never reach KV; everything else is stored.

import * as v from 'valibot';
import { expect, test } from 'vitest';
import { quoteValue } from '../../../../../src/core/messages.ts';
import { operations } from '../../../../../src/operations/index.ts';
import { column } from '../../../../../src/schema/primitives.ts';
import { isTextFree } from '../../../../../src/server/runs/redaction/redact-result.ts';
import { createArray } from '../../../../support/values.ts';
import { createStorageClient } from '../support.ts';

const ids = ['id-a', 'id-b', 'id-c', 'id-d', 'id-e', 'id-a'];
const twoIds = [...'aaabbb'].map((letter) => `id-${letter}`);
const x = [1, 2, 3, 5, 8, 13];

test.for([
  ['/v1/metrics', { task: 'regression', y_true: x, y_pred: x.toReversed(), group: ids }],
  ['/v1/metrics', { task: 'ranking', y_true: x, y_score: x, query: ids }],
  ['/v1/metrics', { task: 'regression', y_true: x, y_pred: x.toReversed(), by: ids }],
  ['/v1/metrics', { task: 'regression', y_true: x, y_pred: x.toReversed(), fold: ids }],
  ['/v1/metrics', { task: 'ranking', y_true: x, y_score: x, query: twoIds, by: twoIds }],
  ['/v1/metrics', { task: 'regression', data: { y_true: x, y_pred: x, user: twoIds }, group: 'user', fold: 'User' }],
  [
    '/v1/metrics',
    {
      task: 'regression',
      data: { y_true: x, y_pred: x, 'abonn\u00e9': twoIds },
      group: 'abonn\u00e9',
      by: 'abonne\u0301',
    },
  ],
  [
    '/v1/compare',
    {
      task: 'regression',
      y_true: x,
      by: ids,
      fold: ids,
      models: [
        { name: 'a', y_pred: x },
        { name: 'b', y_pred: x.toReversed() },
      ],
    },
  ],
  [
    '/v1/ab/analyze',
    { data: { variant: [...'AAABBB'], x, user: ids }, metrics: ['x'], by: 'user', independent_rows: true },
  ],
  ['/v1/ab/analyze', { data: { variant: [...'AAABBB'], x, user: ids }, metrics: ['x'], unit: 'user' }],
  [
    '/v1/compare/scores',
    {
      data: { m: [...'ababab'], q: [0, 0, 1, 1, 2, 3].map((i) => ids[i]), x },
      model: 'm',
      id: 'q',
      score: 'x',
      test: 'paired_t',
      missing: 'drop',
    },
  ],
  [
    '/v1/checks/consistency',
    { reference: [1, 2], current: [1, 3], reference_id: ids.slice(0, 2), current_id: ids.slice(1, 3) },
  ],
])('%s keeps ids out of KV and the log', async ([path, request]) => {
  const { post, logs, kv } = createStorageClient();
  expect((await post(path, { ...request, experiment: 'e' })).body).toMatchObject({ run: { saved: true } });
  expect(JSON.stringify([...kv.entries, logs])).not.toContain('id-');
});

const scored = { task: 'classification', y_true: [0, 1, 0, 1, 1, 0], y_score: [0.1234, 0.9, 0.4, 0.3, 0.7, 0.2] };
const study = { task: 'regression', features: x, y_true: [2, 4, 7, 9, 17, 25], models: ['linear'], metrics: ['mae'] };

test.for([
  ['/v1/metrics', { ...scored, curves: true }, ['curves']],
  ['/v1/metrics', { ...scored, fold: [0, 0, 1, 1, 2, 2] }, []],
  ['/v1/cross-validate', { ...study, split: 'leave_one_out' }, ['folds']],
  ['/v1/cross-validate', { ...study, n_splits: 3 }, []],
])('%s is saved without row-level fields, and a repeat returns the full result', async ([path, request, omitted]) => {
  const { post, get, kv } = createStorageClient();
  const { run, ...result } = (await post(path, { ...request, experiment: 'e' })).body;
  kv.expireCaches();
  expect(JSON.stringify([...kv.entries])).not.toContain('0.1234');
  expect((await get(run.url)).body.omitted).toEqual(omitted);
  expect((await get(run.url, { accept: 'text/html' })).body.includes('Saved without')).toBe(omitted.length > 0);
  expect((await post(path, { ...request, experiment: 'e' })).body).toMatchObject(result);
});

/** Saves a request, opens the run in every format, and returns the run with the contents of KV. */
async function saveAndOpenRun(path, request, options = {}) {
  const { post, get, kv } = createStorageClient(options);
  const { body } = await post(path, { ...request, experiment: 'e' });
  expect(body).toMatchObject({ run: { saved: true } });
  kv.expireCaches();
  for (const url of [body.run.url, '/v1/experiments/e'])
    for (const accept of ['text/csv', 'text/plain', 'text/html']) expect((await get(url, { accept })).status).toBe(200);
  const page = (await get(body.run.url, { accept: 'text/plain' })).body;
  return { ...(await get(body.run.url)).body, answer: body, page, stored: JSON.stringify([...kv.entries]) };
}

const createPredictions = (n) => ({
  y_true: createArray(n, (i) => i % 7),
  y_pred: createArray(n, (i) => (i * i) % 11),
});
const createRegressionRequest = (n) => ({ task: 'regression', metrics: ['mae'], ...createPredictions(n) });
const distinct = createArray(8, (i) => `secret ${'abcdefgh'[i]}`);
const createRepeatedLabels = (n, getName) => createArray(120, (i) => getName(i % n));
const createTableRequest = (columns) => ({
  task: 'regression',
  metrics: ['mae'],
  data: { ...createPredictions(120), ...columns },
});
const animals = createRepeatedLabels(4, (i) => `secret ${['ant', 'bee', 'cat', 'dog'][i]}`);

test.for([
  ['sets of rows', '/v1/compare', { ...createRegressionRequest(8), between: distinct }],
  ['classes', '/v1/metrics', { task: 'classification', y_true: distinct, y_pred: distinct.toReversed() }],
  ['clusters', '/v1/metrics', { task: 'clustering', y_true: distinct, y_pred: distinct }],
  [
    'variants',
    '/v1/ab/analyze',
    { data: { variant: distinct, x: createArray(8, (i) => i) }, metrics: ['x'], control: distinct[0] },
  ],
  [
    'a copy of `group`',
    '/v1/metrics',
    { ...createRegressionRequest(120), by: animals, group: createRepeatedLabels(4, (i) => i) },
  ],
  [
    'addresses',
    '/v1/metrics',
    { ...createRegressionRequest(120), by: createRepeatedLabels(2, (i) => `secret${i}@example.org`) },
  ],
  [
    'folds of four rows',
    '/v1/metrics',
    { ...createRegressionRequest(120), fold: createRepeatedLabels(30, (i) => `secret-${i}`) },
  ],
  [
    'long numbers',
    '/v1/metrics',
    { ...createRegressionRequest(120), by: createRepeatedLabels(20, (i) => 7654300 + i) },
  ],
])('labels are redacted: %s', async ([, path, request]) => {
  const { answer: response, stored } = await saveAndOpenRun(path, request);
  if (request.task !== 'clustering') expect(JSON.stringify(response)).toMatch(/secret|76543\d\d\b/);
  expect(stored).not.toMatch(/secret|:76543\d\d\b/);
});

test('a slice of one row is omitted, and the others are stored', async () => {
  const by = createArray(40, (i) => (i === 0 ? 'Vatican City' : ['EU', 'US'][i % 2]));
  const { result, omitted, stored } = await saveAndOpenRun('/v1/metrics', { ...createRegressionRequest(40), by });
  expect([result.slices.map(({ slice }) => slice), omitted]).toEqual([
    ['EU', 'US'],
    expect.arrayContaining(['slices']),
  ]);
  expect(stored).not.toContain('Vatican');
});

test('a period of fewer than five rows is omitted', async () => {
  const by = createArray(40, (i) => (i < 4 ? '2027-01-01' : '2027-01-02'));
  const { result } = await saveAndOpenRun('/v1/metrics', { ...createRegressionRequest(40), by, period: 'day' });
  expect(result.slices.map(({ n }) => n)).toEqual([36]);
});

test('a repeat is rejected rather than served from KV when an unread column now has repeated units', async () => {
  const { post, kv } = createStorageClient();
  const send = async (userCount) => {
    const data = {
      variant: createArray(600, (i) => 'AB'[i % 2]),
      revenue: createArray(600, (i) => i % 11),
      login: createArray(600, (i) => `k${i % userCount}`),
    };
    const { body } = await post('/v1/ab/analyze', { data, metrics: ['revenue'], experiment: 'e' });
    kv.expireCaches();
    return body.code ?? body.run.cached;
  };
  expect([await send(600), await send(600), await send(200)]).toEqual([false, true, 'unit_required']);
});

test('user ids 0 and 1 do not cause classes 0 and 1 to be redacted', async () => {
  const data = {
    y_true: createArray(40, (i) => i % 2),
    y_pred: createArray(40, (i) => (i % 3) % 2),
    user: createArray(40, (i) => i >> 2),
  };
  const { result } = await saveAndOpenRun('/v1/metrics', { task: 'classification', data, by: 'user' });
  expect([result.classes, result.pos_label, result.slices]).toEqual([[0, 1], 1, undefined]);
});

const arms = { variant: ['A', 'B', 'C'], n: [900, 800, 850], successes: [90, 95, 70] };
test.for([
  ['summaries', '/v1/ab/analyze', { data: arms, input: 'summaries' }],
  ['counted rows', '/v1/metrics', { ...createRegressionRequest(3), by: [...'abc'], count: [5, 6, 7] }],
  ['rare integer classes', '/v1/metrics', { task: 'classification', y_true: [0, 0, 1, 1, 2], y_pred: [0, 1, 1, 2, 2] }],
  [
    'classes in five rows of two columns',
    '/v1/metrics',
    { task: 'classification', y_true: [...'xxxyyy'], y_pred: [...'xyyxxy'] },
  ],
  ['labels under any header', '/v1/metrics', { ...createTableRequest({ user_id: animals }), by: 'user_id' }],
  [
    'dates',
    '/v1/metrics',
    { ...createRegressionRequest(120), by: createRepeatedLabels(3, (i) => `2027-01-0${i + 1}`), period: 'day' },
  ],
  ['a kind of user', '/v1/metrics', { ...createTableRequest({ user_type: animals }), by: 'user_type' }],
  ['the id of a variant', '/v1/compare', { ...createTableRequest({ variant_id: animals }), between: 'variant_id' }],
  ['ages', '/v1/metrics', { ...createRegressionRequest(120), by: createRepeatedLabels(24, (i) => 20 + i) }],
])('%s are stored', async ([, path, request]) => {
  expect((await saveAndOpenRun(path, request)).omitted).toEqual([]);
});

test('only declared aggregates are stored, and no stored sentence quotes an id', async () => {
  const texts = { summary: v.string(), title: v.string(), later: v.string() };
  const operation = {
    path: '/v1/largest',
    summary: '',
    parameters: { id: column },
    result: { total: v.number(), ...texts, rows: v.array(v.number()) },
    aggregates: ['summary', 'title'],
    async run({ id }, { table, warnings, assumed }) {
      const { columns } = await (await table()).read({ id: { parameter: 'id', source: id, kind: 'id' } }, {});
      const [first, second, third] = createArray(3, columns.id.text);
      warnings.add('few_units', `One unit, ${quoteValue(second)}, has most of it.`);
      assumed.add('first', null, `It starts with ${quoteValue(third)}.`);
      return { total: 3, summary: `The largest is ${first}.`, title: 'All 2 of them', later: 'secret', rows: [1] };
    },
  };
  const id = ['secret7', 'a "secret" name', 'secret'.repeat(30), '2'];
  const { result, omitted, stored } = await saveAndOpenRun('/v1/largest', { id }, { operations: [operation] });
  expect(stored).not.toContain('secret');
  expect(result).toMatchObject({ total: 3, title: 'All 2 of them', warnings: [{ code: 'few_units' }] });
  expect(omitted.sort()).toEqual(['assumed', 'later', 'rows', 'summary', 'warnings']);
});

test('every result field is declared an aggregate or is known to be row-level', () => {
  const undeclared = operations
    .filter(({ returnsRows }) => !returnsRows)
    .flatMap(({ result, aggregates = [] }) =>
      Object.keys(result).filter((key) => !aggregates.includes(key) && !isTextFree(result[key])),
    );
  expect(
    undeclared.filter((key) => !/^(curves|disagreements|local_changes|worst|violations|unmatched|only_\w+)$/.test(key)),
  ).toEqual([]);
});
