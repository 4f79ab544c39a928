// The criteria that every default interval must meet in every population.
import type { Coverage } from './coverage.ts';

const MIN_COVERAGE = 0.93;
const MAX_OPEN_RATE = 0.05;
/** From this sample size, the width ratio is limited to MAX_WIDTH_RATIO. */
export const LARGE_SAMPLE_SIZE = 1000;
const MAX_WIDTH_RATIO = { smooth: 1.05, nonSmooth: 2 };
/** With fewer degrees of freedom, Student's t interval is itself over 1% wider than the ideal. */
const MIN_WIDTH_DF = 100;

/** A criterion is violated if the simulated rate misses it by more than three standard errors. */
const computeMargin = (fraction: number, draws: number) => 3 * Math.sqrt((fraction * (1 - fraction)) / draws);

/** Width is checked only if many units contribute to the variance, unlike 1,000 rows with five errors. */
export const isWidthChecked = ({ size, df }: Coverage) => size >= LARGE_SAMPLE_SIZE && df >= MIN_WIDTH_DF;

/**
 * If the metric is undefined in most samples, as a slope is under class separation, the rest are not representative.
 */
export const isChecked = ({ population, metric, defined }: Coverage) =>
  defined >= 0.5 && !population.infiniteVariance?.includes(metric.name);

export function listViolations(result: Coverage): string[] {
  const { metric, population, size, draws, coverage, open, width } = result;
  if (!isChecked(result)) return [];
  const maxWidth = MAX_WIDTH_RATIO[metric.isNonSmooth ? 'nonSmooth' : 'smooth'] * (1 + 3 / Math.sqrt(2 * draws));
  return [
    !(coverage >= MIN_COVERAGE - computeMargin(MIN_COVERAGE, draws)) && `covers ${(100 * coverage).toFixed(1)}%`,
    open > MAX_OPEN_RATE + computeMargin(MAX_OPEN_RATE, draws) && `lacks a bound in ${(100 * open).toFixed(1)}%`,
    isWidthChecked(result) && width > maxWidth && `is ${width.toFixed(2)} times the ideal width`,
  ].flatMap((violation) => (violation ? `${metric.name} ${violation}: ${population.name}, ${size} units` : []));
}
