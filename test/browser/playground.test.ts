import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import Papa from 'papaparse';
import { afterAll, describe, expect, test } from 'vitest';
import { resolveInterpreter } from '../../scripts/lib/interpreters.ts';
import { useServer } from '../support/server.ts';
import { UNSAFE_NAMES } from '../unit/report/gallery.ts';
import {
  checkOption,
  clickButton,
  downloadJsonResult,
  downloadResult,
  formatLines,
  getErrorText,
  getField,
  getFocusedId,
  getReport,
  runJob,
  SCORES_CSV,
  uploadData,
  waitForReport,
} from './form.ts';
import { DESKTOP, findAccessibilityViolations, measureOverflow, PHONE, useBrowser } from './support.ts';

const KEY = 'a-long-enough-key-for-the-tests';
const server = useServer();
const serverWithKeys = useServer({ apiKeys: `team:${KEY}` });
const openPage = useBrowser();
const directory = mkdtempSync(join(tmpdir(), 'holdout-playground-'));
afterAll(() => rmSync(directory, { recursive: true }));

test.for([
  ['Tumour scores', '0.9846'],
  ['Two models', 'y_score is better than y_score_bayes'],
  ['Wines', 'Best: '],
  ['Two prompts', 'than old'],
  ['Checkout test', 'Ship one_page'],
])('the example %s gives its report on a phone', async ([name, finding]) => {
  const page = await openPage(server.url, PHONE);
  await clickButton(page, name);
  expect(await getReport(page).textContent()).toContain(finding);
  // The iframe's Content Security Policy allows the report's styles, and the iframe resizes to fit the report.
  expect(await getReport(page).evaluate((article) => getComputedStyle(article).containerType)).toBe('inline-size');
  await expect.poll(() => getReport(page).evaluate((article) => article.offsetHeight <= innerHeight)).toBe(true);
  expect(await measureOverflow(page)).toBe(0);
});

test.for(['light', 'dark'])('the page has no accessibility violations in the %s theme', async (colorScheme) => {
  const page = await openPage(server.url, { ...DESKTOP, colorScheme });
  await clickButton(page, 'Tumour scores');
  await getReport(page).waitFor();
  await page.getByText('More options').click();
  expect(await findAccessibilityViolations(page)).toEqual([]);
});

test('a job can be done by keyboard alone', async () => {
  const page = await openPage(server.url);
  await page.getByRole('button', { name: 'Wines' }).waitFor();
  const tabToElement = async (selector) => {
    for (let presses = 0; !(await page.locator(`${selector}:focus`).count()); presses++) {
      expect(presses, selector).toBeLessThan(30);
      await page.keyboard.press('Tab');
    }
  };
  // Register early: Playwright does not wait until the browser has begun to intercept the dialog.
  const chooser = page.waitForEvent('filechooser');
  await tabToElement('#jobs input');
  for (let presses = 0; presses < 4; presses++) await page.keyboard.press('ArrowLeft');
  await tabToElement('#field-data');
  await page.keyboard.press('Space');
  await (await chooser).setFiles('examples/checkout.csv');
  await page.getByText('4 columns').waitFor();
  await tabToElement('[value=converted]');
  await page.keyboard.press('Space');
  await tabToElement('#field-by');
  await page.keyboard.type('dev');
  await tabToElement('#submit');
  await page.keyboard.press('Enter');
  expect(await getReport(page).textContent()).toMatch(/Ship one_page.*Segments/);
});

test('a dropped file may have a title, semicolons and another encoding', async () => {
  const page = await openPage(server.url);
  await page.getByRole('button', { name: 'Wines' }).waitFor();
  const bytes = [...Buffer.from('Export\n\nréel;prévu\n1,5;2,0\n2,5;2,0\n4,0;4,5\n', 'latin1')];
  const dataTransfer = await page.evaluateHandle((bytes) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([Uint8Array.from(bytes)], 'ventes.csv'));
    return transfer;
  }, bytes);
  await page.dispatchEvent('.drop', 'drop', { dataTransfer });
  expect(await getErrorText(page, 'field-charset')).toContain('Choose its encoding');
  await page.getByLabel('Encoding').selectOption('windows-1252');
  await getField(page, 'y_true').selectOption('réel');
  await getField(page, 'task').selectOption('regression');
  await getField(page, 'y_pred').selectOption('prévu');
  await clickButton(page, 'Run');
  await getReport(page).waitFor();
  expect(
    await getReport(page)
      .getByRole('img', { name: /^mae: 0\.50/ })
      .count(),
  ).toBe(1);
});

