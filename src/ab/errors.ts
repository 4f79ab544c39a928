import { createInvalidParameterError, createValidationError } from '../core/problem.ts';

export function toAlpha(confidence: number): number {
  if (confidence > 0.5) return 1 - confidence;
  const detail = `\`confidence\` is ${confidence}, but a test needs more than 0.5. For alpha = 0.05, send 0.95.`;
  throw createInvalidParameterError('confidence', detail);
}

export function createOverflowError(parameter: string) {
  const detail = `A unit's sum of \`${parameter}\` is too large for a double. Rescale the values.`;
  return createValidationError('not_finite', detail, { parameter });
}
