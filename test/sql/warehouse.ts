// Loads tables into each engine, and runs requests through /v1/sql.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Papa from 'papaparse';
import { afterAll, beforeAll } from 'vitest';
import { resolveInterpreter } from '../../scripts/lib/interpreters.ts';
import { dialectNames } from '../../src/sql/dialects.ts';
import { post, postOk } from '../support/api.ts';
import { engines } from './engines.ts';

/** ENGINES=spark or ENGINES=trino runs the same tests on a local Spark or Trino. */
export const ENGINES = (process.env.ENGINES ?? 'duckdb,postgres').split(',');

/** Each of `tables` is `{types, columns}`. Returns a function that runs a query and returns CSV. */
export function useEngine(dialect, tables) {
  const directory = mkdtempSync(join(tmpdir(), 'holdout-sql-'));
  let engine = null;
  beforeAll(async () => {
    engine = await engines[dialect](directory);
    for (const [i, [name, { types, columns }]] of Object.entries(tables).entries()) {
      const fields = Object.keys(types);
      const data = columns[fields[0]].map((_, row) => fields.map((field) => columns[field][row]));
      writeFileSync(join(directory, `${i}.csv`), Papa.unparse({ fields, data }, { newline: '\n' }));
      await engine.load(name, types, join(directory, `${i}.csv`));
    }
  });
  afterAll(async () => {
    await engine?.stop();
    rmSync(directory, { recursive: true, force: true });
  });
  return (sql) => engine.query(sql);
}

/** Returns a function that compiles a request with /v1/sql, runs the query, and posts the aggregate rows. */
export function useWarehouse(dialect, tables) {
  const runQuery = useEngine(dialect, tables);
  return async (request) => {
    const { sql, path, parameters } = await postOk('/v1/sql', { ...request, dialect });
    const form = new FormData();
    for (const [name, value] of Object.entries(parameters))
      form.set(name, typeof value === 'string' ? value : JSON.stringify(value));
    const csv = await runQuery(sql);
    form.set('data', new Blob([csv]), 'cells.csv');
    return { ...(await post(path, form)), cells: csv.split('\n').length - 2 };
  };
}

const PARSE = `
import json, sys, sqlglot
from sqlglot import exp
# In the engines' documentation, but unknown to sqlglot.
documented = {"PG_TYPEOF", "AS_DATE", "AS_TIMESTAMP_LTZ", "AS_TIMESTAMP_NTZ", "AS_TIMESTAMP_TZ", "TO_VARIANT", "EPOCH_US", "WITH_TIMEZONE"}
trees = [sqlglot.parse(sql, read=dialect) for dialect, sql in json.load(sys.stdin)]
print(json.dumps([dict(statements=len(each), unknown=[f.name for f in each[0].find_all(exp.Anonymous) if f.name not in documented], names=[i.name.lower() for i in each[0].find_all(exp.Identifier)]) for each in trees]))
`;

/**
 * Parses each request's query in every dialect with sqlglot, and returns its statement count, unknown functions and
 * identifiers.
 */
export async function parseInAllDialects(requests) {
  const queries = [];
  for (const request of requests) {
    for (const dialect of dialectNames) queries.push([dialect, (await postOk('/v1/sql', { ...request, dialect })).sql]);
  }
  return JSON.parse(
    execFileSync(resolveInterpreter('python'), ['-c', PARSE], {
      input: JSON.stringify(queries),
      encoding: 'utf8',
      maxBuffer: 1e8,
      stdio: 'pipe',
    }),
  );
}
