import type { Chart } from '../../report/charts/axis.ts';
import { createLinePlot } from '../../report/charts/line-plot.ts';
import type { MetricsResult, TaskView } from '../../report/views/view.ts';

function plotResiduals({ residuals: bins }: MetricsResult['curves'] = {}): Chart[] {
  if (!bins?.length) return [];
  const errors = bins.map(({ mean_prediction: x, mean_error: value, sd_error: sd }) => {
    return { x, value, lower: value - sd, upper: value + sd };
  });
  const truths = bins.map((bin) => ({ x: bin.mean_prediction, value: bin.mean_truth }));
  const include = truths.flatMap(({ x, value }) => [x, value]);
  return [
    createLinePlot({
      title: 'Residuals: mean and one standard deviation',
      x: { title: 'Prediction' },
      y: { title: 'Prediction − truth' },
      guide: 0,
      series: [{ points: errors }],
    }),
    createLinePlot({
      title: 'Truth against prediction',
      x: { title: 'Prediction', include },
      y: { title: 'Mean truth', include },
      guide: 'diagonal',
      series: [{ points: truths }],
    }),
  ];
}

export default {
  buildSections: ({ curves }) => [{ title: 'Errors', tables: ['curves.residuals'], charts: plotResiduals(curves) }],
} satisfies TaskView;
