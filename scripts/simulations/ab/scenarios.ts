// Populations whose true values are known. `scale` multiplies the variant's metric; 1 is an A/A test.

import { drawBinomial } from '../../../src/math/discrete-draws.ts';
import { normal } from '../../../src/math/distributions.ts';
import type { Random } from '../../../src/math/random.ts';
import { bisect } from '../../../src/math/search.ts';
import { computeMeanAndSd } from '../../../src/math/vectors.ts';

type Columns = Record<string, number[]>;

export interface Scenario {
  name: string;
  /** The requests of one experiment: one per interim analysis. */
  draw(random: Random, scale: number): object[];
  /** The true value of a variant, in an experiment whose treatment has `effect`. */
  truth(scale: number, effect: number): number;
  /** The scale of the real effect; 1.2 by default. */
  effect?: number;
  /** Divides the draws of a slow case whose rates are far from their targets. */
  cost?: number;
  /** What counts as a false positive, if not a significant result or segment. */
  rejects?(readout: { heterogeneity?: { p_value: number | null }[] }): boolean;
}

/** Adds one unit's rows to the columns. */
type UnitSampler = (columns: Columns, random: Random, scale: number, id: number) => void;

function createRowSampler(sizes: number[], names: string[], unit: UnitSampler, request: object): Scenario['draw'] {
  return (random, scale) => {
    const data: Columns = Object.fromEntries(['variant', ...names].map((name) => [name, []]));
    let id = 0;
    sizes.forEach((size, variant) => {
      for (let i = 0; i < size; i++) unit(data, random, variant === 0 ? 1 : scale, id++);
      while (data.variant.length < data.y.length) data.variant.push(variant);
    });
    return [{ data, ...request }];
  };
}

const buildMetricRequest = (options: object, request: object = {}) => ({
  metrics: [{ column: 'y', ...options }],
  ...request,
});
const createValueSampler = (
  sizes: number[],
  value: (random: Random, scale: number) => number,
  request = buildMetricRequest({}),
) => createRowSampler(sizes, ['y'], ({ y }, random, scale) => y.push(value(random, scale)), request);

const createProportionScenario = (
  sizes: number[],
  rate: number,
  request: object = {},
): Pick<Scenario, 'draw' | 'truth'> => ({
  draw: (random, scale) => {
    const summary = (n: number, variant: number) => ({
      variant,
      n,
      successes: drawBinomial(random, n, variant ? rate * scale : rate),
    });
    return [{ summaries: sizes.map(summary), ...request }];
  },
  truth: (scale) => rate * scale,
});

const drawLognormal = (random: Random, scale: number) => scale * Math.exp(random.normal());
const PURCHASE_RATE = 0.1;
const drawRevenue = (random: Random, scale: number) =>
  random.uniform() < PURCHASE_RATE ? drawLognormal(random, scale) : 0;
const computeMeanRevenue = (scale: number) => PURCHASE_RATE * scale * Math.exp(0.5);

function computeWinsorizedMean(scale: number, effect: number): number {
  const computeTailMass = (logCap: number) =>
    (PURCHASE_RATE * (normal.sf(logCap) + normal.sf(logCap - Math.log(effect)))) / 2;
  const z = bisect((logCap) => computeTailMass(logCap) > 0.01, 0, 10) - Math.log(scale);
  return PURCHASE_RATE * scale * (Math.exp(0.5) * normal.cdf(z - 1) + Math.exp(z) * normal.sf(z));
}

/** Geometric, with a minimum of 1 and a mean of 3. */
const drawVisitCount = (random: Random) => 1 + Math.floor(Math.log(random.uniform()) / Math.log(2 / 3));

/** A few users have hundreds of times the median count. */
const drawHeavyTailedVisits = (random: Random) => Math.ceil(Math.exp(2 * random.normal()));

const createCovariateUnitSampler = (observedFraction: number): UnitSampler => {
  return ({ y, x }, random, scale) => {
    const userMean = 3 * Math.exp(0.5 * random.normal());
    y.push(scale * userMean * (0.6 + 0.8 * random.uniform()));
    x.push(random.uniform() < observedFraction ? userMean * (0.6 + 0.8 * random.uniform()) : NaN);
  };
};
const computeCovariateUnitMean = (scale: number) => 3 * scale * Math.exp(0.125);

