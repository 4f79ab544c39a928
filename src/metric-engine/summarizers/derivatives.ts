import { isReason } from '../../core/reason.ts';
import type { ValueOrReason } from '../metric.ts';

const RELATIVE_STEP = 1e-5;

/** The derivative of `evaluate` at 0, by a central difference with a step relative to `scale`. */
export function differentiateNumerically(evaluate: (offset: number) => ValueOrReason, scale: number): number {
  const step = RELATIVE_STEP * Math.abs(scale);
  if (step === 0) return 0;
  const [above, below] = [evaluate(step), evaluate(-step)];
  return isReason(above) || isReason(below) ? 0 : (above - below) / (2 * step);
}

/** The partial derivatives of a metric with respect to the named statistics of its summary. */
export function computeGradient<Key extends string, Summary extends Record<Key, number>>(
  summary: Summary,
  keys: readonly Key[],
  value: (summary: Summary) => ValueOrReason,
): Record<Key, number> {
  const differentiateKey = (key: Key) =>
    differentiateNumerically((offset) => value({ ...summary, [key]: summary[key] + offset }), summary[key] || 1);
  return Object.fromEntries(keys.map((key) => [key, differentiateKey(key)])) as Record<Key, number>;
}
