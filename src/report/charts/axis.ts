// Positions are percentages of the chart's size, so that a chart fills any width while its text keeps its size.

import { scaleLinear, scaleLog, scaleUtc } from 'd3-scale';
import { DAY } from '../../core/durations.ts';
import { type Bound, formatLevel } from '../../core/number-format.ts';
import { html } from '../renderers/markup.ts';
import { sanitizeText } from '../text-formatting.ts';
import { truncateLabels } from './label-truncation.ts';

export interface Axis {
  toPercent(value: number): number;
  ticks: { value: number; text: string }[];
}

export interface AxisOptions {
  title?: string;
  kind?: 'linear' | 'percent' | 'count' | 'log' | 'time';
  /** Values that the axis must include in addition to the data. */
  include?: readonly Bound[];
  /** Category names for the values 0, 1, 2... */
  names?: readonly string[];
}

const TICK_COUNT = 4;

/** Beyond this a span overflows, so marks are clamped to the edge. */
const MAX_MAGNITUDE = 1e300;

export const isFiniteNumber = (value: unknown): value is number => typeof value === 'number' && Number.isFinite(value);

function computeExtent(values: readonly Bound[]): [number, number] {
  let [low, high] = [MAX_MAGNITUDE, -MAX_MAGNITUDE];
  for (const value of values.filter(isFiniteNumber)) {
    low = Math.min(low, Math.max(value, -MAX_MAGNITUDE));
    high = Math.max(high, Math.min(value, MAX_MAGNITUDE));
  }
  return low > high ? [0, 1] : [low, high];
}

function createCategoryAxis(names: readonly string[]): Axis {
  const step = Math.ceil(names.length / (names.every((name) => name.length < 4) ? 10 : TICK_COUNT));
  const ticks = truncateLabels(names, 11).flatMap((text, value) => (value % step === 0 ? { value, text } : []));
  return { toPercent: (value) => (100 * (value + 0.5)) / names.length, ticks };
}

function createTimeAxis([low, high]: number[]): Axis {
  const margin = (high - low) / 30 || DAY;
  const scale = scaleUtc([low - margin, high + margin], [0, 100]);
  const span = high - low + 2 * margin;
  const format = scale.tickFormat(TICK_COUNT, span > 150 * DAY ? '%b %Y' : span > 3 * DAY ? '%b %-d' : undefined);
  return { toPercent: scale, ticks: scale.ticks(TICK_COUNT).map((time) => ({ value: +time, text: format(time) })) };
}

function createLogAxis([low, high]: number[]): Axis {
  const scale = scaleLog([low / 1.2, high * 1.2], [0, 100]);
  const format = scale.tickFormat(TICK_COUNT + 1, '~g');
  const ticks = scale.ticks(TICK_COUNT + 1).map((value) => ({ value, text: format(value) }));
  return { toPercent: scale, ticks: ticks.filter(({ text }) => text !== '') };
}

export function createAxis(values: readonly Bound[], { kind = 'linear', include = [], names }: AxisOptions = {}): Axis {
  if (names) return createCategoryAxis(names);
  const [low, high] = computeExtent([...values, ...include]);
  if (kind === 'time') return createTimeAxis([low, high]);
  if (kind === 'log') return createLogAxis([low, high]);
  const magnitude = Math.max(-low, high);
  const margin = high - low > magnitude * 1e-10 + 1e-300 ? 0 : magnitude / 10 + 1e-300 * Number(magnitude > 0) || 1;
  const scale = scaleLinear([low - margin, high + margin], [0, 100])
    .nice(2 * TICK_COUNT)
    .clamp(true);
  const isExtreme = magnitude >= 1e15 || (magnitude < 1e-4 && magnitude > 0);
  const format = isExtreme
    ? (value: number) => Number(value.toPrecision(13)).toExponential()
    : scale.tickFormat(TICK_COUNT, magnitude >= 1e4 ? '~s' : ',~f');
  const formatTick = (value: number) => (value === 0 ? '0' : kind === 'percent' ? formatLevel(value) : format(value));
  const ticks = scale.ticks(TICK_COUNT).filter((value) => kind !== 'count' || Number.isInteger(value));
  return { toPercent: scale, ticks: ticks.map((value) => ({ value, text: formatTick(value).replace('G', 'B') })) };
}

export const renderVerticalLine = (x: number, className: string) =>
  html`<line class="${className}" x1="${x}%" x2="${x}%" y1="0" y2="100%"/>`;

/** If the labels are many or long, a narrow chart hides every second one, but never zero. */
export function renderTickLabels({ toPercent, ticks }: Axis, y: string) {
  const isDense = ticks.reduce((sum, { text }) => sum + text.length + 2, 0) > 28;
  const zeroIndex = Math.max(
    0,
    ticks.findIndex(({ text }) => text === '0'),
  );
  return ticks.map(
    ({ value, text }, index) =>
      html`<text class="${isDense && (index - zeroIndex) % 2 !== 0 && 'ho-minor'}" x="${toPercent(value)}%" y="${y}" dy="15" text-anchor="middle">${text}</text>`,
  );
}

export const renderLegend = (keys: readonly { name: string; kind: string }[]) =>
  keys.length > 0 &&
  html`<div class="ho-legend">${keys.map(
    ({ name, kind: className }) =>
      html`<span><svg aria-hidden="true"><line class="ho-stroke ${className}" x2="16" y1="4" y2="4"/></svg>${sanitizeText(name, 80)}</span>`,
  )}</div>`;

export const renderTruncationNote = (shownCount: number, totalCount: number, noun: string) =>
  shownCount < totalCount && html`<p class="ho-note">The first ${shownCount} of ${totalCount} ${noun}.</p>`;

/** A lazy chart, which is rendered only if it is within the report's limit. */
export type Chart = () => ReturnType<typeof html>;
