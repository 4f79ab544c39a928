// The cross-origin policy: any origin if the API requires keys, and only the server's own origin otherwise.
import type { MiddlewareHandler } from 'hono';
import { cors } from 'hono/cors';
import { Problem } from '../../core/problem.ts';
import type { Bindings, Env, HttpContext } from '../env.ts';

const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

export const isKeyless = (env: Bindings) => !env.API_KEYS && env.OPEN_TO_LOCALHOST === 'true';

const allowAnyOrigin = cors({
  allowMethods: ['GET', 'POST', 'DELETE'],
  exposeHeaders: ['Holdout-Direction-Required', 'Holdout-Run', 'Holdout-Tables', 'Link', 'Retry-After', 'X-Request-Id'],
  maxAge: 86_400,
});

/** Any site can make a browser post to loopback, and can read the response by DNS rebinding. */
function rejectForeignRequest(c: HttpContext): void {
  const host = c.req.header('host') ?? new URL(c.req.url).host;
  const origin = c.req.header('origin');
  const hint = 'Start it with API_KEYS=team:key to allow other clients.';
  if (!LOOPBACK_HOST.test(host)) {
    throw new Problem(
      'forbidden',
      'foreign_host',
      `With no keys, this server answers only as localhost or 127.0.0.1. ${hint}`,
    );
  }
  if (origin !== undefined && origin !== `http://${host}`) {
    throw new Problem('forbidden', 'foreign_origin', `With no keys, only this server's own pages may call it. ${hint}`);
  }
}

export const checkOrigin: MiddlewareHandler<Env> = (c, next) => {
  if (isKeyless(c.env)) rejectForeignRequest(c);
  return c.env.API_KEYS ? allowAnyOrigin(c, next) : next();
};
