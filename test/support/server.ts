// The built bundle in workerd, for end-to-end tests.
import { afterAll, beforeAll } from 'vitest';
import { bundleWorker } from '../../scripts/lib/bundle.ts';
import { serveBundle } from '../../scripts/lib/server.ts';
import { createPostInit, parseResponse } from './api.ts';

function attachClient(server) {
  const send = async (path, init) => parseResponse(await fetch(server.url + path, init), path);
  return Object.assign(server, {
    send,
    get: (path, headers) => send(path, { headers }),
    post: (path, body, headers) => send(path, createPostInit(body, headers)),
  });
}

export async function startServer(options = {}) {
  const logs = [];
  const server = await serveBundle(await bundleWorker(), { onLog: (line) => logs.push(line), ...options });
  return attachClient({ ...server, logs });
}

/** A server that runs for the tests of one file or `describe`. */
export function useServer(options) {
  const server = {};
  beforeAll(async () => {
    Object.assign(server, await startServer(options));
  });
  afterAll(() => server.stop?.());
  return server;
}
