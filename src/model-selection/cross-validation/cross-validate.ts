import type { Context } from '../../core/context.ts';
import { createValidationError } from '../../core/problem.ts';
import type { Reason } from '../../core/reason.ts';
import { isReason, toReportedValue } from '../../core/reason.ts';
import { assertWithinLimit } from '../../core/resources/limits.ts';
import type { ValueOrReason } from '../../metric-engine/metric.ts';
import type { Correction } from '../../statistics/multiplicity/corrections.ts';
import { applyMultiplicityCorrection, listModelPairs } from '../../statistics/multiplicity/multiple-comparisons.ts';
import { estimateRowStep, runCorrectedTTest } from '../../statistics/tests/corrected-t.ts';
import { createUndefinedTest } from '../../statistics/tests/difference.ts';
import { makeSplitter } from '../splits/plan.ts';
import { getScoresBySplit, PredictionPool } from '../training/evaluate.ts';
import { createScorer } from '../training/scoring.ts';
import { estimateInnerShape, NestedSelector } from './nested.ts';
import { buildDiagnosisRows, buildFoldRows, buildSummaryRows, warnAboutPooling } from './result-tables.ts';
import { computeCorrectedMean, selectBestCandidate } from './selection.ts';
import {
  type CandidateResult,
  type ExtraEvaluation,
  isEstimablePerFold,
  type Study,
  startStudy,
  type Trial,
} from './study.ts';

/** How the best candidate's score is corrected for its selection. */
export const selectionMethods = ['nested', 'none', 'single_candidate', 'test_side'] as const;

interface CrossValidationOptions {
  /** Whether to run nested cross-validation for `best_corrected`. */
  nested: boolean;
  baseline?: string;
  pairs: 'baseline' | 'all';
  correction: Correction;
}

/** Efron (1983): the probability that a row is in a bootstrap sample. */
const IN_BAG_PROBABILITY = 0.632;

function findBaselineIndex({ candidates }: Study, name = candidates[0].name): number {
  const index = candidates.findIndex((candidate) => candidate.name === name);
  if (index >= 0) return index;
  const names = candidates.slice(0, 10).map((candidate) => `"${candidate.name}"`);
  throw createValidationError('unknown_model', `\`baseline\` names no model. Choose from: ${names.join(', ')}.`, {
    parameter: 'baseline',
  });
}

function buildComparisonRows(
  study: Study,
  trial: Trial,
  results: CandidateResult[],
  baseline: number,
  options: CrossValidationOptions,
) {
  const { candidates, confidence } = study;
  const pairs = listModelPairs(results.length, baseline, options.pairs);
  return study.metrics.flatMap((metric, index) => {
    const scores = results.map(({ test }) => getScoresBySplit(test, index));
    const step = estimateRowStep(metric, trial.testSizes);
    const tests = pairs.map((pair) =>
      isEstimablePerFold(metric, study.splitter)
        ? runCorrectedTTest(scores[pair.model], scores[pair.baseline], trial.testOverTrain, confidence, step)
        : createUndefinedTest('corrected_t', null, 'single_row_tests'),
    );
    return applyMultiplicityCorrection(tests, options.correction, confidence).map((test, i) => ({
      model: candidates[pairs[i].model].name,
      baseline: candidates[pairs[i].baseline].name,
      metric: metric.name,
      ...test,
    }));
  });
}

/** Adds the .632 estimate: a weighted mean of the resubstitution score and the mean out-of-bag score. */
function withPoint632<Row extends { mean: number | null; reason: Reason | null }>(row: Row, apparent: ValueOrReason) {
  const { value, reason } = toReportedValue(apparent);
  const b632 =
    value === null || row.mean === null ? null : (1 - IN_BAG_PROBABILITY) * value + IN_BAG_PROBABILITY * row.mean;
  return { ...row, resubstitution: value, b632, reason: row.reason ?? reason };
}

