// Runs each playground job in a phone viewport and checks the result against the API.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { useServer } from '../support/server.ts';
import {
  checkOption,
  clickButton,
  downloadJsonResult,
  formatLines,
  getErrorText,
  getField,
  getGroupControl,
  runJob,
  startJob,
  uploadData,
  uploadFiles,
} from './form.ts';
import { findAccessibilityViolations, measureOverflow, PHONE, useBrowser } from './support.ts';

const server = useServer();
const openPage = useBrowser();

async function openJob(job) {
  const page = await openPage(server.url, PHONE);
  await startJob(page, job);
  return page;
}

/** Runs the job, checks for overflow and accessibility violations, and returns the result. */
async function runAndCheckPage(page) {
  await runJob(page);
  expect([await measureOverflow(page), await findAccessibilityViolations(page)]).toEqual([0, []]);
  return downloadJsonResult(page);
}

/** A deterministic pseudo-random number in (0, 1). */
const computeNoise = (i, salt = 0) => ((i * 7919 + salt * 104_729 + ((i * i) % 613) * 31) % 1009) / 1010 + 0.0005;

test('an A/B test with a covariate, a guardrail, a 90/10 split and blanks that mean zero', async () => {
  const row = (i) => {
    const isNew = i % 10 === 0;
    const spend = i % 7 === 0 ? '' : 10 * computeNoise(i) + computeNoise(i, 1) + (isNew ? 2 : 0);
    return `${isNew ? 'new' : 'control'},${spend},${10 * computeNoise(i)},${100 + 10 * computeNoise(i * 3, 2) + (isNew ? 20 : 0)}`;
  };
  const page = await openJob('A/B test');
  await uploadData(page, `variant,spend,before,seconds\n${formatLines(3000, row)}`);
  for (const name of ['spend', 'seconds']) await checkOption(page, 'measured', name);
  await getGroupControl(page, 'Planned split, such as 90 and 10', 'control').fill('90');
  await getGroupControl(page, 'Planned split, such as 90 and 10', 'new').fill('10');
  await getGroupControl(page, 'spend', 'before').check();
  await getGroupControl(page, 'spend', 'Blank cells').selectOption('zero');
  await getGroupControl(page, 'seconds', 'Which is better').selectOption('lower');
  await getGroupControl(page, 'seconds', 'Guardrail').fill('2%');
  const result = await runAndCheckPage(page);
  const csv = `variant,spend,before,seconds\n${formatLines(3000, row)}`;
  const query = new URLSearchParams({
    expected_split: '{"control":90,"new":10}',
    metrics: JSON.stringify([
      { column: 'spend', covariate: 'before', missing: 'zero' },
      { column: 'seconds', better: 'lower', guardrail: 0.02 },
    ]),
  });
  const direct = await server.post(`/v1/ab/analyze?${query}`, csv, { 'content-type': 'text/csv' });
  expect(result).toEqual(direct.body);
  expect(result.verdict).not.toBe('ship');
});

test('totals give the same result from the form and from a file', async () => {
  const page = await openJob('A/B from totals');
  for (const [group, successes] of [
    ['Variant 1', '1000'],
    ['Variant 2', '1150'],
  ]) {
    await getGroupControl(page, group, 'Units').fill('10000');
    await getGroupControl(page, group, 'Successes').fill(successes);
  }
  const typed = await runAndCheckPage(page);
  expect([typed.verdict, typed.results[0].lift]).toEqual(['ship', expect.closeTo(0.15)]);
  await startJob(page, 'A/B test');
  await uploadData(page, 'variant,visitors,orders\ncontrol,10000,1000\nB,10000,1150\n');
  expect((await runAndCheckPage(page)).results[0].p_value).toBe(typed.results[0].p_value);
});

test('the sample size plan matches the API', async () => {
  const page = await openJob('Size a test');
  await getField(page, 'baseline').fill('0.1');
  await getField(page, 'relative_mde').fill('0.1');
  expect(await runAndCheckPage(page)).toEqual(
    (await server.post('/v1/ab/plan', { baseline: 0.1, relative_mde: 0.1 })).body,
  );
});

test('exposures are joined with events', async () => {
  const page = await openJob('A/B from events');
  await uploadFiles(page, 'exposures', {
    'exposures.csv': `user_id,variant,time\n${formatLines(400, (i) => `u${i},${i % 2 ? 'new' : 'control'},2026-03-01`)}`,
  });
  // Every unit has a view; half of the new variant and a quarter of the control have a purchase.
  const event = (i) => `u${i},view,2026-03-02${i % 4 === 1 || i % 8 === 0 ? `\nu${i},purchase,2026-03-03` : ''}`;
  await uploadFiles(page, 'events', { 'events.csv': `user_id,event,time\n${formatLines(400, event)}` });
  await getGroupControl(page, 'Metric 1', 'Is').fill('purchase');
  expect((await runAndCheckPage(page)).results[0]).toMatchObject({ metric: 'purchase', lift: expect.closeTo(1) });
});

