import { isReason } from '../../core/reason.ts';
import { clamp } from '../../math/vectors.ts';
import type { Metric, ValueOrReason } from '../../metric-engine/metric.ts';
import { orientValue } from '../../statistics/multiplicity/multiple-comparisons.ts';
import { computePairedDifferences, estimateMean } from '../../statistics/tests/paired.ts';
import { averageOverSplits, getScoresBySplit } from '../training/evaluate.ts';
import { type CandidateResult, hasSingleRowTests, type Study } from './study.ts';

/** Higher is better, and an undefined score is worst. */
export function toComparableScore({ better }: Metric, score: number): number {
  if (Number.isNaN(score)) return -Infinity;
  return orientValue(better, score);
}

/** Whether a score exceeds another by more than rounding error, so that ties go to the earlier candidate. */
export const isBetterScore = (merit: number, other: number) =>
  other === -Infinity ? merit > other : merit - other > 1e-12 * Math.abs(other);

interface Selection {
  /** The column of `summary` that decides. */
  basis: 'mean' | 'pooled' | 'validation';
  /** Undefined when no candidate has a score. */
  best?: number;
  score: ValueOrReason;
}

function getSelectionScore(basis: Selection['basis'], result: CandidateResult): number {
  if (result.failure) return Number.NaN;
  return averageOverSplits(
    basis === 'pooled' ? [result.pooled] : basis === 'mean' ? result.test : result.validation,
    0,
  );
}

/**
 * Whether the means that exist, if any, cover as many splits as each other. A model that mostly predicts one class
 * would otherwise be judged on `mcc` or `precision` only where it does not.
 */
function hasComparableMeans(results: CandidateResult[]): boolean {
  const covered = results.map(({ test, failure }) => (failure ? 0 : test.filter(([score]) => !isReason(score)).length));
  return new Set(covered.filter((count) => count > 0)).size === 1;
}

/** The best candidate on the first metric; the earliest of equals. */
export function selectBestCandidate({ metrics, splitter }: Study, results: CandidateResult[]): Selection {
  const canPool = results.every(({ pooled }) => pooled[0] !== 'too_many_predictions');
  const pooled = hasSingleRowTests(splitter) || (canPool && !hasComparableMeans(results));
  const basis = results[0].validation.length > 0 ? 'validation' : pooled ? 'pooled' : 'mean';
  const scores = results.map((result) => getSelectionScore(basis, result));
  const merits = scores.map((score) => toComparableScore(metrics[0], score));
  const best = merits.reduce(
    (leader, merit, candidate) => (isBetterScore(merit, merits[leader]) ? candidate : leader),
    0,
  );
  if (!Number.isNaN(scores[best])) return { basis, best, score: scores[best] };
  const reason = [results[0].validation[0]?.[0], results[0].pooled[0]].find(isReason);
  return { basis, score: reason ?? 'no_score' };
}

/**
 * The best candidate's mean minus its optimism: its advantage over the nested choice on the splits that have one. With
 * a choice for every split this is the mean score of nested cross-validation.
 */
export function computeCorrectedMean(
  { metrics }: Study,
  results: CandidateResult[],
  best: number,
  choices: { split: number; candidate: number }[],
): ValueOrReason {
  const ofBest = choices.map(({ split }) => results[best].test[split]);
  const ofChoice = choices.map(({ split, candidate }) => results[candidate].test[split]);
  const optimism = estimateMean(
    computePairedDifferences(getScoresBySplit(ofBest, 0), getScoresBySplit(ofChoice, 0)),
  ).value;
  if (Number.isNaN(optimism)) return 'too_few_rows';
  return clamp(getSelectionScore('mean', results[best]) - optimism, ...metrics[0].range);
}
