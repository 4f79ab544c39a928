import * as v from 'valibot';
import { getPairNames, resolveContrasts } from '../../comparison/contrasts.ts';
import { resolveTestTrainRatio, scoreTests, warnIfDependentFolds } from '../../comparison/fold-scores/test-options.ts';
import { testScores } from '../../comparison/fold-scores/test-scores.ts';
import { readModels } from '../../comparison/input/read-models.ts';
import { listDisagreements } from '../../comparison/results/disagreements.ts';
import { evaluateDifferenceGates } from '../../comparison/results/gates.ts';
import { warnIfDirectionUnknown } from '../../comparison/results/tables.ts';
import { assertWithinLimit } from '../../core/resources/limits.ts';
import { intervalMethods } from '../../metric-engine/estimate.ts';
import { summarizeComparison } from '../../report/verdicts/comparison.ts';
import * as s from '../../schema/primitives.ts';
import { validateGates } from '../../statistics/gates.ts';
import { withVerdicts } from '../../statistics/multiplicity/multiple-comparisons.ts';
import { chooseMetrics } from '../../tasks/metric-selection.ts';
import { directions } from '../../tasks/scores/direction.ts';
import type { ScoresSample } from '../../tasks/scores/sample.ts';
import scoresTask from '../../tasks/scores/task.ts';
import { defineOperation } from '../runtime/operation.ts';
import * as shared from '../schemas/comparison.ts';
import { estimateEntries, resultLabel } from '../schemas/metrics.ts';

const number = v.number();
const { value: mean, ...intervalEntries } = {
  ...estimateEntries,
  method: s.withDisplay(v.picklist([...intervalMethods, 'corrected_t']), 'aside'),
};
const { model, id } = shared.comparedParameters;

