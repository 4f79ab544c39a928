// The playground and the reference. Their files are part of the Worker, so an app that mounts this one serves them too.
import { Buffer } from 'node:buffer';
import { gunzipSync } from 'node:zlib';
import type { Hono } from 'hono';
import { html } from '../../report/renderers/markup.ts';
import { getStyleCspSource } from '../../report/renderers/stylesheet.ts';
import type { Env, HttpContext } from '../env.ts';

/** A report is shown in a frame that inherits this policy, so the policy must allow its stylesheet. */
const buildContentSecurityPolicy = () =>
  `default-src 'none'; script-src 'self'; style-src 'self' ${getStyleCspSource()}; img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'`;

async function loadPageFile(name: string) {
  // Loaded on first use, which keeps it out of start-up.
  const { files } = await import('#page-files');
  if (!Object.hasOwn(files, name)) return undefined;
  return { ...files[name], bytes: () => gunzipSync(Buffer.from(files[name].gzipBase64, 'base64')) };
}

const createPageHeaders = (type: string) => ({
  'Content-Type': type,
  'Cache-Control': 'no-cache',
  'Content-Security-Policy': buildContentSecurityPolicy(),
  'Referrer-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
});

/** Prepends to a page's URLs the prefix at which another Worker has mounted this app. */
const addUrlPrefix = (prefix: string, page: string) =>
  page.replace(
    /(?<=(?:href|src)=")\/([^"#]*)/g,
    (_, rest) => html`${rest ? `${prefix}/${rest}` : prefix || '/'}`.source,
  );

const createPageHandler = (name: string, path: string) => async (c: HttpContext) => {
  const file = await loadPageFile(name);
  if (!file) return c.notFound();
  const segments = new URL(c.req.url).pathname.split('/').filter(Boolean);
  const prefix = ['', ...segments.slice(0, path === '/' ? undefined : -1)].join('/');
  const text = addUrlPrefix(prefix, String(file.bytes()));
  return c.body(text, 200, createPageHeaders(file.type));
};

export function registerPages(app: Hono<Env>): void {
  app.get('/', createPageHandler('playground.html', '/'));
  app.get('/docs', createPageHandler('reference.html', '/docs'));
  app.get('/pages/:name', async (c) => {
    const file = await loadPageFile(c.req.param('name'));
    if (!file || file.type.startsWith('text/html')) return c.notFound();
    const headers = { ...createPageHeaders(file.type), ETag: `W/"${file.etag}"` };
    if (c.req.header('If-None-Match')?.includes(file.etag)) return c.body(null, 304, headers);
    return c.body(file.bytes(), 200, headers);
  });
}