const drawRepeatConversion: UnitSampler = ({ y, x }, random, scale) => {
  const rate = 0.8 * random.uniform() ** 3;
  y.push(Number(random.uniform() < rate * scale));
  x.push(Number(random.uniform() < rate));
};

const drawClicksAndViews: UnitSampler = ({ y, d, x, w }, random, scale) => {
  const rate = 0.6 * random.uniform();
  const [now, before] = [drawVisitCount(random), drawVisitCount(random)];
  y.push(drawBinomial(random, now, rate * scale));
  d.push(now);
  x.push(drawBinomial(random, before, rate));
  w.push(before);
};

const drawPageViews: UnitSampler = ({ y, x, unit }, random, scale, id) => {
  const rate = 0.6 * random.uniform();
  for (let remaining = drawVisitCount(random); remaining > 0; remaining--) {
    y.push(Number(random.uniform() < rate * scale));
    x.push(rate);
    unit.push(id);
  }
};

const drawHeavyUser: UnitSampler = ({ y, d }, random, scale) => {
  const views = drawHeavyTailedVisits(random);
  y.push(drawBinomial(random, views, 0.6 * random.uniform() * scale));
  d.push(views);
};

const createLatencySampler = (drawVisits = drawVisitCount): UnitSampler => {
  return ({ y, unit }, random, scale, id) => {
    const device = 0.8 * random.normal();
    for (let remaining = drawVisits(random); remaining > 0; remaining--) {
      y.push(scale * Math.exp(device + 0.6 * random.normal()));
      unit.push(id);
    }
  };
};

const drawSegments: Scenario['draw'] = (random, scale) => {
  const summaries = [500, 1000, 2000, 4000].flatMap((n, segment) =>
    [0, 1].map((variant) => ({ variant, segment, n, successes: drawBinomial(random, n, variant ? 0.1 * scale : 0.1) })),
  );
  return [{ summaries, cumulative: false }];
};

/** Interim analyses of cumulative summaries. `step` draws the sum and sum of squares of the units added between two. */
function createSequentialSampler(
  units: number,
  step: (random: Random, scale: number, units: number) => number[],
  request: { sequential?: string; alternative?: string } = {},
  count = 20,
): Scenario['draw'] {
  return (random, scale) => {
    const totals = [0, 1].map(() => ({ sum: 0, squares: 0 }));
    return Array.from({ length: count }, (_, look) => {
      const n = units * (look + 1);
      const summaries = totals.map((total, variant) => {
        const [sum, squares] = step(random, variant ? scale : 1, units);
        total.sum += sum;
        if (squares === undefined) return { variant, n, successes: total.sum };
        total.squares += squares;
        return { variant, n, mean: total.sum / n, variance: (total.squares - total.sum ** 2 / n) / (n - 1) };
      });
      const earlier = request.sequential && Array.from({ length: look }, (_, i) => 2 * units * (i + 1));
      return { summaries, sequential: true, planned_n: 2 * units * count, looks: earlier, ...request };
    });
  };
}

function drawLognormalSums(random: Random, scale: number, units: number): number[] {
  const samples = Array.from({ length: units }, () => drawLognormal(random, scale));
  return [samples.reduce((sum, y) => sum + y), samples.reduce((sum, y) => sum + y * y, 0)];
}

/** Stores vary in size and in conversion rate. */
const drawStore: UnitSampler = ({ y, d }, random, scale) => {
  const visitors = Math.ceil(200 * Math.exp(0.7 * random.normal()));
  y.push(drawBinomial(random, visitors, 0.6 * random.uniform() * scale));
  d.push(visitors);
};

/** `scale` multiplies the mean lifetime of 40 days. Entry times are uniform over 60 days. */
const drawRetentionTime: UnitSampler = ({ y, left }, random, scale) => {
  const [lifetime, followUp] = [-40 * scale * Math.log(random.uniform()), 60 * random.uniform()];
  y.push(Math.min(lifetime, followUp));
  left.push(Number(lifetime <= followUp));
};
const createRetentionScenario = (sizes: number[], request = {}) => ({
  draw: createRowSampler(sizes, ['y', 'left'], drawRetentionTime, {
    metrics: [{ duration: 'y', event: 'left', horizon: 30 }],
    ...request,
  }),
  truth: (scale: number) => Math.exp(-30 / 40 / scale),
  effect: 1.5,
});

