import * as v from 'valibot';
import { defineOperation } from '../../../../src/operations/runtime/operation.ts';
import { column, data, defineOption, defineSetting, fail, number } from '../../../../src/schema/primitives.ts';
import { createClient } from '../../../support/api.ts';
import { EventuallyConsistentKv } from '../../../support/eventually-consistent-kv.ts';

export const SUM = '/v1/sum';

/** A client for small operations that count their executions, backed by an eventually consistent KV. */
export function createSumClient(env = { OPEN_TO_LOCALHOST: 'true' }) {
  const kv = new EventuallyConsistentKv();
  const counter = { computed: 0 };
  const sum = defineOperation({
    path: SUM,
    summary: 'Sum',
    description: 'Sums a column.',
    parameters: {
      data,
      x: defineSetting(column, 'x', 'Numbers.'),
      id: defineOption(column, 'Ids.'),
      scan: defineSetting(v.boolean(), false, 'Folds the rows.'),
      padding: defineSetting(number, 0, 'Bytes of filler.'),
      fail,
    },
    result: { value: v.number(), passed: v.boolean(), filler: v.string(), ids: v.optional(v.array(v.string())) },
    example: { x: [1] },
    aggregates: ['filler'],
    async run({ x, id, scan, padding }, context) {
      const table = await context.table();
      const weighted = table.has('weight');
      const roles = {
        x: { parameter: 'x', source: x, kind: 'number' },
        id: id && { parameter: 'id', source: id, kind: 'id' },
        weight: weighted ? { parameter: 'data', source: 'weight', kind: 'number' } : undefined,
      };
      let value = 0;
      let ids: string[] | undefined;
      const accumulate = ({ n, columns }) => {
        for (let row = 0; row < n; row++) value += columns.x.values[row] * (columns.weight?.values[row] ?? 1);
        if (id) ids = Array.from({ length: columns.id.size }, (_, code) => columns.id.text(code));
      };
      if (scan) await table.scan(roles, accumulate);
      else accumulate(await table.read(roles, { missing: 'error' }));
      counter.computed++;
      if (value < 0) context.warnings.add('few_units', 'The sum is negative.');
      return { value, passed: value >= 0, filler: 'x'.repeat(padding), ids };
    },
  });
  const operations = [sum, { ...sum, path: '/v1/checks/sum' }, { ...sum, path: '/v1/rows', returnsRows: true }];
  // One binding for each request, as the limit on operations is per request.
  const bindings = { ...env };
  const client = createClient({
    operations,
    env: () => ({ ...bindings, EXPERIMENTS: kv.createBinding() }),
    keepLogs: true,
  });
  const remove = (path, headers) => client.send(path, { method: 'DELETE', headers });
  const save = async (experiment, extra = {}, headers = {}) =>
    (await client.post(SUM, { x: [1, 2], experiment, ...extra }, headers)).body;
  return { ...client, remove, save, kv, counter, bindings };
}

/** A client for the real operations, backed by an eventually consistent KV. */
export function createStorageClient(options = {}) {
  const kv = new EventuallyConsistentKv();
  return {
    kv,
    ...createClient({
      env: () => ({ OPEN_TO_LOCALHOST: 'true', EXPERIMENTS: kv.createBinding() }),
      keepLogs: true,
      ...options,
    }),
  };
}

export const getExperimentPath = (experiment) => `/v1/experiments/${encodeURIComponent(experiment)}`;

/** Follows `cursor` to the end, and joins the pages' lists. */
export async function fetchAllPages(get, path, key) {
  const items = [];
  let cursor = null;
  do {
    const { status, body } = await get(cursor ? `${path}&cursor=${cursor}` : path);
    if (status !== 200) throw new Error(body.detail);
    items.push(...body[key]);
    cursor = body.cursor;
  } while (cursor);
  return items;
}

/** Inserts runs directly into KV, which is faster than saving them through requests. */
export function insertRuns(kv, experiment, count) {
  for (let i = 0; i < count; i++) {
    const metadata = {
      operation: 'sum',
      label: `${i}`,
      created_at: new Date(i).toISOString(),
      expires_at: null,
      bytes: 1,
    };
    const id = ((i * 2654435761) % 2 ** 32).toString(16).padStart(32, '0');
    kv.entries.set(`run//${experiment}/${id}`, { value: '', metadata });
  }
}
