// Converts one summary to moments, and rejects one that no data could have produced.
import type { Code } from '../../../core/codes.ts';
import { createValidationError } from '../../../core/problem.ts';
import { Moments } from '../../../statistics/moments.ts';

/** Each variable with the keys of its mean and standard deviation. */
const VARIABLES = [
  ['y', 'mean', 'sd'],
  ['d', 'denominator_mean', 'denominator_sd'],
  ['x', 'covariate_mean', 'covariate_sd'],
  ['w', 'covariate_denominator_mean', 'covariate_denominator_sd'],
] as const;
const PAIRS = ['yd', 'yx', 'dx', 'yw', 'dw', 'xw'] as const;
type Variable = (typeof VARIABLES)[number][0];

export const summaryNumbers = [
  'successes',
  'variance',
  'skewness',
  ...VARIABLES.flatMap(([, mean, sd]) => [mean, sd]),
  ...PAIRS.map((pair) => `cov_${pair}` as const),
] as const;

export type SummaryNumbers = { n: number } & Partial<Record<(typeof summaryNumbers)[number], number>>;

/** Rounded input can put a correlation this far outside its feasible range. */
const CORRELATION_TOLERANCE = 1e-4;

/** Tests for positive semidefiniteness by Cholesky factorisation, with the tolerance added to the diagonal. */
function isCorrelationMatrix(matrix: number[][]): boolean {
  const factored = matrix.map((row, i) => row.map((value, j) => value + (i === j ? CORRELATION_TOLERANCE : 0)));
  return factored.every((row, k) => {
    for (const lowerRow of factored.slice(k + 1)) {
      const factor = lowerRow[k] / row[k];
      for (let j = k; j < row.length; j++) lowerRow[j] -= factor * row[j];
    }
    return row[k] > 0;
  });
}

/** The moments, and the summary's `shape`: "successes", or the letters of its variables. */
export function toMoments(
  summary: SummaryNumbers,
  parameter: string,
  row: number,
): { moments: Moments; shape: string } {
  const createError = (code: Code<'invalid'>, message: string) =>
    createValidationError(code, `Summary ${row} ${message}`, { parameter, row });
  const createImpossibleError = (message: string) => createError('impossible_summary', message);
  const { n, successes, variance } = summary;
  if (!Number.isSafeInteger(n) || n < 0)
    throw createImpossibleError(`has \`n\` = ${n}. It must be a whole number of units.`);

  if (successes !== undefined) {
    const other = summaryNumbers.find((key) => key !== 'successes' && summary[key] !== undefined);
    if (other) {
      const hint = 'Send `successes` alone, or `mean` and `sd` with the further moments.';
      throw createError('conflicting_parameters', `has both \`successes\` and \`${other}\`. ${hint}`);
    }
    if (!Number.isInteger(successes) || successes < 0 || successes > n) {
      const hint = 'If a unit can succeed more than once, send `mean` and `sd`.';
      throw createImpossibleError(
        `has ${successes} \`successes\` among ${n} units, but it must be a whole number from 0 to \`n\`. ${hint}`,
      );
    }
    const moments = Moments.constant(successes, [1]).merge(Moments.constant(n - successes, [0]));
    return { moments, shape: 'successes' };
  }
  if (n === 0) return { moments: new Moments(), shape: '' };

  if (variance !== undefined && summary.sd !== undefined) {
    throw createError('conflicting_parameters', 'has both `sd` and `variance`. Send one.');
  }
  const getRequired = (key: (typeof summaryNumbers)[number]) => {
    // SQL returns NULL for the variance of one unit.
    const value = summary[key] ?? (n === 1 && !key.endsWith('mean') ? 0 : undefined);
    if (value !== undefined) return value;
    const hint = 'Send `successes`, or the mean and sd of each variable and the covariance of each pair.';
    throw createError('missing_parameter', `lacks \`${key}\`. ${hint}`);
  };
  const variables = VARIABLES.filter(([variable, mean, sd]) => {
    const mentioned = PAIRS.some((pair) => pair.includes(variable) && summary[`cov_${pair}`] !== undefined);
    const implied = variable === 'y' || (variable === 'x' && summary.covariate_denominator_mean !== undefined);
    return implied || mentioned || summary[mean] !== undefined || summary[sd] !== undefined;
  });
  const means = variables.map(([, mean]) => getRequired(mean));
  const sds = variables.map(([variable, , sdKey]) => {
    const key = variable === 'y' && variance !== undefined ? 'variance' : sdKey;
    const dispersion = getRequired(key);
    if (dispersion < 0)
      throw createImpossibleError(
        `has a negative \`${key}\`. Compute it from the rows, not from sums, which lose precision.`,
      );
    return key === 'variance' ? Math.sqrt(dispersion) : dispersion;
  });
  const letters: Variable[] = variables.map(([variable]) => variable);
  const correlations = letters.map((a) => letters.map((b): number => (a === b ? 1 : 0)));
  for (const pair of PAIRS) {
    const [i, j] = [...pair].map((letter) => letters.indexOf(letter as Variable));
    if (i < 0 || j < 0) continue;
    const [covariance, bound] = [getRequired(`cov_${pair}`), sds[i] * sds[j]];
    if (Math.abs(covariance) > bound * (1 + CORRELATION_TOLERANCE)) {
      throw createImpossibleError(
        `has \`cov_${pair}\` = ${covariance}, but a covariance cannot exceed the product of the two standard deviations, ${bound}.`,
      );
    }
    correlations[i][j] = correlations[j][i] = covariance === 0 ? 0 : covariance / bound;
  }
  if (!isCorrelationMatrix(correlations)) {
    throw createImpossibleError(
      'has covariances that no data can have together. Compute them all from the same units.',
    );
  }
  // Some engines correct the skewness for bias, which can raise it to sqrt(n).
  if (Math.abs(summary.skewness ?? 0) > Math.sqrt(n) * (1 + CORRELATION_TOLERANCE)) {
    throw createImpossibleError(
      `has \`skewness\` = ${summary.skewness}, more than ${n} units can have. Divide the third central moment by the cube of the sd.`,
    );
  }
  // In the order of `SufficientStatistics`. An absent denominator is 1 for every unit.
  const order = letters.includes('x') ? 'ydwx' : letters.join('');
  const indices = [...order].map((letter) => letters.indexOf(letter as Variable));
  const covariance = (i: number, j: number) =>
    indices[i] < 0 || indices[j] < 0 ? 0 : correlations[indices[i]][indices[j]] * sds[indices[i]] * sds[indices[j]];
  const centers = indices.map((index) => means[index] ?? 1);
  return { moments: Moments.fromSummary(n, centers, covariance, summary.skewness), shape: letters.join('') };
}
