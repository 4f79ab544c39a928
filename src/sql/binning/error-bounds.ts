// In-query checks that the bins preserve each metric. The query has both the rows and the bins, so it can measure an
// error that the bin boundaries only make likely to be small.
import { type BinningQuery, COUNT_COLUMN } from './binning-query.ts';

/** In standard errors: 3.6% of a 95% interval's half-width. */
const BIAS_TOLERANCE = '7e-2';
/** The fraction of a variance that binning may lose, which narrows an interval by 1%. */
const VARIANCE_TOLERANCE = '2e-2';
/** In standard errors: 4% of the half-width. The estimate is for unordered bins, and a regular grid adds less. */
const NOISE_TOLERANCE = '8e-2';
/** The relative error of a sum of doubles that depends on the order of summation. */
const ROUNDING_TOLERANCE = '1e-13';
/** Bins with fewer rows cannot noticeably change a rank metric. */
const MIN_TIED_ROW_COUNT = 20;

/**
 * Compares the exact mean and variance of a per-row loss with those of the loss at the bin means, in each of
 * `partitions`. `loss` is an expression of numbers, so it is valid for a row and for a bin.
 */
export function checkMeanLoss(
  query: BinningQuery,
  metric: string,
  loss: string,
  partitions: readonly string[][],
): void {
  const [mean, variance] = [query.addMean(loss), query.addAggregate(`VAR_POP(${loss})`)];
  const weight = `CASE WHEN ${mean} IS NOT NULL THEN ${query.binWeight} END`;
  const squaredWeight = `POWER(${weight}, 2) / NULLIF(${COUNT_COLUMN}, 0)`;
  for (const partition of partitions) {
    const addSum = (level: number, term: string) => query.addWindow(level, `SUM(${term})`, partition);
    const total = addSum(0, `${weight} * ${mean}`);
    const deviation = `${mean} - ${total} / NULLIF(${addSum(0, weight)}, 0)`;
    const bias = addSum(0, `${weight} * ((${loss}) - ${mean})`);
    const lostVariance = addSum(0, `${squaredWeight} * ${variance}`);
    const totalVariance = addSum(1, `${squaredWeight} * (POWER(${deviation}, 2) + ${variance})`);
    const rounding = `${ROUNDING_TOLERANCE} * ABS(${total})`;
    const isBiased = `ABS(${bias}) > ${BIAS_TOLERANCE} * SQRT(ABS(${totalVariance})) + ${rounding}`;
    const isNarrowed = `${lostVariance} > ${VARIANCE_TOLERANCE} * ${totalVariance} + POWER(${rounding}, 2)`;
    query.addCheck(`${isBiased} OR ${isNarrowed}`, 'accuracy', metric);
  }
}

const hasSeveralValues = (query: BinningQuery, value: string) =>
  `${query.addAggregate(`MIN(${value})`)} < ${query.addAggregate(`MAX(${value})`)}`;

/**
 * A bin with a fraction s of the rows and several values changes an AUC by up to s² / 2, which must be far below 1 /
 * √n.
 */
export function checkTies(query: BinningQuery, name: string, score: string): void {
  const rowCount = query.addWindow(0, `SUM(${COUNT_COLUMN})`);
  const isLarge = `${COUNT_COLUMN} > GREATEST(${MIN_TIED_ROW_COUNT}, 1e-1 * POWER(ABS(${rowCount}), 75e-2))`;
  query.addCheck(`${isLarge} AND ${hasSeveralValues(query, score)}`, 'ties', name);
}

/**
 * Two AUCs differ by the pairs of rows whose order differs. With d a row's difference in fractional rank, the variance
 * of that difference is about mean(d²) / n. A pair of bins changes order as a whole, with a probability of about |d|,
 * which adds a variance of Σ s² |d| × Σ s² over the bins' fractions s. A bin of equal rows adds none.
 */
export function checkRankDifference(query: BinningQuery, scores: readonly string[]): void {
  const rowCount = query.addWindow(0, `SUM(${COUNT_COLUMN})`);
  const [first, second] = scores.map((score) => {
    const tiedCount = query.addWindow(0, `SUM(${COUNT_COLUMN})`, [score]);
    return `(${query.addWindow(0, `SUM(${COUNT_COLUMN})`, [], score)} - 5e-1 * ${tiedCount})`;
  });
  const distance = `(ABS(${first} - ${second}) / NULLIF(${rowCount}, 0))`;
  const fraction = `(1e0 * ${COUNT_COLUMN} / NULLIF(${rowCount}, 0))`;
  const isMerged = scores.map((score) => hasSeveralValues(query, score)).join(' OR ');
  const mergedSquare = `CASE WHEN ${isMerged} THEN POWER(${fraction}, 2) ELSE 0 END`;
  const addSum = (term: string) => query.addWindow(1, `SUM(${term})`);
  const mergedTotal = addSum(mergedSquare);
  const noise = `${addSum(`${mergedSquare} * ${distance}`)} * ${addSum(`POWER(${fraction}, 2)`)}`;
  const variance = `${addSum(`${fraction} * POWER(${distance}, 2)`)} / NULLIF(${rowCount}, 0)`;
  query.addCheck(
    `${mergedTotal} > 0 AND ${noise} >= POWER(${NOISE_TOLERANCE}, 2) * ${variance}`,
    'accuracy',
    'roc_auc',
  );
}
