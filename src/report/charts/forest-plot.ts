// A forest plot: one estimate and its interval per row.

import {
  type Bound,
  formatEstimateParts,
  formatValueWithBounds,
  type ValueWithBounds,
} from '../../core/number-format.ts';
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

export interface Mark extends ValueWithBounds {
  name: string;
  tone?: 'good' | 'bad' | 'unsure' | 'muted';
  /** Thresholds that the interval is compared with, such as a gate's bounds. */
  limits?: readonly Bound[];
  /** The values behind the estimate, such as each fold's. */
  points?: readonly Bound[];
  /** Draws a stacked bar of these parts from zero, instead of a dot. */
  parts?: readonly Bound[];
  /** Shown if there is no interval. */
  remark?: string | null;
}

/** Rows that share an axis. */
export interface MarkGroup extends AxisOptions {
  marks: readonly Mark[];
  guide?: Bound;
  format?(value: number): string;
}

const MAX_POINTS = 100;

function renderBar(parts: readonly Bound[], { toPercent }: Axis) {
  let cumulative = 0;
  return parts.map((part, index) => {
    const ends = [toPercent(cumulative), toPercent(cumulative + (part ?? 0))];
    cumulative += part ?? 0;
    const className = parts.length > 1 ? `ho-series-${index}` : '';
    return html`<rect class="${className}" x="${Math.min(...ends)}%" width="${Math.abs(ends[1] - ends[0])}%" y="22%" height="56%"/>`;
  });
}

/** A one-sided interval is dashed, and extends to the edge. */
function renderWhisker({ lower, upper }: Mark, { toPercent }: Axis) {
  if (!isFiniteNumber(lower) && !isFiniteNumber(upper)) return undefined;
  const className = isFiniteNumber(lower) && isFiniteNumber(upper) ? 'ho-stroke' : 'ho-stroke ho-dashed';
  const [from, to] = [isFiniteNumber(lower) ? toPercent(lower) : 0, isFiniteNumber(upper) ? toPercent(upper) : 100];
  return html`<line class="${className}" x1="${from}%" x2="${to}%" y1="50%" y2="50%"/>`;
}

function renderRow(mark: Mark, axis: Axis, { guide, format }: MarkGroup) {
  const { value, tone, limits = [], points = [], parts, remark } = mark;
  const name = sanitizeText(mark.name, 200);
  const [displayed, interval] = formatEstimateParts(mark, format);
  const renderDot = (x: number, className: string, r: number, y = 50) =>
    html`<circle class="${className}" cx="${axis.toPercent(x)}%" cy="${y}%" r="${r}"/>`;
  return html`<span class="ho-name">${name}</span>
    <svg class="${tone && `ho-${tone}`}" role="img" aria-label="${name}: ${formatValueWithBounds(mark, format)}">
    ${axis.ticks.map((tick) => renderVerticalLine(axis.toPercent(tick.value), 'ho-grid'))}
    ${isFiniteNumber(guide) && renderVerticalLine(axis.toPercent(guide), 'ho-guide')}
    ${limits.filter(isFiniteNumber).map((limit) => renderVerticalLine(axis.toPercent(limit), 'ho-stroke ho-unsure'))}
    ${points
      .filter(isFiniteNumber)
      .slice(0, MAX_POINTS)
      .map((point) => renderDot(point, 'ho-faint', 2.5, isFiniteNumber(mark.lower) ? 76 : 50))}
    ${renderWhisker(mark, axis)}${parts ? renderBar(parts, axis) : isFiniteNumber(value) && renderDot(value, '', 4.5)}</svg>
    <span class="ho-figure"><b>${displayed}</b> <small>${interval || remark?.replaceAll('_', ' ')}</small></span>`;
}

function renderGroup(group: MarkGroup) {
  const { marks } = group;
  const extentValues = marks.flatMap(({ value, lower, upper, limits = [], points = [], parts }) => [
    ...[value, lower, upper, parts && 0, ...limits],
    ...points.slice(0, MAX_POINTS),
  ]);
  const axis = createAxis([...extentValues, group.guide], group);
  return html`${marks.map((mark) => renderRow(mark, axis, group))}<svg class="ho-axis" aria-hidden="true">${renderTickLabels(axis, '0')}</svg>`;
}

interface ForestPlotOptions {
  title?: string;
  /** The names of a bar's parts. */
  parts?: readonly string[];
  /** Allows the chart to share a row with other charts. */
  narrow?: boolean;
}

export const createForestPlot =
  (groups: readonly MarkGroup[], { title, parts = [], narrow }: ForestPlotOptions = {}): Chart =>
  () => {
    const { max } = limits.reportMarks;
    let count = 0;
    const visibleGroups = groups.flatMap((group) => {
      const marks = group.marks.slice(0, Math.max(0, max - count));
      count += group.marks.length;
      return marks.length > 0 ? { ...group, marks } : [];
    });
    return html`<figure class="${!narrow && 'ho-wide'}">${title && html`<figcaption>${sanitizeText(title)}</figcaption>`}
      ${renderLegend(parts.map((name, index) => ({ name, kind: `ho-thick ho-series-${index}` })))}
      <div class="ho-rows">${visibleGroups.map(renderGroup)}</div>
      ${renderTruncationNote(max, count, 'rows')}</figure>`;
  };
