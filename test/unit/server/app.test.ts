import * as v from 'valibot';
import { describe, expect, test } from 'vitest';
import { defineOperation } from '../../../src/operations/runtime/operation.ts';
import { column, data, defineOption, defineRows, fail, number } from '../../../src/schema/primitives.ts';
import { createClient } from '../../support/api.ts';

const halve = defineOperation({
  path: '/v1/test/halve',
  summary: 'Halve',
  description: 'Halves a number.',
  parameters: {
    data,
    x: defineOption(column, 'A column.'),
    gates: defineOption(defineRows({ min: number }), 'Gates.'),
    n: number,
    fail,
  },
  result: { half: v.number(), passed: v.boolean() },
  example: { n: 4 },
  run({ n }, { warnings }) {
    if (n % 2 === 1) warnings.add('few_units', 'It is odd.');
    return { half: n === 13 ? Number.NaN : n / 2, passed: n > 0, ...(n === 7 && { stray: 1 }) };
  },
});
const { get, post } = createClient({ operations: [halve] });

describe('an operation', () => {
  test('returns its result and the warnings of its context', async () => {
    expect((await post(halve.path, { n: 4 })).body).toEqual({ half: 2, passed: true, assumed: [], warnings: [] });
    expect((await post(halve.path, { n: 3 })).body.warnings).toEqual([{ code: 'few_units', message: 'It is odd.' }]);
  });

  test('is a 409 with the same body only when it failed and `fail` is set', async () => {
    const lenient = await post(halve.path, { n: -2 });
    const strict = await post(halve.path, { n: -2, fail: true });
    expect([lenient.status, strict.status]).toEqual([200, 409]);
    expect(strict.body).toEqual(lenient.body);
    expect((await post(halve.path, { n: 2, fail: true })).status).toBe(200);
  });

  test.for([
    ['*/*', 'application/json'],
    ['application/json, text/plain, */*', 'application/json'],
    ['text/plain, application/json, */*', 'application/json'],
    ['*/*, text/html;q=0.1', 'application/json'],
    ['text/html;q=0', 'application/json'],
    ['text/plain, */*', 'text/plain'],
    ['text/*', 'text/plain'],
    ['image/png', 'application/json'],
    ['text/csv', 'text/csv'],
    ['application/json;q=0.5, Text/Plain', 'text/plain'],
    ['text/html,application/xhtml+xml,*/*;q=0.8', 'text/html'],
  ])('responds to Accept: %s with %s, and keeps its status', async ([accept, type]) => {
    const { status, headers } = await post(halve.path, { n: -2, fail: true }, { accept });
    expect([status, headers.get('content-type').split(';')[0]]).toEqual([409, type]);
  });

  test('is described with its bodies and query parameters', async () => {
    const { paths, components } = (await get('/openapi.json')).body;
    const { parameters, requestBody, responses } = paths[halve.path].post;
    expect(Object.keys(requestBody.content)).toEqual(expect.arrayContaining(['text/csv', 'multipart/form-data']));
    expect(parameters.find(({ name }) => name === 'x').schema).toEqual({ type: 'string' });
    expect(parameters.find(({ name }) => name === 'gates').content['application/json'].schema.type).toBe('array');
    expect(responses).toHaveProperty('409');
    const { properties, required } = components.schemas.TestHalveRequest;
    expect(properties.x).toMatchObject({ description: 'A column.', anyOf: [{ type: 'string' }, { type: 'array' }] });
    expect(required).toEqual(['n']);
  });
});

describe('a request that has no route', () => {
  test('is a 404 that names the nearest path', async () => {
    const { status, body } = await post('/v1/test/half', {});
    expect(status).toBe(404);
    expect(body.detail).toContain(halve.path);
  });

  test('is a 405 when only the method is wrong', async () => {
    const { status, headers } = await get(halve.path);
    expect([status, headers.get('allow')]).toEqual([405, 'POST']);
  });
});

test('the test client throws on NaN and undeclared keys', async () => {
  await expect(post(halve.path, { n: 13 })).rejects.toThrow('result.half is NaN');
  await expect(post(halve.path, { n: 7 })).rejects.toThrow('result.stray is not in the schema');
});
