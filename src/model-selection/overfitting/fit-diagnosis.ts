import { type Reason, toFiniteOrNull } from '../../core/reason.ts';
import type { Estimate } from '../../statistics/estimate.ts';
import {
  computePairedDifferences,
  estimateMean,
  type Scores,
  withRoundingTolerance,
} from '../../statistics/tests/paired.ts';

/** Overfit: the training loss is under this fraction of the held-out loss. */
const OVERFIT_LOSS_RATIO = 0.5;
/** Overfit also requires this gap: absolute for a loss in [0, 1], otherwise relative to the baseline's loss. */
const OVERFIT_MIN_GAP = 0.03;
/** Underfit: the training loss is over this multiple of the best candidate's held-out loss. */
const UNDERFIT_LOSS_RATIO = 1.25;
/** A model that does not beat the baseline, but trains to below this fraction of its loss, has fitted noise. */
const NOISE_FIT_RATIO = 2 / 3;
/** Losses this small beside the baseline's are rounding. */
const RELATIVE_TOLERANCE = 1e-12;

/** One loss per split, 0 for a perfect model and NaN where undefined. */
interface Losses {
  train: Scores;
  test: Scores;
  /** The held-out losses of the baseline and, where there are several candidates, of the best. */
  baseline: Scores;
  best?: Scores;
  /** Held-out rows over training rows. */
  testOverTrain: number;
  /** Whether the loss runs from 0 to 1, as an error rate does. */
  isUnitRange: boolean;
}

interface FitDiagnosis {
  fit: 'underfit' | 'ok' | 'overfit' | null;
  beats_baseline: boolean | null;
  evidence: string;
  train_loss: number | null;
  test_loss: number | null;
  baseline_loss: number | null;
  best_loss: number | null;
  reason: Reason | null;
}

function computeMeanLoss(losses: Scores): number | null {
  const { value } = estimateMean(withRoundingTolerance(losses));
  return toFiniteOrNull(value);
}

const roundLoss = (loss: number) => Number(loss.toPrecision(3));

/** A gain over the baseline of 2.5 standard errors; or of a fifth and one standard error; or, on one split, of 5%. */
function isClearGain({ value, se }: Estimate, baseline: number): boolean {
  if (Number.isNaN(se)) return value > 0.05 * baseline;
  return value > Math.max(RELATIVE_TOLERANCE * baseline, se, Math.min(2.5 * se, 0.2 * baseline));
}

export function createUndefinedDiagnosis(reason: Reason, evidence: string): FitDiagnosis {
  const figures = { train_loss: null, test_loss: null, baseline_loss: null, best_loss: null };
  return { fit: null, beats_baseline: null, evidence, ...figures, reason };
}

/** Classifies a model as underfit, ok or overfit by a rule of thumb, and returns the losses that the rule used. */
export function diagnoseFit(losses: Losses): FitDiagnosis {
  const [train, test, baseline] = [losses.train, losses.test, losses.baseline].map(computeMeanLoss);
  if (train === null || test === null || baseline === null) {
    return createUndefinedDiagnosis(
      'undefined_loss',
      'The training, held-out or baseline loss is undefined on every split.',
    );
  }
  const best = computeMeanLoss(losses.best ?? losses.test) ?? test;
  const figures = { train_loss: train, test_loss: test, baseline_loss: baseline, best_loss: best, reason: null };
  const rounding = RELATIVE_TOLERANCE * baseline;
  const gap = (worse: Scores, better: Scores) =>
    estimateMean(computePairedDifferences(worse, better), losses.testOverTrain);
  const beats_baseline = isClearGain(gap(losses.baseline, losses.test), baseline);
  const verdict = (fit: FitDiagnosis['fit'], evidence: string) => ({ fit, beats_baseline, evidence, ...figures });
  const training = `The training loss, ${roundLoss(train)},`;

  if (baseline > 0 && !beats_baseline) {
    const baselineMessage = `It does not beat the baseline: the held-out loss, ${roundLoss(test)}, is not clearly below ${roundLoss(baseline)}`;
    return train < OVERFIT_LOSS_RATIO * test || (train < NOISE_FIT_RATIO * baseline && test >= baseline)
      ? verdict('overfit', `${baselineMessage}, although the training loss is ${roundLoss(train)}.`)
      : verdict('underfit', `${baselineMessage}.`);
  }
  if (
    train + rounding < OVERFIT_LOSS_RATIO * test &&
    test - train > OVERFIT_MIN_GAP * (losses.isUnitRange ? 1 : baseline)
  ) {
    return verdict('overfit', `${training} is under half the held-out loss, ${roundLoss(test)}.`);
  }
  const behind = gap(losses.test, losses.best ?? losses.test);
  if (train > UNDERFIT_LOSS_RATIO * best && behind.value > rounding + (behind.se || 0)) {
    return verdict('underfit', `${training} is well above the best candidate's held-out loss, ${roundLoss(best)}.`);
  }
  return verdict(
    'ok',
    `${training} is near the held-out loss, ${roundLoss(test)}; the baseline's is ${roundLoss(baseline)}.`,
  );
}
