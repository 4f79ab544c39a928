import type { TrainingSet } from '../../learners/types.ts';
import type { EncodedColumn } from '../../math/codes.ts';

/** The rows to be split. Every code is in use, and codes follow the sorted order of their values. */
export interface Population {
  n: number;
  strata?: EncodedColumn;
  groups?: EncodedColumn;
  /** Where rows have times. They are then in order of time. */
  times?: EncodedColumn;
}

export const splitMethods = [
  'kfold',
  'holdout',
  'subsampling',
  'leave_one_out',
  'time_series',
  'bootstrap',
  'resubstitution',
] as const;

export type SplitMethod = (typeof splitMethods)[number];

/** A request's choice of split with its defaults resolved. A parameter that the method does not take is absent. */
export interface SplitPlan {
  split: SplitMethod;
  n_splits?: number;
  n_repeats?: number;
  test_size?: number;
  validation_size?: number;
  gap?: number;
  max_train_size?: number;
  shuffle: boolean;
  seed: number;
}

/** Every list of rows ascends. */
export interface Split {
  repeat: number;
  fold: number;
  train: TrainingSet;
  test: Int32Array;
  validation?: Int32Array;
}

/**
 * Generates the same splits, lazily, on every iteration. Copy a split's arrays to use them after the next is generated.
 */
export interface Splitter {
  count: number;
  /** The expected size of a subset, known before any split is made so that work can be counted first. */
  trainRows: number;
  testRows: number;
  /** Whether the test subsets of a repeat cover every row once. */
  partitions: boolean;
  splits(): Iterable<Split>;
}
