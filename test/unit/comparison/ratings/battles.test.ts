import { describe, expect, test } from 'vitest';
import reference from '../../../reference/battles.json';
import { postOk } from '../../../support/api.ts';
import { expectClose } from '../../../support/expect-close.ts';
import { expectParameterError } from '../support.ts';

const PATH = '/v1/compare/battles';
const { a, b, won, with_ties, group } = reference;
const formatOutcomes = (outcomes, first, second, tie = 'tie') => outcomes.map((item) => [second, tie, first][2 * item]);
const getRatingsByName = async (request) =>
  (await postOk(PATH, request)).ratings.toSorted((x, y) => x.model.localeCompare(y.model));
/** Each of `lines` is `[modelA, modelB, wins, losses]`. */
const createBattleRequest = (...lines) => ({
  data: lines.flatMap(([a, b, wins, losses]) => [
    { a, b, winner: 'left', count: wins },
    { a, b, winner: 'right', count: losses },
  ]),
  count: 'count',
});

describe('against BradleyTerry2', () => {
  test('strengths and intervals', async () => {
    const ratings = await getRatingsByName({ a, b, winner: formatOutcomes(won, 'a', 'b') });
    expectClose(ratings, reference.plain, 1e-6);
    for (const { rating, strength, lower, strength_lower } of ratings) {
      expectClose(
        [rating, lower],
        [strength, strength_lower].map((item) => 1000 + (400 * item) / Math.log(10)),
      );
    }
  });

  test('a tie counts as half a win for each model', async () => {
    expectClose(await getRatingsByName({ a, b, winner: formatOutcomes(with_ties, 'a', 'b') }), reference.tied, 1e-6);
  });

  test('`group` uses the sandwich estimator', async () => {
    expectClose(
      await getRatingsByName({ a, b, group, winner: formatOutcomes(won, 'a', 'b') }),
      reference.clustered,
      1e-6,
    );
  });
});

test('every encoding of the winner, in either column order, gives the same ratings', async () => {
  const expected = await getRatingsByName({ a, b, winner: formatOutcomes(with_ties, 'a', 'b') });
  for (const request of [
    { data: { model_a: a, model_b: b, winner: formatOutcomes(with_ties, 'model_a', 'model_b', 'tie (bothbad)') } },
    { data: { left: b, right: a, winner: formatOutcomes(with_ties, 'RIGHT', 'Left', 'Draw') } },
    { data: { home: a, away: b, winner: formatOutcomes(with_ties, 'home', 'away') }, a: 'home', b: 'away' },
    { a, b, winner: with_ties.map((item, row) => [b[row], 'both_bad', a[row]][2 * item]) },
  ]) {
    expectClose(await getRatingsByName(request), expected);
  }
});

test('models named like the sides require `winner_is` unless the rows disambiguate them', async () => {
  const request = { a: [...'ABAB'], b: [...'BABA'], winner: [...'AAAB'] };
  await expectParameterError(PATH, request, 'ambiguous_winner', 'winner_is');
  expect((await getRatingsByName({ ...request, winner_is: 'name' }))[0]).toMatchObject({ wins: 3, losses: 1 });
  expect((await getRatingsByName({ ...request, winner: [...'ABAB'], winner_is: 'side' }))[0]).toMatchObject({
    wins: 4,
  });
  expect((await getRatingsByName({ a: [...'ACB'], b: [...'BAC'], winner: [...'ACC'] }))[2]).toMatchObject({ wins: 2 });
  expect((await getRatingsByName({ a: [...'ACB'], b: [...'BAC'], winner: [...'ABA'] }))[0]).toMatchObject({ wins: 2 });
});

test('the strengths of two models differ by the log odds of their record, even when extreme', async () => {
  for (const [wins, losses] of [
    [60, 40],
    [1e11, 1],
  ]) {
    const { ratings, n } = await postOk(PATH, createBattleRequest(['x', 'y', wins, losses]));
    expectClose([n, ratings[0].strength, ratings[0].rank_upper], [wins + losses, Math.log(wins / losses) / 2, 1], 1e-8);
  }
});

test('a model that never lost has a lower bound and no rating', async () => {
  const { ratings, summary } = await postOk(
    PATH,
    createBattleRequest(['x', 'y', 50, 50], ['top', 'x', 20, 0], ['y', 'last', 2, 0]),
  );
  // At this win probability, 20 consecutive wins have probability 2.5%.
  const probability = 0.025 ** (1 / 20);
  expectClose(ratings[0], { model: 'top', strength: null, upper: null, reason: 'never_lost', rank_upper: 2 });
  expectClose(ratings[0].strength_lower, Math.log(probability / (1 - probability)));
  expect(ratings[3]).toMatchObject({ model: 'last', reason: 'never_won', lower: null, rank_lower: 1 });
  expect(summary).toContain('top never lost');
  expect((await postOk(PATH, createBattleRequest(['x', 'y', 9, 0]))).summary).toMatch(/^x is the best of 2/);
  expect((await postOk(PATH, createBattleRequest(['x', 'y', 5, 0]))).summary).toMatch(/^No model is clearly the best/);
});

test('of two disconnected components only the larger is rated, and no model is called the best', async () => {
  const { ratings, summary } = await postOk(
    PATH,
    createBattleRequest(['p', 'q', 3, 7], ['x', 'y', 900, 100], ['y', 'z', 60, 40]),
  );
  expect(ratings.map(({ model, reason }) => `${model} ${reason}`)).toEqual([
    'x null',
    'y null',
    'z null',
    'p not_connected',
    'q not_connected',
  ]);
  expect(ratings[0]).toMatchObject({ rank_lower: 1, rank_upper: 3 });
  expect(summary).toMatch(/^No model is clearly the best.*p and q never met the rest/);
});

test.each([
  [{ a: ['x'], b: ['y'], winner: ['z'] }, 'unknown_label', 'winner'],
  [{ a: ['x', 'x'], b: ['y', 'z'], winner: ['z', 'z'] }, 'unknown_label', 'winner'],
  [{ a: ['x'], b: ['x'], winner: ['a'] }, 'too_few_models', 'a'],
  [{ data: { x: ['x'], y: ['y'] } }, 'missing_parameter', 'a'],
])('%j is rejected', (request, code, parameter) => expectParameterError(PATH, request, code, parameter));
