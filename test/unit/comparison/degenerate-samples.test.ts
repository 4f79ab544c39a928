// Tiny, tied and extreme samples. The test client throws on a NaN or an exception; the rest is checked here.
import { expect, test } from 'vitest';
import { Random } from '../../../src/math/random.ts';
import { metricsByTask } from '../../../src/tasks/registry.ts';
import { post } from '../../support/api.ts';
import { expectConsistentInterval } from './support.ts';

const ROUNDS = Number(process.env.STRESS_REQUESTS ?? 60);
const QUANTITIES = [
  [0, 1],
  [1, 2, 3],
  [0.1, 0.2, 0.3, 0.7],
  [-1e300, 0, 1e300],
  [1e-300, 0, 3e-300],
  [1e9, 1e9 + 1e-6],
];

test.each(['classification', 'regression', 'clustering', 'ranking', 'scores', 'agreement'])(
  '%s gives a p-value that agrees with its interval, or null with a reason',
  async (task) => {
    const random = new Random(4);
    const pick = (items) => items[random.below(items.length)];
    const metrics = metricsByTask[task]
      .filter(({ name, needs }) => name !== 'cost' && name !== 'corrected_mean' && !needs?.includes('class_scores'))
      .map(({ name }) => name);
    let successCount = 0;
    for (let round = 0; round < ROUNDS; round++) {
      const n = pick([1, 2, 3, 5, 9, 20]);
      const drawColumn = (values) => Array.from({ length: n }, () => pick(values));
      const values =
        { classification: pick([[0, 1], [0.2, 0.5, 0.9], [0.5]]), clustering: [0, 1, 2] }[task] ?? pick(QUANTITIES);
      const role = { regression: 'y_pred', clustering: 'y_pred', scores: 'score' }[task] ?? 'y_score';
      const pairs = [0, 1, 2].flatMap((rating) => [
        [rating, rating],
        [rating, 1],
      ]);
      const drawModel = () => (task === 'agreement' ? { raters: drawColumn(pairs) } : { [role]: drawColumn(values) });
      const pickOptional = (option) => (random.uniform() < 0.3 ? option : {});
      const confidence = pick([0.01, 0.6, 0.95, 1 - 1e-12]);
      const { status, body } = await post('/v1/compare', {
        task,
        metrics,
        confidence,
        ...(task !== 'scores' &&
          task !== 'agreement' && { y_true: drawColumn(task === 'regression' ? values : [0, 1]) }),
        ...(task === 'ranking' && { query: drawColumn([0, 1, 2]), k: 2 }),
        ...(task === 'clustering' && { features: drawColumn(pick(QUANTITIES)) }),
        ...(random.uniform() < 0.25
          ? { ...drawModel(), between: drawColumn([0, 1, 2]) }
          : {
              models: Array.from({ length: pick([2, 3]) }, drawModel),
              ...pickOptional({ by: drawColumn([0, 1]) }),
              ...pickOptional({ fold: drawColumn([0, 1]) }),
              ...pickOptional({ ci: pick(['percentile', 'basic', 'bca']), n_resamples: 50 }),
            }),
        ...pickOptional({ group: drawColumn([0, 1, 2]) }),
        ...pickOptional({ count: drawColumn([0, 1, 3, 1e9]) }),
        ...pickOptional({ sample_weight: drawColumn([0, 1e-12, 1, 2.5]) }),
      });
      if (status !== 200) continue;
      successCount++;
      for (const row of [...body.comparisons, ...(body.slices ?? []), ...(body.fold_comparisons ?? [])])
        expectConsistentInterval(row, confidence);
      for (const row of body.omnibus) expect(row.p_value === null).toBe(row.reason !== null);
    }
    expect(successCount).toBeGreaterThan(ROUNDS / 4);
  },
);