export function crossValidate(requestedStudy: Study, options: CrossValidationOptions, context: Context) {
  const { metrics, plan, splitter } = requestedStudy;
  const heldOut = plan.split !== 'resubstitution';
  const isNested =
    options.nested && heldOut && requestedStudy.candidates.length > 1 && plan.validation_size === undefined;
  const selectionScorer = createScorer(requestedStudy.target, [metrics[0]], requestedStudy.options);
  const requested = createScorer(requestedStudy.target, metrics, requestedStudy.options);
  const resubstitutionSplitter =
    plan.split === 'bootstrap'
      ? makeSplitter({ split: 'resubstitution', shuffle: false, seed: 0 }, { n: requestedStudy.data.n })
      : undefined;
  const extras: ExtraEvaluation[] = [];
  if (isNested) extras.push({ shape: estimateInnerShape(splitter), scoring: selectionScorer });
  if (resubstitutionSplitter) extras.push({ shape: resubstitutionSplitter, scoring: requested });
  const nComparisons = listModelPairs(requestedStudy.candidates.length, 0, options.pairs).length * metrics.length;
  assertWithinLimit(context.limits, 'foldRows', nComparisons, { quantity: 'length of `comparisons`' });
  const savings = [isNested && '`nested: false`', requestedStudy.trainScores && '`train_scores: false`']
    .filter(Boolean)
    .join(' or ');
  const hint = `Use fewer rows, features, splits or candidates${savings && `, or set ${savings}`}.`;
  const { study, trials, evaluate, eachFit } = startStudy(requestedStudy, [splitter], extras, hint, context);
  const [{ candidates }, [trial]] = [study, trials];
  const baseline = findBaselineIndex(study, options.baseline);

  const nested = isNested ? new NestedSelector(plan, study.population, splitter, selectionScorer) : undefined;
  // If selection uses `pooled`, the nested choice is also scored on its pooled predictions.
  const chosen =
    nested && trial.pool && splitter.partitions
      ? new PredictionPool(trial.testSizes.slice(0, nested.splits.length), study.data.nClasses)
      : undefined;
  const results: CandidateResult[] = [];
  const apparent: ValueOrReason[] = [];
  eachFit((fit, name) => {
    const result = trial.run(fit, name);
    const won = nested && !result.failure ? nested.evaluateCandidate(results.length, fit, evaluate) : [];
    if (trial.pool) for (const split of won) chosen?.copy(split, trial.pool);
    if (resubstitutionSplitter)
      apparent.push(...evaluate(fit, resubstitutionSplitter.splits(), { scoring: requested }).test[0]);
    results.push(result);
  });

  const { basis, best, score } = selectBestCandidate(study, results);
  const correct = (): [method: (typeof selectionMethods)[number], outcome: ValueOrReason] => {
    if (best === undefined) return ['none', score];
    if (!heldOut) return ['none', 'no_held_out_rows'];
    if (basis === 'validation') return ['test_side', results[best].test[0][0]];
    if (candidates.length === 1) return ['single_candidate', score];
    if (!nested) return ['none', 'not_requested'];
    const made = nested.choices();
    if (basis === 'mean' || !chosen) return ['nested', computeCorrectedMean(study, results, best, made)];
    return [
      'nested',
      made.length < nested.splits.length ? 'too_few_rows' : selectionScorer.score(chosen.rows, chosen.predictions)[0],
    ];
  };
  const [method, corrected] = correct();
  const summary = buildSummaryRows(study, trial, results, context.warnings);
  const diagnosis = buildDiagnosisRows(study, trial, results, best);
  warnAboutPooling(study, context.warnings);
  if (resubstitutionSplitter && diagnosis.some(({ fit }) => fit === 'overfit')) {
    context.warnings.add('optimistic_b632', '`b632` flatters a model that overfits. Read `mean` for those.');
  }
  return {
    best: best === undefined ? null : candidates[best].name,
    best_corrected: toReportedValue(corrected).value,
    best_corrected_reason: toReportedValue(corrected).reason,
    selection: {
      metric: metrics[0].name,
      basis,
      score: isReason(score) ? null : score,
      method,
      reason: isReason(score) ? score : null,
    },
    summary: resubstitutionSplitter ? summary.map((row, i) => withPoint632(row, apparent[i])) : summary,
    diagnosis,
    comparisons: buildComparisonRows(study, trial, results, baseline, options),
    folds: buildFoldRows(study, trial, results),
  };
}
