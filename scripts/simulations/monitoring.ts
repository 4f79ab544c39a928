// False alarm rate and power of the history's test for a worse run.
import { parseArgs } from 'node:util';
import { Random } from '../../src/math/random.ts';
import { metrics } from '../../src/operations/functions.ts';
import { NORM_RUN_COUNT, Norm } from '../../src/server/runs/history/decline-detection.ts';
import { extractHistoryPoints, type HistoryPoint } from '../../src/server/runs/history/series.ts';
import { writeResults } from '../lib/docs/results.ts';

type Request = Parameters<typeof metrics>[0];

interface Scenario {
  name: string;
  /** One run's request, with the model better by `shift` standard errors of a typical run. */
  draw(random: Random, shift: number): Request;
  /** The standard deviation of `shift` from run to run. */
  shiftSd?: number;
}

const createAccuracySampler =
  (baseAccuracy: number, sizes: number[], extra = {}) =>
  (random: Random, shift: number): Request => {
    const n = sizes[random.below(sizes.length)];
    const probability = baseAccuracy + shift * Math.sqrt((baseAccuracy * (1 - baseAccuracy)) / sizes[0]);
    let hits = 0;
    for (let row = 0; row < n; row++) hits += Number(random.uniform() < probability);
    const rows = { y_true: [0, 1, 1], y_pred: [0, 1, 0], count: [1, hits - 1, n - hits] };
    return { task: 'classification', metrics: ['accuracy'], ...rows, ...extra };
  };

function drawClassifierRun(random: Random, shift: number): Request {
  const y_true = Array.from({ length: 300 }, () => Number(random.uniform() < 0.3));
  const y_score = y_true.map((y) => 1 / (1 + Math.exp(1.5 - (1.5 + 0.14 * shift) * y - random.normal())));
  return { task: 'classification', y_true, y_score, metrics: ['roc_auc', 'accuracy', 'f1', 'log_loss', 'brier'] };
}

function drawSkewedErrorRun(random: Random, shift: number): Request {
  const y_pred = Array.from({ length: 300 }, () => Math.exp(0.75 * random.normal() - 0.05 * shift));
  return { task: 'regression', y_true: new Float64Array(300), y_pred, metrics: ['mae', 'rmse'] };
}

export const scenarios: Scenario[] = [
  { name: 'accuracy 0.8, 500 rows', draw: createAccuracySampler(0.8, [500]) },
  { name: 'accuracy 0.99, 200 rows', draw: createAccuracySampler(0.99, [200]) },
  { name: 'accuracy 0.9, 30 to 3,000 rows', draw: createAccuracySampler(0.9, [300, 30, 3000]) },
  { name: 'accuracy 0.8, no intervals', draw: createAccuracySampler(0.8, [500], { ci: 'none' }) },
  { name: 'five metrics of a classifier', draw: drawClassifierRun },
  { name: 'skewed errors', draw: drawSkewedErrorRun },
  { name: 'accuracy that wanders by 1 standard error', draw: createAccuracySampler(0.8, [5000]), shiftSd: 1 },
  { name: 'accuracy that wanders by 4 standard errors', draw: createAccuracySampler(0.8, [5000]), shiftSd: 4 },
];

const EARLIER_RUN_COUNTS = [1, 2, 3, 5, 10, NORM_RUN_COUNT, 60];
/** The decline that power is measured at, in standard deviations of a run. */
const DECLINE = 4;
/** The result column `lasting` is the fraction flagged at this run of a sustained decline. */
const DECLINE_RUN_COUNT = 12;

/**
 * Replays `historyCount` histories as the server does, excluding flagged runs from the baseline. For each number of
 * earlier runs, returns the fraction flagged among unchanged runs, first and twelfth runs of a decline, and unchanged
 * runs when `reference` pins all earlier ones.
 */
export async function estimateFlagRates(
  { draw, shiftSd = 0 }: Scenario,
  historyCount: number,
  seed: number,
  earlierRunCounts = EARLIER_RUN_COUNTS,
) {
  const random = new Random(seed);
  // Histories are drawn from pools of computed runs, which costs far less than computing each run anew.
  async function createSampler(decline: number, poolSize: number): Promise<() => HistoryPoint[]> {
    const pool: HistoryPoint[][] = [];
    while (pool.length < poolSize) {
      const shift = shiftSd * random.normal() - decline * Math.hypot(1, shiftSd);
      pool.push(extractHistoryPoints(await metrics(draw(random, shift)), {}));
    }
    return () => pool[random.below(poolSize)];
  }
  const drawUnchanged = await createSampler(0, historyCount);
  const drawDeclined = await createSampler(DECLINE, Math.ceil(historyCount / 4));
  return earlierRunCounts.map((earlier) => {
    const counts = { false_alarms: 0, power: 0, lasting: 0, reference_false_alarms: 0 };
    for (let history = 0; history < historyCount; history++) {
      const norm = new Norm();
      const isFlagged = (points: HistoryPoint[], isSaved = true) => {
        const declines = norm.test(points);
        if (isSaved) norm.addTested(declines);
        return Number(declines.some(({ worse }) => worse));
      };
      const referenceNorm = new Norm(earlier);
      for (let run = 0; run < earlier; run++) {
        const points = drawUnchanged();
        isFlagged(points);
        referenceNorm.addReference(points);
      }
      const unchanged = drawUnchanged();
      counts.false_alarms += isFlagged(unchanged, false);
      counts.reference_false_alarms += Number(referenceNorm.test(unchanged).some(({ worse }) => worse));
      const flags = Array.from({ length: DECLINE_RUN_COUNT }, () => isFlagged(drawDeclined()));
      counts.power += flags[0];
      counts.lasting += flags[DECLINE_RUN_COUNT - 1];
    }
    const rates = Object.entries(counts).map(([name, count]) => [name, count / historyCount]);
    return { earlier, ...(Object.fromEntries(rates) as typeof counts) };
  });
}

export default async function runSimulation(args: string[]): Promise<boolean> {
  const { values } = parseArgs({
    args,
    options: { runs: { type: 'string', default: '2000' }, write: { type: 'boolean' } },
  });
  const rows = [];
  let passed = true;
  for (const [seed, scenario] of scenarios.entries()) {
    for (const rates of await estimateFlagRates(scenario, Number(values.runs), seed)) {
      rows.push({ scenario: scenario.name, ...rates });
      // The variance between runs cannot be estimated from fewer than a few of them.
      if (scenario.shiftSd && rates.earlier < 5) continue;
      passed &&= rates.false_alarms <= 0.055 && rates.reference_false_alarms <= 0.055;
    }
  }
  console.table(rows);
  if (values.write) writeResults('monitoring', rows);
  return passed;
}
