import { createValidationError } from '../../core/problem.ts';
import { allocateInt32, runInArena } from '../../core/resources/arena.ts';
import { createLazyTrainingSet, getHeldOutRows } from '../../learners/types.ts';
import { createRange, gatherRows } from '../../math/arrays.ts';
import { countCodes, type EncodedColumn } from '../../math/codes.ts';
import { argsort, type Buckets, bucketRows } from '../../math/sort.ts';
import { assignBalancedGroupFolds } from './balance.ts';
import { MersenneTwister } from './mersenne-twister.ts';
import type { Population, Split, SplitPlan, Splitter } from './types.ts';

/** Consecutive runs of the (shuffled) units, the longer runs first. */
function assignPlainFolds(units: number, k: number, random?: MersenneTwister): Int32Array {
  const order = createRange(0, units);
  random?.shuffle(order);
  const folds = allocateInt32(units);
  for (let fold = 0, offset = 0; fold < k; fold++) {
    const end = offset + Math.floor(units / k) + (fold < units % k ? 1 : 0);
    for (; offset < end; offset++) folds[order[offset]] = fold;
  }
  return folds;
}

/** Assigns strata round-robin in order of first appearance, which fixes each stratum's row count in each fold. */
function assignStratifiedFolds(strata: EncodedColumn, k: number, random?: MersenneTwister): Int32Array {
  const { rows, starts } = bucketRows(strata.codes, strata.size);
  const firstRows = Float64Array.from(starts.subarray(0, strata.size), (start) => rows[start]);
  const folds = allocateInt32(rows.length);
  let assignedCount = 0;
  for (const stratum of argsort(firstRows)) {
    const members = rows.subarray(starts[stratum], starts[stratum + 1]);
    const stratumFolds = allocateInt32(members.length);
    const baseSize = Math.floor(members.length / k);
    for (let fold = 0, offset = 0; fold < k; fold++) {
      const foldSize = baseSize + ((fold - (assignedCount % k) + k) % k < members.length % k ? 1 : 0);
      stratumFolds.fill(fold, offset, offset + foldSize);
      offset += foldSize;
    }
    random?.shuffle(stratumFolds);
    for (let i = 0; i < members.length; i++) folds[members[i]] = stratumFolds[i];
    assignedCount += members.length;
  }
  return folds;
}

/** Each group, from the largest down, joins the fold with the fewest rows. */
function assignEvenGroupFolds(groups: EncodedColumn, k: number): Int32Array {
  const sizes = Float64Array.from(countCodes(groups));
  const loads = new Int32Array(k);
  const folds = allocateInt32(groups.size);
  for (const group of argsort(sizes).reverse()) {
    let lightest = 0;
    for (let fold = 1; fold < k; fold++) if (loads[fold] < loads[lightest]) lightest = fold;
    loads[lightest] += sizes[group];
    folds[group] = lightest;
  }
  return folds;
}

function assignFolds({ n, strata, groups }: Population, k: number, random?: MersenneTwister): Int32Array {
  if (!groups) return strata ? assignStratifiedFolds(strata, k, random) : assignPlainFolds(n, k, random);
  if (strata) return gatherRows(assignBalancedGroupFolds(groups, strata, k, random), groups.codes);
  return gatherRows(random ? assignPlainFolds(groups.size, k, random) : assignEvenGroupFolds(groups, k), groups.codes);
}

/** All rows but the ascending `excluded`. */
function listComplement(n: number, excluded: Int32Array): Int32Array {
  const rows = new Int32Array(n - excluded.length);
  for (let gap = 0, row = 0, offset = 0; gap <= excluded.length; gap++, row++) {
    for (const end = gap < excluded.length ? excluded[gap] : n; row < end; row++) rows[offset++] = row;
  }
  return rows;
}

/** Holds out each part in turn. Training rows are listed only on demand: leave-one-out has n² of them. */
function* generateFoldSplits(parts: Buckets, n: number, repeat: number): Iterable<Split> {
  for (let fold = 0; fold < parts.starts.length - 1; fold++) {
    const allBut = { parts, part: fold };
    const test = getHeldOutRows(allBut);
    yield {
      repeat,
      fold,
      test,
      train: { ...createLazyTrainingSet(n - test.length, () => listComplement(n, test)), heldOutPart: allBut },
    };
  }
}

function createPartitionSplitter(n: number, k: number, repeats: number, splits: Splitter['splits']): Splitter {
  return { count: k * repeats, trainRows: n - n / k, testRows: n / k, partitions: true, splits };
}

export function createKFoldSplitter(plan: SplitPlan, population: Population): Splitter {
  const { n, strata, groups } = population;
  const k = plan.n_splits as number;
  const repeats = plan.n_repeats as number;
  const [units, noun] = groups ? [groups.size, 'groups'] : [n, 'rows'];
  if (k < 2) {
    throw createValidationError(
      'too_few_splits',
      'k-fold needs `n_splits` of 2 or more. For one split use `split: "holdout"`.',
      { parameter: 'n_splits' },
    );
  }
  if (k > units) {
    throw createValidationError(
      'too_few_rows',
      `\`n_splits\` is ${k}, but there are only ${units} ${noun}. Lower it.`,
      { parameter: 'n_splits' },
    );
  }
  if (strata && countCodes(strata).every((count) => count < k)) {
    throw createValidationError(
      'strata_too_small',
      `Every stratum has fewer rows than the ${k} folds. Lower \`n_splits\`, or cut a numeric \`stratify\` with \`n_bins\`.`,
      { parameter: 'stratify' },
    );
  }
  return createPartitionSplitter(n, k, repeats, function* () {
    const random = plan.shuffle ? new MersenneTwister(plan.seed) : undefined;
    for (let repeat = 0; repeat < repeats; repeat++) {
      const parts = runInArena(() => bucketRows(assignFolds(population, k, random), k));
      yield* generateFoldSplits(parts, n, repeat);
    }
  });
}

export function createLeaveOneOutSplitter(_plan: SplitPlan, { n, groups }: Population): Splitter {
  const k = groups?.size ?? n;
  return createPartitionSplitter(n, k, 1, () =>
    generateFoldSplits(bucketRows(groups?.codes ?? createRange(0, n), k), n, 0),
  );
}
