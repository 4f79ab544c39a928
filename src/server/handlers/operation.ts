import { runInArenaAsync } from '../../core/resources/arena.ts';
import { type Limits, limits } from '../../core/resources/limits.ts';
import { MemoryBudget } from '../../core/resources/memory-budget.ts';
import { runOperation } from '../../operations/runtime/call.ts';
import type { AnyOperation, RequestContext } from '../../operations/runtime/operation.ts';
import { validateCsvTable } from '../../report/render.ts';
import { withResponseCapacity } from '../admission/response-body.ts';
import { readRequest } from '../body/read-request.ts';
import type { HttpContext } from '../env.ts';
import { getRequestEntries } from '../openapi/envelope.ts';
import { getResponseFormat, sendResult } from '../responses/content-negotiation.ts';
import type { SourceName } from '../runs/redaction/source-names.ts';
import { RUN_PATH } from '../runs/resources.ts';
import { RunRecorder } from '../runs/run-recorder.ts';
import { parseSaveOptions } from '../runs/save-options.ts';
import { version } from '../version.ts';
import { createRunStore } from './resource.ts';

type Parameters = Record<string, unknown>;

/** Keeps the prefix under which another Worker may have mounted this app. */
function buildRunUrl(c: HttpContext, operation: AnyOperation, experiment: string, id: string): string {
  const prefix = c.req.path.slice(0, -operation.path.length);
  const path = RUN_PATH.replace('{id}', id).replace('{name}', encodeURIComponent(experiment));
  return new URL(c.req.url).origin + prefix + path;
}

async function executeOperation(
  c: HttpContext,
  operation: AnyOperation,
  parameters: Parameters,
  context: RequestContext,
  files: SourceName[],
) {
  const saveOptions = parseSaveOptions(operation, parameters);
  if (!saveOptions) return runOperation(operation, parameters, context);
  const recorder = new RunRecorder(
    operation,
    saveOptions,
    createRunStore(c),
    { version, release: c.env.RELEASE?.id },
    files,
  );
  const { answer, id, saved, cached } = await recorder.execute(parameters, context);
  const { experiment } = saveOptions;
  const url = buildRunUrl(c, operation, experiment, id);
  // A rendered report has no machine-readable field for the URL.
  if (saved) c.header('Holdout-Run', url);
  return { ...answer, run: { id, experiment, url, saved, cached } };
}

/** When a client resets its connection the runtime cancels the request, and runs no `finally`, unless it is kept alive. */
function keepAlive(c: HttpContext, pending: Promise<unknown>): void {
  try {
    c.executionCtx.waitUntil(pending.catch(() => {}));
  } catch {
    // Outside a Worker there is no execution context, and requests are not cancelled.
  }
}

export function createOperationHandler(operation: AnyOperation) {
  const entries = getRequestEntries(operation);
  async function handleRequest(c: HttpContext): Promise<Response> {
    const {
      parameters: allParameters,
      context,
      files,
      rethrow,
      close,
    } = await readRequest(c.req.raw, entries, c.get('team'));
    const { csv_table, ...parameters } = allParameters;
    try {
      validateCsvTable(csv_table, getResponseFormat(c));
      const compute = (limits: Limits) =>
        executeOperation(c, operation, parameters, { ...context, limits }, files).catch(rethrow);
      const result = await (operation.returnsRows
        ? withResponseCapacity(c.get('team'), compute)
        : compute(context.limits));
      const failed = parameters.fail === true && 'passed' in result && result.passed === false;
      return sendResult(
        c,
        result,
        { endpoint: operation, result, csvTable: csv_table as string | undefined },
        failed ? 409 : 200,
      );
    } finally {
      close();
    }
  }
  return async (c: HttpContext): Promise<Response> => {
    // Not returned from the arena scope, which would retain every array for a result that it cannot inspect.
    let response!: Response;
    const pending = runInArenaAsync(async () => {
      response = await handleRequest(c);
    }, new MemoryBudget(limits.memoryBytes.max));
    keepAlive(c, pending);
    await pending;
    return response;
  };
}
