// A Worker that only reads the body, which gives a lower bound on the time of an HTTP request.
import { copyFileSync, mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Server, serveBundle } from '../../scripts/lib/server.ts';

const SINK = `export default {
  async fetch({ body }) {
    const reader = body.getReader({ mode: 'byob' });
    for (let block = new Uint8Array(1 << 17); block?.length === 1 << 17; ) block = (await reader.readAtLeast(1 << 17, block)).value;
    return new Response();
  },
};`;

/** Uses the configuration of the built Worker in `workerDirectory`. */
export async function serveSink(workerDirectory: string): Promise<Server> {
  using directory = mkdtempDisposableSync(join(tmpdir(), 'holdout-sink-'));
  copyFileSync(join(workerDirectory, 'config.json'), join(directory.path, 'config.json'));
  writeFileSync(join(directory.path, 'index.js'), SINK);
  return await serveBundle(directory.path);
}
