// Plans, and experiments of the planned size. The first variant after the control has the planned effect.
import { drawBinomial } from '../../../src/math/discrete-draws.ts';
import { chiSquare } from '../../../src/math/distributions.ts';
import type { Random } from '../../../src/math/random.ts';

export interface PlanCase {
  name: string;
  plan: object;
  /** Historical rows that the plan is estimated from. */
  past?(random: Random): object;
  /**
   * One request per evenly spaced interim analysis. `sizes` are the variants' final sizes and `truths` their true
   * values.
   */
  draw(random: Random, sizes: number[], truths: number[], looks: number): object[];
  stopsForFutility?: true;
}

/** A guardrail metric whose rate, ERROR_RATE, the treatment does not change. */
const ERRORS = { name: 'errors', better: 'lower', guardrail: 0.05 };
const ERROR_RATE = 0.3;

const createCountSampler = (hasGuardrail: boolean): PlanCase['draw'] => {
  return (random, sizes, rates, looks) => {
    const arms = sizes.flatMap((size, variant) => [
      { variant, size, metric: 'sales', rate: rates[variant], n: 0, successes: 0 },
      ...(hasGuardrail ? [{ variant, size, metric: ERRORS.name, rate: ERROR_RATE, n: 0, successes: 0 }] : []),
    ]);
    return Array.from({ length: looks }, (_, look) => {
      const summaries = arms.map((arm) => {
        const n = Math.round((arm.size * (look + 1)) / looks);
        arm.successes += drawBinomial(random, n - arm.n, arm.rate);
        arm.n = n;
        return { variant: arm.variant, metric: arm.metric, n, successes: arm.successes };
      });
      return { summaries, metrics: hasGuardrail ? ['sales', ERRORS] : undefined };
    });
  };
};
const [drawProportions, drawWithGuardrail] = [false, true].map(createCountSampler);

/** The mean and variance of normal values with sd 1, drawn directly. */
const drawMeans: PlanCase['draw'] = (random, sizes, truths) => [
  {
    summaries: sizes.map((n, variant) => {
      const variance = chiSquare.quantile(random.uniform(), n - 1) / (n - 1);
      return { variant, n, mean: truths[variant] + random.normal() / Math.sqrt(n), variance, skewness: 0 };
    }),
  },
];

const createRowSampler = (unit: (random: Random, truth: number, baseline: number) => number[]): PlanCase['draw'] => {
  return (random, sizes, truths) => {
    const data: Record<string, number[]> = { variant: [], y: [], x: [] };
    sizes.forEach((n, variant) => {
      for (let i = 0; i < n; i++) {
        const [y, x] = unit(random, truths[variant], truths[0]);
        data.variant.push(variant);
        data.y.push(y);
        data.x.push(x);
      }
    });
    return [{ data, metrics: [{ column: 'y', covariate: 'x' }] }];
  };
};

function drawCorrelatedNormals(random: Random, truth: number): number[] {
  const before = random.normal();
  return [truth + 0.6 * before + 0.8 * random.normal(), before];
}

/** Units repeat their earlier outcome with the probability that gives a correlation of 0.5. */
function drawCorrelatedBernoullis(random: Random, rate: number, baseline: number): number[] {
  const before = random.uniform();
  const repeatProbability = 0.5 * Math.sqrt((rate * (1 - baseline)) / (baseline * (1 - rate)));
  return [Number((random.uniform() < repeatProbability ? before : random.uniform()) < rate), Number(before < baseline)];
}

/** The number of page views and the click rate vary by user. */
function drawPageViews(random: Random, sizes: number[], rates: number[]) {
  const data: Record<string, number[]> = { variant: [], user: [], clicked: [] };
  sizes.forEach((n, variant) => {
    for (let i = 0; i < n; i++) {
      const probability = 0.6 * random.uniform() + rates[variant] - rates[0];
      for (let remaining = 1 + random.below(5); remaining > 0; remaining--) {
        data.variant.push(variant);
        data.user.push(i * sizes.length + variant);
        data.clicked.push(Number(random.uniform() < probability));
      }
    }
  });
  return data;
}

const CLICKS = { unit: 'user', per: 'row', metrics: ['clicked'] };
const GUARDED = { metrics: [{ ...ERRORS, baseline: ERROR_RATE }] };
const FIVE_LOOKS = { sequential: 'obrien_fleming', looks: 5 };

