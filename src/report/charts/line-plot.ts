// Lines, bands and dots on two axes.

import { area, curveLinear, curveStepBefore, line } from 'd3-shape';
import { type Bound, formatAmount, formatValueWithBounds, type ValueWithBounds } from '../../core/number-format.ts';
import { limits } from '../../core/resources/limits.ts';
import { html } from '../renderers/markup.ts';
import { sanitizeText } from '../text-formatting.ts';
import {
  type Axis,
  type AxisOptions,
  type Chart,
  createAxis,
  isFiniteNumber,
  renderLegend,
  renderTickLabels,
  renderTruncationNote,
  renderVerticalLine,
} from './axis.ts';

export interface PlotPoint extends ValueWithBounds {
  x: number;
  /** The tooltip's label, instead of `x`. */
  name?: string;
  /** The relative area of its dot, from 0 to 1. */
  weight?: number;
}

export interface Series {
  /** A series without a name has no key in the legend. */
  name?: string;
  points: readonly PlotPoint[];
  /** By default a line with dots. `steps` extends each value back to the previous point, as average precision does. */
  shape?: 'line' | 'steps' | 'dots';
  dashed?: boolean;
  /** An index into the palette; by default the index of the series. */
  color?: number;
}

export interface LinePlot {
  title: string;
  x: AxisOptions;
  y: AxisOptions;
  series: readonly Series[];
  /** A horizontal reference line, or the line y = x. */
  guide?: Bound | 'diagonal';
}

const MAX_POINTS = 600;
const MAX_DOTS = 60;

function downsamplePoints(points: readonly PlotPoint[]): readonly PlotPoint[] {
  const step = Math.ceil(points.length / MAX_POINTS);
  return points.filter((_, index) => index % step === 0 || index === points.length - 1);
}

function renderSeries({ name, points, shape, dashed, color }: Series, x: Axis, y: Axis) {
  const getX = (point: PlotPoint) => x.toPercent(point.x);
  const getY = (value: Bound) => 100 - y.toPercent(value ?? 0);
  const isBounded = (point: PlotPoint) => isFiniteNumber(point.lower) && isFiniteNumber(point.upper);
  const isDefined = (point: PlotPoint) => isFiniteNumber(point.value);
  const path = line(getX, (point) => getY(point.value))
    .defined(isDefined)
    .curve(shape === 'steps' ? curveStepBefore : curveLinear);
  const band = area(
    getX,
    (point) => getY(point.lower),
    (point) => getY(point.upper),
  ).defined(isBounded);
  const paths =
    shape !== 'dots' &&
    html`<svg viewBox="0 0 100 100" preserveAspectRatio="none" width="100%" height="100%">
      ${points.some(isBounded) && html`<path class="ho-band" d="${band.digits(2)(points)}"/>`}
      <path class="ho-stroke${dashed && ' ho-dashed'}" d="${path.digits(2)(points)}"/></svg>`;

  // A band has no width at a point with no neighbours.
  const isIsolated = (i: number, has: (point: PlotPoint) => boolean) =>
    shape === 'dots' || ![points[i - 1], points[i + 1]].some((point) => point && has(point));
  const marks = points.map((point, i) => {
    if (!isDefined(point) || !((!shape && points.length <= MAX_DOTS) || isIsolated(i, isDefined))) return undefined;
    const tooltip = `${name ? `${name}, ` : ''}${point.name ?? formatAmount(point.x)}`;
    const whisker =
      isBounded(point) &&
      isIsolated(i, isBounded) &&
      html`<line class="ho-stroke ho-thin" x1="${getX(point)}%" x2="${getX(point)}%" y1="${getY(point.lower)}%" y2="${getY(point.upper)}%"/>`;
    return html`${whisker}<circle cx="${getX(point)}%" cy="${getY(point.value)}%" r="${point.weight === undefined ? 3 : 1.5 + 4.5 * Math.sqrt(point.weight)}">
      <title>${sanitizeText(tooltip)}: ${formatValueWithBounds(point)}</title></circle>`;
  });
  return html`<g class="ho-series-${color}">${paths}${marks}</g>`;
}

function renderAxes(x: Axis, y: Axis, plot: LinePlot) {
  const renderHorizontal = (value: number, className: string) =>
    html`<line class="${className}" x2="100%" y1="${100 - y.toPercent(value)}%" y2="${100 - y.toPercent(value)}%"/>`;
  return html`${x.ticks.map(({ value }) => renderVerticalLine(x.toPercent(value), 'ho-grid'))}${renderTickLabels(x, '100%')}${y.ticks.map(
    ({ value, text }) => html`${renderHorizontal(value, 'ho-grid')}
      <text x="-7" y="${100 - y.toPercent(value)}%" dy="4" text-anchor="end">${text}</text>`,
  )}<text x="50%" y="100%" dy="33" text-anchor="middle">${plot.x.title}</text>
    <text transform="rotate(-90)" x="-100" y="-49" text-anchor="middle">${plot.y.title}</text>
    ${isFiniteNumber(plot.guide) && renderHorizontal(plot.guide, 'ho-guide')}
    ${plot.guide === 'diagonal' && html`<line class="ho-guide" x2="100%" y1="100%" y2="0"/>`}`;
}

export const createLinePlot =
  (plot: LinePlot): Chart =>
  () => {
    const series = plot.series
      .slice(0, limits.reportSeries.max)
      .map((each, index) => ({ color: index, ...each, points: downsamplePoints(each.points) }));
    const points = series.flatMap((each) => each.points);
    const x = createAxis(
      points.map((point) => point.x),
      plot.x,
    );
    const yValues = points.flatMap(({ value, lower, upper }) => [value, lower, upper]);
    const y = createAxis(isFiniteNumber(plot.guide) ? [...yValues, plot.guide] : yValues, plot.y);
    const legendEntries = series.flatMap(({ name, color, dashed }) =>
      name === undefined ? [] : { name, kind: `ho-series-${color}${dashed ? ' ho-dashed' : ''}` },
    );
    const title = sanitizeText(plot.title);
    return html`<figure><figcaption>${title}</figcaption>
      <div class="ho-plot"><svg role="img" aria-label="${title}">
      ${renderAxes(x, y, plot)}${series.map((each) => renderSeries(each, x, y))}</svg></div>
      ${renderLegend(legendEntries)}${renderTruncationNote(series.length, plot.series.length, 'lines')}</figure>`;
  };
