import { expect, test } from 'vitest';
import { measureRejectionRate, scenarios } from '../../scripts/simulations/diagnostics.ts';

test.each(scenarios)('$name', async (scenario) => {
  const rate = await measureRejectionRate(scenario, 60);
  if (scenario.expectedCode) expect(rate).toBeGreaterThan(0.95);
  else expect(rate).toBeLessThan(0.02);
});
