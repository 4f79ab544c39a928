// Rejection rates of two forecasts compared as the forecast task and as a regression. `--write` updates docs/results.
import { parseArgs } from 'node:util';
import { Random } from '../../src/math/random.ts';
import { compare } from '../../src/operations/functions.ts';
import { writeResults } from '../lib/docs/results.ts';
import { drawAutoregression } from './intervals/populations/forecast.ts';

interface Scenario {
  times: number;
  rho: number;
  /** The scale of the second forecast's errors relative to the first's. */
  scale?: number;
  /** Added to one forecast and subtracted from the other. */
  bias?: number;
}

const SCENARIOS: Scenario[] = [
  { times: 365, rho: 0.8 },
  { times: 365, rho: 0.8, bias: 1 },
  { times: 365, rho: 0.95 },
  { times: 365, rho: 0 },
  { times: 100, rho: 0.8 },
  { times: 28, rho: 0.5 },
  { times: 365, rho: 0, scale: 1.17 },
  { times: 365, rho: 0.8, scale: 1.4 },
];

async function measureRejectionRates({ times, rho, scale = 1, bias = 0 }: Scenario, runs: number) {
  const random = new Random(times);
  const time = Array.from({ length: times }, (_, t) => t);
  const rejections = { forecast: 0, regression: 0 };
  for (let run = 0; run < runs; run++) {
    const models = [1, -1].map((sign, i) => ({
      name: `model ${i}`,
      y_pred: Array.from(drawAutoregression(random, times, rho), (error) => scale ** i * error + sign * bias),
    }));
    const request = { y_true: time.map(() => 0), models, metrics: ['mae'] as const };
    rejections.forecast += +(await compare({ ...request, task: 'forecast', time })).comparisons[0].significant;
    rejections.regression += +(await compare({ ...request, task: 'regression' })).comparisons[0].significant;
  }
  const toPercent = (count: number) => Number(((100 * count) / runs).toFixed(1));
  return {
    times,
    rho,
    scale,
    bias,
    runs,
    forecast: toPercent(rejections.forecast),
    regression: toPercent(rejections.regression),
  };
}

export default async function runSimulation(args: string[]): Promise<boolean> {
  const { values } = parseArgs({
    args,
    options: { runs: { type: 'string', default: '4000' }, write: { type: 'boolean' } },
  });
  const rows = [];
  for (const scenario of SCENARIOS) rows.push(await measureRejectionRates(scenario, Number(values.runs)));
  console.table(rows);
  if (values.write) writeResults('forecasts', rows);
  return rows.every(({ scale, forecast }) => scale !== 1 || forecast <= 6);
}
