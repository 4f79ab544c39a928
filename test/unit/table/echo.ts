// An endpoint that returns the columns that it read, to test parsing without any statistics.
import * as v from 'valibot';
import { limits } from '../../../src/core/resources/limits.ts';
import { defineOperation } from '../../../src/operations/runtime/operation.ts';
import { formatEntries } from '../../../src/operations/runtime/parameters/format-options.ts';
import * as schema from '../../../src/schema/primitives.ts';
import { RequestTables } from '../../../src/table/request-tables.ts';
import { createClient } from '../../support/api.ts';

/** Opens the table in a file, without HTTP. */
export function openTestTable(content, name = 'table', settings = {}) {
  const file = { name, content: typeof content === 'string' ? new TextEncoder().encode(content) : content };
  return new RequestTables(new Map([['data', [file]]]), { valueFormat: {}, ...settings }, limits).openSingle(
    'data',
    undefined,
  );
}

export function listColumnValues(column) {
  if (column.kind === 'list') {
    const items = listColumnValues(column.items);
    return Array.from(column.starts.subarray(1), (end, row) => items.slice(column.starts[row], end));
  }
  if (column.kind === 'number') return Array.from(column.values, (value) => (Number.isNaN(value) ? null : value));
  const name = (code) => (column.kind === 'id' ? column.text(code) : column.levels[code]);
  return Array.from(column.codes, (code) => (code < 0 ? null : name(code)));
}

const kinds = ['number', 'label', 'id', 'time', 'mixed', 'auto'];

const echo = defineOperation({
  path: '/v1/echo',
  summary: 'Echo',
  description: 'Each parameter lists the columns to read as that kind. Missing values are kept.',
  parameters: {
    data: schema.data,
    scan: v.optional(v.boolean()),
    ...formatEntries,
    ...Object.fromEntries(kinds.map((kind) => [`${kind}s`, v.optional(v.array(v.string()), [])])),
  },
  result: { columns: v.record(v.string(), v.array(v.unknown())) },
  example: {},
  async run(parameters, context) {
    const table = await context.table();
    const all = kinds.flatMap((kind) =>
      parameters[`${kind}s`].map((source) => ({ parameter: `${kind}s`, source, kind, keepMissing: true })),
    );
    const values = all.map(() => []);
    const appendChunk = ({ columns }) => {
      for (const [i, column] of columns.all.entries()) values[i].push(listColumnValues(column));
    };
    if (parameters.scan) await table.scan({ all }, appendChunk);
    else appendChunk(await table.read({ all }, { missing: 'error' }));
    return { columns: Object.fromEntries(all.map(({ source }, i) => [source, values[i].flat()])) };
  },
});

const client = createClient({ operations: [echo] });

/** Returns the parsed columns on a 200, and the problem details otherwise. */
export async function readViaEcho(query, body, type = 'text/csv', headers = {}) {
  const typed = body instanceof FormData ? headers : { 'content-type': type, ...headers };
  const response = await client.post(`/v1/echo?${query}`, body, typed);
  return response.status === 200 ? response.body.columns : response.body;
}
