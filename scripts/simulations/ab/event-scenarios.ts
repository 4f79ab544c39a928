// Experiments with events, strata, several covariates and timelines. `lift` is the variant's true relative effect.

import type { AbAnalyzeRequest, EventsAbAnalyzeRequest } from '../../../schemas/library.ts';
import { drawBinomial } from '../../../src/math/discrete-draws.ts';
import type { Random } from '../../../src/math/random.ts';

export type Request = AbAnalyzeRequest;
export type Draw = (random: Random, lift: number) => Request;

const [START, DAY, DAYS] = [Date.UTC(2026, 2, 2), 86_400_000, 17];
const createArray = <Item>(n: number, createItem: (i: number) => Item) =>
  Array.from({ length: n }, (_, i) => createItem(i));

interface ShopOptions {
  /** The fraction of new units that is assigned to the variant in each of two weeks. */
  ramp?: [number, number];
  /** The fraction of the lift that remains `age` days after exposure. */
  decay?(age: number): number;
}

/** Order rates vary by user, peak just after exposure, and are twice as high for users who enter in week 2. */
export const createShopSampler =
  (
    users: number,
    metric: object,
    overrides: Partial<EventsAbAnalyzeRequest> = {},
    { ramp = [0.5, 0.5], decay = () => 1 }: ShopOptions = {},
  ): Draw =>
  (random, lift) => {
    const exposures = { unit: [] as number[], variant: [] as number[], time: [] as number[] };
    const events = { unit: [] as number[], time: [] as number[], amount: [] as number[] };
    for (let unit = 0; unit < users; unit++) {
      const entry = 14 * random.uniform();
      const week = Math.floor(entry / 7);
      const variant = Number(random.uniform() < ramp[week]);
      const rate = (0.1 + 0.1 * week) * Math.exp(0.7 * random.normal());
      exposures.unit.push(unit);
      exposures.variant.push(variant);
      exposures.time.push(START + Math.round(entry * DAY));
      // A Poisson process by thinning: candidates arrive at the maximum intensity and are kept in proportion to the
      // actual one.
      const maxIntensity = 3 * (1 + lift);
      const drawWaitingTime = () => -Math.log(1 - random.uniform()) / (rate * maxIntensity);
      for (let age = drawWaitingTime() - 4; entry + age < DAYS; age += drawWaitingTime()) {
        const intensity = age < 0 ? 1 : (1 + 2 / (1 + age)) * (1 + variant * lift * decay(age));
        if (random.uniform() * maxIntensity > intensity) continue;
        events.unit.push(unit);
        events.time.push(START + Math.round((entry + age) * DAY));
        events.amount.push(Math.exp(3 + 0.6 * random.normal()));
      }
    }
    return {
      exposures,
      events,
      as_of: START + DAYS * DAY,
      metrics: [{ name: 'y', better: 'higher', ...metric }],
      ...overrides,
    };
  };

/** Conversions in strata with the given `rates`. `sizes` returns a stratum's unit count for each variant. */
export const createStrataSampler =
  (rates: number[], sizes: (stratum: number) => number[], overrides: Partial<Request> = {}): Draw =>
  (random, lift) =>
    ({
      summaries: rates.flatMap((rate, segment) =>
        sizes(segment).map((n, variant) => ({
          variant,
          segment,
          n,
          successes: drawBinomial(random, n, rate * (1 + variant * lift)),
        })),
      ),
      cumulative: false,
      expected_split: overrides.stratify
        ? Object.fromEntries(rates.map((_, segment) => [segment, { ...sizes(segment) }]))
        : undefined,
      ...overrides,
    }) as Request;

/** Six covariates, two of which predict the metric. */
export const createCovariateSampler =
  (units: number): Draw =>
  (random, lift) => {
    const variant = createArray(2 * units, (i) => i % 2);
    const x = createArray(6, () => variant.map(() => random.normal()));
    const y = variant.map((arm, i) => 10 * (1 + arm * lift) + 2 * x[0][i] - x[1][i] + 2 * random.normal());
    const columns = Object.fromEntries(x.map((values, k) => [`x${k}`, values]));
    return {
      data: { variant, y, ...columns },
      metrics: [{ column: 'y', better: 'higher', covariate: Object.keys(columns) }],
    };
  };

/** Ten days of cumulative conversions. Units that have not converted do so at `laterRate` on each later day. */
export const createCumulativeSampler =
  (rate: number, laterRate: number, decay = (_day: number) => 1): Draw =>
  (random, lift) => {
    const successes = [0, 0];
    const summaries = createArray(10, (day) =>
      [0, 1].map((variant) => {
        const [n, scale] = [1000 * (day + 1), 1 + variant * lift * decay(day)];
        successes[variant] +=
          drawBinomial(random, n - 1000 - successes[variant], laterRate * scale) +
          drawBinomial(random, 1000, rate * scale);
        return { variant, time: day, n, successes: successes[variant] };
      }),
    );
    return { summaries: summaries.flat(), cumulative: true };
  };

/** A primary metric with a large effect, and ten metrics with none. */
export const drawUnaffectedMetrics: Draw = (random) => ({
  primary: 'm0',
  better: Object.fromEntries(createArray(11, (i) => [`m${i}`, 'higher'])),
  summaries: createArray(22, (i) => ({
    variant: i % 2,
    metric: `m${i >> 1}`,
    n: 20_000,
    successes: drawBinomial(random, 20_000, i === 1 ? 0.13 : 0.1),
  })),
});