/** The standard deviation is 30 in the control and 10 in the treatment. */
const drawUnequalVariance = (random: Random, scale: number) => 10 * scale + (scale === 1 ? 30 : 10) * random.normal();

/** Reduces the rows to one summary per variant, without skewness. */
const toSummarySampler =
  (draw: Scenario['draw']): Scenario['draw'] =>
  (random, scale) =>
    draw(random, scale).map((request) => {
      const { data, metrics: _, ...rest } = request as { data: Columns; metrics: unknown };
      const summaries = [0, 1].map((variant) => {
        const values = Float64Array.from(data.y.filter((_, row) => data.variant[row] === variant));
        const [mean, sd] = computeMeanAndSd(values);
        return { variant, n: values.length, mean, sd };
      });
      return { ...rest, summaries };
    });

const SPLIT_90_10 = { expected_split: { 0: 9, 1: 1 } };
const [RATIO_COLUMNS, CLUSTER_COLUMNS] = [
  ['y', 'd', 'x', 'w'],
  ['y', 'x', 'unit'],
];
const computeClickRate = (scale: number) => 0.3 * scale;
const createClusteredSampler = (units: number, options: object) =>
  createRowSampler(
    [units, units],
    CLUSTER_COLUMNS,
    drawPageViews,
    buildMetricRequest(options, { unit: 'unit', per: 'row' }),
  );
const createCupedRatioSampler = (units: number) =>
  createRowSampler(
    [units, units],
    RATIO_COLUMNS,
    drawClicksAndViews,
    buildMetricRequest({ denominator: 'd', covariate: 'x', covariate_denominator: 'w' }),
  );
const createHeavyRatioSampler = (units: number) =>
  createRowSampler([units, units], ['y', 'd'], drawHeavyUser, buildMetricRequest({ denominator: 'd' }));
const createQuantileTruth = (level: number) => (scale: number) => scale * Math.exp(normal.quantile(level));

