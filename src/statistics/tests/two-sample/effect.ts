import type { Bounds } from '../../intervals/interval-method.ts';

/** A test of a variant against an independent control. Both intervals invert the test, so all three agree. */
export interface Effect {
  test: string;
  pValue: number;
  /** The t or z that `pValue` is the tail of. */
  statistic: number;
  /** Bounds of variant minus control. */
  diff: Bounds;
  /** Bounds of the difference divided by the absolute control value. */
  lift: Bounds;
  /** The standard error of the difference, and its degrees of freedom. */
  se: number;
  df: number;
}
