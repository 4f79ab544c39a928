// The rows that a study reports for one trial.

import { type Reason, toFiniteOrNull, toReportedValue } from '../../core/reason.ts';
import type { Warnings } from '../../core/warnings.ts';
import { clamp } from '../../math/vectors.ts';
import type { ValueOrReason } from '../../metric-engine/metric.ts';
import { computeCorrectedInterval, estimateRowStep } from '../../statistics/tests/corrected-t.ts';
import { estimateMean, withRoundingTolerance } from '../../statistics/tests/paired.ts';
import { buildHyperparameterColumns } from '../input/candidates.ts';
import { createUndefinedDiagnosis, diagnoseFit } from '../overfitting/fit-diagnosis.ts';
import { findDefinedLoss, formatLossName, isUnitRangeLoss, toLosses } from '../overfitting/losses.ts';
import { averageOverSplits, getScoresBySplit } from '../training/evaluate.ts';
import { type CandidateResult, isEstimablePerFold, type Study, type Trial } from './study.ts';

function findFirstReason(subset: ValueOrReason[][], metric: number): Reason | null {
  for (const outcomes of subset) {
    const { reason } = toReportedValue(outcomes[metric]);
    if (reason) return reason;
  }
  return null;
}

export function buildFoldRows({ candidates, metrics, trainScores }: Study, trial: Trial, results: CandidateResult[]) {
  const rows = [];
  for (const [candidate, result] of results.entries()) {
    for (let split = 0; split < result.test.length; split++) {
      for (let metric = 0; metric < metrics.length; metric++) {
        const test = toReportedValue(result.test[split][metric]);
        const train = trainScores ? toReportedValue(result.train[split][metric]) : undefined;
        const validation = result.validation.length > 0 ? toReportedValue(result.validation[split][metric]) : undefined;
        rows.push({
          model: candidates[candidate].name,
          split,
          metric: metrics[metric].name,
          n_train: trial.trainSizes[split],
          n_test: trial.testSizes[split],
          train: train?.value,
          validation: validation?.value,
          test: test.value,
          reason: test.reason ?? validation?.reason ?? train?.reason ?? null,
        });
      }
    }
  }
  return rows;
}

/** One row per candidate and metric, in that order. */
export function buildSummaryRows(study: Study, trial: Trial, results: CandidateResult[], warnings: Warnings) {
  const settings = buildHyperparameterColumns(study.candidates);
  return results.flatMap((result, candidate) =>
    study.metrics.map(({ name, range }, metric) => {
      const scores = getScoresBySplit(result.test, metric);
      const { value, se, df } = estimateMean(withRoundingTolerance(scores));
      const defined = df + 1;
      const hasMean = isEstimablePerFold(study.metrics[metric], study.splitter);
      const interval = hasMean
        ? computeCorrectedInterval(
            scores,
            trial.testOverTrain,
            study.confidence,
            estimateRowStep(study.metrics[metric], trial.testSizes),
          )
        : { lower: null, upper: null, reason: 'single_row_tests' as const };
      const inRange = (bound: number | null) => (bound === null ? null : clamp(bound, ...range));
      const pooled = toReportedValue(result.pooled[metric]);
      const trainMean = study.trainScores ? toFiniteOrNull(averageOverSplits(result.train, metric)) : undefined;
      const validation = result.validation.length > 0 ? toReportedValue(result.validation[0][metric]) : undefined;
      if (defined > 0 && defined < scores.length) {
        warnings.add(
          'undefined_in_some_splits',
          `\`${name}\` is undefined on ${scores.length - defined} of ${scores.length} splits for "${study.candidates[candidate].name}". Its mean covers the others.`,
        );
      }
      return {
        model: study.candidates[candidate].name,
        type: study.candidates[candidate].type,
        ...settings[candidate],
        metric: name,
        mean: hasMean ? toFiniteOrNull(value) : null,
        sd: hasMean ? toFiniteOrNull(se * Math.sqrt(defined)) : null,
        lower: inRange(interval.lower),
        upper: inRange(interval.upper),
        train_mean: trainMean,
        validation: validation?.value,
        pooled: pooled.value,
        n_folds: defined,
        reason:
          (defined === 0 ? findFirstReason(result.test, metric) : null) ??
          (scores.length === 1 ? 'single_split' : interval.reason) ??
          pooled.reason ??
          (trainMean === null ? findFirstReason(result.train, metric) : null),
      } as const;
    }),
  );
}

export function buildDiagnosisRows(study: Study, trial: Trial, results: CandidateResult[], best?: number) {
  const loss = trial.losses[findDefinedLoss(trial.losses, trial.baseline)];
  const getLosses = (subset: ValueOrReason[][]) => toLosses(loss, getScoresBySplit(subset, trial.scored.indexOf(loss)));
  const diagnoseCandidate = (result: CandidateResult) => {
    if (!study.trainScores) return createUndefinedDiagnosis('no_training_scores', '`train_scores` is false.');
    if (study.plan.split === 'resubstitution')
      return createUndefinedDiagnosis('no_held_out_rows', 'No rows were held out.');
    if (result.failure) return createUndefinedDiagnosis(result.failure, 'The model failed on some split.');
    return diagnoseFit({
      train: getLosses(result.train),
      test: getLosses(result.test),
      baseline: toLosses(loss, getScoresBySplit(trial.baseline, trial.losses.indexOf(loss))),
      best: best === undefined ? undefined : getLosses(results[best].test),
      testOverTrain: trial.testOverTrain,
      isUnitRange: isUnitRangeLoss(loss),
    });
  };
  return results.map((result, candidate) => {
    const { fit, ...evidence } = diagnoseCandidate(result);
    return { model: study.candidates[candidate].name, fit, loss: loss ? formatLossName(loss) : null, ...evidence };
  });
}

export function warnAboutPooling({ metrics, splitter }: Study, warnings: Warnings): void {
  const ranks = metrics.filter(({ name, needs = [] }) => {
    const scored = needs.includes('score') || needs.includes('class_scores');
    return scored && !needs.includes('probabilities') && name !== 'top_k_accuracy';
  });
  if (splitter.count > 1 && ranks.length > 0) {
    warnings.add(
      'pooled_rank_metric',
      `\`pooled\` ranks the scores of different fits against each other, which tends to understate \`${ranks[0].name}\`. Prefer \`mean\` where it is defined.`,
    );
  }
}