test('names with markup or shell syntax are escaped in the menus, the report and the generated code, which runs', async () => {
  const [truth, score, slice] = [UNSAFE_NAMES[0], `it's "$(exit 1)" \`x\`, 50% & \\n+#`, '["__proto__"]'];
  const rows = Array.from({ length: 54 }, (_, i) => [
    UNSAFE_NAMES[1 + (i % 2)],
    (i % 7) / 7,
    UNSAFE_NAMES[i % UNSAFE_NAMES.length],
  ]);
  const [name, csv] = [`<b>it's $HOME.csv`, Papa.unparse([[truth, score, slice], ...rows])];
  const page = await openPage(serverWithKeys.url, { ...DESKTOP, permissions: ['clipboard-read', 'clipboard-write'] });
  await page.getByLabel('API key').fill(KEY);
  await uploadData(page, csv, name);
  await getField(page, 'y_true').selectOption(truth);
  await getField(page, 'y_score').getByRole('checkbox').nth(1).check();
  await getField(page, 'pos_label').fill(UNSAFE_NAMES[1]);
  await getField(page, 'by').selectOption(slice);
  await clickButton(page, 'Run');
  expect(await getReport(page).textContent()).toContain(UNSAFE_NAMES[1]);
  expect(await page.locator('main img, main script, .drop b *').count()).toBe(0);

  const saved = await downloadJsonResult(page);
  expect(saved).toMatchObject({ n: 54, pos_label: UNSAFE_NAMES[1] });
  writeFileSync(join(directory, name), csv);
  const programs = {
    curl: ['bash', '-c'],
    Python: [resolveInterpreter('python'), '-c'],
    JavaScript: [process.execPath, '-e'],
  };
  for (const [language, [program, flag]] of Object.entries(programs)) {
    await page.getByRole('radio', { name: language }).check();
    await clickButton(page, 'Copy');
    await page.getByText('Copied').waitFor();
    const code = await page.evaluate(() => navigator.clipboard.readText());
    expect(code).not.toContain(KEY);
    const env = { ...process.env, HOLDOUT_KEY: KEY, no_proxy: '127.0.0.1' };
    const { stdout } = await promisify(execFile)(program, [flag, code], { cwd: directory, env });
    expect(JSON.parse(stdout), language).toEqual(saved);
  }
});

