import { createValidationError } from './problem.ts';

/** Throws `unused_parameter` if any of `names` is set. `condition` completes the message, as in "for this test". */
export function rejectUnusedParameters<Request extends object>(
  request: Request,
  names: readonly (keyof Request & string)[],
  condition: string,
) {
  const parameter = names.find((name) => request[name] !== undefined);
  if (parameter === undefined) return;
  throw createValidationError('unused_parameter', `\`${parameter}\` has no meaning ${condition}. Leave it out.`, {
    parameter,
  });
}
