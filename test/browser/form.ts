// Helpers that operate the playground through its user interface.
import { readFileSync } from 'node:fs';

export const clickButton = (page, name) => page.getByRole('button', { name, exact: true }).click();
export const getField = (page, key) => page.locator(`#field-${key}`);
/** Returns the control with `label` in the fieldset named `group`. */
export const getGroupControl = (page, group, label) =>
  page.getByRole('group', { name: group, exact: true }).getByLabel(label, { exact: true });
export const checkOption = (page, key, name) => getField(page, key).getByLabel(name, { exact: true }).check();
export const getReport = (page, selector = '#report') =>
  page.frameLocator(`${selector}:not(.stale) iframe`).locator('article');
export const getErrorText = (page, id) => page.locator(`#${id}-error:not(:empty)`).textContent();
export const getFocusedId = (page) => page.evaluate(() => document.activeElement.id);
export const formatLines = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join('\n');
export const SCORES_CSV = `y_true,y_score\n${formatLines(40, (i) => `${i % 2},${(i % 2) * 0.3 + i / 60}`)}\n`;

export async function startJob(page, name) {
  await page.getByRole('button', { name: 'Wines' }).waitFor();
  await page.getByRole('radio', { name, exact: true }).check();
}

/** Sets `files` (contents by name) on a file input, and waits for the column preview or an error. */
export async function uploadFiles(page, key, files) {
  const list = Object.entries(files).map(([name, contents]) => ({ name, mimeType: '', buffer: Buffer.from(contents) }));
  await getField(page, key).setInputFiles(list);
  const dropZone = page.locator(`.drop[data-key=${key}]`);
  await dropZone.getByText(list[0].name).waitFor();
  await dropZone
    .getByText(/\d+ column/)
    .or(page.locator('#request .error:not(:empty)'))
    .waitFor();
}

export const uploadData = (page, contents, name = 'table.csv') => uploadFiles(page, 'data', { [name]: contents });

/** Runs the job and returns the text of its report. Throws the error message if the request is rejected. */
export async function runJob(page) {
  await clickButton(page, 'Run');
  return waitForReport(page);
}

export async function waitForReport(page) {
  const errors = page.locator('#request .error:not(:empty)');
  await page.getByText('Done', { exact: true }).or(errors).first().waitFor();
  if (await errors.count()) throw new Error((await errors.allTextContents()).join('\n'));
  return getReport(page).textContent();
}

export async function downloadResult(page, format) {
  const [file] = await Promise.all([page.waitForEvent('download'), clickButton(page, `Save ${format}`)]);
  return { name: file.suggestedFilename(), text: readFileSync(await file.path(), 'utf8') };
}

export const downloadJsonResult = async (page) => JSON.parse((await downloadResult(page, 'JSON')).text);
