import { type Bound, formatAmount, type ValueWithBounds } from '../../../core/number-format.ts';
import type { Chart } from '../../charts/axis.ts';
import { createForestPlot } from '../../charts/forest-plot.ts';
import { createLinePlot } from '../../charts/line-plot.ts';

interface Slice {
  slice: string | number;
  n?: number;
}

/** There is a chart for each metric, so a few rows more make a page much longer. */
const MAX_SLICES = 15;

/** The start of a period, as `period` names it. */
const parsePeriodStart = ({ slice }: Slice) =>
  /^\d{4}-\d\d(-\d\d(T\d\d:\d\dZ)?)?$/.test(String(slice)) ? Date.parse(String(slice)) : Number.NaN;

const isTimeSeries = (slices: readonly Slice[]) => slices.every((slice) => !Number.isNaN(parsePeriodStart(slice)));

/** Slices by an id are numerous and have no intervals, so a table is more compact than a chart. */
export const shouldChartSlices = (slices: readonly Slice[]) =>
  slices.some(({ n }) => n !== 1) ||
  new Set(slices.map(({ slice }) => slice)).size <= MAX_SLICES ||
  isTimeSeries(slices);

export const getSliceTitle = (slices: readonly Slice[]) => (isTimeSeries(slices) ? 'Over time' : 'Slices');

/** A line for periods, and otherwise a row for each slice. */
export function createSliceChart(
  title: string,
  rows: (Slice & ValueWithBounds & { reason: string | null })[],
  guide: Bound,
): Chart {
  const marks = rows.map((row) => ({ ...row, name: String(row.slice), x: parsePeriodStart(row), remark: row.reason }));
  if (isTimeSeries(rows))
    return createLinePlot({ title, x: { kind: 'time', title: 'UTC' }, y: {}, guide, series: [{ points: marks }] });
  const largest = new Set(marks.toSorted((a, b) => (b.n ?? 0) - (a.n ?? 0)).slice(0, MAX_SLICES));
  const titleSuffix =
    largest.size < marks.length ? `, in the ${largest.size} largest of ${formatAmount(marks.length)} slices` : '';
  return createForestPlot([{ marks: marks.filter((mark) => largest.has(mark)), guide }], {
    title: title + titleSuffix,
    narrow: true,
  });
}
