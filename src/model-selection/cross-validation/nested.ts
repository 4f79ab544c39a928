// Nested cross-validation: model selection is repeated without the rows that evaluate it. Resampling out-of-fold
// predictions would be cheaper, but each prediction depends on other rows' labels, so the estimate stays optimistic.

import { Problem } from '../../core/problem.ts';
import { isReason } from '../../core/reason.ts';
import { createTrainingSet } from '../../learners/types.ts';
import { createRange, gatherRows } from '../../math/arrays.ts';
import { makeSplitterIfStratifiable } from '../splits/plan.ts';
import { subsetPopulation } from '../splits/subset-population.ts';
import type { Population, Split, SplitPlan, Splitter } from '../splits/types.ts';
import { averageOverSplits, type Evaluate, type SplitShape } from '../training/evaluate.ts';
import type { Fit } from '../training/fitting.ts';
import type { Scorer } from '../training/scoring.ts';
import { isBetterScore, toComparableScore } from './selection.ts';

const MAX_OUTER_BLOCKS = 10;
const INNER_FOLDS = 3;

/** Outer splits that share one choice, and the rows on which it is made: none that they test on. */
interface Block {
  splits: number[];
  rows: Int32Array;
}

/** The folds of the first repeat, assigned round-robin to at most ten blocks; or at most ten evenly spaced splits. */
function buildOuterBlocks(splitter: Splitter, n: number): Block[] {
  const blocks: Block[] = [];
  const blockOfRow = new Int32Array(splitter.partitions ? n : 0);
  let index = 0;
  for (const { repeat, train, test } of splitter.splits()) {
    if (splitter.partitions) {
      if (repeat > 0) break;
      blocks[index % MAX_OUTER_BLOCKS] ??= { splits: [], rows: test };
      blocks[index % MAX_OUTER_BLOCKS].splits.push(index);
      for (let i = 0; i < test.length; i++) blockOfRow[test[i]] = index % MAX_OUTER_BLOCKS;
    } else if (index * MAX_OUTER_BLOCKS >= blocks.length * splitter.count) {
      // A bootstrap subset repeats rows, and a copy on each inner subset would leak.
      blocks.push({ splits: [index], rows: train.rows().filter((row, i, rows) => row !== rows[i - 1]) });
    }
    index++;
  }
  if (!splitter.partitions) return blocks;
  const allRows = createRange(0, n);
  return blocks.map(({ splits }, block) => ({ splits, rows: allRows.filter((row) => blockOfRow[row] !== block) }));
}

/** The inner splits of a block, or none if it has too few rows or groups. */
function createInnerSplits(plan: SplitPlan, outerPopulation: Population, rows: Int32Array): () => Iterable<Split> {
  return function* () {
    const population = subsetPopulation(outerPopulation, rows);
    const { gap, max_train_size, seed } = plan;
    const folds = Math.min(INNER_FOLDS, population.groups?.size ?? population.n);
    const inner: SplitPlan =
      plan.split === 'time_series'
        ? { split: 'time_series', n_splits: INNER_FOLDS, gap, max_train_size, shuffle: false, seed }
        : {
            split: 'kfold',
            n_splits: folds,
            n_repeats: 1,
            shuffle: plan.shuffle || plan.split === 'leave_one_out',
            seed,
          };
    let splitter: Splitter;
    try {
      ({ splitter } = makeSplitterIfStratifiable(inner, population));
    } catch (error) {
      if (error instanceof Problem) return;
      throw error;
    }
    for (const { repeat, fold, train, test } of splitter.splits()) {
      yield { repeat, fold, train: createTrainingSet(gatherRows(rows, train.rows())), test: gatherRows(rows, test) };
    }
  };
}

/** The inner fits of one candidate, for counting work. */
export function estimateInnerShape({ count, trainRows }: Splitter): SplitShape {
  const testRows = trainRows / INNER_FOLDS;
  return {
    count: INNER_FOLDS * Math.min(count, MAX_OUTER_BLOCKS),
    trainRows: trainRows - testRows,
    testRows,
    partitions: false,
  };
}

/** Tracks, for each outer block, the candidate with the best inner score so far. */
export class NestedSelector {
  readonly #blocks: { splits: number[]; inner: () => Iterable<Split>; merit: number; candidate?: number }[];
  readonly #scoring: Scorer;

  /** `scoring` has one metric, the one that selects. */
  constructor(plan: SplitPlan, population: Population, splitter: Splitter, scoring: Scorer) {
    this.#scoring = scoring;
    this.#blocks = buildOuterBlocks(splitter, population.n).map(({ splits, rows }) => ({
      splits,
      inner: createInnerSplits(plan, population, rows),
      merit: -Infinity,
    }));
  }

  /** The outer splits that take part. */
  get splits(): number[] {
    return this.#blocks.flatMap(({ splits }) => splits);
  }

  /** Tries a candidate, and returns the outer splits for which it is now the choice. */
  evaluateCandidate(candidate: number, fit: Fit, evaluate: Evaluate): number[] {
    const scoring = this.#scoring;
    return this.#blocks.flatMap((block) => {
      const { test, failure } = evaluate(fit, block.inner(), { scoring });
      const candidateScore = toComparableScore(scoring.metrics[0], averageOverSplits(test, 0));
      if (isReason(failure) || !isBetterScore(candidateScore, block.merit)) return [];
      block.merit = candidateScore;
      block.candidate = candidate;
      return block.splits;
    });
  }

  /** The chosen candidate of each outer split for which a choice could be made. */
  choices(): { split: number; candidate: number }[] {
    return this.#blocks.flatMap(({ splits, candidate }) =>
      candidate === undefined ? [] : splits.map((split) => ({ split, candidate })),
    );
  }
}
