import type { Chart } from '../../report/charts/axis.ts';
import { createConfusionChart } from '../../report/charts/confusion-matrix.ts';
import { createLinePlot, type LinePlot, type PlotPoint, type Series } from '../../report/charts/line-plot.ts';
import { html } from '../../report/renderers/markup.ts';
import { groupRowsBy, type MetricsResult as Result, type TaskView } from '../../report/views/view.ts';

const createUnitAxis = (title: string) => ({ title, include: [0, 1] });

/** One line for each class that has a score. */
function plotByClass<Row extends { class: string | number }>(
  rows: readonly Row[] | undefined,
  toPoint: (row: Row, ofClass: Row[]) => PlotPoint,
  {
    shape,
    start,
    ...plot
  }: Omit<LinePlot, 'series'> & { shape?: Series['shape']; start?(first: PlotPoint): PlotPoint },
): Chart[] {
  const classes = groupRowsBy(rows, (row) => row.class);
  const series = classes.map(([name, ofClass]) => {
    const points = ofClass.map((row) => toPoint(row, ofClass));
    return {
      name: classes.length > 1 ? String(name) : undefined,
      shape,
      points: start ? [start(points[0]), ...points] : points,
    };
  });
  return series.length > 0 ? [createLinePlot({ ...plot, series })] : [];
}

/** The smallest common extent of both axes, so that a rare event's bins do not overlap at 0. */
const computeBinExtent = (bins: readonly { mean_score: number; observed_rate: number }[] = []) => [
  0,
  bins.reduce((maximum, bin) => Math.max(maximum, bin.mean_score, bin.observed_rate), 0),
];

const plotCurves = ({ roc, precision_recall, calibration, gains }: Result['curves'] = {}): Chart[] => [
  ...plotByClass(roc, ({ fpr, tpr }) => ({ x: fpr, value: tpr }), {
    title: 'ROC',
    x: createUnitAxis('False positive rate'),
    y: createUnitAxis('True positive rate'),
    guide: 'diagonal',
    shape: 'line',
  }),
  ...plotByClass(precision_recall, ({ recall, precision }) => ({ x: recall, value: precision }), {
    title: 'Precision and recall',
    x: createUnitAxis('Recall'),
    y: createUnitAxis('Precision'),
    shape: 'steps',
    start: ({ value }) => ({ x: 0, value }),
  }),
  ...plotByClass(
    calibration,
    (bin, bins) => ({
      x: bin.mean_score,
      value: bin.observed_rate,
      weight: bin.support / Math.max(...bins.map(({ support }) => support)),
    }),
    {
      title: 'Calibration',
      x: { title: 'Mean score; larger dots hold more rows', include: computeBinExtent(calibration) },
      y: { title: 'Observed rate', include: computeBinExtent(calibration) },
      guide: 'diagonal',
    },
  ),
  ...plotByClass(gains, ({ flagged, recall }) => ({ x: flagged, value: recall }), {
    title: 'Gains',
    x: createUnitAxis('Share of rows flagged'),
    y: createUnitAxis('Recall'),
    guide: 'diagonal',
    shape: 'line',
    start: () => ({ x: 0, value: 0 }),
  }),
];

const renderNoLabelsNote: Chart = () =>
  html`<p class="ho-note">There is no confusion matrix, and no accuracy: the scores go outside 0 to 1, so no threshold suggests itself. Give a threshold, or a column of predicted labels.</p>`;

export default {
  buildSections({ confusion_matrix, classes, curves, threshold, metrics }) {
    const lacksLabels = !confusion_matrix && threshold === undefined && classes?.length === 2 && !metrics.accuracy;
    const confusion =
      confusion_matrix && classes
        ? [createConfusionChart(confusion_matrix, classes)]
        : lacksLabels
          ? [renderNoLabelsNote]
          : [];
    const tables = ['confusion_matrix', 'curves.calibration'];
    return [{ title: 'Errors', tables, charts: [...confusion, ...plotCurves(curves)] }];
  },
} satisfies TaskView;
