import { limits } from '../../core/resources/limits.ts';
import type { AnyOperation, Output } from '../../operations/runtime/operation.ts';
import { TextField } from '../../operations/runtime/parameters/fields.ts';
import { validateParameters } from '../../operations/runtime/parameters/validate.ts';
import { getParameterLabel } from '../../report/parameter-labels.ts';
import { validateCsvTable } from '../../report/render.ts';
import { VERDICT_TABLES } from '../../report/report.ts';
import type { HttpContext } from '../env.ts';
import { getQueryEntries } from '../openapi/envelope.ts';
import { getResponseFormat, type ReportInput, sendResult } from '../responses/content-negotiation.ts';
import type { Resource } from '../runs/resources.ts';
import { runResult } from '../runs/schema.ts';
import { RunStore } from '../runs/storage/run-store.ts';

export const createRunStore = (c: HttpContext) => new RunStore(c.env.EXPERIMENTS, c.get('team'), c.get('changes'));

function parseQueryFields(c: HttpContext): Record<string, TextField> {
  const fields = Object.entries(c.req.queries()).map(([name, texts]) => [
    name,
    Object.assign(new TextField(), { texts }),
  ]);
  return Object.fromEntries(fields);
}

/** A CSV body cannot carry the cursor. */
function setNextPageLink(c: HttpContext, cursor: string): void {
  const url = new URL(c.req.url);
  url.searchParams.set('cursor', cursor);
  c.header('Link', `<${url}>; rel="next"`);
}

/** The verdict and charts need every required aggregate, and all the rows that determine the verdict. */
const canUseOperationView = ({ aggregates = [], result }: AnyOperation, omitted: string[]) =>
  !omitted.some((key) => aggregates.includes(key) && (VERDICT_TABLES.includes(key) || result[key].type !== 'optional'));

/** A saved run is shown as its operation would have shown it, or else as plain tables. */
function buildRunReportInput(run: Output<typeof runResult>, operations: readonly AnyOperation[]): ReportInput {
  const operation = operations.find(({ path }) => path === `/v1/${run.operation}`);
  const genericEndpoint = { summary: run.operation, result: {}, ...operation, path: '' };
  const endpoint = operation && canUseOperationView(operation, run.omitted) ? operation : genericEndpoint;
  const caption = [run.experiment, run.label, run.at ?? run.created_at].filter((part) => part !== null).join(', ');
  const omissionNote =
    run.omitted.length > 0
      ? `. Saved without single rows, ids, and rare or identifying labels: ${run.omitted.join(', ')}.`
      : '';
  return { endpoint, result: run.result, caption: caption + omissionNote, sources: listRunSources(run) };
}

function listRunSources({ files = [], columns = [] }: Output<typeof runResult>): ReportInput['sources'] {
  const byRole = Map.groupBy([...files, ...columns], ({ parameter }) =>
    getParameterLabel(parameter.replace(/.*\./, '')),
  );
  return Array.from(byRole, ([role, named]) => [role, named.map(({ name }) => name).join(', ')]);
}

export const createResourceHandler =
  (resource: Resource, operations: readonly AnyOperation[]) =>
  async (c: HttpContext): Promise<Response> => {
    const { csv_table, ...query } = validateParameters(getQueryEntries(resource), parseQueryFields(c), {
      hasColumn: () => false,
      limits,
    });
    validateCsvTable(csv_table, getResponseFormat(c));
    if (resource.method === 'delete') await c.env.MAKE_ROOM?.fetch('http://localhost/');
    const result = await resource.run(query, {
      store: createRunStore(c),
      path: c.req.param(),
      rendered: getResponseFormat(c) !== 'json',
    });
    if (typeof result.cursor === 'string') setNextPageLink(c, result.cursor);
    const isRun = resource.result === runResult;
    const reportInput = isRun
      ? buildRunReportInput(result as Output<typeof runResult>, operations)
      : { endpoint: resource, result };
    return sendResult(c, result, { ...reportInput, csvTable: csv_table as string | undefined });
  };
