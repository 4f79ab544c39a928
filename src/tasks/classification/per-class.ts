import { isReason, toReportedValue } from '../../core/reason.ts';
import type { WarningCode, Warnings } from '../../core/warnings.ts';
import { defaultOptions, type Metric } from '../../metric-engine/metric.ts';
import type { View } from '../../metric-engine/view.ts';
import { computeBinWeights } from '../../statistics/resampling/sampling-design.ts';
import type { Label } from '../../table/types.ts';
import { classScores } from './metrics/class-averages.ts';
import { createConfusionSummarizer } from './metrics/confusion.ts';
import type { ClassificationSample } from './sample.ts';

/** The confusion matrix and each class's scores against the rest. */
export function buildClassReport(
  { sample, design }: View<ClassificationSample>,
  labels: readonly Label[],
  metrics: readonly Metric[],
  warnings: Warnings,
) {
  const summarizer = createConfusionSummarizer(sample, defaultOptions);
  const weights = computeBinWeights(design, summarizer.bins);
  const summary = summarizer.summarize(weights);
  const { actual, predicted, table } = summary;
  const matrix = labels.map(() => labels.map(() => 0));
  weights.forEach((weight, bin) => {
    matrix[table.first[bin]][table.second[bin]] = weight;
  });

  const averages = (score: string) =>
    metrics.some(({ name }) => name === `${score}_macro` || name === `${score}_weighted`);
  const warnAboutClasses = (code: WarningCode, classes: number, what: string) => {
    if (classes > 0) warnings.add(code, `${classes} of the ${labels.length} classes ${what}, as in scikit-learn.`);
  };
  const countAbsent = (a: number[], b: number[]) => a.filter((count, code) => count === 0 && b[code] > 0).length;
  if (averages('precision')) {
    warnAboutClasses(
      'class_never_predicted',
      countAbsent(predicted, actual),
      'are never predicted. Averages count their precision as 0',
    );
  }
  if (averages('recall')) {
    warnAboutClasses(
      'class_never_true',
      countAbsent(actual, predicted),
      'are predicted but never true. Averages count their recall as 0',
    );
  }

  return {
    confusion_matrix: matrix,
    per_class: labels.map((label, code) => {
      const outcomes = [classScores.precision, classScores.recall, classScores.f1].map((score) => score(summary, code));
      const [precision, recall, f1] = outcomes.map((outcome) => toReportedValue(outcome).value);
      return {
        class: label,
        support: actual[code],
        precision,
        recall,
        f1,
        reason: outcomes.findLast(isReason) ?? null,
      };
    }),
  };
}
