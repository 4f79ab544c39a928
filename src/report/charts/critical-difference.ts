// The diagram of Demšar (2006): models on an axis of mean ranks, with a bar joining those that do not differ.

import { scaleLinear } from 'd3-scale';
import { limits } from '../../core/resources/limits.ts';
import { html } from '../renderers/markup.ts';
import { type Chart, renderTruncationNote } from './axis.ts';
import { renderLabelKey, truncateLabels } from './label-truncation.ts';

const AXIS_Y = 56;
const BAR_STEP = 9;
const NAME_STEP = 34;

/** The longest runs of ascending ranks that span no more than the critical difference, as first and last index. */
export function findCliques(ranks: readonly number[], criticalDifference: number): [number, number][] {
  const found: [number, number][] = [];
  ranks.forEach((rank, first) => {
    const last = ranks.findLastIndex((other) => other - rank <= criticalDifference);
    if (last > first && last > (found.at(-1)?.[1] ?? 0)) found.push([first, last]);
  });
  return found;
}

export const createCriticalDifferenceChart =
  (allModels: readonly { model: string; rank: number }[], criticalDifference: number): Chart =>
  () => {
    const models = allModels.toSorted((a, b) => a.rank - b.rank).slice(0, limits.reportMarks.max);
    const scale = scaleLinear([1, allModels.length], [0, 100]).clamp(true);
    const renderHorizontal = (from: number, to: number, y: number, className: string) =>
      html`<line class="ho-stroke ${className}" x1="${from}%" x2="${to}%" y1="${y}" y2="${y}"/>`;
    const renderVertical = (x: number, from: number, to: number, className: string) =>
      html`<line class="ho-stroke ${className}" x1="${x}%" x2="${x}%" y1="${from}" y2="${to}"/>`;

    const ticks = scale.ticks(Math.min(allModels.length - 1, 6)).filter(Number.isInteger);
    const bars = findCliques(
      models.map(({ rank }) => rank),
      criticalDifference,
    );
    const half = Math.ceil(models.length / 2);
    const firstLabelY = AXIS_Y + 28 + bars.length * BAR_STEP;
    const fullNames = models.map(({ model }) => model);
    const names = truncateLabels(fullNames, 16);
    const leaderLines = models.map(({ rank }, index) => {
      const isLeft = index < half;
      const y = firstLabelY + (isLeft ? index : models.length - 1 - index) * NAME_STEP;
      const labelPosition = html`x="${isLeft ? 0 : 100}%" dx="${isLeft ? -8 : 8}" text-anchor="${isLeft ? 'end' : 'start'}"`;
      return html`${renderVertical(scale(rank), AXIS_Y, y, 'ho-thin')}${renderHorizontal(scale(rank), isLeft ? 0 : 100, y, 'ho-thin')}
        <circle cx="${scale(rank)}%" cy="${AXIS_Y}" r="3.5"/>
        <text class="ho-label" ${labelPosition} y="${y}">${names[index]}</text>
        <text ${labelPosition} y="${y + 14}">${rank.toFixed(2)}</text>`;
    });
    return html`<figure class="ho-wide"><div class="ho-ranks">
      <svg height="${firstLabelY + half * NAME_STEP - 12}" role="img" aria-label="Critical-difference diagram">
      <text y="12">Critical difference ${criticalDifference.toFixed(2)}</text>
      ${renderHorizontal(0, scale(1 + criticalDifference), 21, 'ho-series-1')}${renderHorizontal(0, 100, AXIS_Y, 'ho-muted ho-thin')}
      ${ticks.map(
        (tick) => html`${renderVertical(scale(tick), AXIS_Y - 5, AXIS_Y, 'ho-muted ho-thin')}
          <text x="${scale(tick)}%" y="${AXIS_Y - 10}" text-anchor="middle">${tick}</text>`,
      )}${leaderLines}${bars.map(([first, last], index) =>
        renderHorizontal(
          scale(models[first].rank) - 1,
          scale(models[last].rank) + 1,
          AXIS_Y + 14 + index * BAR_STEP,
          'ho-thick ho-series-1',
        ),
      )}</svg></div>${renderLabelKey(fullNames, names)}${renderTruncationNote(models.length, allModels.length, 'models')}</figure>`;
  };
