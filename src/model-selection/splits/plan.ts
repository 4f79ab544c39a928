import {
  createConflictError,
  createInvalidParameterError,
  createValidationError,
  Problem,
} from '../../core/problem.ts';
import { assertWithinLimit, type Limits } from '../../core/resources/limits.ts';
import { createTrainingSet } from '../../learners/types.ts';
import { createRange } from '../../math/arrays.ts';
import { createBootstrapSplitter } from './bootstrap.ts';
import { expandTimeSplitter } from './by-time.ts';
import { createHoldoutSplitter } from './holdout.ts';
import { createKFoldSplitter, createLeaveOneOutSplitter } from './kfold.ts';
import { createTimeSeriesSplitter } from './time-series.ts';
import { type Population, type SplitMethod, type SplitPlan, type Splitter, splitMethods } from './types.ts';

const sizeNames = ['n_splits', 'n_repeats', 'test_size', 'validation_size', 'gap', 'max_train_size'] as const;
type SizeName = (typeof sizeNames)[number];

export type SplitOptions = Omit<SplitPlan, 'shuffle'> & { shuffle?: boolean };

interface Method {
  /** The parameters it takes, with their defaults. */
  defaults: { [Name in SizeName]?: number | null };
  /** The one value of `shuffle` that makes sense, where there is no choice. */
  shuffle?: boolean;
  constraints: readonly ('stratify' | 'group')[];
  make(plan: SplitPlan, population: Population): Splitter;
}

function createResubstitutionSplitter(_plan: SplitPlan, { n }: Population): Splitter {
  const splits = () => [{ repeat: 0, fold: 0, train: createTrainingSet(createRange(0, n)), test: createRange(0, n) }];
  return { count: 1, trainRows: n, testRows: n, partitions: false, splits };
}

const CONSTRAINTS = ['stratify', 'group'] as const;
const methods: Record<SplitMethod, Method> = {
  kfold: { defaults: { n_splits: 5, n_repeats: 1 }, constraints: CONSTRAINTS, make: createKFoldSplitter },
  holdout: {
    defaults: { test_size: 0.25, validation_size: null },
    constraints: CONSTRAINTS,
    make: createHoldoutSplitter,
  },
  subsampling: {
    defaults: { n_splits: 10, test_size: 0.25 },
    shuffle: true,
    constraints: CONSTRAINTS,
    make: createHoldoutSplitter,
  },
  leave_one_out: { defaults: {}, shuffle: false, constraints: ['group'], make: createLeaveOneOutSplitter },
  time_series: {
    defaults: { n_splits: 5, gap: 0, test_size: null, max_train_size: null },
    shuffle: false,
    constraints: [],
    make: createTimeSeriesSplitter,
  },
  bootstrap: { defaults: { n_splits: 200 }, shuffle: true, constraints: CONSTRAINTS, make: createBootstrapSplitter },
  resubstitution: { defaults: {}, shuffle: false, constraints: [], make: createResubstitutionSplitter },
};

function createUnsupportedOptionError(parameter: string, split: SplitMethod, accepts: (method: Method) => boolean) {
  const others = splitMethods.filter((name) => accepts(methods[name])).join(', ');
  return createConflictError(
    parameter,
    `The ${split} split takes no \`${parameter}\`. Remove it, or set \`split\` to: ${others}.`,
  );
}

/** Resolves defaults, and refuses any option that the method would have to ignore. */
export function planSplits(options: SplitOptions): SplitPlan {
  const { split, seed } = options;
  const method = methods[split];
  const shuffle = options.shuffle ?? method.shuffle ?? true;
  if (shuffle !== (method.shuffle ?? shuffle)) {
    throw createConflictError(
      'shuffle',
      `The ${split} split is ${shuffle ? 'never' : 'always'} random. Remove \`shuffle\`.`,
    );
  }
  const sizes = {} as Record<SizeName, number | undefined>;
  for (const name of sizeNames) {
    const specified = options[name];
    if (specified !== undefined && !(name in method.defaults))
      throw createUnsupportedOptionError(name, split, ({ defaults: accepts }) => name in accepts);
    if (specified !== undefined && specified > 1 && !Number.isInteger(specified)) {
      const detail = `\`${name}\` is ${specified}. Give a share below 1 or a whole number of rows.`;
      throw createInvalidParameterError(name, detail);
    }
    sizes[name] = specified ?? method.defaults[name] ?? undefined;
  }
  if (!shuffle && (sizes.n_repeats ?? 1) > 1) {
    throw createConflictError(
      'n_repeats',
      'Without shuffling every repeat is the same. Remove `n_repeats` or `shuffle`.',
    );
  }
  return { split, ...sizes, shuffle, seed };
}

/** Checks the plan against the rows. No split is made yet. */
export function makeSplitter(plan: SplitPlan, population: Population): Splitter {
  const method = methods[plan.split];
  const { n, strata, groups, times } = population;
  for (const role of CONSTRAINTS) {
    if (!(role === 'group' ? groups : strata)) continue;
    if (!method.constraints.includes(role))
      throw createUnsupportedOptionError(role, plan.split, ({ constraints }) => constraints.includes(role));
    if (plan.split === 'holdout' && !plan.shuffle) {
      throw createConflictError(
        role,
        `An unshuffled hold-out is the last rows, whatever \`${role}\` says. Remove it or \`shuffle\`.`,
      );
    }
  }
  if (groups && groups.size < 2) {
    throw createValidationError('too_few_groups', 'All rows are in one group. A split needs at least 2.', {
      parameter: 'group',
    });
  }
  if (n < 2 && plan.split !== 'resubstitution')
    throw createValidationError('too_few_rows', 'A split needs at least 2 rows.');
  const isTimed = times && !plan.shuffle && plan.split !== 'kfold';
  return isTimed ? expandTimeSplitter(method.make(plan, { n: times.size }), times) : method.make(plan, population);
}

export function assertSplitCountWithinLimit(
  plan: SplitPlan,
  { strata, groups }: Population,
  splitter: Splitter,
  limits: Limits,
): void {
  const folds = plan.split === 'kfold' ? (plan.n_splits as number) : 0;
  if (strata && groups) {
    assertWithinLimit(limits, 'cells', folds * strata.size, {
      parameter: 'n_splits',
      code: 'too_many_splits',
      quantity: 'number of folds times strata',
      hint: 'Lower `n_splits`, or use fewer strata.',
    });
  }
  assertWithinLimit(limits, 'splits', splitter.count, plan.split === 'leave_one_out' ? { hint: 'Use `kfold`.' } : {});
}

/** Whether class labels stratify this plan unasked. The bootstrap stays plain, as the .632 estimate assumes. */
export const isStratifiedByDefault = ({ split, shuffle }: SplitPlan) =>
  split === 'kfold' || (shuffle && (split === 'holdout' || split === 'subsampling'));

/** Like `makeSplitter`, but leaves the strata out when they are too small, and returns the population that it split. */
export function makeSplitterIfStratifiable(plan: SplitPlan, population: Population) {
  try {
    return { splitter: makeSplitter(plan, population), population };
  } catch (error) {
    if (!(error instanceof Problem && error.code === 'strata_too_small')) throw error;
    const plain = { ...population, strata: undefined };
    return { splitter: makeSplitter(plan, plain), population: plain };
  }
}
