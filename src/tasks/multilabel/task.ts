import type { Context } from '../../core/context.ts';
import { isReason, toReportedValue } from '../../core/reason.ts';
import { allocateFloat64 } from '../../core/resources/arena.ts';
import { Random } from '../../math/random.ts';
import { divideOrReason } from '../../metric-engine/metric.ts';
import { compareNumericPredictions, countDifferingRows } from '../../metric-engine/prediction-changes.ts';
import type { View } from '../../metric-engine/view.ts';
import { computeBinWeights, type SamplingDesign } from '../../statistics/resampling/sampling-design.ts';
import type { Label } from '../../table/types.ts';
import * as classification from '../classification/schema.ts';
import { defineTask, describeMissingInput } from '../task.ts';
import { countLabelTrials, createOutcomeSummarizer, labelSetMetrics, TRIAL_WEIGHTS } from './label-metrics.ts';
import { sumSetsByRow } from './label-sets.ts';
import { readLabelSets } from './read.ts';
import type { MultilabelSample } from './sample.ts';
import { modelParameters, parameters } from './schema.ts';
import { macroScoreMetrics } from './score-metrics.ts';

function buildPerClassRows(
  { sample, design }: View<MultilabelSample>,
  labels: readonly Label[],
  { warnings }: Context,
) {
  const { counts } = createOutcomeSummarizer(sample).summarize(computeBinWeights(design, { size: design.rows }));
  const rows = labels.map((label, code) => {
    const computeProportion = (name: keyof typeof TRIAL_WEIGHTS) =>
      divideOrReason(
        counts[3 * code],
        countLabelTrials(counts, code, TRIAL_WEIGHTS[name]),
        name === 'precision' ? 'no_predicted_positives' : 'no_positives',
      );
    const outcomes = [computeProportion('precision'), computeProportion('recall'), computeProportion('f1')];
    const [precision, recall, f1] = outcomes.map((outcome) => toReportedValue(outcome).value);
    const support = countLabelTrials(counts, code, TRIAL_WEIGHTS.recall);
    return { class: label, support, precision, recall, f1, reason: outcomes.findLast(isReason) ?? null };
  });
  const undefinedLabels = rows.filter(({ reason }) => reason).length;
  if (undefinedLabels > 0) {
    const message = `${undefinedLabels} of the ${labels.length} labels are never true or never predicted. Macro means count what is undefined for them as 0, as in scikit-learn.`;
    warnings.add('class_never_predicted', message);
  }
  return rows;
}

/** Compares sets by an additive random hash of their outcomes. Collisions are negligible. */
function measureChange(a: MultilabelSample, b: MultilabelSample, design: SamplingDesign) {
  const ofScores = compareNumericPredictions(a.scores && b.scores ? a.scores : [], b.scores ?? [], design);
  if (!a.outcomes || !b.outcomes) return ofScores;
  const random = new Random(0);
  const tags = Float64Array.from({ length: 3 * a.labels }, () => random.below(2 ** 32));
  const [hashesA, hashesB] = [a.outcomes, b.outcomes].map((outcomes) => [
    sumSetsByRow(a.set, outcomes, tags, allocateFloat64(design.rows)),
  ]);
  const rows = countDifferingRows(hashesA, hashesB, design);
  return { rows, isSameModel: rows === 0 && ofScores.isSameModel };
}

export default defineTask({
  name: 'multilabel',
  parameters,
  modelParameters,
  outputs: ['y_pred', 'y_score'],
  byName: ({ threshold }) => (threshold === undefined ? ['y_true', 'y_pred', 'y_score'] : ['y_true', 'y_score']),
  async read(request, models, source, context) {
    const { labels, ...read } = await readLabelSets(request, models, source, context);
    return {
      ...read,
      echo: () => ({ classes: labels }),
      details: (view: View<MultilabelSample>) =>
        view.sample.outcomes ? { per_class: buildPerClassRows(view, labels, context) } : {},
    };
  },
  metrics: [...labelSetMetrics, ...macroScoreMetrics],
  primary: ['f1_micro', 'roc_auc_macro'],
  needs: {
    labels: {
      wording: 'labels',
      unmet: ({ outcomes }: MultilabelSample) =>
        outcomes ? undefined : ['threshold_required', 'needs predicted labels. Give `threshold` or `y_pred`.'],
    },
    class_scores: {
      wording: 'scores',
      unmet: ({ scores }: MultilabelSample) => (scores ? undefined : describeMissingInput('`y_score`')),
    },
  },
  echo: { classes: classification.echo.classes },
  details: { per_class: classification.details.per_class },
  curves: {},
  changed: measureChange,
});
