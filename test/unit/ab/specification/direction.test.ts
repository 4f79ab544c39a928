import { describe, expect, test } from 'vitest';
import { findControl } from '../../../../src/core/names/control-name.ts';
import { Random } from '../../../../src/math/random.ts';
import { post, postOk } from '../../../support/api.ts';
import { ANALYZE, createCountSummaries, expectErrorDetail, postAnalyze } from '../support.ts';

/** Summaries of one metric, with the successes of A, B and so on. */
const createSummaries = (metric, ...successes) =>
  successes.map((count, i) => ({ variant: 'ABCD'[i], metric, n: 10_000, successes: count }));

describe('an unknown direction', () => {
  test.each(['no_shows', 'Kündigung', '流失率', 'tickets_sold', 'lost_revenue'])(
    'of %s gives the estimates and a request for `better`',
    async (name) => {
      const summaries = createSummaries(name, 1000, 1400);
      const response = await postAnalyze({ summaries });
      expect(response).toMatchObject({
        verdict: 'direction_required',
        passed: false,
        winner: null,
        summary: expect.stringMatching(/by \+40%.* Set `better` to "higher" or "lower"\.$/),
        conclusion: { variant: 'B', reason: 'unknown_direction', better: { [name]: null } },
        metrics: { [name]: { better: null } },
        results: [{ significant: true, prob_better: null, expected_loss: null, reason: 'unknown_direction' }],
        arms: [0.1, 0.14].map((mean) => ({ mean, prob_best: null, weight: null, reason: 'unknown_direction' })),
      });
      expect(response.results[0].lift).toBeCloseTo(0.4, 12);
      expect((await postAnalyze({ summaries, better: 'lower' })).verdict).toBe('do_not_ship');
      expect((await postAnalyze({ summaries, better: 'higher' })).verdict).toBe('ship');
      expect((await post(ANALYZE, { summaries, fail: true })).status).toBe(409);
    },
  );

  test('of a secondary metric is requested together with the `better` that was sent', async () => {
    const summaries = [...createSummaries('uptake', 1000, 1400), ...createSummaries('Fehler', 300, 900)];
    const { summary } = await postAnalyze({ summaries, primary: 'uptake', better: 'higher' });
    expect(summary).toContain('Set `better` to {"uptake": "higher", "Fehler": "higher" or "lower"}.');
  });

  test('is not implied by a one-sided test', async () => {
    const response = await postAnalyze({ summaries: createSummaries('late', 1000, 1400), alternative: 'greater' });
    expect([response.verdict, response.warnings]).toEqual(['direction_required', []]);
  });

  test('makes `futile` null', async () => {
    const request = { summaries: createSummaries('late', 1000, 990), sequential: 'obrien_fleming', planned_n: 40_000 };
    expect(await postAnalyze(request)).toMatchObject({
      verdict: 'inconclusive',
      predictive_power: null,
      futile: null,
      reason: 'unknown_direction',
      summary: expect.stringContaining('Set `better`'),
    });
  });

  test('makes `prob_ship` null in a plan, whose effect keeps its sign', async () => {
    const request = { metrics: [{ name: 'late', baseline: 0.1 }], relative_mde: -0.1 };
    const [unknown, stated] = [
      await postOk('/v1/ab/plan', request),
      await postOk('/v1/ab/plan', { ...request, better: 'lower' }),
    ];
    expect(unknown).toMatchObject({ n_total: stated.n_total, prob_ship: null, reason: 'unknown_direction' });
  });

  test('is rejected for a guardrail', () => {
    const summaries = [...createSummaries('converted', 1000, 1400), ...createSummaries('late', 300, 300)];
    const request = { summaries, metrics: [{ name: 'late', guardrail: 0.1 }] };
    return expectErrorDetail(ANALYZE, request, 'missing_parameter', '`better`');
  });

  test('gives a verdict only if all directions agree, and the requested directions suffice to decide', async () => {
    const random = new Random(23);
    const names = ['m0', 'm1', 'm2'];
    const getOutcome = ({ verdict, winner }) => `${verdict} ${winner}`;
    const verdicts = new Set<string>();
    for (let trial = 0; trial < 120; trial++) {
      const variantCount = 1 + random.below(2);
      const drawSuccesses = () =>
        Array.from({ length: variantCount }, () => [700, 1000, 1010, 1300][random.below(4)] + random.below(9));
      const summaries = [...names, 'guard'].flatMap((name) => createSummaries(name, 1000, ...drawSuccesses()));
      const stated = Object.fromEntries(names.filter(() => random.below(3) === 0).map((name) => [name, 'higher']));
      const request = {
        summaries,
        primary: 'm0',
        metrics: [{ name: 'guard', better: 'higher', guardrail: [0.02, 0.5][random.below(2)] }],
      };
      const response = await postAnalyze({ ...request, better: stated });
      const complete = [];
      for (let bits = 0; bits < 8; bits++) {
        const directions = Object.fromEntries(names.map((name, i) => [name, (bits >> i) & 1 ? 'lower' : 'higher']));
        if (Object.keys(stated).some((name) => directions[name] !== stated[name])) continue;
        const full = await postAnalyze({ ...request, better: directions });
        complete.push(full);
        if (response.verdict !== 'direction_required') continue;
        const better = Object.fromEntries(
          Object.keys(response.conclusion.better).map((name) => [name, directions[name]]),
        );
        expect(getOutcome(await postAnalyze({ ...request, better }))).toBe(getOutcome(full));
      }
      for (const [i, { verdict }] of response.decisions.entries()) {
        const possible = [...new Set(complete.map(({ decisions }) => decisions[i].verdict))];
        expect(verdict).toBe(possible.length === 1 ? possible[0] : 'direction_required');
      }
      if (response.verdict === 'direction_required') {
        // Some direction changes the verdict, or the variant that it is about.
        expect(new Set(complete.map((full) => `${full.verdict} ${full.conclusion.variant}`)).size).toBeGreaterThan(1);
      } else expect(new Set(complete.map(getOutcome))).toEqual(new Set([getOutcome(response)]));
      verdicts.add(response.verdict);
    }
    expect(verdicts.size).toBe(5);
  });
});