export default defineOperation({
  path: '/v1/compare/scores',
  summary: 'Compare models by their scores',
  description:
    "Compares models by their scores on the same folds, data sets or benchmark questions: corrected and paired t, Wilcoxon, 5x2cv t and F, or Friedman with Nemenyi's tests.",
  parameters: {
    test: s.withDescription(
      v.picklist(scoreTests),
      '`corrected_t` for folds, `paired_t` for independent questions, `wilcoxon` or `friedman` for data sets.',
    ),
    data: s.data,
    models: s.defineOption(
      v.array(v.union([v.string(), v.strictObject({ name: shared.modelName, scores: s.column })])),
      "Each model's scores on the same items in the same order, or just the name of their column.",
    ),
    model,
    id,
    repeats: scoresTask.parameters.repeats,
    score: s.defineOption(s.column, 'In long form: the score of each row.'),
    group: s.defineOption(s.key, 'For `paired_t`: items with the same group are not independent.'),
    independent_rows: shared.comparedParameters.independent_rows,
    better: scoresTask.parameters.better,
    n_splits: s.defineOption(s.defineInteger(2), 'For `corrected_t`: the folds in one round of cross-validation.'),
    n_train: s.defineOption(
      v.pipe(s.number, v.minValue(1e-9)),
      'For `corrected_t`: the number of training rows in a split.',
    ),
    n_test: s.defineOption(
      v.pipe(s.positive, v.maxValue(1e15)),
      'For `corrected_t`: the number of test rows in a split.',
    ),
    baseline: shared.baseline,
    pairs: s.defineOption(
      shared.pairChoices,
      'By default `all` for `friedman`, else each model against the `baseline`.',
    ),
    correction: s.defineOption(shared.correctionChoices, 'The multiple-comparison correction. By default `holm`.'),
    ci: s.defineSetting(
      v.picklist(['auto', 'standard']),
      'auto',
      "`standard` gives Student's t for each model's own mean.",
    ),
    confidence: s.confidence,
    n_resamples: s.nResamples,
    seed: s.seed,
    missing: shared.missing,
    max_rows: shared.maxRows,
    gates: s.defineOption(v.array(v.strictObject(shared.differenceGate)), shared.GATES_DESCRIPTION),
    fail: s.fail,
  },
  result: {
    ...shared.headlineEntries,
    test: v.picklist(scoreTests),
    better: s.withDescription(v.nullable(v.picklist(directions)), 'Null if the direction is unknown.'),
    baseline: resultLabel,
    pairs: shared.pairChoices,
    correction: shared.correctionChoices,
    confidence: s.verbatimNumber,
    n_resamples: v.optional(number),
    seed: v.optional(s.verbatimNumber),
    test_over_train: v.optional(number),
    n: number,
    n_groups: v.optional(number),
    n_dropped: s.excludedCount,
    n_unmatched: s.excludedCount,
    chi2: v.optional(number),
    chi2_tie_corrected: v.optional(s.statistic),
    f: v.optional(s.statistic),
    p_value: v.optional(number),
    p_permutation: v.optional(number),
    significant: v.optional(v.boolean()),
    reason: v.optional(s.reason),
    critical_difference: v.optional(number),
    ranks: v.optional(s.defineRows({ model: resultLabel, mean_rank: number })),
    models: s.defineRows({ model: resultLabel, mean, ...intervalEntries, ...shared.rankEntries }),
    comparisons: s.defineRows({ ...shared.comparisonEntries, pseudomedian: v.optional(s.statistic) }),
    ...shared.gateResults,
    ...shared.itemResults,
  },
  mainTable: ['comparisons'],
  aggregates: ['summary', 'primary', 'baseline', 'reason', 'ranks', 'models', 'comparisons', 'gates'],
  example: {
    test: 'corrected_t',
    n_splits: 5,
    models: [
      { name: 'linear', scores: [0.81, 0.78, 0.83, 0.8, 0.79] },
      { name: 'boosted', scores: [0.85, 0.83, 0.84, 0.85, 0.82] },
    ],
  },
  async run(parameters, context) {
    const { test, confidence, gates = [] } = parameters;
    const isFriedman = test === 'friedman';
    const { pairs = isFriedman ? 'all' : 'baseline', correction = isFriedman ? 'none' : 'holm' } = parameters;
    const testTrainRatio = resolveTestTrainRatio(parameters);
    assertWithinLimit(context.limits, 'resamples', parameters.n_resamples, 'n_resamples');
    validateGates(gates, parameters.fail);
    warnIfDependentFolds(parameters, context.warnings);
    const models = parameters.models?.map((each) => (typeof each === 'string' ? { scores: each } : each));
    const request = {
      ...parameters,
      gates: undefined,
      task: 'scores',
      models: models?.map((each) => ({ ...each, score: each.scores })),
    } as const;
    const input = await readModels(request, context);
    const { names, views } = input;
    const samples = views.map(({ sample }) => sample as ScoresSample);
    const [{ better }] = samples;
    const contrasts = resolveContrasts(names, { ...parameters, pairs }, context);
    const { metrics, options } = chooseMetrics({ task: 'scores' }, samples);
    warnIfDirectionUnknown(samples[0], context.warnings, isFriedman);
    const settings = { ...parameters, correction };
    const setup = { contrasts, metrics, options, settings, paired: true };
    const { differences, means, friedman } = testScores(
      { ...parameters, better },
      testTrainRatio,
      input,
      setup,
      context,
    );
    const primary = isFriedman ? 'mean_rank' : 'score';
    const direction = !better ? 'neither' : isFriedman ? 'lower' : better;
    const comparisons = withVerdicts(differences, direction, settings).map((row, i) => ({
      ...getPairNames(contrasts, contrasts.pairs[i]),
      metric: primary,
      ...row,
      pseudomedian: differences[i].pseudomedian,
    }));
    const gateInputs = { contrasts, confidence, comparisons, metrics: [{ ...metrics[0], name: primary }] };
    const result = {
      primary,
      test,
      better: better ?? null,
      baseline: names[contrasts.baseline],
      pairs,
      correction,
      confidence,
      test_over_train: test === 'corrected_t' ? testTrainRatio : undefined,
      n: views[0].design.rows,
      n_groups: views[0].design.group?.size,
      n_dropped: input.nDropped,
      n_unmatched: input.nUnmatched,
      ...friedman,
      models: means.map((estimate, i) => ({ model: names[i], ...estimate })),
      comparisons,
      ...evaluateDifferenceGates(
        gates.map((gate) => ({ ...gate, metric: primary })),
        gateInputs,
        context,
      ),
      unmatched: input.unmatched ?? [],
      disagreements:
        test === 'paired_t'
          ? input.getId && listDisagreements(views, contrasts, parameters.max_rows, input.getId)
          : undefined,
    };
    return { summary: summarizeComparison(result, context.warnings.list()), ...result };
  },
});
