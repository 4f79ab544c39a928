// Measures the coverage and width of each metric's interval.
import { type Context, createContext } from '../../../src/core/context.ts';
import { CostBudget } from '../../../src/core/resources/cost-budget.ts';
import { unlimited } from '../../../src/core/resources/limits.ts';
import { normal } from '../../../src/math/distributions.ts';
import { Random } from '../../../src/math/random.ts';
import { computeSortedQuantile } from '../../../src/math/sort.ts';
import { computeMeanAndSd } from '../../../src/math/vectors.ts';
import { estimateMetric, findNoIntervalReason, type MetricEstimate } from '../../../src/metric-engine/estimate.ts';
import { computeMetricValues, type Measurement, measureMetrics } from '../../../src/metric-engine/measure.ts';
import { defaultOptions, type Metric } from '../../../src/metric-engine/metric.ts';
import { noInterval } from '../../../src/statistics/intervals/interval-method.ts';
import { isMetricApplicable } from '../../../src/tasks/metric-selection.ts';
import { metricsByTask } from '../../../src/tasks/registry.ts';
import type { Population } from './population.ts';

export interface Performance {
  /** The count and the fraction of samples in which the metric is defined. */
  draws: number;
  defined: number;
  /** Among samples with at least one bound. A missing bound is treated as infinite. */
  coverage: number;
  /** The fraction of samples that lack a bound. */
  open: number;
  /** The median width divided by the ideal width, 3.92 standard deviations of the estimates. */
  width: number;
  /** How often the interval excludes a value 2.8 standard deviations from the truth; 80% at best. */
  power: number;
}

export interface Coverage extends Performance {
  metric: Metric;
  population: Population;
  size: number;
  /** The median degrees of freedom of the variance, which is low when a few units dominate it. */
  df: number;
  /** The performance of `ci: "standard"` on the same samples. */
  standard: Performance;
}

interface CoveragePlan {
  sizes: number[];
  draws: number;
  only?: RegExp;
  /** The maximum size of the large sample that approximates the population. */
  populationSize?: number;
}

const Z = normal.upperQuantile(0.025);
const DETECTABLE = Z + normal.quantile(0.8);

function computeIntervals(measurement: Measurement, context: Context) {
  const estimateWith = (ci: 'auto' | 'standard') =>
    estimateMetric(measurement, { ci, confidence: 0.95, seed: 0, n_resamples: 0 }, context);
  const spread = findNoIntervalReason(measurement) ? undefined : measurement.getSamplingError();
  return { auto: estimateWith('auto'), standard: estimateWith('standard'), df: spread?.se ? spread.tailDf : 0 };
}

function summarizeIntervals(estimates: MetricEstimate[], truth: number): Performance {
  const defined = estimates.filter(({ value }) => value !== null);
  const bounds = defined
    .filter(({ lower, upper }) => lower !== null || upper !== null)
    .map(({ lower, upper }) => [lower ?? -Infinity, upper ?? Infinity]);
  const computeContainmentRate = (value: number) =>
    bounds.filter(([lower, upper]) => lower <= value && value <= upper).length / bounds.length;
  const [, sd] = computeMeanAndSd(Float64Array.from(defined, ({ value }) => Number(value)));
  const widths = Float64Array.from(bounds, ([lower, upper]) => upper - lower).sort();
  return {
    draws: defined.length,
    defined: defined.length / estimates.length,
    coverage: computeContainmentRate(truth),
    open: 1 - widths.filter(Number.isFinite).length / defined.length,
    width: computeSortedQuantile(widths, 0.5) / (2 * Z * sd),
    power: 1 - (computeContainmentRate(truth - DETECTABLE * sd) + computeContainmentRate(truth + DETECTABLE * sd)) / 2,
  };
}

/** The metrics that apply to a population's samples, and their options. */
export function listPopulationMetrics(population: Population) {
  const { sample } = population.draw(new Random(0), 100);
  const isReplaced = (name: string) => population.metrics?.some((metric) => metric.name === name);
  const taskMetrics = (metricsByTask[sample.task] ?? []).filter(
    (metric) => isMetricApplicable(metric, [sample]) && !isReplaced(metric.name),
  );
  return {
    metrics: [...taskMetrics, ...(population.metrics ?? [])],
    options: { ...defaultOptions, ...population.options },
  };
}

export function measureCoverage(
  population: Population,
  { sizes, draws, only = /./, populationSize = 400_000 }: CoveragePlan,
) {
  const { options, metrics: all } = listPopulationMetrics(population);
  const metrics = all.filter(({ interval, name }) => interval !== noInterval && only.test(name));
  if (metrics.length === 0) return [];
  const drawLarge = (size: number, seed = 0) => population.draw(new Random(1 + seed), size);
  const large = drawLarge(Math.min(populationSize, population.populationSize ?? Infinity));
  const truthCache = new Map<Metric, number>();

  function getTruth(metric: Metric, size: number): number {
    const scoreView = (view = large) => Number(computeMetricValues(view, [metric], options, new CostBudget())[0]);
    const customTruth = population.truth?.(metric, size, (units, seed) => scoreView(drawLarge(units, seed)));
    if (customTruth === undefined && !truthCache.has(metric)) truthCache.set(metric, scoreView());
    const truth = customTruth ?? Number(truthCache.get(metric));
    if (!Number.isFinite(truth)) throw new Error(`${metric.name} is undefined in the population ${population.name}.`);
    return truth;
  }

  return sizes.flatMap((size) => {
    const random = new Random(size * 100 + population.name.length);
    const samples = Array.from({ length: draws }, () => {
      const context = createContext(unlimited);
      return measureMetrics([population.draw(random, size)], metrics, options, context.budget, ([measurements]) =>
        measurements.map((item) => computeIntervals(item, context)),
      );
    });
    return metrics.map((metric, i): Coverage => {
      const truth = getTruth(metric, size);
      const outcomes = samples.map((sample) => sample[i]);
      const summarizeMethod = (ci: 'auto' | 'standard') =>
        summarizeIntervals(
          outcomes.map((item) => item[ci]),
          truth,
        );
      const df = computeSortedQuantile(Float64Array.from(outcomes, (item) => item.df).sort(), 0.5);
      return { metric, population, size, df, ...summarizeMethod('auto'), standard: summarizeMethod('standard') };
    });
  });
}
