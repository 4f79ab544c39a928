import type { MiddlewareHandler } from 'hono';
import { matchedRoutes } from 'hono/route';
import type { Env } from './env.ts';

export type Log = (line: string) => void;

/** The error's name and stack frames, without its message, which could quote the caller's data. */
const getStackFrames = (error: Error) => [
  error.name,
  ...(error.stack?.match(/^ +at .*/gm) ?? []).map((line) => line.trim()),
];

/** Assigns each request an id and logs one line for it. The line contains no caller-supplied text. */
export const logRequests =
  (log: Log): MiddlewareHandler<Env> =>
  async (c, next) => {
    const start = Date.now();
    const id = crypto.randomUUID();
    c.set('requestId', id);
    await next();
    const { status, headers } = c.res;
    headers.set('X-Request-Id', id);
    headers.set('X-Content-Type-Options', 'nosniff');
    const line = {
      request_id: id,
      method: c.req.method,
      route: matchedRoutes(c).find(({ method }) => method !== 'ALL')?.path ?? null,
      status,
      code: c.get('problemCode'),
      team: c.get('team') || undefined,
      ms: Date.now() - start,
      error: status === 500 && c.error ? getStackFrames(c.error) : undefined,
    };
    log(JSON.stringify(line));
  };
