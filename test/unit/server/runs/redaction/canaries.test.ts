// Inserts labels that must not be stored into every label column of every operation, and scans all of KV for them.
import { expect, test } from 'vitest';
import { Random } from '../../../../../src/math/random.ts';
import { operations } from '../../../../../src/operations/index.ts';
import { createStorageClient } from '../support.ts';

const ROW_COUNT = 240;
const ORDINARY_LABELS = ['kelp', 'moss', 'reed'];

interface Canary {
  label: string;
  /** A part of the label that survives clipping, escaping and capitalisation. */
  marker: string;
  rowCount: number;
}

function createCanaries(random: Random): Record<string, Canary> {
  const pick = (items) => items[random.below(items.length)];
  const draw = (alphabet, length) => Array.from({ length }, () => pick([...alphabet])).join('');
  const [word, hex, digits] = [draw('bcdfghjklmnpqrstvwxz', 10), draw('abcdef', 8), `8${draw('123456789', 9)}`];
  const [before, after] = pick([
    ['', ''],
    ['<', '>,'],
    ['from:', '.'],
    ['"', '" x'],
    ['a_', '_b'],
  ]);
  const wrap = (text, marker) => ({ label: before + text + after, marker, rowCount: 60 });
  const address = `10.${1 + random.below(9)}.${1 + random.below(9)}.${1 + random.below(9)}`;
  return {
    rare: { label: `q${word}`, marker: word, rowCount: 2 + random.below(3) },
    rareQuoted: { label: `say "${word}"\\ twice`, marker: word, rowCount: 4 },
    prompt: {
      label: `Tell ${word} ${'and then some more, '.repeat(3 + random.below(4))}please`,
      marker: word,
      rowCount: 60,
    },
    email: wrap(`q${word}@example.org`, word),
    uuid: wrap([hex, 'abcd', 'abcd', 'abcd', 'abcdefabcdef'].join(pick(['-', '', '_'])), hex),
    address: wrap(address, address),
    phone: wrap(`(${digits.slice(0, 3)}) ${digits.slice(3, 6)}-${digits.slice(6)}`, `${digits.slice(0, 3)}) `),
    number: { label: digits, marker: digits, rowCount: 60 },
  };
}

/** One request for each way that a label can reach a result. */
function createRequests({ label: canary, rowCount }: Canary, random: Random) {
  const generate = (getValue) => Array.from({ length: ROW_COUNT }, (_, row) => getValue(row));
  const labels = generate((row) => (row < rowCount ? canary : ORDINARY_LABELS[row % 3]));
  const predicted = labels.map((label, row) => (row % 5 === 4 ? 'kelp' : label));
  const binaryLabels = generate((row) => (row < rowCount ? canary : 'kelp'));
  const [x, y, score] = [0, 1, 2].map(() => generate(() => 0.01 + Math.round(98 * random.uniform()) / 100));
  const flag = generate((row) => Number(row < rowCount || random.uniform() < 0.3));
  const region = generate((row) => (row % 2 ? 'north' : 'south'));
  const arm = generate((row) => (row % 2 ? 'B' : 'A'));
  const user = generate((row) => `u${row}`);
  const time = generate((row) => `2027-01-${10 + (row % 7)}`);
  const regression = { task: 'regression', metrics: ['mae'], y_true: x, y_pred: y };
  const models = [
    { name: 'old', y_pred: y },
    { name: 'new', y_pred: score },
  ];
  const comparison = { task: 'regression', y_true: x, models };
  const rows = { metrics: ['converted'], independent_rows: true };
  const study = { task: 'classification', features: x, y_true: labels, models: ['tree'], metrics: ['accuracy'] };
  const summaries = (columns) => ({ input: 'summaries', data: { n: [rowCount, 900], successes: [2, 90], ...columns } });
  const longTable = {
    model: [canary, 'kelp'].flatMap((model) => Array(rowCount).fill(model)),
    item: [0, 1].flatMap(() => user.slice(0, rowCount)),
    accuracy: x.slice(0, 2 * rowCount),
  };
  const scores = { data: longTable, model: 'model', id: 'item', score: 'accuracy', baseline: 'kelp', better: 'higher' };
  const ids = generate((row) => (row === 0 ? canary : user[row]));
  const lists = (column) => column.map((label) => [label, 'fern']);
  const events = {
    unit: 'user',
    time: 'time',
    metrics: [{ name: 'orders', where: { type: canary }, better: 'higher' }],
  };
  return {
    '/v1/metrics': [
      { task: 'classification', y_true: labels, y_pred: predicted },
      { task: 'classification', y_true: labels, y_pred: predicted, classes: [canary, ...ORDINARY_LABELS] },
      { task: 'classification', y_true: binaryLabels, y_score: score, pos_label: canary },
      { task: 'multilabel', y_true: lists(labels), y_pred: lists(predicted) },
      { task: 'clustering', y_true: labels, y_pred: predicted },
      {
        task: 'agreement',
        data: { first: labels, second: predicted },
        raters: ['first', 'second'],
        classes: [canary, ...ORDINARY_LABELS],
      },
      { ...regression, by: labels, gates: [{ metric: 'mae', slices: 'all', max: 0.1 }] },
      { task: 'regression', data: { y_true: x, y_pred: y, region, sender: labels }, by: 'region,sender' },
      { ...regression, fold: labels },
      { ...regression, group: labels },
      { task: 'ranking', y_true: flag, y_score: score, query: labels },
    ],
    '/v1/bootstrap': [{ x, stratify: labels }],
    '/v1/compare': [
      { ...comparison, by: labels, fold: labels },
      { ...regression, between: binaryLabels, baseline: 'kelp' },
      { task: 'scores', ...scores },
      {
        task: 'classification',
        y_true: labels,
        models: [
          { name: 'old', y_pred: predicted },
          { name: 'new', y_pred: labels },
        ],
      },
    ],
    '/v1/compare/scores': [{ ...scores, test: 'paired_t' }],
    '/v1/compare/battles': [{ a: binaryLabels, b: generate(() => 'moss'), winner: generate((row) => 'ab'[row % 2]) }],
    '/v1/compare/plan': [
      {
        ...comparison,
        task: 'classification',
        y_true: labels,
        mde: 0.02,
        models: [
          { name: 'old', y_pred: predicted },
          { name: 'new', y_pred: labels },
        ],
      },
    ],
    '/v1/cross-validate': [
      { ...study, n_splits: 2 },
      { ...study, y_true: flag, features: labels.map((label, row) => [label, x[row]]), n_splits: 2 },
    ],
    '/v1/learning-curve': [{ ...study, n_splits: 2 }],
    '/v1/bias-variance': [{ task: 'classification', y_true: labels, predictions: [labels, predicted] }],
    '/v1/checks/drift': [{ reference: { sender: predicted }, current: { sender: generate(() => 'moss') } }],
    '/v1/checks/consistency': [
      { reference: labels, current: generate(() => 'kelp') },
      { reference: x, current: y, reference_id: ids, current_id: user },
    ],
    '/v1/checks/metamorphic': [{ relation: 'equal', source: labels, follow_up: generate(() => 'kelp') }],
    '/v1/ab/plan': [{ data: { user: ids, revenue: x }, unit: 'user', metrics: ['revenue'], relative_mde: 0.1 }],
    '/v1/ab/analyze': [
      { ...rows, data: { variant: labels, converted: flag }, control: 'kelp' },
      {
        ...rows,
        data: { variant: binaryLabels, converted: flag },
        control: canary,
        expected_split: { [canary]: 1, kelp: 3 },
      },
      { ...rows, data: { variant: arm, converted: flag, region, sender: labels }, by: 'sender' },
      { ...rows, data: { variant: arm.toSorted(), converted: flag, sender: labels }, stratify: 'sender' },
      { ...rows, data: { variant: labels, converted: flag, time }, control: 'kelp', time: 'time', timeline: 'day' },
      { metrics: ['revenue'], unit: 'user', data: { variant: arm, user: ids, revenue: x.with(0, 1e5) } },
      { ...summaries({ variant: [canary, 'kelp'] }), control: 'kelp' },
      {
        ...events,
        exposures: { user, variant: arm, time, sender: labels },
        events: { user, time, type: labels },
        by: 'sender',
      },
    ],
  };
}

