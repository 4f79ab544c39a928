// Runs the requested test. Independent items use the same code as `/v1/compare`.
import type { Context } from '../../core/context.ts';
import { runInArena } from '../../core/resources/arena.ts';
import { estimateMetrics, type MetricEstimate } from '../../metric-engine/estimate.ts';
import type { View } from '../../metric-engine/view.ts';
import type { Pair } from '../../statistics/multiplicity/multiple-comparisons.ts';
import { computeCorrectedInterval, runCorrectedTTest } from '../../statistics/tests/corrected-t.ts';
import { warnIfSmallSample } from '../../tasks/read-views.ts';
import type { Direction } from '../../tasks/scores/direction.ts';
import type { ScoresSample } from '../../tasks/scores/sample.ts';
import { type ComparisonSetup, compareViews } from '../results/tables.ts';
import { testFiveByTwoF, testFiveByTwoT } from './five-by-two.ts';
import { buildFriedmanReport } from './friedman.ts';
import { prepareScores, type TestChoice } from './test-options.ts';
import { testWilcoxon } from './wilcoxon.ts';

const toMeanRow = ({ value, ...interval }: MetricEstimate) => ({ mean: value, ...interval });

function estimateScoreTestCost(
  { test }: TestChoice,
  [{ length: n }, ...others]: Float64Array[],
  nPairs: number,
): number {
  if (test === 'friedman') return 5 * n * (1 + others.length) ** 2 + 200_000 * nPairs;
  return nPairs * (test === 'wilcoxon' ? 200_000 + 500 * n : 50_000 + 30 * n);
}

/** `testTrainRatio` is n_test / n_train for splits that share training rows, and otherwise 0. */
export function testScores(
  choice: TestChoice & { better?: Direction },
  testTrainRatio: number,
  read: Parameters<typeof prepareScores>[2] & { views: View[] },
  setup: ComparisonSetup,
  context: Context,
) {
  const [{ test, confidence }, { views }, { contrasts, metrics, options, settings }] = [choice, read, setup];
  if (test === 'paired_t') {
    warnIfSmallSample(views[0], context);
    const [{ differences, estimates, ranks }] = compareViews(views, setup, true, context).byMetric;
    return { differences, means: estimates.map((each, i) => ({ ...toMeanRow(each), ...ranks?.[i] })) };
  }
  const scores = prepareScores(
    choice,
    views.map(({ sample }) => (sample as ScoresSample).score),
    read,
  );
  context.budget.spend(
    estimateScoreTestCost(choice, scores, contrasts.pairs.length),
    'Send fewer models, or set `pairs` to "baseline".',
  );
  const parts = views.map((view) => ({ view }));
  const means =
    testTrainRatio > 0
      ? scores.map((modelScores) => ({
          ...computeCorrectedInterval(modelScores, testTrainRatio, confidence, 0),
          method: 'corrected_t' as const,
        }))
      : estimateMetrics(parts, metrics, options, settings, context).flat().map(toMeanRow);
  if (test === 'friedman') {
    // The test is the same in both directions. Without one, rank 1 is the highest score and has no verdict.
    const ranking = { ...settings, ...choice, better: choice.better ?? 'higher' };
    const { summary, differences } = buildFriedmanReport(scores, contrasts, ranking, context.warnings);
    return { differences, means, friedman: summary };
  }
  const compare = ({ model, baseline }: Pair) => {
    const [modelScores, baselineScores] = [scores[model], scores[baseline]];
    if (test === 'corrected_t') return runCorrectedTTest(modelScores, baselineScores, testTrainRatio, confidence);
    return { wilcoxon: testWilcoxon, '5x2cv_t': testFiveByTwoT, '5x2cv_f': testFiveByTwoF }[test](
      modelScores,
      baselineScores,
      confidence,
    );
  };
  return { differences: contrasts.pairs.map((pair) => runInArena(() => compare(pair))), means };
}