export const scenarios: Scenario[] = [
  { name: 'Proportion 10%, 2,000', ...createProportionScenario([2000, 2000], 0.1) },
  { name: 'Proportion 2%, 18,000 and 2,000', ...createProportionScenario([18_000, 2000], 0.02, SPLIT_90_10) },
  { name: 'Proportion 0.3%, 1,000 (Fisher)', ...createProportionScenario([1000, 1000], 0.003), effect: 3 },
  {
    name: 'Proportion 0.5%, 3,600 and 400 (Fisher)',
    ...createProportionScenario([3600, 400], 0.005, SPLIT_90_10),
    effect: 3,
  },
  {
    name: 'Proportion 10%, 2,000, one-sided',
    ...createProportionScenario([2000, 2000], 0.1, { alternative: 'greater' }),
  },
  { name: 'Proportion 10%, four variants of 2,000, Holm', ...createProportionScenario([2000, 2000, 2000, 2000], 0.1) },
  {
    name: 'Normal mean, 10',
    draw: createValueSampler([10, 10], (random, scale) => scale * (5 + random.normal())),
    truth: (scale) => 5 * scale,
  },
  { name: 'Revenue, 1,000', draw: createValueSampler([1000, 1000], drawRevenue), truth: computeMeanRevenue },
  {
    name: 'Revenue winsorised at 0.99, 1,000',
    draw: createValueSampler([1000, 1000], drawRevenue, buildMetricRequest({ winsorize: 0.99 })),
    truth: computeWinsorizedMean,
  },
  {
    name: 'CUPED, 200',
    draw: createRowSampler(
      [200, 200],
      ['y', 'x'],
      createCovariateUnitSampler(1),
      buildMetricRequest({ covariate: 'x' }),
    ),
    truth: computeCovariateUnitMean,
  },
  {
    name: 'CUPED, 200, 30% without the covariate',
    draw: createRowSampler(
      [200, 200],
      ['y', 'x'],
      createCovariateUnitSampler(0.7),
      buildMetricRequest({ covariate: 'x' }),
    ),
    truth: computeCovariateUnitMean,
  },
  {
    name: 'CUPED on a proportion, 300',
    draw: createRowSampler([300, 300], ['y', 'x'], drawRepeatConversion, buildMetricRequest({ covariate: 'x' })),
    truth: (scale) => 0.2 * scale,
  },
  {
    name: 'Ratio, 200',
    draw: createRowSampler([200, 200], RATIO_COLUMNS, drawClicksAndViews, buildMetricRequest({ denominator: 'd' })),
    truth: computeClickRate,
  },
  { name: 'Ratio with CUPED, 200', draw: createCupedRatioSampler(200), truth: computeClickRate },
  { name: 'Clustered rows, 100', draw: createClusteredSampler(100, {}), truth: computeClickRate },
  {
    name: 'Clustered rows with CUPED, 100',
    draw: createClusteredSampler(100, { covariate: 'x' }),
    truth: computeClickRate,
  },
  {
    name: 'Sum per unit, 100',
    draw: createClusteredSampler(100, { per: 'unit' }),
    truth: (scale) => 3 * computeClickRate(scale),
  },
  {
    name: 'Median, 50',
    draw: createValueSampler([50, 50], drawLognormal, buildMetricRequest({ quantile: 0.5 })),
    truth: createQuantileTruth(0.5),
  },
  {
    name: '95th percentile, 400',
    draw: createValueSampler([400, 400], drawLognormal, buildMetricRequest({ quantile: 0.95 })),
    truth: createQuantileTruth(0.95),
  },
  {
    name: 'Median of whole numbers, 200',
    draw: createValueSampler(
      [200, 200],
      (random, scale) => Math.ceil(4.02 * scale * Math.exp(0.5 * random.normal())),
      buildMetricRequest({ quantile: 0.5 }),
    ),
    truth: (scale) => Math.ceil(4.02 * scale),
    effect: 1.3,
  },
  {
    name: '75th percentile of clustered rows, 100',
    draw: createRowSampler(
      [100, 100],
      ['y', 'unit'],
      createLatencySampler(),
      buildMetricRequest({ quantile: 0.75 }, { unit: 'unit' }),
    ),
    truth: createQuantileTruth(0.75),
  },
  {
    name: '20 looks, proportion 10%, up to 2,000',
    cost: 5,
    draw: createSequentialSampler(100, (random, scale, units) => [drawBinomial(random, units, 0.1 * scale)]),
    truth: (scale) => 0.1 * scale,
  },
  {
    name: '20 looks, lognormal mean, up to 200',
    cost: 5,
    draw: createSequentialSampler(10, drawLognormalSums),
    truth: (scale) => scale * Math.exp(0.5),
  },
  {
    name: '20 looks, the same, one-sided',
    cost: 5,
    draw: createSequentialSampler(10, drawLognormalSums, { alternative: 'greater' }),
    truth: (scale) => scale * Math.exp(0.5),
  },
  {
    name: 'Proportion 10%, three variants of 2,000, all pairs, BH',
    ...createProportionScenario([2000, 2000, 2000], 0.1, { pairs: 'all', correction: 'bh' }),
  },
  { name: 'Proportion 10%, four segments of 500 to 4,000', draw: drawSegments, truth: (scale) => 0.1 * scale },
  {
    name: 'The same, `heterogeneity`',
    draw: drawSegments,
    truth: (scale) => 0.1 * scale,
    rejects: ({ heterogeneity }) => (heterogeneity?.[0].p_value ?? 1) < 0.05,
  },
  {
    name: 'Revenue, 900 and 100',
    draw: createValueSampler([900, 100], drawRevenue, buildMetricRequest({}, SPLIT_90_10)),
    truth: computeMeanRevenue,
  },
  { name: 'Proportion 50%, 25', ...createProportionScenario([25, 25], 0.5) },
  { name: 'Clustered rows, 10', draw: createClusteredSampler(10, {}), truth: computeClickRate },
  { name: 'Ratio with CUPED, 400', draw: createCupedRatioSampler(400), truth: computeClickRate },
  { name: 'Clustered rows, 400', draw: createClusteredSampler(400, {}), truth: computeClickRate },
  {
    name: 'Revenue, 200 in the control and 600',
    draw: createValueSampler([200, 600], drawRevenue, buildMetricRequest({}, { expected_split: { 0: 1, 1: 3 } })),
    truth: computeMeanRevenue,
  },
  {
    name: 'Lognormal mean, 450 and 50',
    draw: createValueSampler([450, 50], drawLognormal, buildMetricRequest({}, SPLIT_90_10)),
    truth: (scale) => scale * Math.exp(0.5),
  },
  {
    name: 'Lognormal mean plus 5, 450 and 50',
    draw: createValueSampler(
      [450, 50],
      (random, scale) => 5 + drawLognormal(random, scale),
      buildMetricRequest({ better: 'lower' }, SPLIT_90_10),
    ),
    truth: (scale) => 5 + scale * Math.exp(0.5),
  },
  {
    name: 'CUPED, 10',
    draw: createRowSampler([10, 10], ['y', 'x'], createCovariateUnitSampler(1), buildMetricRequest({ covariate: 'x' })),
    truth: computeCovariateUnitMean,
  },
  {
    name: 'Median of clustered rows, 10',
    draw: createRowSampler(
      [10, 10],
      ['y', 'unit'],
      createLatencySampler(),
      buildMetricRequest({ quantile: 0.5 }, { unit: 'unit' }),
    ),
    truth: createQuantileTruth(0.5),
  },
  { name: 'Ratio with a few very heavy users, 300', draw: createHeavyRatioSampler(300), truth: computeClickRate },
  {
    name: 'Median with a few very heavy users, 50',
    draw: createRowSampler(
      [50, 50],
      ['y', 'unit'],
      createLatencySampler(drawHeavyTailedVisits),
      buildMetricRequest({ quantile: 0.5 }, { unit: 'unit' }),
    ),
    truth: createQuantileTruth(0.5),
  },
  { name: 'Ratio with a few very heavy users, 50', draw: createHeavyRatioSampler(50), truth: computeClickRate },
  {
    name: 'Ratio of stores, 10',
    draw: createRowSampler([10, 10], ['y', 'd'], drawStore, buildMetricRequest({ denominator: 'd' })),
    truth: computeClickRate,
  },
  { name: 'Clustered rows, 25', draw: createClusteredSampler(25, {}), truth: computeClickRate },
  {
    name: 'Lognormal mean, 25',
    draw: createValueSampler([25, 25], drawLognormal),
    truth: (scale) => scale * Math.exp(0.5),
    effect: 2,
  },
  { name: 'Proportion 50%, 100', ...createProportionScenario([100, 100], 0.5), effect: 1.3 },
  {
    name: 'Normal mean, 900 with sd 30 and 100 with sd 10',
    draw: createValueSampler([900, 100], drawUnequalVariance, buildMetricRequest({}, SPLIT_90_10)),
    truth: (scale) => 10 * scale,
    effect: 1.4,
  },
  {
    name: 'Revenue, 900 and 100, summaries without skewness',
    draw: toSummarySampler(createValueSampler([900, 100], drawRevenue, buildMetricRequest({}, SPLIT_90_10))),
    truth: computeMeanRevenue,
  },
  { name: 'Retention, 25', ...createRetentionScenario([25, 25]) },
  { name: 'Retention, 200', ...createRetentionScenario([200, 200]) },
  { name: 'Retention, 450 and 50', ...createRetentionScenario([450, 50], SPLIT_90_10) },
  {
    name: "5 looks, O'Brien-Fleming, proportion 10%, up to 2,000",
    draw: createSequentialSampler(
      400,
      (random, scale, units) => [drawBinomial(random, units, 0.1 * scale)],
      { sequential: 'obrien_fleming' },
      5,
    ),
    truth: (scale) => 0.1 * scale,
  },
  {
    name: '4 looks, Pocock, lognormal mean, up to 100',
    draw: createSequentialSampler(25, drawLognormalSums, { sequential: 'pocock' }, 4),
    truth: (scale) => scale * Math.exp(0.5),
  },
];
