import { Validator } from '@seriousme/openapi-schema-validator';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import { operations } from '../../../../src/operations/index.ts';
import { get } from '../../../support/api.ts';

const fetchDocument = async () => (await get('/openapi.json')).body;

test('the document is valid OpenAPI 3.1, and its references resolve', async () => {
  const validator = new Validator();
  expect(await validator.validate(await fetchDocument())).toEqual({ valid: true });
  expect(validator.version).toBe('3.1');
  expect(() => validator.resolveRefs()).not.toThrow();
});

test('every operation has a unique id and an example', async () => {
  const operations = Object.values((await fetchDocument()).paths).flatMap(Object.values);
  expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(operations.length);
  const withoutExample = operations.filter((operation) => !/"examples?":/.test(JSON.stringify(operation)));
  expect(withoutExample.map(({ operationId }) => operationId)).toEqual([]);
});

async function createRequestValidator() {
  const { paths, components } = await fetchDocument();
  const ajv = new Ajv2020({ strict: false }).addSchema({ components }, 'document');
  return (path, body) => {
    const { $ref } = paths[path].post.requestBody.content['application/json'].schema;
    return ajv.validate(`document${$ref}`, body);
  };
}
const isValidRequest = await createRequestValidator();

test.for(operations)('the example of $path matches its request schema', ({ path, example }) => {
  expect(isValidRequest(path, example)).toBe(true);
});

const data = [{ x: 1 }];
const events = { exposures: data, events: data };

test.for([
  ['/v1/metrics', { task: 'regression', metrics: ['mae'] }, { metrics: ['roc_auc'] }],
  ['/v1/metrics', { task: 'regression', quantile: 0.9 }, { pos_label: 1 }],
  ['/v1/metrics', { task: 'ranking', gates: [{ metric: 'ndcg@10' }] }, { gates: [{ metric: 'mae' }] }],
  ['/v1/metrics', { task: 'clustering', seed: 1 }, { curves: true }],
  ['/v1/compare', { task: 'regression', models: [{ y_pred: 'a' }] }, { models: [{ y_score: 'a' }] }],
  ['/v1/compare', { task: 'scores', primary: 'mean' }, { primary: 'f1' }],
  ['/v1/compare/plan', { sd_diff: 0.4, mde: 0.1 }, { task: 'scores' }],
  ['/v1/cross-validate', { task: 'regression', features: 'x', models: ['linear'] }, { models: ['logistic'] }],
  ['/v1/ab/analyze', { data, metrics: [{ column: 'x' }] }, { metrics: [{ window_days: 7 }] }],
  ['/v1/ab/analyze', { data, input: 'summaries', cumulative: true }, { unit: 'user' }],
  ['/v1/ab/analyze', { ...events, metrics: [{ window_days: 7 }] }, { count: 'n' }],
])('%s accepts %j, but not with %j', ([path, body, change]) => {
  expect(isValidRequest(path, body)).toBe(true);
  expect(isValidRequest(path, { ...body, ...change })).toBe(false);
});

test("a task's schema has only that task's descriptions, and `task` is the discriminator", async () => {
  const { schemas } = (await fetchDocument()).components;
  expect(schemas.MetricsRequestForRegression.properties.y_true.description).toBe('True values.');
  const requests = Object.keys(schemas).filter((name) => !name.endsWith('Result'));
  expect(requests.filter((name) => /For (ranking|regression): /.test(JSON.stringify(schemas[name])))).toEqual([]);
  expect(schemas.MetricsRequest.discriminator).toMatchObject({
    propertyName: 'task',
    mapping: { ranking: '#/components/schemas/MetricsRequestForRanking' },
  });
});