describe('an error is shown at its field', () => {
  test('when a column is not selected, or has an invalid value', async () => {
    const page = await openPage(server.url);
    await uploadData(page, 'answer,y_score\n1,0.5\n0,high\n1,0.2\n');
    await clickButton(page, 'Run');
    expect([await getErrorText(page, 'field-y_true'), await getFocusedId(page)]).toEqual([
      'Choose a column.',
      'field-y_true',
    ]);
    await getField(page, 'y_true').selectOption('answer');
    await clickButton(page, 'Run');
    expect(await getErrorText(page, 'field-y_score')).toMatch(/^Line 3 of .*"high"/);
    expect(await page.locator('[aria-invalid]').count()).toBe(1);
  });

  test('when text labels need a positive class', async () => {
    const page = await openPage(server.url);
    await uploadData(page, 'y_true,y_pred,y_score\nspam,spam,0.9\nham,ham,0.2\nspam,ham,0.4\n');
    await clickButton(page, 'Run');
    expect(await getErrorText(page, 'field-pos_label')).toMatch(/which class.*Use ham/);
  });

  test('when `task` or `y_true` is wrong', async () => {
    const page = await openPage(server.url);
    await uploadData(page, `y_true,y_pred,shop\n${formatLines(30, (i) => `${i + 0.5},${i + 0.25},s${i % 3}`)}`);
    expect(await getField(page, 'task').inputValue()).toBe('regression');
    await getField(page, 'task').selectOption('classification');
    await clickButton(page, 'Run');
    expect(await getErrorText(page, 'field-task')).toContain('needs labels');
    await clickButton(page, 'Use regression');
    expect(await waitForReport(page)).toContain('0.2500');

    await uploadData(
      page,
      `shop,bought,y_score\n${formatLines(30, (i) => `s${i % 3},${i % 2},${i / 30}`)}`,
      'other.csv',
    );
    await getField(page, 'y_true').selectOption('shop');
    await clickButton(page, 'Run');
    expect([await getErrorText(page, 'field-y_true'), await getFocusedId(page)]).toEqual([
      expect.stringContaining('true labels?'),
      'field-y_true',
    ]);
  });

  test('when `y_true` is set to a column other than the default', async () => {
    const page = await openPage(server.url);
    await uploadData(
      page,
      `y_true,y_score,size\n${formatLines(30, (i) => `${i % 2},${i / 30},${i % 3 ? 'big' : 'small'}`)}`,
    );
    await getField(page, 'y_true').selectOption('size');
    await clickButton(page, 'Run');
    expect([await getErrorText(page, 'field-y_true'), await getFocusedId(page)]).toEqual([
      expect.stringContaining('Use y_true'),
      'field-y_true',
    ]);
  });

  test('when the field is in a collapsed section', async () => {
    const page = await openPage(server.url);
    await uploadData(page, SCORES_CSV);
    await page.getByText('More options').click();
    await getField(page, 'confidence').fill('95');
    await page.getByText('More options').click();
    await clickButton(page, 'Run');
    expect(await getErrorText(page, 'field-confidence')).toContain('95');
    expect(await getField(page, 'confidence').isVisible()).toBe(true);
  });

  test('when the error is far from the start of the file', async () => {
    const page = await openPage(server.url);
    await uploadData(page, `${SCORES_CSV}${formatLines(60_000, () => '1,0.5')}\n1,0,5\n`);
    await clickButton(page, 'Run');
    expect(await getErrorText(page, 'field-data')).toMatch(/^Line 60,042 (?!.*Row)/);
  });

  test('when the key is missing or wrong', async () => {
    const page = await openPage(serverWithKeys.url);
    await clickButton(page, 'Wines');
    expect([await getErrorText(page, 'key'), await getFocusedId(page)]).toEqual([
      expect.stringContaining('needs a key'),
      'key',
    ]);
    await page.keyboard.type('wrong');
    await clickButton(page, 'Run');
    expect(await getErrorText(page, 'key')).toContain('not valid for this server');
  });
});

test.for(['parquet', 'xlsx', 'csv.gz', 'jsonl'])('a .%s file gives its report', async (extension) => {
  const page = await openPage(server.url);
  await uploadData(page, readFileSync(`test/fixtures/tables/pandas.${extension}`), `scores.${extension}`);
  expect(await runJob(page)).toContain('roc_auc');
});

test('replacing the file keeps the form values and saves a run; a download has every table and saves no run', async () => {
  const formatWeekCsv = (shift) =>
    `won,p,shop\n${formatLines(40, (i) => `${i % 2},${(i % 2) * 0.3 + i / 80 + shift},s${i % 3}`)}`;
  const page = await openPage(server.url);
  await uploadData(page, formatWeekCsv(0), 'week-1.csv');
  await getField(page, 'y_true').selectOption('won');
  await checkOption(page, 'y_score', 'p');
  await getField(page, 'by').selectOption('shop');
  await getField(page, 'experiment').fill('weekly');
  await runJob(page);
  await uploadData(page, formatWeekCsv(0.1), 'week-2.csv');
  await runJob(page);
  expect((await server.get('/v1/experiments/weekly')).body.runs).toHaveLength(2);
  await page.getByRole('link', { name: 'Open this run of weekly' }).click();
  expect(await getReport(page, '#saved-report').textContent()).toMatch(/week-2\.csv.*won.*What the metrics are/s);

  await server.send('/v1/experiments/weekly', { method: 'DELETE' });
  await page.getByRole('link', { name: 'Playground' }).click();
  // The pane changes after the click, and until then "Save CSV" is the saved run's button.
  await page.getByRole('link', { name: 'Open this run of weekly' }).waitFor();
  const { name, text } = await downloadResult(page, 'CSV');
  expect([name, text]).toEqual([
    'week-2-metrics.csv',
    expect.stringMatching(/\nmetrics\nmetric,value.*\nslices\nslice,/s),
  ]);
  expect((await server.get('/v1/experiments/weekly')).status).toBe(404);
});

