import type { Code } from '../core/codes.ts';
import type { Problem } from '../core/problem.ts';

/** The kinds of input that diagnostics distinguish, with their names in the manual. */
export const INPUT_KINDS = {
  ab_rows: 'A/B rows',
  ab_events: 'A/B events',
  ab_summaries: 'A/B summaries',
  predictions: 'predictions',
  scores: 'scores',
  battles: 'battles',
  splits: 'splits',
  drift: 'drift',
} as const;

export type InputKind = keyof typeof INPUT_KINDS;

/** What the request declared. Each area extends it with the parameters that its checks read. */
export interface Specification {
  input: InputKind;
}

/** A test of whether the data contradicts the request. It sees only plain data, so every engine gets the same result. */
export interface Diagnostic<AreaSpecification extends Specification, AreaProfile> {
  code: Code<'invalid'>;
  appliesTo: readonly InputKind[];
  /** For docs/reference/diagnostics.md: the condition, then the parameter that resolves it. */
  description: string;
  /** Returns the error, whose first hint leads to the correct result, or undefined if the data passes. */
  check(specification: AreaSpecification, profile: AreaProfile): Problem | undefined;
}
