// The parameters, and their echo, of every endpoint that splits rows.
import * as v from 'valibot';
import { splitMethods } from '../../model-selection/splits/types.ts';
import * as s from '../../schema/primitives.ts';

export const splitParameters = {
  data: s.data,
  split: s.defineSetting(v.picklist(splitMethods), 'kfold', 'How to split the rows.'),
  n_splits: s.defineOption(
    s.defineInteger(1),
    'Folds or rounds. By default 5 for `kfold` and `time_series`, 10 for `subsampling` and 200 for `bootstrap`.',
  ),
  n_repeats: s.defineOption(s.defineInteger(1), 'For `kfold`: how many times to shuffle and split. 1 by default.'),
  test_size: s.defineOption(
    s.positive,
    'For `holdout`, `subsampling` (0.25 by default) and `time_series`: a fraction below 1, or a count. With `group`, it counts groups.',
  ),
  validation_size: s.defineOption(
    s.positive,
    'For `holdout`: the size of a validation set, as a fraction of all rows or a count.',
  ),
  gap: s.defineOption(
    s.defineInteger(0),
    'For `time_series`: rows skipped between the training and test sets. 0 by default.',
  ),
  max_train_size: s.defineOption(
    s.defineInteger(1),
    'For `time_series`: train on at most this many of the latest rows.',
  ),
  n_bins: s.defineOption(
    v.pipe(s.defineInteger(2), v.maxValue(1000)),
    'Cuts numeric `stratify` columns at this many quantiles.',
  ),
  group: s.defineOption(s.column, 'Rows with the same id stay in the same subset.'),
  time: s.defineOption(
    v.union([v.literal(false), s.column]),
    'For `time_series`, or `holdout` without shuffling: orders the rows, and keeps those with equal times in one subset. Sizes then count distinct times. False keeps the order of the rows.',
  ),
  shuffle: s.defineOption(
    v.boolean(),
    'For `kfold` and `holdout`: false splits the rows in their order. True by default.',
  ),
  seed: s.seed,
  missing: s.missing,
};

const size = v.optional(v.number());

export const planEntries = {
  n: v.number(),
  n_dropped: s.excludedCount,
  split: v.picklist(splitMethods),
  n_splits: size,
  n_repeats: size,
  test_size: size,
  validation_size: size,
  gap: size,
  max_train_size: size,
  shuffle: v.boolean(),
  stratified: s.withDisplay(v.boolean(), 'setting'),
  seed: s.verbatimNumber,
};
