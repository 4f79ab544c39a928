import { formatAmount, formatLevel, formatRounded, formatValueWithBounds } from '../../core/number-format.ts';
import { getOwnValue } from '../../core/objects.ts';
import { limits } from '../../core/resources/limits.ts';
import { learners } from '../../learners/registry.ts';
import type biasVariance from '../../operations/model-selection/bias-variance.ts';
import type crossValidate from '../../operations/model-selection/cross-validate.ts';
import type learningCurve from '../../operations/model-selection/learning-curve.ts';
import { type AxisOptions, isFiniteNumber } from '../charts/axis.ts';
import { createForestPlot } from '../charts/forest-plot.ts';
import { createLinePlot, type Series } from '../charts/line-plot.ts';
import { buildDifferenceSection } from './comparison/differences.ts';
import { groupByMetric, groupRowsBy, type ReportView, type ResultOf, type Section } from './view.ts';

type CrossValidationResult = ResultOf<typeof crossValidate>;
type Summary = Omit<CrossValidationResult['summary'][number], 'resubstitution' | 'b632'>;

/** Where folds are single rows, only the pooled score of some metrics exists. */
const getScore = (row: Summary) => ({ value: row.mean ?? row.pooled, lower: row.lower, upper: row.upper });

function buildTrainTestSeries<Row extends Summary>(rows: readonly Row[], getX: (row: Row) => number): Series[] {
  const sorted = rows.toSorted((a, b) => getX(a) - getX(b));
  const test = { name: 'held out', points: sorted.map((row) => ({ x: getX(row), name: row.model, ...getScore(row) })) };
  const points = sorted.map((row) => ({ x: getX(row), name: row.model, value: row.train_mean }));
  return points.some(({ value }) => isFiniteNumber(value))
    ? [test, { name: 'training', dashed: true, points }]
    : [test];
}

/** Null, as for `max_depth`, means unlimited and is placed last. */
function createHyperparameterAxis(
  title: string,
  values: (number | null)[],
): [AxisOptions, (value: number | null) => number] {
  const numbers = values.filter(isFiniteNumber).sort((a, b) => a - b);
  const [minimum, maximum] = [numbers[0], numbers[numbers.length - 1]];
  if (numbers.length === values.length && (minimum > 0 || maximum <= 100 * numbers[1])) {
    return [
      {
        title,
        kind: minimum > 0 && maximum >= 30 * minimum ? 'log' : numbers.every(Number.isInteger) ? 'count' : 'linear',
      },
      Number,
    ];
  }
  const ordered = [...numbers, ...values.filter((value) => value === null)];
  return [{ title, names: ordered.map((value) => String(value ?? 'none')) }, (value) => ordered.indexOf(value)];
}

/** One curve over the hyperparameter with the most values, for each combination of the other hyperparameters. */
function buildValidationCurveSection({ summary, selection }: CrossValidationResult): Section {
  const rows = summary.filter(({ metric }) => metric === selection.metric);
  const getHyperparameter = (row: Summary, name: string) => getOwnValue(row, name) as number | null;
  const charts = groupRowsBy(rows, ({ model, type }) => `${type} ${model.replace(/\([^(]*\)$/, '')}`).flatMap(
    ([, grid]) => {
      const countDistinct = (name: string) => new Set(grid.map((row) => getHyperparameter(row, name))).size;
      const [xParameter, ...others] = Object.keys(learners[grid[0].type].parameters)
        .filter((name) => countDistinct(name) > 1)
        .sort((a, b) => countDistinct(b) - countDistinct(a));
      if (xParameter === undefined) return [];
      const curves = groupRowsBy(grid, (row) =>
        others.map((name) => `, ${name}=${getHyperparameter(row, name)}`).join(''),
      );
      return curves.map(([fixed, curve]) => {
        const [x, toX] = createHyperparameterAxis(
          xParameter,
          curve.map((row) => getHyperparameter(row, xParameter)),
        );
        const series = buildTrainTestSeries(curve, (row) => toX(getHyperparameter(row, xParameter)));
        return createLinePlot({ title: grid[0].type + fixed, x, y: { title: selection.metric }, series });
      });
    },
  );
  return { title: 'Capacity curves', tables: [], charts };
}

