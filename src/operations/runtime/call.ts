// Runs an operation in the caller's own process: for the library and the command line.
import { collectNotes } from '../../core/context.ts';
import { isRecord } from '../../core/objects.ts';
import { createValidationError } from '../../core/problem.ts';
import { runInArenaAsync } from '../../core/resources/arena.ts';
import { unlimited } from '../../core/resources/limits.ts';
import type { AnyOperation, RequestContext } from './operation.ts';
import { getParameterEntries, openRequest, type RequestContents } from './request.ts';

/** An operation's result, with what it assumed and its warnings. */
export const runOperation = async (
  operation: AnyOperation,
  parameters: Record<string, unknown>,
  context: RequestContext,
) => ({
  ...(await operation.run(parameters, context)),
  ...collectNotes(context),
});

export const callOperation = (operation: AnyOperation, contents: RequestContents) =>
  runInArenaAsync(async () => {
    const { parameters, context, rethrow } = await openRequest(getParameterEntries(operation), contents, unlimited);
    return runOperation(operation, parameters, context).catch(rethrow);
  });

/** Equals a JSON round trip without serialising: drops undefined keys and normalises negative zero. */
function normalizeAsJson(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(normalizeAsJson);
  if (!isRecord(value)) return value === 0 ? 0 : (value ?? null);
  const defined = Object.entries(value).filter(([, item]) => item !== undefined);
  return Object.fromEntries(defined.map(([key, item]) => [key, normalizeAsJson(item)]));
}

/** The library's function for an operation. Its types are in schemas/library.ts. */
export function createLibraryFunction(operation: AnyOperation) {
  return async <Result>(input: unknown) => {
    if (!isRecord(input))
      throw createValidationError('invalid_parameter', 'Pass one object of parameters, with any table as `data`.');
    return normalizeAsJson(await callOperation(operation, { input })) as Result;
  };
}