const PETS = ['cat', 'dog', 'fox'];
/** Class probabilities with at least `minProbability` on the true class. */
const createProbabilities = (i, minProbability) =>
  PETS.map((_, k) =>
    k === i % 3 ? minProbability + computeNoise(i) / 5 : (1 - minProbability - computeNoise(i) / 5) / 2,
  );

test('each probability column has an editable class', async () => {
  const page = await openJob('Evaluate');
  await uploadData(
    page,
    `label,first,second,third\n${formatLines(90, (i) => [PETS[i % 3], ...createProbabilities(i, 0.6).toReversed()])}`,
  );
  await clickButton(page, 'Run');
  await page.getByText('Fill this in.').waitFor();
  for (const [column, pet] of [
    ['first', 'fox'],
    ['second', 'dog'],
    ['third', 'cat'],
  ])
    await getGroupControl(page, 'The class of each column', column).fill(pet);
  expect((await runAndCheckPage(page)).metrics.accuracy.value).toBe(1);
  await uploadData(
    page,
    `label,p_fox,p_cat,p_dog\n${formatLines(90, (i) => [PETS[(i + 2) % 3], ...createProbabilities(i, 0.6)])}`,
    'named.csv',
  );
  expect(await getGroupControl(page, 'The class that each header names', 'p_fox').inputValue()).toBe('fox');
  expect((await runAndCheckPage(page)).metrics.accuracy.value).toBe(1);
});

test('two models of three classes are compared, on the metric that the user chooses', async () => {
  const header = ['label', ...['old', 'new'].flatMap((model) => PETS.map((pet) => `${model}_${pet}`))];
  const page = await openJob('Compare');
  await uploadData(
    page,
    `${header}\n${formatLines(90, (i) => [PETS[i % 3], ...createProbabilities(i, 0.4), ...createProbabilities(i, 0.7)])}`,
  );
  await getField(page, 'primary').selectOption('log_loss');
  expect(await runAndCheckPage(page)).toMatchObject({
    primary: 'log_loss',
    baseline: 'old',
    summary: expect.stringMatching(/new is better/),
  });
});

test('models in a long table are compared and checked against a gate', async () => {
  const row = (i) =>
    `${i >> 1},${i % 2 ? 'new' : 'old'},${(i >> 1) + 0.5},${(i >> 1) + (i % 2 ? 1 : 3) + computeNoise(i)}`;
  const page = await openJob('Compare');
  await uploadData(page, `id,model,y_true,y_pred\n${formatLines(80, row)}`);
  await page.getByText('More options').click();
  await clickButton(page, 'Add a gate');
  await getGroupControl(page, 'Gate 1', 'Metric').selectOption('mae');
  await getGroupControl(page, 'Gate 1', 'At most').fill('-3');
  expect(await runAndCheckPage(page)).toMatchObject({
    task: 'regression',
    baseline: 'old',
    passed: false,
    gates: [{ max: -3 }],
  });
});

test('a large sorted file shows all its classes, which may be numbers', async () => {
  const getClass = (i) => (i < 100 ? 0 : i < 39_900 ? 1 : 2);
  const row = (i) => [1 + getClass(i), ...createProbabilities(getClass(i), 0.6 + computeNoise(i) / 9)];
  const page = await openJob('Evaluate');
  await uploadData(page, `label,p1,p2,p3\n${formatLines(40_000, row)}`);
  expect(await runAndCheckPage(page)).toMatchObject({
    n: 40_000,
    classes: [1, 2, 3],
    metrics: { accuracy: { value: 1 } },
  });
});

test('a prediction that is set to none is not used', async () => {
  const page = await openJob('Evaluate');
  await uploadData(
    page,
    `y_true,y_pred,y_score\n${formatLines(40, (i) => `${i % 2},${+(i % 4 < 2)},${0.2 + 0.6 * (i % 2)}`)}`,
  );
  await getField(page, 'y_pred').selectOption({ label: '(none)' });
  expect((await runAndCheckPage(page)).metrics.accuracy.value).toBe(1);
  await getField(page, 'y_score').getByLabel('y_score').uncheck();
  await clickButton(page, 'Run');
  expect(await getErrorText(page, 'field-y_pred')).toBe('Choose a column for Prediction or Score.');
});

