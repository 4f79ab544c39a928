import { expect, test } from 'vitest';
import reference from '../../../reference/ab.json';
import decisions from '../../../reference/ab-decisions.json';
import { postOk } from '../../../support/api.ts';
import { expectClose } from '../../../support/expect-close.ts';
import { expectErrorDetail, getFirstResult, toRecords } from '../support.ts';

const PLAN = '/v1/ab/plan';
const RATE = { type: 'proportion', baseline: 0.1 };
const MEAN = { type: 'mean', sd: 3, baseline: 20 };

test.each(reference.plans)('plan %# matches statsmodels and scipy', async ({ request, expected }) => {
  expectClose(await postOk(PLAN, request), expected, 1e-6);
});

test.each([
  RATE,
  MEAN,
  { ...RATE, alternative: 'less', allocation: 0.1 },
  { ...RATE, covariate_correlation: 0.4, n_variants: 3 },
  { ...MEAN, sequential: true, allocation: { x: 1, control: 2, y: 3 } },
])('solving for size, effect or power gives consistent values: %j', async (design) => {
  const { mde, power } = await postOk(PLAN, { ...design, n_per_variant: 4000 });
  expect(power).toBe(0.8);
  expectClose((await postOk(PLAN, { ...design, mde, n_per_variant: 4000 })).power, 0.8, 1e-8);
  expect((await postOk(PLAN, { ...design, mde: mde * (1 + 1e-7) })).n_per_variant).toBe(4000);
});

test('a sequential plan uses the same boundary as the readout', async () => {
  const { mde } = await postOk(PLAN, { ...MEAN, sequential: true, n_per_variant: 1e6, power: 0.5 });
  const summaries = [0, 1].map((variant) => ({ variant, n: 1e6, mean: variant * mde, sd: MEAN.sd }));
  expectClose((await getFirstResult({ summaries, sequential: true, planned_n: 2e6 })).p_value, 0.05, 1e-4);
});

test('sizes, days and the curve follow the allocation', async () => {
  const plan = await postOk(PLAN, {
    ...RATE,
    relative_mde: 0.2,
    n_per_variant: 100,
    allocation: [0.9, 0.1],
    daily_units: 300,
  });
  expect(plan).toMatchObject({ n_control: 900, n_total: 1000, days: 4, mde: expect.closeTo(0.02, 12), n_variants: 2 });
  expect(plan.curve).toContainEqual({ n_per_variant: 100, n_total: 1000, power: plan.power, days: 4 });
});

test('`type`, `alpha`, `n_total` and `days` are equivalent to the explicit parameters', async () => {
  const { mde } = await postOk(PLAN, { ...RATE, confidence: 0.9, n_per_variant: 7000 });
  for (const size of [{ n_total: 14_001 }, { days: 14, daily_units: 1000 }])
    expectClose(await postOk(PLAN, { baseline: 0.1, alpha: 0.1, ...size }), {
      type: 'proportion',
      mde,
      n_total: 14_000,
    });
  expect((await postOk(PLAN, { baseline: 0.1, sd: 1, mde: 0.1 })).type).toBe('mean');
});

test.each(decisions.plans)('past data gives the size for $metric', async ({ metric, expected }) => {
  expectClose(await postOk(PLAN, { data: decisions.past, metrics: [metric], relative_mde: 0.05 }), expected);
});

test('clustered rows are planned for as the ratio of their sums', async () => {
  const data = toRecords({ variant: decisions.past.views, ...decisions.past }).flatMap(({ views, clicks }, user) =>
    Array.from({ length: views }, (_, view) => ({ user, clicked: view < clicks })),
  );
  const request = { data, metrics: 'clicked', relative_mde: 0.05 };
  expectClose(await postOk(PLAN, { ...request, unit: 'user', per: 'row' }), {
    ...decisions.plans[2].expected,
    n_past: 400,
  });
  await expectErrorDetail(PLAN, request, 'unit_required', '"user"');
});

test('a metric with `better: "lower"` is planned for a decrease', async () => {
  const request = { data: decisions.past, metrics: [{ column: 'spend', better: 'lower' }] };
  expect((await postOk(PLAN, { ...request, relative_mde: 0.05 })).relative_mde).toBe(-0.05);
  expect((await postOk(PLAN, { ...request, n_total: 1000 })).mde).toBeLessThan(0);
});

const GUARDED = { ...RATE, metrics: [{ name: 'latency', baseline: 200, sd: 300, better: 'lower', guardrail: 0.02 }] };

test('with a guardrail, power is the probability of shipping', async () => {
  const { n_per_variant } = await postOk(PLAN, { ...RATE, mde: 0.01 });
  const underpowered = await postOk(PLAN, { ...GUARDED, mde: 0.01, n_per_variant });
  // scipy: norm.cdf(0.02 * 200 / (300 * sqrt((1 + 1.02**2) / 14751)) - 1.96) is 0.2043.
  expectClose(
    [underpowered.metrics[1].power, underpowered.power, underpowered.prob_ship],
    [0.2043, 0.8 * 0.2043, 0.8 * 0.2043],
    2e-3,
  );
  const sized = await postOk(PLAN, { ...GUARDED, mde: 0.01 });
  expectClose([sized.prob_ship, sized.metrics[1].power], [0.8, 0.8], 1e-4);
});

test.each([
  ['sample_too_small', '"latency" is cleared 20%', { ...GUARDED, n_per_variant: 14_751 }],
  ['conflicting_parameters', '`confidence`', { ...RATE, mde: 0.01, alpha: 0.1, confidence: 0.95 }],
  ['conflicting_parameters', 'Send one', { ...RATE, n_total: 100, n_per_variant: 50 }],
  ['conflicting_parameters', '`data`', { ...RATE, mde: 0.01, data: decisions.past, metrics: 'spend' }],
  ['conflicting_parameters', '`sequential`', { ...RATE, mde: 0.01, looks: 5 }],
  ['missing_parameter', '`daily_units`', { ...RATE, days: 14 }],
  ['sample_too_small', 'no variance', { mde: 1, data: { y: [2, 2, 2] }, metrics: 'y' }],
  ['missing_parameter', '`mde`', RATE],
  ['missing_parameter', '`sd`', { type: 'mean', mde: 1 }],
  ['missing_parameter', '`baseline`', { type: 'mean', sd: 1, relative_mde: 0.1 }],
  ['conflicting_parameters', 'Omit the one', { ...RATE, mde: 0.01, n_per_variant: 100, power: 0.8 }],
  ['conflicting_parameters', 'not both', { ...RATE, mde: 0.01, relative_mde: 0.1 }],
  ['conflicting_parameters', '`sd`', { ...RATE, mde: 0.01, sd: 1 }],
  ['conflicting_parameters', 'sign', { ...MEAN, mde: -1, alternative: 'greater' }],
  ['invalid_parameter', 'percentage point', { ...RATE, mde: 1 }],
  ['invalid_parameter', '0.05', { ...RATE, baseline: 5, mde: 0.01 }],
  ['invalid_parameter', 'worth detecting', { ...RATE, mde: 0 }],
  ['invalid_parameter', 'no effect', { ...RATE, mde: 0.01, power: 0.03 }],
  ['invalid_parameter', 'each of', { ...RATE, mde: 0.01, n_variants: 3, allocation: [1, 1] }],
  ['effect_too_small', 'larger', { ...RATE, mde: 1e-12 }],
  ['sample_too_small', '`n_per_variant`', { ...RATE, n_per_variant: 2 }],
])('%s: %s', (code, expectedText, request) => expectErrorDetail(PLAN, request, code, expectedText));
