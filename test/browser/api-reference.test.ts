import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { Hono } from 'hono';
import { expect, onTestFinished, test } from 'vitest';
import { operations } from '../../src/operations/index.ts';
import { createApp } from '../../src/server/app.ts';
import { useServer } from '../support/server.ts';
import { DESKTOP, findAccessibilityViolations, measureOverflow, PHONE, useBrowser } from './support.ts';

const server = useServer();
const KEY = 'a-long-enough-key-for-the-tests';
const serverWithKeys = useServer({ apiKeys: `team:${KEY}` });
const openPage = useBrowser();

/** Executes an operation by keyboard and returns the response text. */
async function executeOperation(page, summary) {
  await page.getByRole('button', { name: summary }).first().press('Enter');
  // Swagger UI shows the button a moment before it fills in the example.
  await page.locator('textarea.body-param__text', { hasText: '"' }).waitFor();
  await page.getByRole('button', { name: 'Execute' }).press('Enter');
  return page.locator('.live-responses-table').textContent();
}

test.for([
  ['a desktop', DESKTOP],
  ['a phone', { ...PHONE, colorScheme: 'dark' }],
])('the reference lists every operation and runs one, on %s', async ([, options]) => {
  const page = await openPage(`${server.url}/docs`, options);
  expect(await executeOperation(page, 'Metrics with intervals')).toMatch(/200.*"roc_auc"/s);
  expect(await page.locator('.opblock-post').count()).toBe(operations.length);
  expect(await measureOverflow(page)).toBe(0);
});

test.for(['light', 'dark'])(
  "the saved-run examples work with the playground's key, with sufficient contrast in the %s theme",
  async (colorScheme) => {
    const page = await openPage(serverWithKeys.url, { ...DESKTOP, colorScheme });
    await page.getByLabel('API key').fill(KEY);
    await page.getByRole('link', { name: 'API reference' }).click();
    for (const id of ['listRuns', 'getRun']) {
      const block = page.locator(`#operations-experiments-${id}`);
      await block.getByRole('button').first().press('Enter');
      // As with a request body, the button appears before the examples are filled in.
      await block.locator('input[value=docs-example]').waitFor();
      await block.getByRole('button', { name: 'Execute' }).press('Enter');
      expect(await block.locator('.live-responses-table .response .response-col_status').textContent()).toBe('200');
    }
    expect(
      (await findAccessibilityViolations(page)).filter((violation) => violation.startsWith('color-contrast')),
    ).toEqual([]);
  },
);

test.for(['/', '/docs'])('%s allows no inline or external scripts', async (path) => {
  const policy = (await server.get(path)).headers.get('content-security-policy');
  expect(policy).toContain("default-src 'none'; script-src 'self';");
  expect(policy).not.toMatch(/unsafe|https?:|\*/);
});

test('both pages work where another app mounts this one', async () => {
  const app = new Hono().route(
    '/tools/holdout',
    createApp(operations, () => {}),
  );
  const host = createServer(async (request, response) => {
    const { method, headers, url } = request;
    const body = method === 'POST' ? await buffer(request) : undefined;
    const appResponse = await app.request(
      `http://${headers.host}${url}`,
      { method, headers, body },
      { OPEN_TO_LOCALHOST: 'true' },
    );
    response.writeHead(appResponse.status, Object.fromEntries(appResponse.headers)).end(await appResponse.bytes());
  });
  await new Promise((resolve) => host.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void host.close());

  const page = await openPage(`http://127.0.0.1:${host.address().port}/tools/holdout`);
  await page.getByRole('button', { name: 'Checkout test' }).click();
  expect(await page.frameLocator('iframe').locator('article').textContent()).toContain('Ship one_page');
  await page.getByRole('link', { name: 'API reference' }).click();
  expect(await executeOperation(page, 'Size an A/B test')).toMatch(/200.*"n_per_variant"/s);
  await page.getByRole('link', { name: 'Playground' }).click();
  await page.getByRole('button', { name: 'Run', exact: true }).waitFor();
});