function buildCandidateSection({ summary, folds = [], best, confidence }: CrossValidationResult): Section {
  const foldsByMetric = new Map(groupByMetric(folds));
  const charts = groupByMetric(summary).map(([title, rows]) => {
    const foldsByModel = new Map(groupRowsBy(foldsByMetric.get(title), ({ model }) => model));
    const marks = rows.map((row) => ({
      ...getScore(row),
      name: row.model,
      points: foldsByModel.get(row.model)?.map(({ test }) => test),
      tone: row.model === best ? ('good' as const) : undefined,
      remark: row.reason,
    }));
    // A truncated chart must still show the selected model.
    if (marks.length > limits.reportMarks.max) marks.sort((a, b) => Number(b.name === best) - Number(a.name === best));
    return createForestPlot([{ marks }], { title });
  });
  const note = `The mean over folds with its ${formatLevel(confidence)} interval. A pale dot is one fold; the chosen model is green.`;
  return { title: 'Held-out scores', note, tables: ['summary', 'folds'], charts };
}

export const crossValidateView: ReportView<CrossValidationResult> = {
  verdict({ best, best_corrected, selection, summary, diagnosis }) {
    if (best === null) return { tone: 'unsure', headline: 'No model has a score', detail: selection.reason ?? '' };
    const isSingleModel = summary.every(({ model }) => model === best);
    const { fit, beats_baseline } = diagnosis.find(({ model }) => model === best) ?? {};
    if (beats_baseline === false && !diagnosis.some((row) => row.beats_baseline)) {
      const detail = `The best, ${best}, has ${selection.metric} ${formatValueWithBounds({ value: selection.score })}. None does clearly better than ignoring the features.`;
      return { tone: 'unsure', headline: 'No model beats the baseline', detail };
    }
    const sentences = [
      `Its ${selection.metric} is ${formatValueWithBounds({ value: selection.score })}.`,
      !isSingleModel &&
        best_corrected !== null &&
        `Corrected for having picked it, expect ${formatRounded(best_corrected)}.`,
      fit && fit !== 'ok' && `It ${fit}s.`,
    ];
    const headline = isSingleModel ? best : `Best: ${best}`;
    return { tone: 'plain', headline, detail: sentences.filter(Boolean).join(' ') };
  },
  buildSections: (result) => [
    buildCandidateSection(result),
    buildValidationCurveSection(result),
    buildDifferenceSection(result.comparisons),
  ],
};

export const learningCurveView: ReportView<ResultOf<typeof learningCurve>> = {
  buildSections({ summary, confidence }) {
    const charts = groupByMetric(summary).flatMap(([metric, rows]) =>
      groupRowsBy(rows, ({ model }) => model).map(([title, curve]) =>
        createLinePlot({
          title,
          x: { title: 'Training rows', kind: 'count' },
          y: { title: metric },
          series: buildTrainTestSeries(curve, ({ train_size }) => train_size),
        }),
      ),
    );
    const note = `More rows help while the held-out line still moves. The band is its ${formatLevel(confidence)} interval.`;
    return [{ title: 'Learning curves', note, tables: ['summary', 'folds'], charts }];
  },
};

export const biasVarianceView: ReportView<ResultOf<typeof biasVariance>> = {
  buildSections({ results, loss: kind }) {
    // Only squared loss is the sum of the two.
    const stacked = results.map(({ model, loss, bias, variance }) => ({
      name: model,
      value: loss,
      parts: [bias, variance],
      remark: `= ${formatAmount(bias)} + ${formatAmount(variance)}`,
    }));
    const separateCharts = (['loss', 'bias', 'variance'] as const).map((title) => {
      const marks = results.map((row) => ({ name: row.model, value: row[title], parts: [row[title]] }));
      return createForestPlot([{ marks, include: results.map((row) => row.loss) }], { title });
    });
    const stackedChart = createForestPlot([{ marks: stacked }], { parts: ['bias² and noise', 'variance'] });
    return [
      { title: 'Expected loss', tables: ['results'], charts: kind === 'squared' ? [stackedChart] : separateCharts },
    ];
  },
};
