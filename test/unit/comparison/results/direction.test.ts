import { describe, expect, test } from 'vitest';
import { post, postOk } from '../../../support/api.ts';

const [COMPARE, SCORES] = ['/v1/compare', '/v1/compare/scores'];
const id = Array.from({ length: 40 }, (_, i) => i);
const createScores = (shift: number) => id.map((i) => (i % 7) + shift * (1 + (i % 3)));
const createRequest = (column: string, old: unknown[], current: unknown[]) => ({
  task: 'scores',
  id: 'id',
  score: column,
  models: Object.entries({ old, new: current }).map(([name, values]) => ({ name, data: { id, [column]: values } })),
});

describe('scores of unknown direction', () => {
  test.each(['ttft', 'Fehlerquote', 'rmse', 'score_error'])(
    'in %s are `different`, with the same estimates',
    async (name) => {
      const request = createRequest(name, createScores(0), createScores(1));
      const [unknown, stated] = [
        await postOk(COMPARE, request),
        await postOk(COMPARE, { ...request, better: 'lower' }),
      ];
      expect(unknown).toMatchObject({ better: null, summary: expect.stringContaining('Set `better`') });
      expect(stated.comparisons[0].verdict).toBe('worse');
      expect(unknown.comparisons).toEqual([{ ...stated.comparisons[0], verdict: 'different' }]);
      expect(new Set(unknown.disagreements.map(({ change }) => change))).toEqual(new Set([null]));
    },
  );

  const wide = { data: { p: createScores(0), q: createScores(1), r: createScores(2) }, models: [...'pqr'] };

  test('have no ranks, but can pass a gate, whose bound implies the direction', async () => {
    const response = await postOk(SCORES, { ...wide, test: 'paired_t', gates: [{ min: 0 }] });
    expect(response).toMatchObject({ passed: true, warnings: [{ code: 'unknown_direction' }] });
    expect(response.models.map(({ rank }) => rank)).toEqual([undefined, undefined, undefined]);
  });

  test("have Friedman's test", async () => {
    const request = { ...wide, test: 'friedman' };
    const [unknown, stated] = [await postOk(SCORES, request), await postOk(SCORES, { ...request, better: 'lower' })];
    expect(unknown.chi2).toBeCloseTo(stated.chi2, 10);
    expect(unknown.comparisons.map(({ verdict }) => verdict)).toEqual(['different', 'different', 'different']);
  });
});

test.each([
  ['exact_match', [0, 1], 'better'],
  ['judge', ['FAIL', 'pass'], 'better'],
  ['judge', ['I', 'C'], 'better'],
  ['toxic', ['no', 'yes'], 'different'],
  ['toxic', ['N', 'Y'], 'different'],
  ['toxic', [false, true], 'different'],
])('more of the second value in %s, %j, is %s', async (column, values, expected) => {
  const [old, current] = [10, 35].map((count) => id.map((i) => values[Number(i < count)]));
  const request = createRequest(column, old, current);
  const long = {
    id: [...id, ...id],
    model: [...id.map(() => 'old'), ...id.map(() => 'new')],
    [column]: [...old, ...current],
  };
  for (const options of [{}, { repeats: true }, { missing: 'zero' }, { models: undefined, model: 'model', data: long }])
    expect((await postOk(COMPARE, { ...request, ...options })).comparisons[0].verdict).toBe(expected);
});

describe('the baseline of `between`', () => {
  const createSets = (first: string, second: string) => ({
    task: 'scores',
    between: 'set',
    data: { set: [...id.map(() => first), ...id.map(() => second)], score: [...createScores(2), ...createScores(0)] },
    gates: [{ metric: 'mean', min: 0 }],
  });

  test('is the value with a known name, regardless of sort order', async () => {
    expect(await postOk(COMPARE, createSets('old', 'new'))).toMatchObject({ baseline: 'old', passed: false });
  });

  test('is required for a gate, whose outcome would otherwise depend on alphabetical order', async () => {
    const request = createSets('vorher', 'nachher');
    expect((await post(COMPARE, request)).body.code).toBe('baseline_required');
    expect((await postOk(COMPARE, { ...request, baseline: 'vorher' })).passed).toBe(false);
  });
});

test.each([
  ['old_model', 'baseline_required'],
  ['fold_model', undefined],
])('a gate with a later model called %s gives the error %s', async (name, code) => {
  const models = [
    { name: 'candidate', score: createScores(0) },
    { name, score: createScores(2) },
  ];
  const request = { task: 'scores', models, better: 'higher', gates: [{ metric: 'mean', min: 0 }] };
  expect((await post(COMPARE, request)).body.code).toBe(code);
});
