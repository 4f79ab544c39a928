// Tests for differential attrition and covariate imbalance. Each finding is a warning, which the summary repeats.

import { quoteValue } from '../../../core/messages.ts';
import type { WarningCode } from '../../../core/warnings.ts';
import { createDecisionRule } from '../../../statistics/sequential/decision-rule.ts';
import { testProportions } from '../../../statistics/tests/two-sample/proportion-tests.ts';
import { compareMeans } from '../../../statistics/tests/two-sample/two-means.ts';
import type { Comparison } from '../comparison.ts';
import { MISMATCH_ALPHA } from './sample-ratio.ts';

export interface BiasWarning {
  code: WarningCode;
  /** A clause that starts with the metric's name. */
  finding: string;
  hint: string;
}

/** `assigned` is each variant's size before the metric excluded any unit. */
export function diagnoseBias(comparison: Comparison, assigned: readonly number[]): BiasWarning[] {
  const { estimator, pair, row, effect } = comparison;
  if (!effect) return [];
  const { arms, estimates } = estimator;
  const [c, v] = pair;
  const biasWarnings: BiasWarning[] = [];
  const addWarning = (code: WarningCode, finding: string, hint: string) =>
    biasWarnings.push({ code, finding: `${quoteValue(row.metric)} ${finding}`, hint });

  const strictRule = createDecisionRule(MISMATCH_ALPHA / (arms.length - 1), 'two-sided');
  const getRetainedCounts = (arm: number) => ({ successes: arms[arm].n, n: assigned[arm] });
  if (testProportions(getRetainedCounts(c), getRetainedCounts(v), strictRule).pValue < strictRule.alpha) {
    addWarning(
      'uneven_loss',
      'excludes a larger proportion of one variant than of another, so its effect may be biased',
      'Check why units are excluded; if a missing value means none, count it as zero.',
    );
  }
  const covariates = estimates?.adjustment?.covariates;
  const imbalance = covariates && compareMeans(covariates[c], covariates[v], strictRule);
  if (typeof imbalance === 'object' && imbalance.pValue < strictRule.alpha) {
    addWarning(
      'covariate_imbalance',
      'has a covariate that differs significantly between variants, so its effect may be biased',
      'Use a covariate measured before the test began.',
    );
  }

  return biasWarnings;
}
