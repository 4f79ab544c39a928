import { releaseBuffers, runInArena } from '../../core/resources/arena.ts';
import { createTrainingSet } from '../../learners/types.ts';
import type { Split } from './types.ts';

/** No two share a buffer. */
export interface SplitRows {
  train: Int32Array;
  test: Int32Array;
  validation?: Int32Array;
}

/** Generates independent splits. Each is freed when the next is requested, to bound memory. */
export function* generateIndependentSplits(count: number, draw: () => SplitRows): Iterable<Split> {
  for (let repeat = 0; repeat < count; repeat++) {
    const { train, test, validation } = runInArena(draw);
    yield { repeat, fold: 0, train: createTrainingSet(train), test, validation };
    releaseBuffers(train, test, ...(validation ? [validation] : []));
  }
}
