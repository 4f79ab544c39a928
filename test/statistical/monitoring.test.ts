import { expect, test } from 'vitest';
import { estimateFlagRates, scenarios } from '../../scripts/simulations/monitoring.ts';

test('with flagged runs excluded from the baseline, false alarms are rare and a decline stays flagged', async () => {
  const { false_alarms, power, lasting } = await estimateFlagRates(scenarios[0], 1000, 1, [20]).then(
    ([rates]) => rates,
  );
  expect(false_alarms).toBeLessThan(0.055);
  expect(power).toBeGreaterThan(0.88);
  expect(lasting).toBeGreaterThan(0.88);
});
