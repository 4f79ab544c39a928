import type { Context } from '../../core/context.ts';
import { runOutsideArena } from '../../core/resources/arena.ts';
import { assertWithinLimit } from '../../core/resources/limits.ts';
import { Warnings } from '../../core/warnings.ts';
import { baselineLearner } from '../../learners/baseline.ts';
import type { Metric, MetricOptions, ValueOrReason } from '../../metric-engine/metric.ts';
import { selectLossMetrics } from '../overfitting/losses.ts';
import type { Strata } from '../splits/population.ts';
import { watchHeldOutClasses, watchTrainingClasses } from '../splits/split-warnings.ts';
import type { Population, SplitPlan, Splitter } from '../splits/types.ts';
import { estimateScoringCost, estimateSplitCost } from '../training/cost.ts';
import { ProjectingCostMeter } from '../training/cost-meter.ts';
import {
  createEvaluator,
  describeWorkload,
  type Evaluate,
  type EvaluationRequest,
  PredictionPool,
  type SplitScores,
  type SplitShape,
} from '../training/evaluate.ts';
import { type CandidateSet, type Fit, planFitting } from '../training/fitting.ts';
import { createScorer, type Scorer, type Target } from '../training/scoring.ts';

/** Candidates, data and a way to split it. */
export interface Setup extends CandidateSet {
  target: Target;
  classes?: Strata;
  /** The columns that the request names in `stratify`. */
  strata?: Strata;
  plan: SplitPlan;
  population: Population;
  splitter: Splitter;
}

export interface Study extends Setup {
  /** The first one selects. */
  metrics: Metric[];
  options: MetricOptions;
  trainScores: boolean;
  confidence: number;
}

export interface CandidateResult extends SplitScores {
  pooled: ValueOrReason[];
}

/** One list of splits on which every candidate is scored. */
export interface Trial {
  trainSizes: number[];
  testSizes: number[];
  testOverTrain: number;
  /** The study's metrics, then any that only the diagnosis needs. */
  scored: Metric[];
  /** The metrics that the diagnosis may use, the first for preference, and the baseline's outcomes on them. */
  losses: Metric[];
  baseline: ValueOrReason[][];
  /** Holds the predictions of the latest `run`, unless there are too many. */
  pool?: PredictionPool;
  run(fit: Fit, name: string): CandidateResult;
}

/** Fits beyond those of the trials, which every candidate also makes. */
export interface ExtraEvaluation extends EvaluationRequest {
  shape: SplitShape;
}

export const hasSingleRowTests = ({ testRows }: SplitShape) => testRows <= 1;

/** On one row, `rmse` is `mae` and `f1` is 0, 1 or undefined: their variance says nothing of the metric. */
export const isEstimablePerFold = (metric: Metric, shape: SplitShape) =>
  metric.mean !== undefined || !hasSingleRowTests(shape);

/** The cost of splitting and scoring. The splits are gone through twice, with the baseline, before any candidate. */
function estimateOverhead(
  { data, plan, population, splitter }: Study,
  all: ExtraEvaluation[],
  splitters: Splitter[],
  maxPooledRows: number,
) {
  const scoring = ({ metrics }: Scorer, rows: number) => estimateScoringCost(metrics, data.nClasses, rows);
  let each = 0;
  for (const { shape, scoring: trialScoring, trainScores } of all) {
    const training = trainScores ? scoring(trialScoring, trialScoring.scoreMoments ? 4 : shape.trainRows) : 0;
    const picking = shape === splitter ? 0 : 40 * data.n;
    each += shape.count * (training + scoring(trialScoring, shape.testRows) + picking);
  }
  const pooled = scoring(all[0].scoring, Math.min(splitter.count * splitter.testRows, maxPooledRows));
  const splitting = splitters.length * estimateSplitCost(plan, population, splitter);
  const ofBaseline = splitters.length * splitter.count * scoring(all[0].scoring, splitter.testRows);
  return { each: each + splitting + splitters.length * pooled, once: 2 * splitting + ofBaseline };
}

