import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import { resolveFromRoot } from '../../scripts/lib/paths.ts';
import { formatFlag, getCommandWords, getParameterShapes } from '../../src/cli/command.ts';
import { executeCli } from '../../src/cli/main.ts';
import { limits } from '../../src/core/resources/limits.ts';
import { operations } from '../../src/operations/index.ts';
import { listRequestVariants } from '../../src/server/openapi/request-variants.ts';
import { postOk } from '../support/api.ts';

const directory = mkdtempSync(join(tmpdir(), 'holdout-cli-'));
afterAll(() => rmSync(directory, { recursive: true }));

function writeTemporaryFile(name, content) {
  writeFileSync(join(directory, name), content);
  return join(directory, name);
}
const runCommandLine = (line, ...more) => executeCli([...line.split(' '), ...more, '--quiet']);
async function runCommandLineAsJson(line, ...more) {
  const { stdout, stderr } = await runCommandLine(line, ...more, '--format', 'json');
  return JSON.parse(stdout || stderr);
}

const BIN = resolveFromRoot('scripts/holdout.js');
const CANCER = resolveFromRoot('examples/breast-cancer.csv');
const CLASSIFY = 'metrics --task classification';

test.for(operations.map((operation) => [getCommandWords(operation).join(' '), operation]))(
  '%s matches the API, from flags or a request file, and documents every flag',
  async ([expectedText, operation]) => {
    const { path, example } = operation;
    const response = await postOk(path, example);
    const formatValue = (value) => (typeof value === 'object' ? JSON.stringify(value) : value);
    expect(
      await runCommandLineAsJson(
        expectedText,
        ...Object.entries(example).map(([name, value]) => `${formatFlag(name)}=${formatValue(value)}`),
      ),
    ).toEqual(response);
    expect(
      await runCommandLineAsJson(
        expectedText,
        '--request',
        writeTemporaryFile('request.json', JSON.stringify(example)),
      ),
    ).toEqual(response);
    const { selector, variants = [] } = listRequestVariants(operation.parameters) ?? {};
    const selections = [[], ...variants.filter(({ value }) => value).map(({ value }) => [`--${selector}`, value])];
    const outcomes = await Promise.all(selections.map((flags) => runCommandLine(expectedText, ...flags, '--help')));
    const stdout = outcomes.map((outcome) => outcome.stdout).join('');
    const names = Object.keys(getParameterShapes(operation));
    expect(names.filter((name) => name !== 'data' && !stdout.includes(`\n  ${formatFlag(name)}`))).toEqual([]);
    expect(names.filter((name) => ['format', 'request', 'quiet', 'help'].includes(name))).toEqual([]);
  },
);

test.for([
  ['--pos-label 0 --score_label=1', { pos_label: 0 }],
  ['--threshold -0.5', { threshold: -0.5 }],
  ['--metrics f1 --metrics brier,mcc', { metrics: { f1: {}, brier: {}, mcc: {} } }],
  ['--curves', { curves: {} }],
  ['--curves True', { curves: {} }],
])('the flags %s before a file', async ([flags, expected]) => {
  expect(await runCommandLineAsJson(`${CLASSIFY} ${flags}`, CANCER)).toMatchObject({ n: 569, ...expected });
});

test('a boolean flag can be negated, and one with an optional value does not consume a file argument', async () => {
  expect((await runCommandLineAsJson('splits --n 6 --n-splits 2 --no-shuffle')).splits[0].test).toEqual([0, 1, 2]);
  expect((await runCommandLineAsJson('splits --stratify size', CANCER)).stratified).toBe(true);
  const study = 'cross-validate --task classification --y-true y_true --features y_score --models baseline --stratify';
  expect((await runCommandLineAsJson(study, CANCER)).stratified).toBe(true);
});

