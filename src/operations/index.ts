// Written by `npm run generate`: every file under this directory that default-exports an operation.
import abAnalyze from './ab/ab-analyze.ts';
import abAssign from './ab/ab-assign.ts';
import abPlan from './ab/ab-plan.ts';
import biasVariance from './model-selection/bias-variance.ts';
import bootstrap from './metrics/bootstrap.ts';
import checksConsistency from './monitoring/checks-consistency.ts';
import checksDrift from './monitoring/checks-drift.ts';
import checksMetamorphic from './monitoring/checks-metamorphic.ts';
import checksPerturb from './monitoring/checks-perturb.ts';
import columns from './data/columns.ts';
import compareBattles from './comparison/compare-battles.ts';
import compareBinomial from './comparison/compare-binomial.ts';
import comparePlan from './comparison/compare-plan.ts';
import compareScores from './comparison/compare-scores.ts';
import compare from './comparison/compare.ts';
import crossValidate from './model-selection/cross-validate.ts';
import learningCurve from './model-selection/learning-curve.ts';
import metrics from './metrics/metrics.ts';
import splits from './model-selection/splits.ts';
import sql from './data/sql.ts';
import type { AnyOperation } from './runtime/operation.ts';

export const operations: readonly AnyOperation[] = [
  abAnalyze,
  abAssign,
  abPlan,
  biasVariance,
  bootstrap,
  checksConsistency,
  checksDrift,
  checksMetamorphic,
  checksPerturb,
  columns,
  compareBattles,
  compareBinomial,
  comparePlan,
  compareScores,
  compare,
  crossValidate,
  learningCurve,
  metrics,
  splits,
  sql,
];