describe('the direction that names imply', () => {
  const data = {
    variant: [...'AAABBB'],
    ...Object.fromEntries(['revenue', 'clicks', 'conversions', 'x', 'days'].map((name) => [name, [1, 2, 4, 2, 3, 9]])),
    ...Object.fromEntries(['left', 'converted'].map((name) => [name, [0, 1, 0, 1, 0, 0]])),
  };
  const getDirection = async (request) => Object.values((await postAnalyze(request)).metrics)[0].better;

  test.each([
    [{ column: 'revenue' }, 'higher'],
    [{ column: 'revenue', covariate: 'x', winsorize: 0.99 }, 'higher'],
    [{ column: 'revenue', quantile: 0.5 }, 'higher'],
    [{ column: 'x', covariate: 'revenue' }, null],
    [{ column: 'revenue', name: 'refunded' }, null],
    [{ column: 'x', name: 'Conversion Rate' }, 'higher'],
    [{ column: 'clicks', denominator: 'conversions' }, null],
    [{ column: 'clicks', denominator: 'x', name: 'CTR' }, 'higher'],
    [{ duration: 'days', event: 'left', horizon: 2 }, 'higher'],
    [{ duration: 'days', event: 'left', horizon: 2, name: 'time_to_checkout' }, null],
    [{ duration: 'days', event: 'converted', event_value: 1, horizon: 2 }, null],
  ])('of rows with %j is %s', async (metric, expected) => {
    expect(await getDirection({ data, metrics: [metric] })).toBe(expected);
  });

  test.each([
    [{ where: { event: 'purchase' } }, 'higher'],
    [{ where: { event: 'purchase' }, column: 'revenue' }, 'higher'],
    [{ where: { event: 'refund' }, column: 'revenue' }, null],
    [{ where: { event: ['purchase', 'refund'] } }, null],
    [{ where: { refund_status: 'success' } }, null],
    [{ where: { event: 'purchase' }, name: 'accidental' }, null],
    [{ where: { event: 'refund' }, name: 'orders' }, 'higher'],
  ])('of events with %j is %s', async (metric, expected) => {
    const user = [1, 2, 3, 4];
    const exposures = { user, variant: [...'AABB'], time: user.map(() => '2026-03-01') };
    const event = ['purchase', 'refund', 'purchase', 'refund'];
    const events = {
      user,
      time: user.map(() => '2026-03-02'),
      event,
      revenue: user,
      refund_status: user.map(() => 'success'),
    };
    expect(await getDirection({ exposures, events, unit: 'user', metrics: [metric] })).toBe(expected);
  });

  test('of summaries is that of unnamed successes, or of their name', async () => {
    const summaries = createCountSummaries([10, 100, 20, 100]);
    const table = {
      input: 'summaries',
      data: summaries.map(({ successes, ...row }) => ({ ...row, crashed: successes })),
    };
    expect(await getDirection({ summaries })).toBe('higher');
    expect(await getDirection({ summaries, metrics: ['crashed'] })).toBe(null);
    expect(await getDirection({ ...table, successes: 'crashed' })).toBe(null);
    expect(await getDirection({ summaries: [...'AB'].map((variant) => ({ variant, n: 9, mean: 1, sd: 1 })) })).toBe(
      null,
    );
  });
});

describe('the control', () => {
  test.each([
    ['Control Group', 'A'],
    ['Original', 0, 1],
    ['control', 'control_2', 'non-control'],
    ['OFF', 'on'],
    ['a', 'B', 'C'],
    [0, 1, 2],
  ])('is %s', (...names) => expect(findControl(names.toReversed())).toBe(names[0]));

  test.each([
    ['no discount', '10% off'],
    ['standard', 'parental_control'],
    ['old', 'control'],
    ['A', 'blue'],
    ['A', 0],
    [1, 2],
  ])('is not inferred from %s and %s', (...names) => expect(findControl(names)).toBeUndefined());

  test.each([
    ['treated', [false, true]],
    ['is_control', [1, 0]],
    ['inHoldoutGroup', [1, 0]],
  ])('is required for a flag named %s, and the first choice is correct', async (variant, [control, treatment]) => {
    const request = {
      data: { [variant]: [control, control, treatment, treatment], y: [1, 2, 5, 7] },
      variant,
      metrics: 'y',
    };
    const { body } = await post(ANALYZE, request);
    expect(body.code).toBe('control_required');
    expect((await postAnalyze({ ...request, control: body.errors[0].choices[0] })).results[0].diff).toBe(4.5);
  });
});