test('id columns are not preselected as features, and a learner accepts a grid', async () => {
  const page = await openJob('Cross-validate');
  await uploadData(
    page,
    `RowNo,CustomerId,age,target\n${formatLines(60, (i) => `${i},${(i * 37) % 61},${20 + (i % 13)},${+(i < 30)}`)}`,
  );
  expect(
    await getField(page, 'features')
      .locator(':checked')
      .evaluateAll((all) => all.map(({ value }) => value)),
  ).toEqual(['age']);
  await getField(page, 'primary').selectOption('f1');
  await checkOption(page, 'learners', 'knn');
  await page.getByText('More options').click();
  await getGroupControl(page, 'knn', 'n_neighbors').fill('3, 7');
  const { selection, summary } = await runAndCheckPage(page);
  expect([selection.metric, summary.length]).toEqual(['f1', 2]);
});

test.for([
  ['promptfoo.json', 'results.results', 'comparisons'],
  ['inspect.json', 'samples', 'metrics'],
])('the eval log %s is read', async ([name, records, table]) => {
  const page = await openJob('Eval log');
  await uploadData(page, readFileSync(`examples/evals/${name}`), name);
  await clickButton(page, `Use ${records}`);
  await getField(page, 'score').waitFor();
  await page.getByText(/^\d+ columns/).waitFor();
  if (name === 'inspect.json') await getField(page, 'repeats').selectOption('yes');
  expect(await runAndCheckPage(page)).toHaveProperty(table);
});

test('a run is scored by its judgments, and a second is compared with it', async () => {
  const page = await openJob('Retrieval');
  const formatRun = (first, second) => formatLines(30, (i) => `q${i} Q0 ${first} 1 2.5 x\nq${i} Q0 ${second} 2 1.5 x`);
  await uploadFiles(page, 'qrels', { 'qrels.txt': formatLines(30, (i) => `q${i} 0 good 1`) });
  await uploadFiles(page, 'run', { 'bm25.txt': formatRun('bad', 'good') });
  expect((await runAndCheckPage(page)).metrics.mrr.value).toBe(0.5);
  await uploadFiles(page, 'run', { 'bm25.txt': formatRun('bad', 'good'), 'dense.txt': formatRun('good', 'bad') });
  expect((await runAndCheckPage(page)).comparisons).toContainEqual(
    expect.objectContaining({ model: 'dense', metric: 'mrr', diff: 0.5 }),
  );
});

test('the encoding of the first file can be set before the second is uploaded', async () => {
  const page = await openJob('Drift');
  await uploadFiles(page, 'reference', { 'mars.csv': Buffer.from('réel\n1\n2\n', 'latin1') });
  await clickButton(page, 'Use windows-1252');
  await page.getByText('1 column').waitFor();
  expect(await page.locator('#request .error:not(:empty)').count()).toBe(0);
});

test('drift is found between two files', async () => {
  const page = await openJob('Drift');
  const table = (shift) =>
    `steady,moved\n${formatLines(500, (i) => `${computeNoise(i)},${computeNoise(i, 1) + shift}`)}`;
  await uploadFiles(page, 'reference', { 'march.csv': table(0) });
  await uploadFiles(page, 'current', { 'april.csv': table(0.5) });
  const { results } = await runAndCheckPage(page);
  expect(results.filter(({ drifted }) => drifted).map(({ column }) => column)).toEqual(['moved']);
});

test.for([
  ['agreement', 'ann,bob', (i) => `${i % 3},${i % 9 ? i % 3 : 1}`, { raters: ['ann', 'bob'] }],
  ['clustering', 'label,cluster', (i) => `${i % 3},${i % 4}`],
  ['forecast', 'date,actual,forecast', (i) => `${2000 + i}-01-01,${i + computeNoise(i)},${i}`],
  ['multilabel', 'y_true,y_pred', (i) => `"[""a"",""${PETS[i % 3]}""]","[""${PETS[i % 2]}""]"`],
  ['ranking', 'query,relevance,score', (i) => `q${i >> 2},${i % 2},${computeNoise(i)}`],
  ['regression', 'actual,predicted', (i) => `${i + computeNoise(i)},${i}`],
  ['scores', 'id,correct', (i) => `${i},${i % 3 > 0}`],
  ['survival', 'duration,event,risk', (i) => `${i + 1},${+(i % 4 > 0)},${computeNoise(i)}`],
])('the form runs the task %s', async ([task, header, row, checkedOptions = {}]) => {
  const page = await openJob('Evaluate');
  await uploadData(page, `${header}\n${formatLines(40, row)}`);
  await getField(page, 'task').selectOption(task);
  for (const [key, names] of Object.entries(checkedOptions))
    for (const name of names) await checkOption(page, key, name);
  expect(await runAndCheckPage(page)).toMatchObject({ task, n: 40 });
});
