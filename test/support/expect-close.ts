import { expect } from 'vitest';

/**
 * Matches each number in `expected` to a relative `tolerance`, so that tiny p-values are checked too, and other values
 * exactly.
 */
export function expectClose(actual, expected, tolerance = 1e-9, path = 'answer') {
  if (Number.isFinite(expected)) {
    expect(actual, path).toBeTypeOf('number');
    expect(Math.abs(actual - expected), `${path} is ${actual}, not ${expected}`).toBeLessThanOrEqual(
      tolerance * Math.abs(expected) + 1e-300,
    );
  } else if (typeof expected === 'object' && expected !== null) {
    if (Array.isArray(expected)) expect(actual, path).toHaveLength(expected.length);
    for (const key of Object.keys(expected)) expectClose(actual[key], expected[key], tolerance, `${path}.${key}`);
  } else expect(actual, path).toBe(expected);
}
