import { expect, test } from 'vitest';
import { post } from '../support/api.ts';
import { gallery, UNSAFE_NAMES } from '../unit/report/gallery.ts';
import { DESKTOP, findAccessibilityViolations, measureOverflow, PHONE, useBrowser } from './support.ts';

const openPage = useBrowser();
const fetchHtmlReport = async ([path, request]) => (await post(path, request, { accept: 'text/html' })).body;

/** Returns the pairs of chart labels that overlap. */
const findOverlappingLabels = (page) =>
  page.evaluate(() =>
    [...document.querySelectorAll('figure')].flatMap((figure) => {
      const labels = [...figure.querySelectorAll('text')].map((text) => [
        text.textContent,
        text.getBoundingClientRect(),
      ]);
      const isOverlapping = (a, b) =>
        Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
        Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 4;
      return labels.flatMap(([name, box], i) =>
        labels.slice(i + 1).flatMap(([other, otherBox]) => (isOverlapping(box, otherBox) ? `${name} | ${other}` : [])),
      );
    }),
  );

test.for(Object.entries(gallery))('%s fits a desktop and a phone, light and dark', async ([, request]) => {
  const report = await fetchHtmlReport(request);
  for (const options of [DESKTOP, { ...PHONE, colorScheme: 'dark' }]) {
    const page = await openPage(undefined, options);
    await page.setContent(report);
    expect([
      await measureOverflow(page),
      await findOverlappingLabels(page),
      await findAccessibilityViolations(page),
    ]).toEqual([0, [], []]);
  }
});

test.for(['ab readout', 'compare', 'cross-validate'])('no table of %s hides a column on a desktop', async (name) => {
  const page = await openPage();
  await page.setContent((await fetchHtmlReport(gallery[name])).replaceAll('<details>', '<details open>'));
  const hidden = await page.$$eval('.ho-scroll', (boxes) =>
    boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.ariaLabel),
  );
  expect(hidden).toEqual([]);
});

test('labels with markup are rendered as text', async () => {
  const page = await openPage();
  await page.setContent(await fetchHtmlReport(gallery['hostile labels']));
  expect(await page.locator('.ho-name').allTextContents()).toEqual(expect.arrayContaining(UNSAFE_NAMES.slice(0, 4)));
  expect(await page.locator('img, script').count()).toBe(0);
});

test("a report does not affect a notebook's styles, and follows its theme", async () => {
  const page = await openPage();
  await page.setContent(`<body data-jp-theme-light="true"><h1>Notes</h1><p>Text</p><table><tr><th>a<td>1</table>
    <svg><text>t</text><circle/></svg><details><summary>s</summary></details><dl><dt>d<dd>e</dl><output></output>`);
  const getHostStyles = () =>
    page.$$eval('html, body, body > :not(output), body > :not(output) *', (elements) =>
      elements.map((element) => {
        const style = getComputedStyle(element);
        const isLayoutProperty = (name) => /height|size|origin/.test(name) && name !== 'font-size';
        return [...style]
          .filter((name) => !isLayoutProperty(name))
          .map((name) => `${name}: ${style.getPropertyValue(name)}`);
      }),
    );
  const before = await getHostStyles();
  await page.$eval(
    'output',
    (cell, report) => Object.assign(cell, { innerHTML: report }),
    await fetchHtmlReport(gallery.compare),
  );
  expect(await getHostStyles()).toEqual(before);

  const getBackgroundColor = () => page.$eval('article', (article) => getComputedStyle(article).backgroundColor);
  expect(await getBackgroundColor()).toBe('rgb(255, 255, 255)');
  await page.$eval('body', (body) => body.setAttribute('data-jp-theme-light', 'false'));
  expect(await getBackgroundColor()).toBe('rgb(20, 23, 28)');
});
