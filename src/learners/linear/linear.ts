import { assertWithinLimit } from '../../core/resources/limits.ts';
import { createRange } from '../../math/arrays.ts';
import { countTerms, estimateLinearCost } from '../cost.ts';
import { addCenteredProducts, allocateColumns, combineColumns } from '../kernels.ts';
import { fitStandardScale, gatherScaled, type Scale } from '../scaling.ts';
import {
  type CostMeter,
  createTrainingSet,
  type Dataset,
  getHeldOutRows,
  type Learner,
  type Model,
  type TrainingSet,
  type Workload,
} from '../types.ts';
import { createIncrementalAbsoluteError, createResidualFunction, sumAbsolute } from './absolute-error.ts';
import { updateQrWithBlock } from './qr.ts';
import { BLOCK_ROWS, QrFactorCache } from './qr-cache.ts';
import { Ridge } from './ridge.ts';

type Fit = (subset: TrainingSet, alpha: number) => Model;

/** A fold that holds out an outlier needs a whole pass for its absolute errors, which says nothing of the other folds. */
const MAX_UNPROJECTED_PASSES = 50;

/** The median of nine evenly spaced rows. Shifting by it preserves precision for a column with a large offset. */
function estimateOrigin(column: Float64Array): number {
  return Float64Array.from({ length: 9 }, (_, i) => column[Math.floor((i * column.length) / 9)]).sort()[4];
}

/** Degree 1. Scaling is applied to the factor, not to the rows, so the folds of a partition share their factors. */
export function createLinearFit({ n, columns, y, standardize }: Dataset, loads: Workload[], meter: CostMeter): Fit {
  const origins = [...columns, y].map(estimateOrigin);
  const factors = new QrFactorCache([...columns, y], origins);
  const ridge = new Ridge(columns.length);
  const predict: Model['predict'] = (rows, [out]) => {
    out.fill(ridge.means[columns.length], 0, rows.length);
    addCenteredProducts(columns, rows, ridge.means, ridge.weights, out);
  };
  const errors = createResidualFunction(predict, y);
  const fit = (subset: TrainingSet, alpha: number) => ridge.fit(factors.getFactor(subset), origins, alpha, standardize);
  const hasManyFolds = loads.some(({ parts, fits }) => parts > 0 && fits > 4 * factors.size);
  let nearby: { alpha: number; totalWithout: (heldOut: Int32Array) => number } | undefined;
  let passes = 0;

  const totalError = (subset: TrainingSet, alpha: number) => {
    if (subset.heldOutPart && hasManyFolds) {
      if (nearby?.alpha !== alpha) {
        const allRows = createRange(0, n);
        fit(createTrainingSet(allRows), alpha);
        nearby = { alpha, totalWithout: createIncrementalAbsoluteError(columns, allRows, ridge, errors) };
        fit(subset, alpha);
      }
      const total = nearby.totalWithout(getHeldOutRows(subset.heldOutPart));
      if (!Number.isNaN(total)) return total;
    }
    meter[passes++ < MAX_UNPROJECTED_PASSES ? 'spendOnce' : 'spend'](subset.size * (6 + columns.length));
    return sumAbsolute(errors(subset.rows()));
  };
  return (subset, alpha) => {
    fit(subset, alpha);
    return { predict, trainingMoments: () => ridge.moments(() => totalError(subset, alpha) / subset.size) };
  };
}

/** Each monomial above degree 1 as an earlier term times a feature. */
function listProducts(features: number, terms: number): { term: number; feature: number }[] {
  const all = Array.from({ length: features }, (_, feature) => ({ term: -1, feature }));
  for (let term = 0; all.length < terms; term++) {
    for (let feature = all[term].feature; feature < features; feature++) all.push({ term, feature });
  }
  return all.slice(features);
}

/** Higher degrees. The terms depend on the training subset's scaling, so they are made afresh, a block at a time. */
function createPolynomialFit({ columns, isCategory, y, standardize }: Dataset, degree: number): Fit {
  const terms = countTerms(columns.length, degree);
  const products = listProducts(columns.length, terms);
  const block = allocateColumns(terms + 2, BLOCK_ROWS);
  const termBlock = block.slice(1, -1);
  const factor = new Float64Array(block.length ** 2);
  const origins = new Array<number>(terms + 1).fill(0);
  const ridge = new Ridge(terms);
  let scales: Scale[] = [];

  const expand = (rows: Int32Array) => {
    for (let j = 0; j < columns.length; j++) gatherScaled(columns[j], rows, scales[j], termBlock[j]);
    products.forEach(({ term, feature }, index) => {
      const [target, left, right] = [termBlock[columns.length + index], termBlock[term], termBlock[feature]];
      for (let i = 0; i < rows.length; i++) target[i] = left[i] * right[i];
    });
  };
  const predict: Model['predict'] = (rows, [out]) => {
    let intercept = ridge.means[terms];
    for (let j = 0; j < terms; j++) intercept -= ridge.weights[j] * ridge.means[j];
    for (let start = 0; start < rows.length; start += BLOCK_ROWS) {
      const chunk = rows.subarray(start, start + BLOCK_ROWS);
      expand(chunk);
      combineColumns(termBlock, ridge.weights, 0, block[0], chunk.length);
      for (let i = 0; i < chunk.length; i++) out[start + i] = intercept + block[0][i];
    }
  };
  const errors = createResidualFunction(predict, y);
  return (subset, alpha) => {
    const rows = subset.rows();
    scales = columns.map((column, j) => {
      const scale = fitStandardScale(column, rows);
      const unseen = isCategory[j] && scale.center === 0;
      return standardize || unseen ? scale : { center: 0, factor: 1 };
    });
    origins[terms] = y[rows[0]];
    factor.fill(0);
    for (let start = 0; start < rows.length; start += BLOCK_ROWS) {
      const chunk = rows.subarray(start, start + BLOCK_ROWS);
      block[0].fill(1);
      expand(chunk);
      gatherScaled(y, chunk, { center: origins[terms], factor: 1 }, block[terms + 1]);
      updateQrWithBlock(factor, block.length, block, chunk.length);
    }
    ridge.fit(factor, origins, alpha, false);
    return { predict, trainingMoments: () => ridge.moments(() => sumAbsolute(errors(rows)) / rows.length) };
  };
}

export const linearLearner: Learner = {
  description: 'Least squares with an intercept, optionally with a ridge penalty and polynomial terms.',
  tasks: ['regression'],
  parameters: {
    alpha: { description: 'The ridge penalty.', default: 0, integer: false, min: 0, max: 1e30 },
    degree: { description: 'The highest degree of polynomial terms.', default: 1, integer: true, min: 1, max: 30 },
  },
  validateSize({ data, grid }, limits) {
    const degree = Math.max(...grid.map((settings) => settings.degree as number));
    assertWithinLimit(limits, 'linearTerms', countTerms(data.columns.length, degree), 'models');
  },
  steps: estimateLinearCost,
  prepare({ data, loads }, meter) {
    let current: { degree: number | null; fit: Fit } | undefined;
    return (subset, { alpha, degree }) => {
      if (current?.degree !== degree) {
        current = {
          degree,
          fit: degree === 1 ? createLinearFit(data, loads, meter) : createPolynomialFit(data, degree as number),
        };
      }
      return current.fit(subset, alpha as number);
    };
  },
};
