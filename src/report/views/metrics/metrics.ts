import { formatLevel, formatValueWithBounds } from '../../../core/number-format.ts';
import type bootstrap from '../../../operations/metrics/bootstrap.ts';
import { listEstimates } from '../../../tasks/worse-than-chance.ts';
import { createForestPlot, type Mark } from '../../charts/forest-plot.ts';
import { buildGateVerdict, GATE_TONES } from '../gates.ts';
import { taskViews } from '../tasks.ts';
import {
  groupByMetric,
  type ReportView,
  type MetricsResult as Result,
  type ResultOf,
  type Section,
  withChanceWarning,
} from '../view.ts';
import { buildDisparitySection } from './disparities.ts';
import { groupMarksByAxis } from './metric-axes.ts';
import { createSliceChart, getSliceTitle, shouldChartSlices } from './slices.ts';

function buildOverallSection({ metrics, gates = [], confidence, ci }: Result): Section {
  const marks = Object.entries(metrics).map(([name, row]): Mark => {
    const matching = gates.filter(
      ({ metric, slice, max_disparity }) => metric === name && slice === undefined && max_disparity === undefined,
    );
    const worst = (['fail', 'inconclusive', 'pass'] as const).find((kind) =>
      matching.some(({ status }) => status === kind),
    );
    const limits = matching.flatMap(({ min, max }) => [min, max]);
    return { ...row, name, remark: row.reason, limits, tone: worst && GATE_TONES[worst] };
  });
  const title = ci === 'none' ? 'Metrics' : `Metrics, with ${formatLevel(confidence)} intervals`;
  const note = marks.some(({ limits }) => limits?.length) ? "A vertical line marks a gate's bound." : undefined;
  return { title, note, tables: ['metrics'], charts: [createForestPlot(groupMarksByAxis(marks))] };
}

function buildSliceSection({ slices = [], metrics }: Result): Section {
  const charts = groupByMetric(shouldChartSlices(slices) ? slices : []).map(([metric, rows]) =>
    createSliceChart(metric, rows, metrics[metric]?.value),
  );
  return {
    title: getSliceTitle(slices),
    note: 'The dashed line is the value on all rows.',
    tables: ['slices'],
    charts,
  };
}

function buildSubsetSection({ sides }: Result): Section {
  const charts = groupByMetric(sides).map(([title, rows]) =>
    createForestPlot([{ marks: rows.map((row) => ({ ...row, name: String(row.side) })) }], { title, narrow: true }),
  );
  return { title: 'Training and held-out rows', tables: ['sides'], charts };
}

function buildFoldSection({ folds = [], fold_summary = [] }: Result): Section {
  const marks = fold_summary.map(({ metric, mean, sd, reason }) => ({
    name: metric,
    value: mean,
    points: folds.filter((fold) => fold.metric === metric).map(({ value }) => value),
    remark: sd === null ? reason : `sd ${formatValueWithBounds({ value: sd })}`,
  }));
  const charts = marks.length > 0 ? [createForestPlot(groupMarksByAxis(marks))] : [];
  const note = 'A pale dot is one fold, and the solid dot is their mean.';
  return { title: 'Folds', note, tables: ['folds', 'fold_summary'], charts };
}

function buildMetricsVerdict(result: Result) {
  const gated = buildGateVerdict(
    result.gates?.map((gate) => ({ ...gate, max: gate.max_disparity ?? gate.max })),
    (gate) => ({
      ...gate,
      name: gate.max_disparity === undefined ? gate.metric : `${gate.metric}'s gap between slices`,
    }),
  );
  return withChanceWarning(gated, listEstimates(result.metrics));
}

export const metricsView: ReportView<Result> = {
  verdict: buildMetricsVerdict,
  buildSections: (result) => [
    buildOverallSection(result),
    ...(taskViews[result.task]?.buildSections?.(result) ?? []),
    ...[buildSliceSection, buildDisparitySection, buildSubsetSection, buildFoldSection].map((section) =>
      section(result),
    ),
  ],
};

export const bootstrapView: ReportView<ResultOf<typeof bootstrap>> = {
  buildSections: (result) => [
    {
      title: `Estimate, with its ${formatLevel(result.confidence)} interval`,
      tables: [],
      charts: [createForestPlot([{ marks: [{ ...result, name: result.statistic, remark: result.reason }] }])],
    },
  ],
};