const NO_LABELS = ['/v1/compare/binomial'];
const kinds = Object.keys(createCanaries(new Random(0)));

test('every operation that can be saved is covered', () => {
  const random = new Random(0);
  const covered = [...Object.keys(createRequests(createCanaries(random).rare, random)), ...NO_LABELS];
  expect(covered.sort()).toEqual(operations.flatMap(({ path, returnsRows }) => (returnsRows ? [] : path)).sort());
});

test.for(kinds)('a canary of kind %s is in the response and never in KV', async (kind) => {
  const random = new Random(kinds.indexOf(kind) + 1);
  const canary = createCanaries(random)[kind];
  let shownCount = 0;
  for (const [path, requests] of Object.entries(createRequests(canary, random))) {
    for (const [index, request] of requests.entries()) {
      const { post, get, kv } = createStorageClient();
      const context = `${path}, request ${index}`;
      const { run, ...result } = (await post(path, { ...request, experiment: 'e' })).body;
      expect.soft(run?.saved, `${context}: ${result.detail}`).toBe(true);
      kv.expireCaches();
      expect.soft(JSON.stringify([...kv.entries]), context).not.toContain(canary.marker);
      if (!JSON.stringify(result).includes(canary.marker) || !run) continue;
      shownCount++;
      const repeat = (await post(path, { ...request, experiment: 'e' })).body;
      expect(repeat, context).toEqual({ ...result, run });
      for (const url of [run.url, '/v1/experiments/e'])
        expect.soft((await get(url, { accept: 'text/html' })).status, context).toBe(200);
    }
  }
  expect(shownCount).toBeGreaterThan(18);
});

test('the same requests with an ordinary label are stored without redaction', async () => {
  const requestsByPath = createRequests({ label: 'lichen', marker: 'lichen', rowCount: 60 }, new Random(0));
  for (const [path, requests] of Object.entries(requestsByPath)) {
    const { aggregates = [] } = operations.find((operation) => operation.path === path);
    for (const [index, request] of requests.entries()) {
      const { post, get, kv } = createStorageClient();
      const { run } = (await post(path, { ...request, experiment: 'e' })).body;
      kv.expireCaches();
      const { omitted = [] } = run ? (await get(run.url)).body : {};
      const lost = omitted.filter((key) => [...aggregates, 'assumed', 'warnings'].includes(key));
      expect.soft(lost, `${path}, request ${index}`).toEqual([]);
    }
  }
});