test('file arguments map to their parameters', async () => {
  const writeScoresFile = (name, right) =>
    writeTemporaryFile(name, `q,y_true,y_pred\n1,a,a\n2,b,${right}\n3,a,a\n4,b,b\n`);
  const compared = await runCommandLineAsJson(
    'compare --task classification --id q --metrics accuracy',
    writeScoresFile('old.csv', 'a'),
    writeScoresFile('new.csv', 'b'),
  );
  expect(compared.comparisons).toMatchObject([{ model: 'new', baseline: 'old', diff: 0.25 }]);
  const [few, more] = [
    writeTemporaryFile('few.csv', 'x\n1\n2\n'),
    writeTemporaryFile('more.csv.gz', gzipSync('x\n1\n2\n3\n')),
  ];
  for (const files of [
    [few, more],
    ['--current', more, '--reference', few],
  ])
    expect((await runCommandLineAsJson('checks drift', ...files)).results).toMatchObject([
      { n_reference: 2, n_current: 3 },
    ]);
  expect(
    (await runCommandLineAsJson('checks drift --reference y_score --current y_score_bayes', CANCER)).results[0]
      .n_current,
  ).toBe(569);
});

test('a failed gate exits with 1 only with --fail', async () => {
  const gate = (min) => `${CLASSIFY} --gates {"metric":"f1","min":${min}}`;
  const request = writeTemporaryFile('fail.json', '{"fail": true}');
  const cases = [
    [gate(0.99)],
    [gate(0.99), '--fail'],
    [gate(0.5), '--fail'],
    [gate(0.99), '--request', request],
    [gate(0.99), '--request', request, '--no-fail'],
  ];
  const statuses = [];
  for (const [line, ...more] of cases) statuses.push((await runCommandLine(line, ...more, CANCER)).status);
  expect(statuses).toEqual([0, 1, 0, 1, 0]);
});

test.for([
  ['metrcs', 'Did you mean `holdout metrics`?'],
  ['drift', 'holdout checks drift'],
  ['ab', 'ab analyze'],
  ['metrics --tsak x', 'Did you mean --task?'],
  ['metrics --task', '--task needs a value'],
  ['metrics --format pdf', 'text, json, csv, html'],
  [`${CLASSIFY} nowhere.csv`, 'nowhere.csv cannot be read: there is no such file'],
  [`${CLASSIFY} ${directory}`, 'it is a directory'],
  [`${CLASSIFY} --request ${CANCER}`, 'is not JSON'],
  [`${CLASSIFY} --y-true label ${CANCER}`, 'unknown_column: --y-true names the column "label"'],
  ['compare binomial table.csv', 'takes only flags'],
])('`%s` exits with 2', async ([line, expectedText]) => {
  const { status, stdout, stderr } = await runCommandLine(line);
  expect({ status, stdout, stderr }).toEqual({
    status: 2,
    stdout: undefined,
    stderr: expect.stringContaining(expectedText),
  });
});

test("each format matches the API's report", async () => {
  for (const [format, accept] of [
    ['text', 'text/plain'],
    ['csv', 'text/csv'],
    ['html', 'text/html'],
  ]) {
    const report = await postOk('/v1/metrics?task=classification', readFileSync(CANCER), {
      'content-type': 'text/csv',
      accept,
    });
    expect((await runCommandLine(CLASSIFY, CANCER, '--format', format)).stdout).toBe(report);
  }
});

test("piped input may exceed the server's row limit", () => {
  const n = limits.rows.max + 1;
  const args = [BIN, 'metrics', '-', '--task=regression', '--metrics=mae', '--format=json'];
  const result = JSON.parse(execFileSync(process.execPath, args, { input: `y_true,y_pred\n${'1,3\n'.repeat(n)}` }));
  expect([result.n, result.metrics.mae.value]).toEqual([n, 2]);
});

test('a long-running command prints progress', async () => {
  const child = spawn(process.execPath, [BIN, 'metrics', '-', '--task=regression']);
  child.stdin.write('y_true,y_pred\n1,2\n');
  expect(String(await once(child.stderr, 'data'))).toMatch(/^Read 0 MB, \d+ s\n/);
  child.stdin.end('3,5\n');
  expect((await once(child, 'exit'))[0]).toBe(0);
});
