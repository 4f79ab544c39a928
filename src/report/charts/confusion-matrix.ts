import { formatAmount } from '../../core/number-format.ts';
import { limits } from '../../core/resources/limits.ts';
import { html } from '../renderers/markup.ts';
import { type Chart, renderTruncationNote } from './axis.ts';
import { renderLabelKey, truncateLabels } from './label-truncation.ts';

const CHARACTER_WIDTH = 7.2;
const MARGIN = 22;
const MAX_NAME_LENGTH = 14;

/** Cells are shaded by their fraction of the true class, so that rare and common classes are equally visible. */
export const createConfusionChart =
  (matrix: readonly number[][], classes: readonly (string | number)[]): Chart =>
  () => {
    const fullNames = classes.slice(0, limits.reportMarks.max).map(String);
    const names = truncateLabels(fullNames, MAX_NAME_LENGTH);
    const size = names.length;
    const nameWidth = Math.max(...names.map((name) => name.replace(/[\u2e80-\uffff]/g, '__').length)) * CHARACTER_WIDTH;
    const displayed = matrix.slice(0, size).map((row) => row.slice(0, size));
    const countWidth = Math.max(...displayed.flat().map((count) => formatAmount(count).length)) * CHARACTER_WIDTH + 8;
    const width = Math.max(countWidth, Math.min(110, (256 - nameWidth) / size), 26);
    const height = Math.max(22, Math.min(76, 220 / size));
    const isRotated = nameWidth > width - 4;
    const [left, top] = [MARGIN + nameWidth + 8, MARGIN + (isRotated ? nameWidth + 6 : 20)];

    const cells = displayed.map((row, i) => {
      const total = matrix[i].reduce((sum, count) => sum + count, 0);
      return row.map((count, j) => {
        const fraction = total > 0 ? count / total : 0;
        const [x, y] = [left + (j + 0.5) * width, top + (i + 0.5) * height];
        const showsPercent = height > 40 && width > 38;
        return html`<rect class="ho-series-${Number(i !== j)}" x="${x - width / 2 + 1}" y="${y - height / 2 + 1}" width="${width - 2}" height="${height - 2}" rx="3" opacity="${0.04 + 0.42 * Math.sqrt(fraction)}"/>
          <text class="${count > 0 && 'ho-label'}" x="${x}" y="${y + (showsPercent ? -2 : 4)}">${formatAmount(count)}</text>
          ${showsPercent && total > 0 && html`<text class="ho-label ho-small" x="${x}" y="${y + 14}">${(100 * fraction).toFixed(1)}%</text>`}`;
      });
    });
    const labels = names.map((name, i) => {
      const x = left + (i + 0.5) * width;
      const columnLabelPosition = isRotated
        ? html`transform="translate(${x + 4} ${top - 5}) rotate(-90)" text-anchor="start"`
        : html`x="${x}" y="${top - 6}"`;
      return html`<text class="ho-label" x="${left - 7}" y="${top + (i + 0.5) * height + 4}" text-anchor="end">${name}</text>
        <text class="ho-label" ${columnLabelPosition}>${name}</text>`;
    });
    return html`<figure class="${size > 10 && 'ho-wide'}"><figcaption>Confusion matrix</figcaption>
      <div class="ho-matrix" tabindex="0" role="group" aria-label="Confusion matrix">
      <svg width="${left + size * width}" height="${top + size * height}" text-anchor="middle">
      <text x="${left + (size * width) / 2}" y="14">Predicted</text>
      <text transform="rotate(-90)" x="${-top - (size * height) / 2}" y="11">True</text>
      ${labels}${cells}</svg></div>${renderLabelKey(fullNames, names)}${renderTruncationNote(size, classes.length, 'classes')}</figure>`;
  };
