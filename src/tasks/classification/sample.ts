import type { Problem } from '../../core/problem.ts';

export interface ClassificationSample {
  task: 'classification';
  classes: number;
  /** The code of the positive class, where there are two classes and it is known. */
  positive?: number;
  /** Set if the class order is only alphabetical. */
  unordered?: boolean;
  truth: Int32Array;
  predicted?: Int32Array;
  /** The score of the positive class. */
  score?: Float64Array;
  /** One column of scores for each class. */
  scores?: Float64Array[];
  /** Whether the scores are probabilities. */
  probabilities?: boolean;
  /** Set if the scores contradict the labels. It is thrown when a metric or curve uses the scores. */
  conflictError?: Problem;
}
