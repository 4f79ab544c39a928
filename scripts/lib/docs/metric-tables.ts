import { metricCatalog, tasks } from '../../../src/tasks/registry.ts';
import { formatMarkdownTable } from './markdown.ts';

const DIRECTIONS = { higher: '', lower: ' ↓', nearer_zero: ' →0', nearer_one: ' →1', neither: ' ↔' };

type Entry = (typeof metricCatalog)[number];

/** The forecast task reuses regression metrics, which are documented once. */
const isSharedWithRegression = ({ task, name, description }: Entry) =>
  task !== 'regression' &&
  metricCatalog.some(
    (other) => other.task === 'regression' && other.name === name && other.description === description,
  );

/** The tables of docs/reference/metric-definitions.md. */
export function formatMetricTables(): string {
  const sections = tasks.map(({ name: task, needs: requirements }) => {
    const metrics = metricCatalog.filter((metric) => metric.task === task);
    const rows = metrics
      .filter((metric) => !isSharedWithRegression(metric))
      .map(({ name, description, better, min, max, needs }) => [
        `\`${name}\`${DIRECTIONS[better]}`,
        description,
        [`${min ?? '-∞'}…${max ?? '∞'}`, ...needs.flatMap((need) => requirements?.[need].wording ?? [])].join(', '),
      ]);
    const shared = metrics.filter(isSharedWithRegression).map(({ name }) => `\`${name}\``);
    return [
      `## ${task[0].toUpperCase()}${task.slice(1)}`,
      formatMarkdownTable(['metric', 'definition', 'range, and what it needs'], rows),
      ...(shared.length > 0 ? [`As in [regression](#regression): ${shared.join(', ')}.`] : []),
    ].join('\n\n');
  });
  return sections.join('\n\n');
}
