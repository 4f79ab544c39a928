// Prompts for a metric's direction, above a report whose verdict depends on it.
import type { ApiResponse } from './api.ts';
import { createButton, createElement } from './dom.ts';

export type Direction = 'higher' | 'lower';

/** A row of two buttons for each metric that the response names, or undefined if it names none. */
export function createDirectionPrompt(
  report: ApiResponse,
  onChoose: (metric: string, direction: Direction) => void,
): HTMLElement | undefined {
  const metrics = report.header('Holdout-Direction-Required')?.split(', ').map(decodeURIComponent);
  const createRow = (metric: string) =>
    createElement(
      'div',
      { className: 'row', role: 'group', ariaLabel: `Direction of ${metric}` },
      createElement('b', {}, `The verdict depends on the direction of ${metric}.`),
      createButton('Higher is better', () => onChoose(metric, 'higher')),
      createButton('Lower is better', () => onChoose(metric, 'lower')),
    );
  return metrics && createElement('div', { className: 'direction' }, ...metrics.map(createRow));
}