const buildProportionPlan = (baseline: number, mde: number, options = {}) => ({
  type: 'proportion',
  baseline,
  mde,
  ...options,
});
const buildMeanPlan = (mde: number, options = {}) => ({ type: 'mean', baseline: 5, sd: 1, mde, ...options });

export const planCases: PlanCase[] = [
  { name: 'Proportion, 10% to 11%', plan: buildProportionPlan(0.1, 0.01), draw: drawProportions },
  { name: 'Proportion, 10% to 50% (Fisher)', plan: buildProportionPlan(0.1, 0.4), draw: drawProportions },
  { name: 'Proportion, 0.1% to 1% (Fisher)', plan: buildProportionPlan(0.001, 0.009), draw: drawProportions },
  {
    name: 'Proportion, 5% to 4%, one-sided',
    plan: buildProportionPlan(0.05, -0.01, { alternative: 'less' }),
    draw: drawProportions,
  },
  {
    name: 'Proportion, 5% to 7%, split 90/10',
    plan: buildProportionPlan(0.05, 0.02, { allocation: [9, 1] }),
    draw: drawProportions,
  },
  {
    name: 'Proportion, 10% to 12%, four variants',
    plan: buildProportionPlan(0.1, 0.02, { n_variants: 4 }),
    draw: drawProportions,
  },
  {
    name: 'Proportion, 10% to 12%, sequential',
    plan: buildProportionPlan(0.1, 0.02, { sequential: true }),
    draw: drawProportions,
  },
  {
    name: 'Proportion, 30% to 40%, CUPED',
    plan: buildProportionPlan(0.3, 0.1, { covariate_correlation: 0.5 }),
    draw: createRowSampler(drawCorrelatedBernoullis),
  },
  { name: 'Mean, 0.1 sd', plan: buildMeanPlan(0.1), draw: drawMeans },
  { name: 'Mean, 1.5 sd', plan: buildMeanPlan(1.5), draw: drawMeans },
  { name: 'Mean, 0.8 sd, split 80/20', plan: buildMeanPlan(0.8, { allocation: [4, 1] }), draw: drawMeans },
  { name: 'Mean, 0.3 sd, sequential', plan: buildMeanPlan(0.3, { sequential: true }), draw: drawMeans },
  {
    name: 'Mean, 0.3 sd, CUPED',
    plan: buildMeanPlan(0.3, { covariate_correlation: 0.6 }),
    draw: createRowSampler(drawCorrelatedNormals),
  },
  {
    name: 'Mean of 1 sd, 0.3 sd more, split 90/10',
    plan: buildMeanPlan(0.3, { baseline: 1, allocation: [9, 1] }),
    draw: drawMeans,
  },
  { name: 'Proportion, 30% to 50%', plan: buildProportionPlan(0.3, 0.2), draw: drawProportions },
  {
    name: "Proportion, 10% to 11%, five looks, O'Brien-Fleming",
    plan: buildProportionPlan(0.1, 0.01, FIVE_LOOKS),
    draw: drawProportions,
  },
  {
    name: 'Proportion, 10% to 11%, five looks, stopping when futile',
    plan: buildProportionPlan(0.1, 0.01, FIVE_LOOKS),
    draw: drawProportions,
    stopsForFutility: true,
  },
  {
    name: 'Proportion, 5% to 8%, three looks, Pocock',
    plan: buildProportionPlan(0.05, 0.03, { sequential: 'pocock', looks: 3 }),
    draw: drawProportions,
  },
  {
    name: 'Proportion, 10% to 11%, with a guardrail',
    plan: buildProportionPlan(0.1, 0.01, GUARDED),
    draw: drawWithGuardrail,
  },
  {
    name: 'Proportion, 10% to 11%, with a guardrail and five looks',
    plan: buildProportionPlan(0.1, 0.01, { ...GUARDED, ...FIVE_LOOKS }),
    draw: drawWithGuardrail,
  },
  {
    name: 'Clustered rows, 30% to 38%, from past data',
    plan: { ...CLICKS, mde: 0.08 },
    past: (random) => drawPageViews(random, [20_000], [0]),
    draw: (random, sizes, rates) => [{ ...CLICKS, data: drawPageViews(random, sizes, rates) }],
  },
];
