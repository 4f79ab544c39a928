// Coverage and width of every metric's interval, in every population. `--write` saves them in docs/results.
import { parseArgs } from 'node:util';
import { formatMarkdownTable } from '../lib/docs/markdown.ts';
import { writeResults } from '../lib/docs/results.ts';
import { type Coverage, measureCoverage } from './intervals/coverage.ts';
import { isChecked, isWidthChecked, LARGE_SAMPLE_SIZE, listViolations } from './intervals/criteria.ts';
import { populationsByTask } from './intervals/populations.ts';

const formatPercent = (fraction: number) => (100 * fraction).toFixed(1);
const computeMedian = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

function formatSummary(results: Coverage[]): string {
  const rows = [...Map.groupBy(results.filter(isChecked), ({ metric }) => metric.name)].map(([name, metricResults]) => {
    const worst = metricResults.reduce((a, b) => (b.coverage < a.coverage ? b : a));
    return [
      name,
      formatPercent(computeMedian(metricResults.map(({ coverage }) => coverage))),
      `${formatPercent(worst.coverage)} (${worst.population.name}, ${worst.size})`,
      formatPercent(Math.max(...metricResults.map(({ open }) => open))),
      computeMedian(metricResults.filter(isWidthChecked).map(({ width }) => width)).toFixed(2),
    ];
  });
  return formatMarkdownTable(
    ['metric', 'median coverage', 'lowest', 'most open', `width from ${LARGE_SAMPLE_SIZE}`],
    rows,
  );
}

const toResultRow = ({ metric, population, size, draws, coverage, open, width, power, standard }: Coverage) => ({
  metric: metric.name,
  population: population.name,
  units: size,
  draws,
  coverage: formatPercent(coverage),
  open: formatPercent(open),
  width: width.toFixed(2),
  power: formatPercent(power),
  standard_coverage: formatPercent(standard.coverage),
  standard_width: standard.width.toFixed(2),
  standard_power: formatPercent(standard.power),
});

export default function runSimulation(args: string[]): boolean {
  const { values } = parseArgs({
    args,
    options: {
      draws: { type: 'string', default: '2000' },
      sizes: { type: 'string', default: `25,100,${LARGE_SAMPLE_SIZE}` },
      tasks: { type: 'string', default: '.' },
      metrics: { type: 'string', default: '.' },
      write: { type: 'boolean' },
    },
  });
  const plan = { draws: Number(values.draws), only: new RegExp(values.metrics) };
  const violations = Object.entries(populationsByTask).flatMap(([task, populations]) => {
    if (!new RegExp(values.tasks).test(task)) return [];
    const sizes = values.sizes.split(',').map(Number);
    const results = populations.flatMap((item) => measureCoverage(item, { ...plan, sizes: item.sizes ?? sizes }));
    if (results.length > 0) console.log(`${task}\n\n${formatSummary(results)}\n`);
    if (values.write) writeResults(`intervals-${task}`, results.map(toResultRow));
    return results.flatMap(listViolations);
  });
  console.log(violations.join('\n'));
  return violations.length === 0;
}
