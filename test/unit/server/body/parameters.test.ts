import * as v from 'valibot';
import { expect, test } from 'vitest';
import { findNearestName } from '../../../../src/core/messages.ts';
import * as s from '../../../../src/schema/primitives.ts';
import { readRequest } from '../../../../src/server/body/read-request.ts';

const entries = {
  data: s.data,
  y_true: v.optional(s.column),
  features: v.optional(s.columns),
  stratify: v.optional(v.union([v.boolean(), s.columns])),
  confidence: v.optional(s.probability),
  name: v.optional(v.string()),
  curves: v.optional(v.boolean()),
  metrics: v.optional(v.array(v.picklist(['accuracy', 'f1', 'roc_auc', 'brier']))),
  sizes: v.optional(v.array(s.number)),
  weights: v.optional(v.record(v.string(), s.number)),
  learner: v.optional(v.union([v.object({ type: v.string() }), v.picklist(['knn', 'tree'])])),
  gates: v.optional(v.array(v.object({ metric: v.string(), min: v.optional(s.number) }))),
  models: v.optional(v.array(v.union([v.string(), v.object({ name: v.string(), scores: s.column })]))),
};

async function readParameters(query, body, type) {
  const headers = type ? { 'content-type': type } : {};
  try {
    const request = await readRequest(
      new Request(`http://localhost/?${query}`, { method: 'POST', body, headers }),
      entries,
    );
    request.close();
    return request.parameters;
  } catch ({ cause, code, message, errors }) {
    return { cause, code, message, parameter: errors[0]?.parameter };
  }
}
const parseQuery = (query) => readParameters(query, 'a,b,"c,d"\n1,2,3\n', 'text/csv');
const parseJsonBody = (body) => readParameters('', JSON.stringify(body));

test.each([
  ['confidence=0.9&curves=True&name=007', { confidence: 0.9, curves: true, name: '007' }],
  ['metrics=f1,+brier&metrics=accuracy&sizes=5', { metrics: ['f1', 'brier', 'accuracy'], sizes: [5] }],
  ['features=a,b&y_true=c,d', { features: ['a', 'b'], y_true: 'c,d' }],
  ['features=c,d&features=a', { features: ['c,d', 'a'] }],
  ['y_true=[1]&name=', { y_true: [1] }],
  ['stratify=false', { stratify: false }],
  ['stratify=a,b', { stratify: ['a', 'b'] }],
  ['gates={"metric":"f1"}&gates=[{"metric":"brier"}]', { gates: [{ metric: 'f1' }, { metric: 'brier' }] }],
  ['models=a,b&weights={"A":1}', { models: ['a', 'b'], weights: { A: 1 } }],
])('the query %s', async (query, expected) => expect(await parseQuery(query)).toEqual(expected));

test("R's length-one arrays and NULLs are normalized at every depth", async () => {
  const data = { a: [1, 2] };
  const input = {
    data,
    y_true: ['a'],
    confidence: [0.9],
    name: {},
    curves: null,
    metrics: 'f1',
    weights: { A: [1] },
    gates: { metric: ['f1'], min: [0.5] },
    models: [{ name: ['m'], scores: ['a'] }],
  };
  expect(await parseJsonBody(input)).toEqual({
    data,
    y_true: 'a',
    confidence: 0.9,
    metrics: ['f1'],
    weights: { A: 1 },
    gates: [{ metric: 'f1', min: 0.5 }],
    models: [{ name: 'm', scores: 'a' }],
  });
  expect(await parseJsonBody({ y_true: ['cat'], features: 5 })).toEqual({ y_true: ['cat'], features: [5] });
});

test.each([
  [{ confidense: 0.9 }, 'confidense', 'Did you mean `confidence`?'],
  [{ gates: [{ metric: 'f1', minimum: 1 }] }, 'gates[0].minimum', 'Did you mean `gates[0].min`?'],
  [{ gates: [{ metric: 'f1', colour: 1 }] }, 'gates[0].colour', 'Use only these: metric, min'],
  [{ gates: [{ min: 1 }] }, 'gates[0].metric', 'is required'],
  [{ confidence: 95 }, 'confidence', 'is 95, but must be below 1'],
  [{ confidence: '' }, 'confidence', 'must be a number'],
  [{ metrics: ['auc'] }, 'metrics[0]', 'Did you mean "roc_auc"?'],
  [{ learner: 'tre' }, 'learner', 'must be one of an object, "knn", "tree".'],
  [{ models: [{ name: 'm' }] }, 'models[0].scores', 'is required'],
  [{ y_true: { a: 1 } }, 'y_true', 'an array of values or the name of a column'],
  [JSON.parse('{"__proto__": 1}'), '__proto__', 'no parameter'],
])('%j is rejected, naming the parameter', async (body, parameter, expectedText) => {
  expect(await parseJsonBody(body)).toMatchObject({
    cause: 'invalid',
    parameter,
    message: expect.stringContaining(expectedText),
  });
});

test('a duplicate parameter is rejected', async () => {
  expect(await parseQuery('name=a&name=b')).toMatchObject({ cause: 'invalid', parameter: 'name' });
  expect(await readParameters('name=a', '{"name": "b"}')).toMatchObject({ cause: 'invalid', parameter: 'name' });
  expect(await parseQuery('data=[]')).toMatchObject({ cause: 'invalid', parameter: 'data' });
});

test('the error for a body that is not a JSON object names the content type for tables', async () => {
  for (const body of ['a,b\n1,2\n', '[{"a": 1}]', new Uint8Array([0xff, 0])]) {
    expect(await readParameters('', body)).toMatchObject({
      cause: 'unreadable',
      message: expect.stringContaining('text/csv'),
    });
  }
});

test('JSON may have a byte order mark, or a declared charset', async () => {
  expect(await readParameters('', '\ufeff{"name": "Köln"}')).toEqual({ name: 'Köln' });
  const latin = Buffer.from('{"name": "Köln"}', 'latin1');
  expect(await readParameters('', latin, 'application/json; charset=windows-1252')).toEqual({ name: 'Köln' });
  expect(await readParameters('', latin)).toMatchObject({ cause: 'unreadable', code: 'invalid_encoding' });
});

test('an error message truncates the echoed input', async () => {
  expect((await parseJsonBody({ ['x'.repeat(100_000)]: 1 })).message.length).toBeLessThan(300);
  expect((await parseJsonBody({ metrics: 'x'.repeat(100_000) })).message.length).toBeLessThan(300);
});

test.for([
  ['days', undefined],
  ['per', undefined],
  ['id', undefined],
  ['in', undefined],
  ['alpha', undefined],
  ['metric', 'metrics'],
  ['tsak', 'task'],
  ['yTrue', 'y_true'],
  ['y-pred', 'y_pred'],
  ['weight', 'sample_weight'],
  ['confidence_level', 'confidence'],
  ['experment', 'experiment'],
])('for the unknown name %s the suggestion is %s', ([name, expected]) => {
  const known = 'task data y_true y_pred ci metrics sample_weight confidence experiment expires_in_days beta';
  expect(findNearestName(name, known.split(' '))).toBe(expected);
});
