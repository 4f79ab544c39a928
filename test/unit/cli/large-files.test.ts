import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { DuckDBInstance } from '@duckdb/node-api';
import { afterAll, expect, test, vi } from 'vitest';
import { resolveFromRoot } from '../../../scripts/lib/paths.ts';
import { isPreAggregated, runCommand } from '../../sql/command.ts';
import { listErrorsOverBound } from '../../sql/estimates.ts';

const directory = mkdtempSync(join(tmpdir(), 'holdout-large-'));
afterAll(() => rmSync(directory, { recursive: true }));

function writeLines(name, lines, encode = (text) => text) {
  const path = join(directory, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, encode(`${lines.join('\n')}\n`));
  return path;
}

async function writeParquet(name, query) {
  const instance = await DuckDBInstance.create();
  await (await instance.connect()).run(`COPY (${query}) TO '${join(directory, name)}'`);
  instance.closeSync();
  return join(directory, name);
}

const runCommandLine = (line, ...args) => runCommand([...line.split(' '), ...args]);

/** `outcome` is `cells` or `rows` for the input path that --reduce uses, or the expected error code. */
async function expectSameResult(outcome, line, ...args) {
  const [reduced, expected] = [
    await runCommandLine(line, ...args, '--reduce'),
    await runCommandLine(line, ...args, '--no-reduce'),
  ];
  expect(reduced.code ?? (isPreAggregated(reduced) ? 'cells' : 'rows'), reduced.detail).toBe(outcome);
  expect([reduced.code, reduced.n, reduced.n_dropped]).toEqual([expected.code, expected.n, expected.n_dropped]);
  expect(listErrorsOverBound(reduced, expected)).toEqual([]);
  return reduced;
}

const CANCER = resolveFromRoot('examples/breast-cancer.csv');
const [header, ...rows] = readFileSync(CANCER, 'utf8').trim().split('\n');
const CLASSIFY = 'metrics --task classification';
const REGRESS = 'metrics --task regression';
const createRows = (length, formatRow) => Array.from({ length }, (_, row) => formatRow(row));

test('a clean file gives the same result with and without --reduce', async () => {
  await expectSameResult('cells', CLASSIFY, CANCER);
  await expectSameResult('cells', CLASSIFY, writeLines('packed.csv.gz', [header, ...rows], gzipSync));
});

test('several files or a pattern are one table, reduced or not', async () => {
  const parts = [rows.slice(0, 200), rows.slice(200)].map((part, i) => writeLines(`part-${i}.csv`, [header, ...part]));
  const { metrics } = await runCommandLine(CLASSIFY, CANCER);
  await expectSameResult('cells', CLASSIFY, ...parts);
  expect((await runCommandLine(CLASSIFY, join(directory, 'part-*.csv'))).metrics).toEqual(metrics);
});

test("files with different layouts are stacked by name, by the row reader's rules", async () => {
  const first = writeLines('layout-0.csv', ['y_true,y_pred', '1,2', '3,3']);
  const second = writeLines('layout-1.csv', ['Exported on Monday', '', 'Y_pred;y_true', '5,5;1,5']);
  expect((await expectSameResult('rows', REGRESS, first, second)).metrics.max_error.value).toBe(4);
  const incomplete = writeLines('layout-2.csv', ['y_true,other', '1,2']);
  await expectSameResult('missing_values', REGRESS, first, incomplete);
});

test('a path is not interpreted as a glob or a Hive partition', async () => {
  writeLines('p1.csv', ['y_true,y_pred', '0,1', '1,0']);
  for (const name of ['p[1].csv', 'y_pred=1/p.csv']) {
    const path = writeLines(name, ['y_true,y_pred', '0,0', '1,1']);
    expect((await expectSameResult('cells', CLASSIFY, path)).metrics.accuracy.value).toBe(1);
  }
});

test('labels keep their spelling', async () => {
  const versions = writeLines('versions.csv', ['y_true,y_pred', '1.1,1.10', '1.10,1.10', '1.2,1.2', '1.1,1.1']);
  expect((await expectSameResult('cells', CLASSIFY, versions)).metrics.accuracy.value).toBe(0.75);
});

test.each([
  ['a fraction', ['1,3001.5,a'], 'cells'],
  ['spaces', [' 1 , 2 ,a'], 'cells'],
  ['a row of empty values', [',,', '', '1,2,a'], 'cells'],
  ['a quoted line break', ['1,2,"a\nb"'], 'cells'],
  ['a currency', ['$1,$2,a'], 'rows'],
  ['a repeated header', ['y_true,y_pred,note', '1,2,a'], 'rows'],
  ['another line ending', ['1,2,a\r', '1,2,a'], 'rows'],
  ['a word', ['1,oops,a'], 'not_a_number'],
  ['an underscore', ['1,1_0,a'], 'not_a_number'],
  ['an infinity', ['1,inf,a'], 'not_finite'],
  ['a missing mark', ['1,NA,a'], 'missing_values'],
  ['a short row', ['1,2'], 'ragged_row'],
  ['an unquoted delimiter', ['1,2,5,'], 'ragged_row'],
  ['a stray quote', ['1,2,"a', '1,2,a', '1,2,a"'], 'ambiguous_quotes'],
])('%s after the first rows', async (_, lines, outcome) => {
  const body = createRows(9000, (row) => `${row % 7},${row % 5},a`);
  await expectSameResult(outcome, REGRESS, writeLines('late.csv', ['y_true,y_pred,note', ...body, ...lines]));
});

