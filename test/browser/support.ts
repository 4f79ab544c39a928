import axe from 'axe-core';
import type { Browser } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { launchChromium } from '../../scripts/lib/chromium.ts';

export const PHONE = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };
export const DESKTOP = { viewport: { width: 1280, height: 800 } };

/**
 * Opens pages that fail their test on a script error, an alert, a Content Security Policy violation, or a cross-origin
 * request.
 */
export function useBrowser() {
  let browser: Browser;
  const contexts = [];
  const failures = [];
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterEach(async () => {
    await Promise.all(contexts.splice(0).map((context) => context.close()));
    expect(failures.splice(0)).toEqual([]);
  });
  afterAll(() => browser?.close());

  return async (url, options = DESKTOP) => {
    const context = await browser.newContext(options);
    contexts.push(context);
    const page = await context.newPage();
    page.setDefaultTimeout(30_000);
    page.on('pageerror', (error) => failures.push(String(error)));
    page.on('dialog', (dialog) => {
      if (dialog.type() !== 'confirm') failures.push(`A dialog: ${dialog.message()}`);
      dialog.accept();
    });
    page.on('console', (message) => /Content Security Policy/.test(message.text()) && failures.push(message.text()));
    page.on('request', (request) => {
      const isSameOrigin =
        /^(data|blob):/.test(request.url()) || (url && request.url().startsWith(new URL(url).origin));
      if (!isSameOrigin) failures.push(`A request to ${request.url()}`);
    });
    if (url) await page.goto(url);
    return page;
  };
}

/** Returns the WCAG A and AA violations that axe finds, such as low contrast or an unlabeled control. */
export async function findAccessibilityViolations(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() =>
    window.axe.run({
      runOnly: ['wcag2a', 'wcag2aa', 'wcag21aa'],
      iframes: false,
      preload: false,
      resultTypes: ['violations'],
    }),
  );
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`);
}

export const measureOverflow = (page) =>
  page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);
