// Bin boundaries. An interval narrows as 1 / √n, and so must the binning error. Ties err by the bin width, so it scales
// as 1 / √n; a mean errs by the squared width, so a grid's width scales as n^(-1/4).

import { formatNumberLiteral } from '../dialects.ts';
import type { BinningQuery } from './binning-query.ts';

/**
 * Transforms a score to a scale with a roughly even density: the logit in (0, 1), and the log magnitude outside. The
 * transform is not injective, so `getScoreRegion` must be a bin key too.
 */
export const toBinningScale = (x: string) =>
  `LN(NULLIF(CASE WHEN ${x} > 0 AND ${x} < 1 THEN ${x} / (1 - ${x}) ELSE ABS(${x}) END, 0))`;
export const getScoreRegion = (x: string) => `SIGN(${x}) + SIGN(${x} - 1)`;
export const toLogScale = (x: string) => `LN(NULLIF(ABS(${x}), 0))`;

const getDeviation = (x: string) => `NULLIF(STDDEV_POP(${x}), 0)`;

/** Offsets one axis's boundaries by the other's bin index, so that the means of a grid do not align into ties. */
const GOLDEN_RATIO = '6.18034e-1';
/** The cap on the refinement of bins for two similar models. */
const MAX_SIMILARITY = '3e1';
/**
 * A bin of relative width h biases a square or a ratio by h² / 12. At this density, that is 2% of a typical half-width.
 */
const QUANTITY_DENSITY = '15e-1';
/** A smaller table is cheap, so it gets the bins of one with this many rows. */
const MIN_ROW_COUNT = '1e5';

const getRootOfRowCount = (query: BinningQuery) => `SQRT(GREATEST(${query.rowCount}, ${MIN_ROW_COUNT}))`;

/** `xDensity` and `yDensity` are aggregates that multiply the number of bins per unit of `x` and of `y`. */
function binGrid(query: BinningQuery, [x, xDensity]: string[], [y, yDensity]: string[]): void {
  const binsPerUnit = `SQRT(${formatNumberLiteral(query.warehouse.resolution)} * ${getRootOfRowCount(query)})`;
  const row = `FLOOR((${y}) * ${query.addStatistic(`${binsPerUnit} * ${yDensity}`)})`;
  query.addBinKeys(
    row,
    `FLOOR((${x}) * ${query.addStatistic(`${binsPerUnit} * ${xDensity}`)} + ${GOLDEN_RATIO} * COALESCE(${row}, 0))`,
  );
}

/** `refinement` multiplies the number of bins. */
export function binScore(query: BinningQuery, score: string, refinement = 1): void {
  const factor = formatNumberLiteral(2 * refinement * query.warehouse.resolution);
  const binsPerUnit = query.addStatistic(
    `${factor} * ${getRootOfRowCount(query)} / ${getDeviation(toBinningScale(score))}`,
  );
  query.addBinKeys(getScoreRegion(score), `FLOOR(${toBinningScale(score)} * ${binsPerUnit})`);
}

/**
 * Bins the first model's score, and the second's difference from it. Binning adds √(n / g) / binCount standard errors
 * of noise to a difference of ranks, where g is the typical difference, so the bin count grows as 1 / √g.
 */
export function binScorePair(query: BinningQuery, scores: readonly string[]): void {
  query.addBinKeys(...scores.map(getScoreRegion));
  // A probability rounded to 1 is placed just past the largest logit, so that it does not appear as a large difference.
  const [first, second] = scores.map((x) => `CASE WHEN ${x} = 1 THEN 37e0 ELSE ${toBinningScale(x)} END`);
  const difference = `COALESCE(${second}, 0) - COALESCE(${first}, 0)`;
  const unexplained = `1 - POWER(COALESCE(CORR(${first}, ${second}), 0), 2)`;
  const similarity = `POWER(GREATEST(${unexplained}, POWER(${MAX_SIMILARITY}, -4)), -25e-2)`;
  binGrid(
    query,
    [first, `3 * ${similarity} / ${getDeviation(first)}`],
    [difference, `1 / ${getDeviation(difference)}`],
  );
}

/**
 * Bins `a - b` and min(|a|, |b|), each on a log scale. Within a bin `a`, `b` and their difference then have a small
 * relative range, for any tails, and so does any smooth loss.
 */
export function binQuantityPair(query: BinningQuery, a: string, b: string): void {
  query.addBinKeys(`SIGN(${a})`, `SIGN(${b})`, `SIGN(${a} - ${b})`, `ABS(${a}) < ABS(${b})`);
  // Values far from 0, such as 1000 ± 1, get bins on the scale of their standard deviation.
  const [difference, magnitude] = [`${a} - ${b}`, `LEAST(ABS(${a}), ABS(${b}))`].map((value) => [
    toLogScale(value),
    `${QUANTITY_DENSITY} / LEAST(1, COALESCE(${getDeviation(toLogScale(value))}, 1))`,
  ]);
  binGrid(query, difference, magnitude);
}

/** Preserves the maximum of `magnitude`. */
export function splitAtMaximum(query: BinningQuery, magnitude: string): void {
  query.addBinKeys(`${magnitude} = ${query.addStatistic(`MAX(${magnitude})`)}`);
}

/** Preserves the median of `magnitude`: near it, a bin's width is 3% of its distance from the median. */
export function refineNearMedian(query: BinningQuery, magnitude: string): void {
  const median = query.addStatistic(query.warehouse.dialect.approximateMedian(magnitude));
  const distance = `(${magnitude} - ${median})`;
  const radius = query.addStatistic(`1 / SQRT(SQRT(${query.rowCount}))`);
  query.addBinKeys(
    `CASE WHEN ABS(${distance}) < ${radius} * ${median} THEN SIGN(${distance}) * (1e5 + FLOOR(32 * ${toLogScale(distance)})) END`,
  );
}