test('invalid UTF-8 is rejected at any offset', async () => {
  const lines = ['y_true,y_pred,note', ...createRows(40_000, (row) => `${row % 7},${row % 5},a`), '1,2,caf\xe9'];
  await expectSameResult(
    'invalid_encoding',
    REGRESS,
    writeLines('latin.csv', lines, (text) => Buffer.from(text, 'latin1')),
  );
});

test('a title, decimal commas and duplicate names fall back to the row reader', async () => {
  await expectSameResult('rows', REGRESS, writeLines('title.csv', ['Model 3,', 'y_true,y_pred', '1,2', '2,2', '4,3']));
  await expectSameResult('rows', REGRESS, writeLines('comma.csv', ['y_true;y_pred', '1.234;2,5', '2.000;1,5']));
  const joined = writeLines('joined.csv', ['y_true,y_pred,y_pred', '1,1,0', '0,0,0']);
  await expectSameResult('ambiguous_column', CLASSIFY, joined);
  await expectSameResult('missing_parameter', CLASSIFY, writeLines('unnamed.csv', ['truth,guess', '1,1', '0,1']));
  await expectSameResult('unknown_column', `${CLASSIFY} --y-score risk`, CANCER);
});

test('Parquet types are interpreted as by the row reader', async () => {
  const path = await writeParquet(
    'types.parquet',
    `SELECT range % 3 = 0 AS y_true, (range % 97 / 97)::FLOAT AS y_score, (range % 5 / 4)::DECIMAL(5, 2) AS weight,
      DATE '2026-03-01' + (range % 2)::INT AS day, 9007199254740992 + range % 3 AS shop, [range] AS tags FROM range(3000)`,
  );
  await expectSameResult('cells', `${CLASSIFY} --sample-weight weight --by day --independent-rows`, path);
  await expectSameResult('cells', `${CLASSIFY} --by shop`, path);
  const nested = await writeParquet(
    'nested.parquet',
    'SELECT range AS y_true, {value: 2 * range} AS model FROM range(9)',
  );
  await expectSameResult('rows', `${REGRESS} --y-pred model.value`, nested);
});

test.each([
  ['few units', (row) => row % 40],
  ['appended exports', (row) => row % 20_000],
  ['an export that writes its ids as floats', (row) => (row < 20_000 ? row : `${row - 20_000}.0`)],
])('repeated units are found in any column: %s', async (_, getUnit) => {
  const lines = createRows(40_000, (row) => `${getUnit(row)},${row % 2 ? 'new' : 'control'},${(row * 7919) % 101}`);
  const path = writeLines('units.csv', ['Kundennummer,variant,revenue', ...lines]);
  await expectSameResult('unit_required', 'ab analyze --metrics revenue', path);
  await expectSameResult('cells', 'ab analyze --metrics revenue --independent-rows', path);
});

test('unique ids and category columns are accepted', async () => {
  const lines = createRows(
    40_000,
    (row) => `${row},${row % 3001},${row % 7},${row % 2 ? 'new' : 'control'},${row % 101}`,
  );
  await expectSameResult(
    'cells',
    'ab analyze --metrics revenue',
    writeLines('clean.csv', ['user,zip,plan,variant,revenue', ...lines]),
  );
});

test('grades reach the score decoder, and an id must not repeat', async () => {
  const lines = createRows(300, (row) => `${row},${['pass', 'FAIL', 'P'][row % 3]}`);
  await expectSameResult('cells', 'metrics --task scores', writeLines('grades.csv', ['id,score', ...lines]));
  await expectSameResult(
    'duplicate_ids',
    'metrics --task scores',
    writeLines('twice.csv', ['id,score', ...lines, '7.0,pass']),
  );
});

test('an irreducible request is rejected with --reduce, and is otherwise read as rows', async () => {
  const parts = [0, 1].map((i) => writeLines(`clusters-${i}.csv`, ['y_true,y_pred', 'a,x', 'b,y']));
  expect((await runCommandLine('metrics --task clustering --reduce', ...parts)).code).toBe('not_reducible');
  expect((await runCommandLine('metrics --task clustering', ...parts)).n).toBe(4);
});

test('drift infers text and numeric columns from the values', async () => {
  const [before, after] = [0, 1].map((late) =>
    writeLines(`side-${late}.csv`, [
      'plan,age',
      ...rows.map((_, i) => `${i % 3 ? 'free' : 'pro'},${(i % 40) + 30 * late}`),
    ]),
  );
  const { results } = await expectSameResult('cells', 'checks drift --columns plan,age', before, after);
  expect(results).toMatchObject([{ drifted: false }, { drifted: true }]);
});

test('the error names an unusable temporary directory', async () => {
  vi.stubEnv('TMPDIR', join(directory, 'absent'));
  const { detail } = await runCommandLine(`${CLASSIFY} --reduce`, CANCER).finally(vi.unstubAllEnvs);
  expect(detail).toMatch(/absent is not usable \(ENOENT\). Set TMPDIR/);
});
