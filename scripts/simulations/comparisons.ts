// Checks the error rate, power and interval width of every comparison. `--write` saves them in docs/results.
import { parseArgs } from 'node:util';
import { formatMarkdownTable } from '../lib/docs/markdown.ts';
import { writeResults } from '../lib/docs/results.ts';
import { evalScenarios } from './comparisons/evals.ts';
import { predictionScenarios } from './comparisons/predictions.ts';
import { measureScenario } from './comparisons/scenario.ts';
import { scoreScenarios } from './comparisons/scores.ts';

const PARTS = {
  level: predictionScenarios.filter(({ law }) => law === 'level'),
  coverage: predictionScenarios.filter(({ law }) => law === 'coverage'),
  scores: scoreScenarios,
  evals: evalScenarios,
};

export default async function runSimulation(args: string[]): Promise<boolean> {
  const { values } = parseArgs({
    args,
    options: {
      draws: { type: 'string', default: '2000' },
      seed: { type: 'string', default: '0' },
      parts: { type: 'string', default: '.' },
      scenarios: { type: 'string', default: '.' },
      all: { type: 'boolean' },
      write: { type: 'boolean' },
    },
  });
  let passed = true;
  for (const [part, scenarios] of Object.entries(PARTS)) {
    const selected = scenarios.filter(({ name }) => part.match(values.parts) && name.match(values.scenarios));
    const rows = [];
    for (const scenario of selected)
      rows.push(...(await measureScenario(scenario, Number(values.draws), Number(values.seed))));
    if (rows.length === 0) continue;
    const violations = rows.filter((row) => row.broken);
    const printedRows = values.all ? rows : violations;
    console.log(`Comparisons, ${part}: ${rows.length - violations.length} of ${rows.length} meet their criteria.`);
    if (printedRows.length > 0) console.log(formatMarkdownTable(Object.keys(rows[0]), printedRows.map(Object.values)));
    if (values.write) writeResults(`comparisons-${part}`, rows);
    passed &&= violations.length === 0;
  }
  return passed;
}