/** Prepares a study. The whole cost is charged, and rejected if over budget, before any model is fitted. */
export function startStudy(
  study: Study,
  splitters: Splitter[],
  extras: ExtraEvaluation[],
  hint: string,
  context: Context,
) {
  const { data, candidates, metrics, trainScores } = study;
  const splits = splitters.reduce((sum, { count }) => sum + count, 0);
  assertWithinLimit(context.limits, 'foldRows', splits * candidates.length * metrics.length, {
    hint: 'Use fewer splits, candidates or metrics.',
  });
  const losses = trainScores ? selectLossMetrics(metrics[0], data.nClasses > 0, hasSingleRowTests(study.splitter)) : [];
  const scored = [...new Set([...metrics, ...losses])];
  const requested = { scoring: createScorer(study.target, scored, study.options), trainScores };
  const ofBaseline = { scoring: createScorer(study.target, losses, study.options) };
  const all = [...splitters.map((shape) => ({ shape, ...requested })), ...extras];
  const loads = all.map((each) => describeWorkload(each.shape, each));
  const maxPooledRows = context.limits.pooledCells.max / (data.nClasses + 2);
  const fitting = planFitting(study, loads, estimateOverhead(study, all, splitters, maxPooledRows), hint, context);

  const evaluate: Evaluate = createEvaluator(data);
  const baselineLoads = splitters.map((shape) => describeWorkload(shape, ofBaseline));
  const trainBaseline = baselineLearner.prepare(
    { data, grid: [{}], loads: baselineLoads },
    new ProjectingCostMeter(context.budget, 0, hint),
  );
  const baselineFit: Fit = (subset) => trainBaseline(subset, {});
  let pool: PredictionPool | undefined;
  const createTrial = (design: Splitter): Trial => {
    const { trainSizes, testSizes } = inspectSplits(study, design, context);
    const total = (sizes: number[]) => sizes.reduce((sum, size) => sum + size, 0);
    // The designs of a learning curve differ only in their training subsets, so one pool serves them all.
    if (total(testSizes) <= Math.max(data.n, maxPooledRows)) pool ??= new PredictionPool(testSizes, data.nClasses);
    // The overlap of splits is set by the distinct rows that they could train on: neither the bootstrap's copies nor a
    // learning curve's smaller samples change it.
    const available = design === study.splitter ? total(trainSizes) : design.count * study.splitter.trainRows;
    const trainedOn = study.plan.split === 'bootstrap' ? design.count * data.n - total(testSizes) : available;
    return {
      trainSizes,
      testSizes,
      testOverTrain: total(testSizes) / trainedOn,
      scored,
      losses,
      baseline: trainScores ? evaluate(baselineFit, design.splits(), ofBaseline).test : [],
      pool,
      run(fit, name) {
        const scores = evaluate(fit, design.splits(), { ...requested, pool });
        if (!pool || scores.failure) {
          return { ...scores, pooled: scored.map(() => scores.failure ?? 'too_many_predictions') };
        }
        const caveats = new Warnings();
        const pooled = requested.scoring.score(pool.rows, pool.predictions, caveats);
        for (const { code, message } of caveats.list()) context.warnings.add(code, `For "${name}": ${message}`);
        return { ...scores, pooled };
      },
    };
  };
  const trials = runOutsideArena(() => splitters.map(createTrial));
  return { study: { ...study, candidates: fitting.candidates }, trials, evaluate, eachFit: fitting.eachFit };
}

/** Records the size of each set, and warns if one lacks a class. */
function inspectSplits({ classes, strata }: Study, design: Splitter, { warnings }: Context) {
  const heldOut = hasSingleRowTests(design) ? [] : [classes, strata];
  const watches = [
    ...heldOut.map((each) => watchHeldOutClasses(each, warnings)),
    watchTrainingClasses(classes, warnings),
  ];
  const trainSizes: number[] = [];
  const testSizes: number[] = [];
  for (const split of design.splits()) {
    for (const watch of watches) watch(split, testSizes.length);
    trainSizes.push(split.train.size);
    testSizes.push(split.test.length);
  }
  return { trainSizes, testSizes };
}
