import { createValidationError } from '../core/problem.ts';

export interface Gate {
  min?: number;
  max?: number;
  on: (typeof gateSubjects)[number];
  slices?: (typeof sliceRules)[number];
}

/** What must lie within the bounds: the whole interval, the estimate, or any part of the interval. */
export const gateSubjects = ['interval', 'value', 'overlap'] as const;

export const sliceRules = ['none_fails', 'all', 'ignore'] as const;

export const gateStatuses = ['pass', 'fail', 'inconclusive'] as const;

export function validateGates(gates: readonly Gate[], fail: boolean): void {
  if (fail && gates.length === 0) {
    throw createValidationError(
      'gates_required',
      '`fail` acts on `gates`, and there are none. Add one, such as {"metric": "f1", "min": 0.8}.',
      {
        parameter: 'fail',
      },
    );
  }
  gates.forEach(({ min, max }, i) => {
    const location = { parameter: `gates[${i}]` };
    if (min === undefined && max === undefined)
      throw createValidationError('invalid_gate', 'A gate needs `min`, `max` or both.', location);
    if (min !== undefined && max !== undefined && min > max) {
      throw createValidationError(
        'invalid_gate',
        'Nothing can pass a gate whose `min` is above its `max`. Swap them.',
        location,
      );
    }
  });
}

/** A value that meets its bound exactly must not miss it by rounding. */
const BOUND_TOLERANCE = 1e-13;

/** Passes when the gated interval or value is entirely within the bounds, and fails when it is entirely outside. */
function decideGateStatus(
  { min = Number.NEGATIVE_INFINITY, max = Number.POSITIVE_INFINITY, on }: Gate,
  { value, lower, upper }: { value: number | null; lower: number | null; upper: number | null },
): (typeof gateStatuses)[number] {
  const low = (on === 'value' ? value : lower) ?? Number.NEGATIVE_INFINITY;
  const high = (on === 'value' ? value : upper) ?? Number.POSITIVE_INFINITY;
  const [minimum, maximum] = [min - BOUND_TOLERANCE * Math.abs(min), max + BOUND_TOLERANCE * Math.abs(max)];
  if (low >= minimum && high <= maximum) return 'pass';
  if (high < minimum || low > maximum) return 'fail';
  // Without an interval, a value outside the bounds cannot be attributed to sampling error.
  const isUnbounded = lower === null && upper === null && !(value !== null && value >= minimum && value <= maximum);
  return on === 'overlap' && !isUnbounded ? 'pass' : 'inconclusive';
}

/** A gate as a row of a result. */
export const evaluateGate = (gate: Gate, estimate: Parameters<typeof decideGateStatus>[1]) => ({
  min: gate.min ?? null,
  max: gate.max ?? null,
  on: gate.on,
  status: decideGateStatus(gate, estimate),
});

type GatedEstimate = { lower: number | null; upper: number | null } & (
  | { value: number | null }
  | { diff: number | null }
);

/** The estimates that gates are evaluated on. Each function returns the result rows for one gate. */
export interface GateInputs<Kind extends Gate, Row extends GatedEstimate> {
  confidence: number;
  overall(gate: Kind, index: number): Row[];
  /** Absent without `by`. Each row has `slice`, and an interval at this level that is not otherwise corrected. */
  slices?: { count: number; rows(gate: Kind, confidence: number, index: number): Row[] };
}

/**
 * The `gates` and `passed` of a result. A slice fails a gate only if its whole interval is outside the bounds, with
 * Bonferroni's correction for the number of slices, so that neither many slices nor small ones fail it by chance. Where
 * `all` must pass, no correction is due: each has to show on its own that it does (an intersection-union test).
 */
export function evaluateGates<Kind extends Gate, Row extends GatedEstimate>(
  gates: readonly Kind[],
  { confidence, overall, slices }: GateInputs<Kind, Row>,
) {
  if (gates.length === 0) return {};
  const evaluateRows = (gate: Gate, rows: Row[]) =>
    rows.map((row) => ({ ...row, ...evaluateGate(gate, { ...row, value: 'diff' in row ? row.diff : row.value }) }));
  const rows = gates.flatMap((gate, i) => {
    const overallOutcome = evaluateRows(gate, overall(gate, i));
    if (gate.slices === 'all' && !slices) {
      throw createValidationError('invalid_gate', 'A gate on all slices needs `by` to make them.', {
        parameter: `gates[${i}].slices`,
      });
    }
    if (!slices || gate.slices === 'ignore') return overallOutcome;
    if (gate.slices === 'all') return [...overallOutcome, ...evaluateRows(gate, slices.rows(gate, confidence, i))];
    const corrected = slices.rows(gate, 1 - (1 - confidence) / slices.count, i);
    return [
      ...overallOutcome,
      ...evaluateRows({ ...gate, on: 'interval' }, corrected).filter(({ status }) => status === 'fail'),
    ];
  });
  return { gates: rows, passed: rows.every(({ status }) => status === 'pass') };
}
