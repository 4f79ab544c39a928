import { expect } from 'vitest';
import { post } from '../../support/api.ts';

/** Zero is outside the interval exactly when the p-value is below alpha, and a null has its reason. */
export function expectConsistentInterval(row, confidence = 0.95) {
  const { p_value, lower, upper, reason } = row;
  const description = JSON.stringify(row);
  if (p_value === null || lower === null || upper === null) expect(reason, description).not.toBeNull();
  else expect(lower > 0 || upper < 0, description).toBe(p_value < 1 - confidence);
}

export function expectMirrored(forward, backward) {
  const matchNegated = (value) => (value === null ? null : expect.closeTo(-value, 7));
  expect(backward, JSON.stringify(forward)).toMatchObject({
    diff: matchNegated(forward.diff),
    lower: matchNegated(forward.upper),
    upper: matchNegated(forward.lower),
    p_value: forward.p_value === null ? null : expect.closeTo(forward.p_value, 5),
    test: forward.test,
    verdict: { better: 'worse', worse: 'better' }[forward.verdict] ?? forward.verdict,
  });
}

export async function expectParameterError(path, body, code, parameter, status = 422) {
  const response = await post(path, body);
  expect([response.status, response.body.code, response.body.errors?.[0]?.parameter]).toEqual([
    status,
    code,
    parameter,
  ]);
}
