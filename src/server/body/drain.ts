import type { MiddlewareHandler } from 'hono';
import type { Env } from '../env.ts';

/** Bounds the delay of an error response, however large or slow the rest of the upload is. */
const TOTAL_TIMEOUT_MS = 1500;
const IDLE_TIMEOUT_MS = 250;
const BLOCK_BYTES = 1 << 17;

/** Reads into one buffer, so that a large body leaves no garbage. */
async function discardBody(body: ReadableStream): Promise<void> {
  const reader = body.getReader({ mode: 'byob' });
  let buffer = new ArrayBuffer(BLOCK_BYTES);
  for (const deadline = Date.now() + TOTAL_TIMEOUT_MS; Date.now() < deadline;) {
    const idle = Promise.withResolvers<undefined>();
    const timer = setTimeout(() => idle.resolve(undefined), IDLE_TIMEOUT_MS);
    const read = await Promise.race([reader.read(new Uint8Array(buffer)), idle.promise]).finally(() =>
      clearTimeout(timer),
    );
    if (!read || read.done) return;
    buffer = read.value.buffer;
  }
}

/** Drains a rejected upload. Otherwise a client that finishes sending before it reads would get a broken pipe. */
export const drainRejectedUpload: MiddlewareHandler<Env> = async (c, next) => {
  await next();
  const { body } = c.req.raw;
  // The error response is sent even if draining fails.
  if (c.res.status >= 400 && body && !body.locked) await discardBody(body).catch(() => {});
};
