import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { resolveFromRoot } from '../../scripts/lib/paths.ts';
import { limits } from '../../src/core/resources/limits.ts';
import * as library from '../../src/index.ts';
import { operations } from '../../src/operations/index.ts';
import { post, postOk } from '../support/api.ts';

const toFunctionName = (path) => path.slice('/v1/'.length).replace(/[/-](\w)/g, (_, letter) => letter.toUpperCase());
const byName = operations.map((operation) => [toFunctionName(operation.path), operation]);

/** The same parameters with every list of numbers as a typed array. */
function toTypedArrays(value) {
  if (typeof value !== 'object' || value === null) return value;
  if (!Array.isArray(value))
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, toTypedArrays(item)]));
  if (value.length === 0 || !value.every((item) => typeof item === 'number')) return value.map(toTypedArrays);
  return value.every(Number.isInteger) ? Int32Array.from(value) : Float64Array.from(value);
}

test.for(byName)('%s matches the API and does not mutate its arguments', async ([name, { path, example }]) => {
  const response = await postOk(path, example);
  for (const parameters of [structuredClone(example), toTypedArrays(example)]) {
    const before = structuredClone(parameters);
    expect(await library[name](parameters)).toStrictEqual(response);
    expect(parameters).toStrictEqual(before);
  }
});

test('part of a shared buffer can be a column, in several calls at once', async () => {
  const buffer = Float64Array.from({ length: 60_000 }, (_, i) => Math.sin(i));
  const before = buffer.slice();
  const [y_true, y_pred] = [buffer.subarray(1, 30_000), buffer.subarray(30_001)];
  const request = { task: 'regression', metrics: ['mae', 'spearman'] };
  const results = await Promise.all([
    library.metrics({ ...request, y_true, y_pred }),
    library.metrics({ ...request, data: { y_true, y_pred } }),
    postOk('/v1/metrics', { ...request, y_true: [...y_true], y_pred: [...y_pred] }),
  ]);
  for (const { metrics } of results) expect(metrics).toEqual(results[2].metrics);
  expect(buffer).toEqual(before);
});

test('the library has none of the limits of the server', async () => {
  const n = limits.rows.max + 1;
  const y_true = new Float64Array(n).map((_, row) => row % 2);
  const result = await library.metrics({ task: 'regression', y_true, y_pred: new Uint8Array(n), metrics: ['mae'] });
  expect([result.n, result.metrics.mae.value]).toEqual([n, expect.closeTo(0.5, 5)]);
});

test.for([{ task: 'regresion' }, { task: 'regression', y_true: [1], y_pred: [1, 2] }, { tasks: 'ranking' }])(
  '%j throws the same error as the API',
  async (parameters) => {
    const { code, detail, errors } = (await post('/v1/metrics', parameters)).body;
    const error = await library.metrics(parameters).catch((error) => error);
    expect(error).toBeInstanceOf(library.Problem);
    expect(error).toMatchObject({ code, message: detail, errors });
  },
);

const page = readFileSync(resolveFromRoot('docs/reference/library.md'), 'utf8');
const examples = Array.from(page.matchAll(/^```js\n(.*?)^```\n\s*```text\n(.*?)^```$/gms), (match) => match.slice(1));

test('the examples in docs/reference/library.md print the documented output', () => {
  expect(examples).toHaveLength(page.split('```js').length - 1);
  for (const [code, expectedOutput] of examples) {
    const input = code.replace("'holdout'", JSON.stringify(pathToFileURL(resolveFromRoot('src/index.ts'))));
    expect(execFileSync(process.execPath, ['--input-type=module'], { input, encoding: 'utf8' })).toBe(expectedOutput);
  }
});
