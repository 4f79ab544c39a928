import type { Context } from '../core/context.ts';
import { createConflictError, createInvalidParameterError } from '../core/problem.ts';
import { allocateInt32, registerBuffer, releaseBuffers, runInArena } from '../core/resources/arena.ts';
import { createLazyTrainingSet } from '../learners/types.ts';
import { createRange } from '../math/arrays.ts';
import {
  buildDiagnosisRows,
  buildFoldRows,
  buildSummaryRows,
  warnAboutPooling,
} from './cross-validation/result-tables.ts';
import { selectBestCandidate } from './cross-validation/selection.ts';
import { type Study, startStudy } from './cross-validation/study.ts';
import { MersenneTwister } from './splits/mersenne-twister.ts';
import type { Split, SplitPlan, Splitter } from './splits/types.ts';
import { estimateSplitCost } from './training/cost.ts';

const COST_HINT = 'Use fewer rows, features, splits, `train_sizes` or candidates.';
/** Splits of up to this many rows in all, at about 12 bytes each, are shuffled once and kept. */
const MAX_CACHED_ROWS = 600_000;
/** A split's own objects take as much memory as this many rows. */
const SPLIT_OVERHEAD = 100;

/** Distinct row counts, ascending. A size up to 1 is a fraction of the smallest training subset, rounded down. */
function resolveSizes(requested: number[], splitter: Splitter): number[] {
  let maximum = Infinity;
  for (const { train } of splitter.splits()) maximum = Math.min(maximum, train.size);
  const sizes = requested.map((size) => {
    if (size <= 1) return Math.max(1, Math.floor(size * maximum));
    if (Number.isInteger(size) && size <= maximum) return size;
    const detail = `\`train_sizes\` has ${size}. Give shares up to 1, or whole numbers up to ${maximum}, the smallest training side.`;
    throw createInvalidParameterError('train_sizes', detail);
  });
  return [...new Set(sizes)].sort((a, b) => a - b);
}

/** A split, with the rank at which each training row enters a growing sample. */
interface OrderedSplit extends Omit<Split, 'train'> {
  rows: Int32Array;
  ranks: Int32Array;
}

/** The latest rows of a time series come first, and the earliest of an unshuffled split; else the order is random. */
function* generateOrderedSplits(splitter: Splitter, { split, shuffle, seed }: SplitPlan): Iterable<OrderedSplit> {
  const random = shuffle || split === 'leave_one_out' ? new MersenneTwister(seed) : undefined;
  for (const each of splitter.splits()) {
    const ranks = allocateInt32(each.train.size);
    runInArena(() => {
      const queue = createRange(0, ranks.length);
      random?.shuffle(queue);
      if (split === 'time_series') queue.reverse();
      for (let rank = 0; rank < queue.length; rank++) ranks[queue[rank]] = rank;
    });
    const { repeat, fold, test, validation } = each;
    yield { repeat, fold, test, validation, rows: each.train.rows(), ranks };
    releaseBuffers(ranks);
  }
}

const copyOrderedSplit = ({ rows, ranks, test, validation, ...location }: OrderedSplit): OrderedSplit => ({
  ...location,
  rows: registerBuffer(rows.slice()),
  ranks: registerBuffer(ranks.slice()),
  test: registerBuffer(test.slice()),
  validation: validation && registerBuffer(validation.slice()),
});

/** The rows with ranks in [from, to), in ascending order. */
function selectRowsByRank({ rows, ranks }: OrderedSplit, from: number, to: number): Int32Array {
  const sample = new Int32Array(to - from + 1);
  // Branchless, because a branch on a random rank would be mispredicted.
  for (let i = 0, kept = 0; i < rows.length; i++) {
    sample[kept] = rows[i];
    kept += +(ranks[i] >= from) & +(ranks[i] < to);
  }
  return sample.subarray(0, to - from);
}

/** The same splits with each number of training rows. A larger subset contains the smaller ones. */
function createTruncatedSplitters(splitter: Splitter, plan: SplitPlan, sizes: number[]): Splitter[] {
  const { count, trainRows, testRows } = splitter;
  const cached =
    count * (trainRows + testRows + SPLIT_OVERHEAD) <= MAX_CACHED_ROWS &&
    Array.from(generateOrderedSplits(splitter, plan), copyOrderedSplit);
  return sizes.map((size, i) => ({
    ...splitter,
    trainRows: size,
    partitions: false,
    *splits() {
      const before = sizes[i - 1] ?? 0;
      for (const split of cached || generateOrderedSplits(splitter, plan)) {
        const growth = cached
          ? { series: split, before, added: () => selectRowsByRank(split, before, size) }
          : undefined;
        yield { ...split, train: { ...createLazyTrainingSet(size, () => selectRowsByRank(split, 0, size)), growth } };
      }
    },
  }));
}

export function computeLearningCurve(requestedStudy: Study, trainSizes: number[], context: Context) {
  const { plan, splitter } = requestedStudy;
  if (plan.split === 'resubstitution') {
    const detail = 'A learning curve needs held-out rows. Choose another `split`; `train_mean` is the training score.';
    throw createConflictError('split', detail);
  }
  context.budget.spend(estimateSplitCost(plan, requestedStudy.population, splitter), COST_HINT);
  const sizes = resolveSizes(trainSizes, splitter);
  const splitters = createTruncatedSplitters(splitter, plan, sizes);
  const { study, trials, eachFit } = startStudy(requestedStudy, splitters, [], COST_HINT, context);
  const byCandidate = eachFit((fit, name) => trials.map((trial) => trial.run(fit, name)));
  const results = trials.map((_, i) => byCandidate.map((candidateResults) => candidateResults[i]));

  const bestCandidates = results.map((ofSize) => selectBestCandidate(study, ofSize).best);
  const order = new Map(study.candidates.map(({ name }, i) => [name, i]));
  /** Each model's rows together, by rising size. */
  const bySize = <Row extends { model: string }>(rowsAt: (i: number) => Row[]) =>
    sizes
      .flatMap((train_size, i) => rowsAt(i).map(({ model, ...row }) => ({ model, train_size, ...row })))
      .sort((a, b) => (order.get(a.model) as number) - (order.get(b.model) as number));
  warnAboutPooling(study, context.warnings);
  return {
    train_sizes: sizes,
    summary: bySize((i) => buildSummaryRows(study, trials[i], results[i], context.warnings)),
    diagnosis: bySize((i) => buildDiagnosisRows(study, trials[i], results[i], bestCandidates[i])),
    folds: bySize((i) => buildFoldRows(study, trials[i], results[i])),
  };
}
