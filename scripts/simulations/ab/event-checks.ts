// Error rates of A/B readouts from events, with strata or several covariates, and of their related tests.
import type { Random } from '../../../src/math/random.ts';
import { abAnalyze } from '../../../src/operations/functions.ts';
import {
  createCovariateSampler,
  createCumulativeSampler,
  createShopSampler,
  createStrataSampler,
  type Draw,
  drawUnaffectedMetrics,
} from './event-scenarios.ts';

type Readout = Awaited<ReturnType<typeof abAnalyze>>;

/** An outcome to count under a true `lift`, and the acceptable range of its rate. */
interface Check {
  outcome: string;
  lift: number;
  test(readout: Readout): boolean;
  range: [min: number, max: number];
}

const ALPHA_RANGE: Check['range'] = [0, 0.055];
const FALSE_POSITIVE: Check = {
  outcome: 'significant with no effect',
  lift: 0,
  test: ({ results }) => results[0].significant,
  range: ALPHA_RANGE,
};
const COVERED: Check = {
  outcome: 'lift covered',
  lift: 0.2,
  test: ({ results: [row] }) => (row.lift_lower ?? -Infinity) <= 0.2 && 0.2 <= (row.lift_upper ?? Infinity),
  range: [0.93, 1],
};
const BOTH = [FALSE_POSITIVE, COVERED];
const hasFading = ({ fading = [] }: Readout) => fading.some((row) => row.fades);
const STEADY: Check = { outcome: 'a steady lift said to fade', lift: 0.2, test: hasFading, range: ALPHA_RANGE };
const FADING: Check = { outcome: 'a fading lift found', lift: 1, test: hasFading, range: [0.8, 1] };

const WEEK = { column: 'amount', window_days: 7 };
const RAMP = { ramp: [0.1, 0.5] as [number, number] };
const BY_WEEK = { stratify: 'time', expected_split: { '2026-03-02': { 0: 9, 1: 1 }, '2026-03-09': { 0: 1, 1: 1 } } };
const RATES = Array.from({ length: 20 }, (_, i) => 0.02 + 0.01 * i);

const scenarios: [name: string, draw: Draw, checks: Check[]][] = [
  ['Events, revenue in a window, with CUPED, 400 users', createShopSampler(400, { ...WEEK, covariate_days: 4 }), BOTH],
  [
    'Events, any order in a window, 400 users',
    createShopSampler(400, { aggregate: 'any', window_days: 2 }),
    [FALSE_POSITIVE],
  ],
  ['Events, a ramp from 10% to 50%, stratified, 600 users', createShopSampler(600, WEEK, BY_WEEK, RAMP), BOTH],
  [
    'Events, the same ramp, pooled',
    createShopSampler(600, WEEK, { expected_split: { 0: 7, 1: 3 } }, RAMP),
    [{ outcome: 'shipped with no effect', lift: 0, test: ({ passed }) => passed, range: [0, 0.0275] }],
  ],
  ['Events, timeline of a window, 400 users', createShopSampler(400, WEEK, { timeline: 'week' }), [STEADY]],
  [
    'Events, timeline with no window, 400 users',
    createShopSampler(400, { column: 'amount' }, { timeline: 'week' }),
    [STEADY],
  ],
  [
    'Events, a lift that ends after 3 days, 800 users',
    createShopSampler(800, WEEK, { timeline: 'week' }, { decay: (age) => +(age < 3) }),
    [FADING],
  ],
  ['Strata, 20 of 25 and 25 units', createStrataSampler(RATES, () => [25, 25], { stratify: 'segment' }), BOTH],
  [
    'Strata, a ramp at rates of 1% and 2%',
    createStrataSampler([0.01, 0.02], (week) => (week ? [1500, 1500] : [2700, 300]), { stratify: 'segment' }),
    BOTH,
  ],
  [
    'Segments, one lift at rates from 2% to 21%',
    createStrataSampler(
      RATES.filter((_, i) => i % 4 === 0),
      () => [2000, 2000],
    ),
    [
      {
        outcome: 'lift said to be uneven',
        lift: 0.2,
        test: ({ heterogeneity }) => (heterogeneity?.[0].lift_p_value ?? 1) < 0.05,
        range: ALPHA_RANGE,
      },
    ],
  ],
  ['Six covariates, 25 units a variant', createCovariateSampler(25), BOTH],
  ['Six covariates, 250 units a variant', createCovariateSampler(250), BOTH],
  ['Running totals of conversions on entry', createCumulativeSampler(0.1, 0), [STEADY]],
  ['Running totals of conversions on any day', createCumulativeSampler(0.03, 0.01), [STEADY]],
  ['Running totals, a lift that ends halfway', createCumulativeSampler(0.1, 0, (day) => +(day < 5)), [FADING]],
  [
    'Ten other metrics that do not move',
    drawUnaffectedMetrics,
    [{ outcome: 'called a trade-off', lift: 0, test: ({ passed }) => !passed, range: ALPHA_RANGE }],
  ],
];

export const eventCases = scenarios.flatMap(([scenario, draw, checks]) =>
  checks.map((check) => ({ name: `${scenario}: ${check.outcome}`, draw, ...check })),
);

export async function measureEventRate(
  { draw, lift, test, range }: (typeof eventCases)[number],
  random: Random,
  draws: number,
) {
  let hits = 0;
  for (let i = 0; i < draws; i++) if (test(await abAnalyze(draw(random, lift)))) hits++;
  const fraction = hits / draws;
  return { percent: Number((100 * fraction).toFixed(2)), met: range[0] <= fraction && fraction <= range[1] };
}
