// Error rates and power of readouts, in percent.
import type { AbAnalyzeRequest } from '../../../schemas/library.ts';
import type { Random } from '../../../src/math/random.ts';
import { abAnalyze, abPlan } from '../../../src/operations/functions.ts';
import type { PlanCase } from './plans.ts';
import type { Scenario } from './scenarios.ts';

type Readout = Awaited<ReturnType<typeof abAnalyze>>;

/** The tests that `ci: "standard"` would change. */
const NONSTANDARD_TESTS = ['hall_t', 'student_t', 'jackknife_t', 'storer_kim'];

const toPercent = (count: number, draws: number) => Math.round((10_000 * count) / draws) / 100;
const isSignificant = ({ results, segments }: Readout) => (segments ?? results).some((row) => row.significant);
const containsTruth = (lower: number | null, upper: number | null, truth: number) =>
  (lower ?? -Infinity) <= truth && truth <= (upper ?? Infinity);

const analyzeAll = (requests: object[]) =>
  Promise.all(requests.map((request) => abAnalyze(request as AbAnalyzeRequest)));

const analyzeWithStandardCi = (requests: object[], defaultReadouts: Readout[]) =>
  defaultReadouts.some(({ results }) => NONSTANDARD_TESTS.includes(results[0].test))
    ? analyzeAll(requests.map((request) => ({ ...request, ci: 'standard' })))
    : defaultReadouts;

/**
 * A false positive is significance at any interim analysis or variant; coverage requires every interim interval to
 * cover. The false positive rate is closest to its target, so it uses all `draws`, and the other rates a quarter.
 */
export async function measureErrorRates(scenario: Scenario, random: Random, draws: number) {
  const { draw, truth, effect = 1.2, rejects = isSignificant } = scenario;
  const control = truth(1, effect);
  const diff = truth(effect, effect) - control;
  const counts = { diff_covered: 0, lift_covered: 0, power: 0, textbook_false_positives: 0, textbook_power: 0 };
  const reducedDraws = Math.ceil(draws / 4);
  let falsePositives = 0;
  for (let i = 0; i < draws; i++) {
    const nullRequests = draw(random, 1);
    const nullReadouts = await analyzeAll(nullRequests);
    falsePositives += +nullReadouts.some(rejects);
    if (i >= reducedDraws) continue;
    const effectRequests = draw(random, effect);
    const effectReadouts = await analyzeAll(effectRequests);
    const rows = effectReadouts.map(({ results, segments }) => (segments ?? results)[0]);
    counts.diff_covered += +rows.every((row) => containsTruth(row.diff_lower, row.diff_upper, diff));
    counts.lift_covered += +rows.every((row) => containsTruth(row.lift_lower, row.lift_upper, diff / control));
    counts.power += +effectReadouts.some(isSignificant);
    counts.textbook_false_positives += +(await analyzeWithStandardCi(nullRequests, nullReadouts)).some(rejects);
    counts.textbook_power += +(await analyzeWithStandardCi(effectRequests, effectReadouts)).some(isSignificant);
  }
  const rates = Object.entries(counts).map(([key, count]) => [key, toPercent(count, reducedDraws)]);
  return { false_positives: toPercent(falsePositives, draws), ...(Object.fromEntries(rates) as typeof counts) };
}

/**
 * Simulates experiments of the planned size. A sequential one stops at the first verdict, or optionally for futility.
 */
export async function measurePlannedPower(
  { plan, past, draw, stopsForFutility }: PlanCase,
  random: Random,
  draws: number,
) {
  const planned = await abPlan({ ...plan, data: past?.(random) });
  const { n_control, n_per_variant, n_total, alternative, sequential, baseline = 0, mde, looks = 1 } = planned;
  const sizes = planned.allocation.map((_, variant) => (variant === 0 ? n_control : n_per_variant));
  const truths = sizes.map((_, variant) => baseline + (variant === 1 ? mde : 0));
  const hasGuardrail = planned.metrics?.some(({ guardrail }) => guardrail !== null);
  const options = {
    alternative,
    sequential,
    planned_n: sequential ? n_total : undefined,
    expected_split: Object.fromEntries(sizes.entries()),
  };
  let hits = 0;
  for (let i = 0; i < draws; i++) {
    const earlierSizes: number[] = [];
    for (const request of draw(random, sizes, truths, looks)) {
      const readout = await abAnalyze({
        ...(request as AbAnalyzeRequest),
        ...options,
        looks: looks > 1 ? earlierSizes : undefined,
      });
      const succeeds = hasGuardrail ? readout.passed : readout.results[0].significant;
      hits += +succeeds;
      if (succeeds || readout.verdict === 'do_not_ship' || (stopsForFutility && readout.futile)) break;
      earlierSizes.push(readout.n);
    }
  }
  return { n_per_variant, promised: toPercent(planned.power, 1), reached: toPercent(hits, draws) };
}
