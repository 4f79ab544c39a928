// Each error with choices can be resolved in the page, and no prefilled field resolves it silently.
import { expect, test } from 'vitest';
import { Random } from '../../src/math/random.ts';
import { useServer } from '../support/server.ts';
import {
  checkOption,
  clickButton,
  downloadJsonResult,
  formatLines,
  getField,
  getGroupControl,
  runJob,
  startJob,
  uploadData,
  uploadFiles,
  waitForReport,
} from './form.ts';
import { findAccessibilityViolations, measureOverflow, PHONE, useBrowser } from './support.ts';

const server = useServer();
const openPage = useBrowser();

async function startWithFile(job, csv) {
  const page = await openPage(server.url, PHONE);
  await startJob(page, job);
  if (csv) await uploadData(page, csv);
  return page;
}

/** Clicks the button for a choice, and returns the result of the run that it starts. */
async function selectChoice(page, button) {
  await page.getByRole('button', { name: button, exact: true }).waitFor();
  expect([await measureOverflow(page), await findAccessibilityViolations(page)]).toEqual([0, []]);
  await clickButton(page, button);
  await waitForReport(page);
  return downloadJsonResult(page);
}

/** 20% in the first variant, and 30% in the second. */
const formatRateRow = (variants) => (i) => `${variants[i % 2]},${+((i >> 1) % 10 < 2 + (i % 2))}`;

test('one click sets the direction of a metric with an unknown name', async () => {
  const page = await startWithFile('A/B test', `variant,Kündigung\n${formatLines(2000, formatRateRow('ab'))}`);
  await checkOption(page, 'measured', 'Kündigung');
  expect(await runJob(page)).toContain('Direction required');
  expect((await selectChoice(page, 'Lower is better')).verdict).toBe('do_not_ship');
  expect(await getGroupControl(page, 'Kündigung', 'Which is better').inputValue()).toBe('lower');
  expect(await page.getByRole('button', { name: 'Lower is better' }).count()).toBe(0);
});

test('one click sets the direction of the scores in an eval log', async () => {
  const page = await startWithFile('Eval log');
  const createLog = (offset) => `id,toxicity\n${formatLines(60, (i) => `${i},${offset + ((i * offset) % 7)}`)}`;
  await uploadFiles(page, 'data', { 'old.csv': createLog(1), 'new.csv': createLog(3) });
  await getField(page, 'score').selectOption('toxicity');
  await runJob(page);
  expect((await selectChoice(page, 'Lower is better')).comparisons[0].verdict).toBe('worse');
});

test('the page prompts for the control', async () => {
  const csv = `variant,converted\n${formatLines(2000, formatRateRow(['no discount', '10% off']))}`;
  const page = await startWithFile('A/B test', csv);
  await checkOption(page, 'measured', 'converted');
  await clickButton(page, 'Run');
  expect(await selectChoice(page, 'Use no discount')).toMatchObject({ control: 'no discount', winner: '10% off' });
});

test.for([
  [['Use login', 'Use unit'], 200],
  [['The rows are independent'], 600],
])('repeated units are resolved by %j', async ([buttons, unitCount]) => {
  const csv = `variant,login,revenue\n${formatLines(600, (i) => `${'AB'[i % 2]},k${i % 200},${(i * 37) % 11}.5`)}`;
  const page = await startWithFile('A/B test', csv);
  await checkOption(page, 'measured', 'revenue');
  await page.getByText('The first rows suggest login.').waitFor();
  expect(await getField(page, 'unit').inputValue()).toBe('');
  await clickButton(page, 'Run');
  for (const button of buttons.slice(0, -1)) await clickButton(page, button);
  const { n_control, n_variant } = (await selectChoice(page, buttons.at(-1))).results[0];
  expect(n_control + n_variant).toBe(unitCount);
});

test.for([
  ['Use foto', 100],
  ['The rows are independent', undefined],
])('repeated items are resolved by "%s"', async ([button, groupCount]) => {
  const csv = `foto,y_true,y_pred\n${formatLines(400, (i) => `f${i >> 2},${(i >> 2) % 2},${+(i % 7 < 3)}`)}`;
  const page = await startWithFile('Evaluate', csv);
  await clickButton(page, 'Run');
  await selectChoice(page, button);
  expect(await getField(page, 'group').inputValue()).toBe(groupCount ? 'foto' : '');
  expect(await getField(page, 'independent_rows').inputValue()).toBe(groupCount ? '' : 'yes');
});

test('daily totals are read as summaries after one click', async () => {
  const formatDay = (i) => `${'AB'[i % 2]},2026-03-0${1 + (i >> 1)},${1000 + 7 * i},${100 + 3 * i + 40 * (i % 2)}`;
  const page = await startWithFile('A/B test', `variant,date,Besucher,orders\n${formatLines(8, formatDay)}`);
  await checkOption(page, 'measured', 'orders');
  await clickButton(page, 'Run');
  await clickButton(page, 'Use Besucher as the units of summaries');
  expect([await getField(page, 'input').inputValue(), await getField(page, 'n').inputValue()]).toEqual([
    'summaries',
    'Besucher',
  ]);
});

test('the page prompts for `event_value`', async () => {
  const csv = `duration,status,risk\n${formatLines(60, (i) => `${i + 1},${i % 4 ? 2 : 1},${60 - i}`)}`;
  const page = await startWithFile('Evaluate', csv);
  await getField(page, 'task').selectOption('survival');
  await clickButton(page, 'Run');
  expect((await selectChoice(page, 'Use 2')).n_events).toBe(45);
});

test('the page prompts for `score_order` when scores are worse than chance', async () => {
  const csv = `duration,event,score\n${formatLines(80, (i) => `${i + 1},${+(i % 4 > 0)},${i + ((i * 7) % 11)}`)}`;
  const page = await startWithFile('Evaluate', csv);
  await getField(page, 'task').selectOption('survival');
  await clickButton(page, 'Run');
  const { metrics } = await selectChoice(page, 'Use ascending');
  expect(Object.values(metrics)[0].value).toBeGreaterThan(0.9);
});

test('exports with `id` before `user_id` are joined on the user, and refunds get no direction', async () => {
  const random = new Random(1);
  const users = Array.from({ length: 800 }, (_, i) => ({ id: `u${random.below(1e9)}`, isNew: i % 2 === 1 }));
  // Half of the new variant's users have a refund, and a quarter of the control's.
  const refunded = users.filter((_, i) => i % 4 === 1 || i % 8 === 0).toReversed();
  const page = await startWithFile('A/B from events');
  const formatExposure = (i) => `${i + 1},${users[i].id},${users[i].isNew ? 'new' : 'control'},2026-03-01`;
  await uploadFiles(page, 'exposures', {
    'exposures.csv': `id,user_id,variant,time\n${formatLines(800, formatExposure)}`,
  });
  const formatEvent = (i) => `${i + 1},${refunded[i].id},refund,10,2026-03-02`;
  await uploadFiles(page, 'events', {
    'events.csv': `id,user_id,event,revenue,time\n${formatLines(300, formatEvent)}`,
  });
  await getGroupControl(page, 'Metric 1', 'Is').fill('refund');
  await getGroupControl(page, 'Metric 1', 'Amount').selectOption('revenue');
  expect(await runJob(page)).toContain('Direction required');
  const { verdict, results } = await selectChoice(page, 'Lower is better');
  expect([verdict, results[0].lift]).toEqual(['do_not_ship', expect.closeTo(1)]);
});
