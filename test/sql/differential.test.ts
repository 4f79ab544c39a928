// Dirty tables give the same result or error from the row reader, from DuckDB on the command line, and from each
// warehouse. SEED varies the tables and the corrupted rows.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Papa from 'papaparse';
import { afterAll, describe, expect, test } from 'vitest';
import { post } from '../support/api.ts';
import { isPreAggregated, runCommand } from './command.ts';
import { createCases } from './dirty-tables.ts';
import { listErrorsOverBound } from './estimates.ts';
import { ENGINES, useWarehouse } from './warehouse.ts';

const cases = createCases(Number(process.env.SEED ?? 24)).map((testCase, index) => ({ ...testCase, index }));
const directory = mkdtempSync(join(tmpdir(), 'holdout-differential-'));
afterAll(() => rmSync(directory, { recursive: true }));

function runCaseInCli({ path, parameters, tables }, routeFlag) {
  const request = join(directory, 'request.json');
  writeFileSync(request, JSON.stringify(parameters));
  const fileFlags = Object.entries(tables).flatMap(([name, rows]) => {
    writeFileSync(join(directory, `${name}.csv`), Papa.unparse(rows as object[], { newline: '\n' }));
    return [`--${name}`, join(directory, `${name}.csv`)];
  });
  return runCommand([...path.split('/').slice(2), '--request', request, ...fileFlags, routeFlag]);
}

const rowResults = new Map();
const getRowResult = (testCase) =>
  rowResults.getOrInsertComputed(testCase, () => runCaseInCli(testCase, '--no-reduce'));

/** Everything that must be equal, rather than close. */
const pickExactFields = ({
  code,
  verdict,
  passed,
  n,
  n_dropped,
  classes,
  variants,
  left_out,
  results = [],
  slices = [],
}) => ({
  ...{ code, verdict, passed, n, n_dropped, classes, variants, left_out },
  results: results.map(({ column, aspect, test, drifted, n_current, metric, significant }) => [
    column,
    aspect,
    test,
    drifted,
    n_current,
    metric,
    significant,
  ]),
  slices: slices.map(({ slice, metric, n }) => [slice, metric, n]),
});

function expectSameResult(actual, expected) {
  expect(pickExactFields(actual), actual.detail ?? expected.detail).toEqual(pickExactFields(expected));
  expect(listErrorsOverBound(actual, expected)).toEqual([]);
  for (const [index, { test, statistic, n_current }] of (expected.results ?? []).entries()) {
    // A twentieth of the KS test's critical distance.
    if (test === 'ks')
      expect(Math.abs(actual.results[index].statistic - statistic)).toBeLessThan(0.068 * Math.sqrt(2 / n_current));
  }
}

test.each(cases)('on the command line: $name', async (testCase) => {
  const expected = await getRowResult(testCase);
  const actual = await runCaseInCli(testCase, '--reduce');
  expectSameResult(actual, expected);
  if (testCase.code || /no dirt|spaces|True|floats|epoch/.test(testCase.name))
    expect(expected.code, expected.detail).toBe(testCase.code);
  if (testCase.isCommon && !expected.code) expect(isPreAggregated(actual)).toBe(true);
});

const getTableName = ({ index }, parameter) => `${parameter}_${index}`;

function toTextTable(rows) {
  const names = Object.keys(rows[0]);
  return {
    types: Object.fromEntries(names.map((name) => [name, 'text'])),
    columns: Object.fromEntries(names.map((name) => [name, rows.map((row) => row[name])])),
  };
}

describe.each(ENGINES)('on %s', (dialect) => {
  const tables = cases.flatMap((testCase) =>
    Object.entries(testCase.tables).map(([parameter, rows]) => [getTableName(testCase, parameter), toTextTable(rows)]),
  );
  const postViaSql = useWarehouse(dialect, Object.fromEntries(tables));

  test.each(cases)('$name', async (testCase) => {
    const table = Object.fromEntries(Object.keys(testCase.tables).map((name) => [name, getTableName(testCase, name)]));
    const request = { path: testCase.path, table, parameters: { ...testCase.parameters, ...testCase.declaration } };
    const { body } = await (testCase.code ? post('/v1/sql', { ...request, dialect }) : postViaSql(request));
    if (testCase.isCommon || body.code !== 'not_reducible') expectSameResult(body, await getRowResult(testCase));
  });
});
