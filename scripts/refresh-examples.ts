// Regenerates docs/report.png and the outputs of examples/project.ipynb from a live server.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { bundleWorker } from './lib/bundle.ts';
import { launchChromium } from './lib/chromium.ts';
import { resolveInterpreter } from './lib/interpreters.ts';
import { resolveFromRoot } from './lib/paths.ts';
import { serveBundle } from './lib/server.ts';

async function saveReportScreenshot(url: string): Promise<void> {
  const query = new URLSearchParams({
    task: 'classification',
    metrics: 'roc_auc,average_precision,accuracy,precision,recall',
    curves: 'true',
    gates: JSON.stringify([{ metric: 'roc_auc', min: 0.95 }]),
  });
  const response = await fetch(`${url}/v1/metrics?${query}`, {
    method: 'POST',
    headers: { 'Content-Type': 'text/csv', Accept: 'text/html' },
    body: readFileSync(resolveFromRoot('examples/breast-cancer.csv')),
  });
  if (!response.ok) throw new Error(await response.text());
  await using browser = await launchChromium();
  const page = await browser.newPage({ viewport: { width: 1000, height: 1200 } });
  await page.setContent(await response.text());
  // Crops below the first row of charts.
  const { y = 0, height = 0 } = (await page.locator('figure', { hasText: 'False positive rate' }).boundingBox()) ?? {};
  await page.screenshot({
    path: resolveFromRoot('docs/report.png'),
    clip: { x: 0, y: 0, width: 1000, height: y + height + 14 },
  });
}

async function executeNotebook(url: string): Promise<void> {
  const options = ['--to', 'notebook', '--execute', '--inplace', '--ExecutePreprocessor.record_timing=False'];
  await promisify(execFile)(
    resolveInterpreter('python'),
    ['-m', 'nbconvert', ...options, resolveFromRoot('examples/project.ipynb')],
    {
      env: {
        ...process.env,
        PYTHONPATH: resolveFromRoot('clients/python/src'),
        HOLDOUT_URL: url,
        no_proxy: '127.0.0.1',
      },
    },
  );
}

const server = await serveBundle(await bundleWorker());
try {
  await saveReportScreenshot(server.url);
  await executeNotebook(server.url);
} finally {
  await server.stop();
}
