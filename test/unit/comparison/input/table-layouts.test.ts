// Wide columns, one long table, a table per model and a file per model give the same comparison.
import { describe, expect, test } from 'vitest';
import { Random } from '../../../../src/math/random.ts';
import { post, postOk } from '../../../support/api.ts';
import { expectClose } from '../../../support/expect-close.ts';
import { createStorageClient } from '../../server/runs/support.ts';
import { expectParameterError } from '../support.ts';

const PATH = '/v1/compare';
const NAMES = ['old', 'new', 'third'];
const random = new Random(6);
const items = Array.from({ length: 90 }, (_, i) => ({
  key: `item ${i}`,
  y_true: random.below(2),
  topic: 'xyz'[i % 3],
  doc: i >> 1,
}));
const shuffleRows = (rows) =>
  rows
    .map((row) => [random.uniform(), row])
    .sort(([a], [b]) => a - b)
    .map(([, row]) => row);

function createForm(request, tables) {
  const form = new FormData();
  for (const [name, value] of Object.entries(request))
    form.append(name, typeof value === 'object' ? JSON.stringify(value) : value);
  for (const [i, rows] of tables.entries())
    form.append('data', new Blob([rows.map((row) => JSON.stringify(row)).join('\n')]), `${NAMES[i]}.jsonl`);
  return form;
}

const createLayouts = (request, tables) => ({
  long: {
    ...request,
    model: 'name',
    data: tables.flatMap((rows, i) => rows.map((row) => ({ ...row, name: NAMES[i] }))),
  },
  tables: { ...request, models: tables.map((data, i) => ({ name: NAMES[i], data })) },
  files: createForm(request, tables),
});

const addNoise = (y, model) => y + random.normal() / (1 + model);
describe.each([
  ['classification', 'y_score', (y, model) => 1 / (1 + Math.exp(0.5 - addNoise(y, model))), {}],
  ['classification', 'y_pred', (y, model) => +(addNoise(y, model) > 0.5), { group: 'doc' }],
  ['regression', 'y_pred', addNoise, {}],
  ['clustering', 'y_pred', (y, model) => 'pqr'[+(addNoise(y, model) > 0.5) + (model % 2)], {}],
  ['ranking', 'y_score', addNoise, { query: 'doc', by: undefined }],
  ['scores', 'score', (y, model) => +(addNoise(y, model) > 0.3), { group: 'doc' }],
])('%s by %s', (task, role, predict, parameters) => {
  const predictions = NAMES.map((_, model) => items.map(({ y_true }) => predict(y_true, model)));
  const request = JSON.parse(JSON.stringify({ task, id: 'key', by: 'topic', ...parameters }));
  const tables = predictions.map((values, model) => {
    const rows = items.map((item, row) => ({ ...item, [role]: values[row] }));
    return model === 0 ? rows : shuffleRows(rows);
  });
  const wide = { ...request, data: items, models: NAMES.map((name, i) => ({ name, [role]: predictions[i] })) };

  test.each(Object.entries(createLayouts(request, tables)))('as %s', async (_, input) => {
    const { models, comparisons, slices, disagreements, summary } = await postOk(PATH, wide);
    expectClose(await postOk(PATH, input), { models, comparisons, slices, disagreements, summary }, 1e-6);
  });

  test('with `y_true` in a separate table', async () => {
    const models = tables.map((rows, i) => ({
      name: NAMES[i],
      data: rows.map((row) => ({ key: row.key, out: row[role] })),
      [role]: 'out',
    }));
    expectClose(
      (await postOk(PATH, { ...request, data: items, models })).comparisons,
      (await postOk(PATH, wide)).comparisons,
      1e-6,
    );
  });
});

const addScores = (rows, score) => rows.map((item, row) => ({ ...item, score: score(row) }));
const SCORES = { task: 'scores', id: 'key' };

describe.each(['long', 'tables', 'files'])('as %s', (form) => {
  const input = (request, tables) => createLayouts(request, tables)[form];

  test('ids that a model lacks need `missing`', async () => {
    const tables = [addScores(items.slice(5), () => 1), addScores(items.slice(0, 80), () => 1)];
    await expectParameterError(PATH, input(SCORES, tables), 'unmatched_ids', 'missing');
    const dropped = await postOk(PATH, input({ ...SCORES, missing: 'drop', by: 'topic' }, tables));
    expect(dropped).toMatchObject({
      n: 75,
      n_unmatched: 15,
      unmatched: expect.arrayContaining([{ id: 'item 0', model: 'old' }]),
    });
    const zeroed = await postOk(PATH, input({ ...SCORES, missing: 'zero' }, tables));
    expectClose(zeroed, { n: 90, comparisons: [{ diff: -5 / 90 }] });
    expect(zeroed.disagreements.map(({ id, change }) => `${id} ${change}`)).toEqual(
      expect.arrayContaining(['item 89 lost', 'item 4 gained']),
    );
  });

  test('with `missing: "zero"`, slices come from a model that has every id', async () => {
    const tables = [addScores(items.slice(6), () => 1), addScores(items, () => 1)];
    const { slices } = await postOk(PATH, input({ ...SCORES, missing: 'zero', by: 'topic', group: 'doc' }, tables));
    expectClose(slices, Array(3).fill({ n: 30, diff: 2 / 30 }));
  });

  test('models may have unequal numbers of samples', async () => {
    const tables = [
      addScores([...items, ...items], (row) => +(row < 90)),
      addScores([...items, ...items, ...items, ...items], (row) => +(row < 90)),
    ];
    const { body } = await post(PATH, input(SCORES, tables));
    expect(body.code).toBe('duplicate_ids');
    const { n, models } = await postOk(PATH, input({ ...SCORES, metrics: ['mean', 'pass@2'] }, tables));
    expectClose([n, ...models.map(({ value }) => value)], [90, 0.5, 1, 0.25, 0.5]);
  });

  test('ids that do not identify the same items are rejected', async () => {
    const predicted = items.map((item) => ({ ...item, y_pred: item.y_true }));
    const renumbered = shuffleRows(predicted).map((item, row) => ({ ...item, key: items[row].key }));
    const request = { task: 'classification', id: 'key' };
    await expectParameterError(PATH, input(request, [predicted, renumbered]), 'not_nested', 'y_true');
    await expectParameterError(PATH, input(request, [predicted, [...predicted, predicted[0]]]), 'duplicate_ids', 'id');
    await expectParameterError(
      PATH,
      input({ task: 'classification' }, [predicted, predicted]),
      'missing_parameter',
      'id',
    );
    await expectParameterError(
      PATH,
      input({ ...request, missing: 'zero' }, [predicted, predicted]),
      'conflicting_parameters',
      'missing',
    );
  });
});

test('a saved run stores the verdict but no item ids', async () => {
  const { post, kv } = createStorageClient();
  const tables = [addScores(items, (row) => +(row % 2)), addScores(items.slice(1), () => 1)];
  const { body } = await post(PATH, { ...createLayouts(SCORES, tables).long, missing: 'drop', experiment: 'e' });
  expect([body.run.saved, body.disagreements.length, body.unmatched.length]).toEqual([true, 20, 1]);
  const stored = JSON.stringify([...kv.entries]);
  expect(stored).toContain('new is better than old');
  expect(stored).not.toMatch(/item \d/);
});
