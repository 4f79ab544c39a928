// Installs the package outside the checkout as a user would. The git URL has the last commit.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { convertV4MiniflareOptions, Miniflare } from 'miniflare';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { resolveFromRoot } from '../../scripts/lib/paths.ts';
import { createPostInit } from '../support/api.ts';
import { startCommand } from '../support/command.ts';
import { useServer } from '../support/server.ts';

const temporaryDirectory = mkdtempSync(join(tmpdir(), 'holdout-package-'));
afterAll(() => rmSync(temporaryDirectory, { recursive: true }));

const outsideNpm = Object.entries(process.env).filter(([name]) => !/^npm_(?!config_)|^npm_config_.*prefix/i.test(name));
const env = Object.fromEntries(outsideNpm);
const runProgram = (command, args, cwd) => execFileSync(command, args, { cwd, env, encoding: 'utf8' });

const sources = {
  'a packed file'() {
    runProgram('npm', ['pack', '--silent', '--pack-destination', temporaryDirectory], resolveFromRoot());
    return join(
      temporaryDirectory,
      readdirSync(temporaryDirectory).find((file) => file.endsWith('.tgz')),
    );
  },
  'a git URL': () => `git+${pathToFileURL(resolveFromRoot())}`,
};

const request = { task: 'regression', y_true: [1, 2, 3], y_pred: [1, 2, 6], metrics: ['mae'], experiment: 'e' };
const authorizedInit = createPostInit(request, { authorization: 'Bearer key' });
const checkout = useServer();

describe.for(Object.keys(sources))('installed from %s', (source) => {
  const project = join(temporaryDirectory, source.replaceAll(' ', '-'));
  const runTool = (path, args) =>
    runProgram(process.execPath, [resolveFromRoot(`node_modules/${path}`), ...args], project);

  beforeAll(() => {
    mkdirSync(project);
    writeFileSync(join(project, 'package.json'), '{"private": true, "type": "module"}');
    runProgram('npm', ['install', '--no-audit', '--no-fund', '--loglevel=error', sources[source]()], project);
  });

  test('npx holdout prints its help', () => {
    expect(runProgram('npx', ['--no', '--', 'holdout', '--help'], project)).toMatch(/--port.*DATA_DIR.*API_KEYS/s);
  });

  test('npx holdout reads a file, and its exit status is that of the gate', () => {
    const args = [
      '--no',
      '--',
      'holdout',
      'metrics',
      resolveFromRoot('examples/breast-cancer.csv'),
      '--task',
      'classification',
    ];
    expect(JSON.parse(runProgram('npx', [...args, '--format', 'json'], project)).n).toBe(569);
    const gated = spawnSync('npx', [...args, '--fail', '--gates', '{"metric": "f1", "min": 0.99}'], {
      cwd: project,
      env,
    });
    expect(gated.status).toBe(1);
    const parquet = [
      '--no',
      '--',
      'holdout',
      'splits',
      resolveFromRoot('test/fixtures/tables/pandas.parquet'),
      '--format=csv',
    ];
    expect(runProgram('npx', [...parquet, '--n-splits=2'], project)).toContain('n_train');
  });

  test('the bundled packages keep their notices', () => {
    const notices = readFileSync(join(project, 'node_modules/holdout/dist/THIRD-PARTY-NOTICES.txt'), 'utf8');
    for (const name of ['hono', 'papaparse', 'hyparquet', 'swagger-ui-dist'])
      expect(notices).toMatch(new RegExp(`\\n${name} [\\d.]+\\n\\n(?!Licence:)`));
  });

  test('npx holdout serves the same API and pages as the checkout', async () => {
    const options = { cwd: project, env: { ...env, API_KEYS: 'team:key', DATA_DIR: 'runs' } };
    const { url, stop } = await startCommand('npx', ['--no', '--', 'holdout', '--port', '0'], options);
    onTestFinished(() => stop());
    expect((await fetch(`${url}/v1/metrics`, createPostInit(request))).status).toBe(401);
    const response = await (await fetch(`${url}/v1/metrics`, authorizedInit)).json();
    expect(response).toMatchObject({ metrics: { mae: { value: 1 } }, run: { saved: true } });
    expect(existsSync(join(project, 'runs'))).toBe(true);
    for (const path of ['/v1/catalog', '/openapi.json', '/', '/docs', '/pages/playground.js']) {
      const [installed, fromCheckout] = await Promise.all([url, checkout.url].map((origin) => fetch(origin + path)));
      expect([installed.status, await installed.text()]).toEqual([200, await fromCheckout.text()]);
    }
  });

  test('the library runs and exports its types', () => {
    const program = `import { type MetricsResult, metrics, Problem } from 'holdout';
      const result = await metrics({ task: 'regression', y_true: new Float32Array([1, 2, 3]), y_pred: [1, 2, 6] });
      const mae: number | null = result.metrics.mae.value;
      // @ts-expect-error: no such task
      const refusal = await metrics({ task: 'regresion' }).catch((error) => error instanceof Problem && error.code);
      // @ts-expect-error: no such key
      result.metric;
      // @ts-expect-error: no such metric
      result.metrics.maee;
      result satisfies MetricsResult<'regression', 'mae'>;
      console.log(mae, refusal);`;
    writeFileSync(join(project, 'program.ts'), program);
    runTool('typescript/bin/tsc', ['program.ts', '--strict', '--module', 'nodenext', '--target', 'es2026']);
    expect(runProgram(process.execPath, ['program.js'], project)).toBe('1 invalid_parameter\n');
  });

  test('the app can be mounted in another Worker, with types', async () => {
    const worker = `import holdout from 'holdout';
      import { Hono } from 'hono';
      export default new Hono().route('/holdout', holdout).get('/own', (c) => c.text('mine'));`;
    writeFileSync(join(project, 'worker.ts'), worker);
    runTool('typescript/bin/tsc', ['worker.ts', '--noEmit', '--strict', '--module', 'nodenext']);
    const [compatibilityDate, compatibilityFlags] = ['2026-12-01', ['nodejs_compat']];
    const config = {
      name: 'host',
      main: 'worker.ts',
      compatibility_date: compatibilityDate,
      compatibility_flags: compatibilityFlags,
    };
    writeFileSync(join(project, 'wrangler.json'), JSON.stringify(config));
    runTool('wrangler/bin/wrangler.js', ['deploy', '--dry-run', '--outdir', 'out']);
    const host = new Miniflare(
      convertV4MiniflareOptions({
        cf: false,
        modulesRoot: project,
        modules: [{ type: 'ESModule', path: join(project, 'out/worker.js') }],
        compatibilityDate,
        compatibilityFlags,
        kvNamespaces: ['EXPERIMENTS'],
        bindings: { API_KEYS: 'team:key' },
        handleStructuredLogs() {},
      }),
    );
    onTestFinished(() => host.dispose());
    const origin = await host.ready;
    expect(await (await fetch(`${origin}own`)).text()).toBe('mine');
    expect(await (await fetch(`${origin}holdout/docs`)).text()).toContain('/holdout/pages/');
    const { run: saved } = await (await fetch(`${origin}holdout/v1/metrics`, authorizedInit)).json();
    expect((await (await fetch(saved.url, { headers: authorizedInit.headers })).json()).result.metrics.mae.value).toBe(
      1,
    );
  });
});
