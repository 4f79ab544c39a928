// Runs every example against the built Worker: each operation's own, and each curl or holdout block of the README and docs.
import { exec } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { resolveFromRoot } from '../../scripts/lib/paths.ts';
import { operations } from '../../src/operations/index.ts';
import { findDocumentedDifferences } from '../support/documented-response.ts';
import { useServer } from '../support/server.ts';

const DOCUMENTED_URL = 'http://127.0.0.1:8787';
const COMMAND = /^(holdout|node scripts\/holdout\.js) /m;
const server = useServer();

const docs = readdirSync(resolveFromRoot('docs'), { recursive: true }).map((file) => `docs/${file}`);
const pages = ['README.md', ...docs].filter((page) => page.endsWith('.md') && existsSync(resolveFromRoot(page)));

/** Examples may write files, so they run in a temporary directory with symlinks to the project's data. */
const directory = mkdtempSync(join(tmpdir(), 'holdout-manual-'));
for (const name of ['docs', 'examples', 'scripts', 'test']) symlinkSync(resolveFromRoot(name), join(directory, name));
afterAll(() => rmSync(directory, { recursive: true }));

function listExamples(page) {
  const text = readFileSync(resolveFromRoot(page), 'utf8');
  const blocks = text.matchAll(/^```sh\n(.*?)^```\n(?:\s*```(json|text|csv)\n(.*?)^```$)?/gms);
  return Array.from(blocks, ({ 1: script, 2: format, 3: shown, index }) => ({
    location: `${page}:${text.slice(0, index).split('\n').length}`,
    script,
    format,
    shown,
  })).filter(({ script }) => (script.includes('curl') && script.includes(DOCUMENTED_URL)) || COMMAND.test(script));
}

function runScript(script) {
  const requests = script.replace(/^(npm|npx|git clone|cd) .*/gm, '').replaceAll(DOCUMENTED_URL, server.url);
  const command = [
    'set -eo pipefail',
    `curl() { command curl -sS --noproxy '*' "$@" && echo; }`,
    `node() { "${process.execPath}" "$@"; }`,
    'holdout() { node scripts/holdout.js "$@"; }',
    requests,
  ].join('\n');
  return new Promise((resolve) => {
    exec(command, { shell: 'bash', cwd: directory }, (error, stdout, stderr) =>
      resolve({ failed: error !== null, stdout: stdout.replaceAll(server.url, DOCUMENTED_URL).trim(), stderr }),
    );
  });
}

function parseLastJson(output) {
  try {
    return JSON.parse(output);
  } catch {
    return JSON.parse(output.split('\n').at(-1));
  }
}

describe('the example of an operation', () => {
  test.for(operations.map((operation) => [operation.path, operation]))('%s', async ([path, { example }]) => {
    const { status, body } = await server.post(path, example);
    expect(status, JSON.stringify(body)).toBe(200);
  });
});

describe('an example in the docs', () => {
  test.for(pages.flatMap(listExamples))('$location', async ({ script, format, shown }) => {
    const { failed, stdout, stderr } = await runScript(script);
    // An intentionally failing gate is the only error allowed in an example.
    if (failed) expect(stderr).toContain('409');
    if (!/"(code|detail)"/.test(shown ?? '')) expect(stdout).not.toContain('"type":"about:blank"');
    if (format === 'json') expect(findDocumentedDifferences(shown, parseLastJson(stdout))).toEqual([]);
    else for (const line of shown?.split('\n') ?? []) expect(stdout).toContain(line.replace(/\.\.\.$/, '').trim());
  });
});

const readProse = (path) => readFileSync(resolveFromRoot(path), 'utf8').replace(/^```.*?^```/gms, '');

/** Returns the anchors that GitHub generates from the page's headings. */
const listAnchors = (page) =>
  Array.from(readProse(page).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

const listLinks = (page) =>
  Array.from(readProse(page).matchAll(/\]\(([\w./-]*)(?:#([^)]*))?\)/g), ([, path, anchor]) => ({
    page,
    target: path ? join(dirname(page), path) : page,
    anchor,
  }));

test('every link resolves to a file and an anchor', () => {
  const isResolvable = ({ target, anchor }) =>
    existsSync(resolveFromRoot(target)) && (!anchor || listAnchors(target).includes(anchor));
  expect(pages.flatMap(listLinks).filter((link) => !isResolvable(link))).toEqual([]);
});

test('the README links to every page', () => {
  const linked = new Set(listLinks('README.md').map(({ target }) => target));
  expect(pages.filter((page) => page !== 'README.md' && !linked.has(page))).toEqual([]);
});

test('a documented response may be rounded and partial, but not wrong', () => {
  const actual = { p: 0.012345, n: 12, rows: [{ id: 'abc' }, { id: 'x' }], tiny: 3.14e-9 };
  expect(findDocumentedDifferences('{"p": 0.0123, "rows": [{"id": "a..."}], "tiny": 3.1e-9}', actual)).toEqual([]);
  for (const wrong of ['{"p": 0.0124}', '{"p": 0}', '{"n": 13}', '{"rows": []}', '{"tiny": 3.2e-9}', '{"q": null}']) {
    expect(findDocumentedDifferences(wrong, actual), wrong).toHaveLength(1);
  }
});
