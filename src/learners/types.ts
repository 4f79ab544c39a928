import type { Reason } from '../core/reason.ts';
import type { Limits } from '../core/resources/limits.ts';
import type { Buckets } from '../math/sort.ts';

export type LearnerTask = 'classification' | 'regression';

export interface Dataset {
  n: number;
  /** One array per numeric feature, and one of 0 and 1 per category of a text feature. */
  columns: Float64Array[];
  /** Which columns stand for a category. */
  isCategory: boolean[];
  /** The value to predict, or the code of the class. */
  y: Float64Array;
  /** 0 for regression. */
  nClasses: number;
  standardize: boolean;
}

export interface TrainingSet {
  size: number;
  /** Ascending. The bootstrap repeats rows. */
  rows(): Int32Array;
  /** Set when the training set is the complement of one fold, so that work on the other folds can be shared. */
  heldOutPart?: HeldOutPart;
  /** Set when the training set belongs to a nested sequence, so that work on the previous one can be reused. */
  growth?: TrainingSetGrowth;
}

export interface TrainingSetGrowth {
  /** The same object for every subset of the series. */
  series: object;
  /** The size of the subset before, and the rows that this one adds to it. */
  before: number;
  added(): Int32Array;
}

interface HeldOutPart {
  parts: Buckets;
  part: number;
}

export const createTrainingSet = (rows: Int32Array): TrainingSet => ({ size: rows.length, rows: () => rows });

/** A training set whose rows are listed on first use. */
export function createLazyTrainingSet(size: number, list: () => Int32Array): TrainingSet {
  let listed: Int32Array | undefined;
  return { size, rows: () => (listed ??= list()) };
}

export const getHeldOutRows = ({ parts, part }: HeldOutPart) =>
  parts.rows.subarray(parts.starts[part], parts.starts[part + 1]);

/** The moments of a fit on its training set, where the residuals have mean 0. */
export interface TrainingFit {
  truthVariance: number;
  predictedVariance: number;
  covariance: number;
  errorVariance: number;
  /** Unlike the others, it may take a pass over the rows. */
  meanAbsoluteError(): number;
}

/** A fitted model. It may share buffers with its trainer, so it is good only until the next fit. */
export interface Model {
  /** Writes a value for each row into `out[0]`, or each class's probability into `out[class]`. NaN is an overflow. */
  predict(rows: Int32Array, out: Float64Array[]): void;
  /** A fast alternative to predicting and scoring the training set. */
  trainingMoments?(): TrainingFit;
}

/** A hyperparameter that is null has no bound. */
export type Hyperparameters = Readonly<Record<string, number | null>>;

export type Trainer = (subset: TrainingSet, settings: Hyperparameters) => Model | Reason;

/** A batch of fits that each candidate will make. */
export interface Workload {
  fits: number;
  trainRows: number;
  /** Rows predicted by each fit, and the same when `trainingMoments` can stand in for the training subset. */
  predictedRows: number;
  predictedRowsGivenMoments: number;
  /** The number of parts when the subsets come with `heldOutPart`, else 0. */
  parts: number;
}

/** All that a request asks of one learner. Knowing it in advance lets candidates and folds share work. */
export interface TrainingJob {
  data: Dataset;
  grid: Hyperparameters[];
  loads: Workload[];
}

/** Charges data-dependent cost during training. Throws when the budget is exceeded. */
export interface CostMeter {
  /** Work that each of the candidate's fits is likely to need. */
  spend(steps: number): void;
  /** Work that later fits will not repeat. */
  spendOnce(steps: number): void;
}

interface Hyperparameter {
  description: string;
  default: number | null;
  integer: boolean;
  min: number;
  max: number;
}

export interface Learner {
  description: string;
  tasks: readonly LearnerTask[];
  parameters: Record<string, Hyperparameter>;
  /** Refuses a job that would not fit in memory. */
  validateSize?(job: TrainingJob, limits: Limits): void;
  /** The expected work of the job, where `estimateDefaultCost` would be far out. */
  steps?(job: TrainingJob): number;
  /** The arrays that it makes are freed after the job's last fit. */
  prepare(job: TrainingJob, meter: CostMeter): Trainer;
}