test('with many experiments, the runs and a deletion error are in the viewport; without the key, no data is shown', async () => {
  const request = { task: 'regression', y_true: [1, 2, 4], y_pred: [2, 2, 3] };
  for (let i = 10; i < 60; i++)
    await serverWithKeys.post(
      '/v1/metrics',
      { ...request, experiment: `many-${i}` },
      { authorization: `Bearer ${KEY}` },
    );
  const page = await openPage(`${serverWithKeys.url}/#experiments/many-45`, PHONE);
  await page.getByLabel('API key').fill(KEY);
  await page.keyboard.press('Enter');
  const isInView = (locator) =>
    locator.evaluate((node) => {
      const { x, y, height } = node.getBoundingClientRect();
      return node.contains(document.elementFromPoint(x + 5, y + height / 2));
    });
  expect(await isInView(page.locator('#listing ul ul a'))).toBe(true);
  await page.route('**/many-45', (route) => (route.request().method() === 'DELETE' ? route.abort() : route.continue()));
  await clickButton(page, 'Delete experiment');
  expect(await isInView(page.getByText('did not get through'))).toBe(true);
  await page.getByLabel('API key').fill('');
  await page.locator('#key-error:not(:empty)').waitFor();
  expect(await page.locator('#listing a, #saved-report *').count()).toBe(0);
  for (let i = 10; i < 60; i++)
    await serverWithKeys.send(`/v1/experiments/many-${i}`, {
      method: 'DELETE',
      headers: { authorization: `Bearer ${KEY}` },
    });
});

test('a long upload shows its progress, and can be cancelled', async () => {
  const page = await openPage(server.url);
  await uploadData(page, SCORES_CSV + formatLines(300_000, (i) => `${i % 2},0.${i}`));
  const network = await page.context().newCDPSession(page);
  const throttle = (uploadThroughput) =>
    network.send('Network.emulateNetworkConditions', {
      offline: false,
      latency: 0,
      downloadThroughput: -1,
      uploadThroughput,
    });
  await throttle(300_000);
  await clickButton(page, 'Run');
  await page.getByText(/Uploading, [1-9]\d?%/).waitFor();
  await clickButton(page, 'Cancel');
  await page.getByText('Cancelled').waitFor();
  await throttle(-1);
  await clickButton(page, 'Run');
  expect(await getReport(page).textContent()).toContain('300,040');
});

test('saved experiments can be browsed and deleted, and the key never appears in a URL', async () => {
  const experiment = '<img src=x onerror=alert(1)>/50% ?#';
  const page = await openPage(serverWithKeys.url);
  const urls = [];
  page.on('request', (request) => urls.push(request.url()));
  await page.getByLabel('API key').fill(KEY);
  await uploadData(page, SCORES_CSV);
  await page.getByText('More options').click();
  await getField(page, 'experiment').fill(experiment);
  for (const label of ['first', UNSAFE_NAMES[1]]) {
    await getField(page, 'label').fill(label);
    await getField(page, 'threshold').fill(label === 'first' ? '0.4' : '0.6');
    await clickButton(page, 'Run');
    await getReport(page).waitFor();
  }
  await page.reload();
  await page.getByRole('link', { name: 'Experiments' }).click();
  await page.getByRole('link', { name: experiment, exact: true }).click();
  expect(await getReport(page, '#saved-report').textContent()).toMatch(/History.*accuracy.*first/);
  expect(await findAccessibilityViolations(page)).toEqual([]);

  await page.getByRole('link', { name: UNSAFE_NAMES[1] }).click();
  await page.getByRole('button', { name: 'Delete run' }).waitFor();
  expect(await getReport(page, '#saved-report').textContent()).toMatch(/Confusion matrix.*threshold0\.6/);
  await page.getByRole('link', { name: experiment }).click();
  await clickButton(page, 'Delete experiment');
  await page.getByText('None yet').waitFor();
  expect(urls.filter((url) => url.includes(KEY))).toEqual([]);
});
