// Runs a built Worker in workerd, on loopback.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { convertV4MiniflareOptions, Miniflare, Response } from 'miniflare';
import type { Unstable_RawConfig } from 'wrangler';
import { openDataDir } from './data-dir.ts';
import { enableWorkerdWatchdog } from './workerd-watchdog.ts';

export interface ServerOptions {
  /** By default, any free port. */
  port?: number;
  /** The directory that persists KV. By default KV is discarded on `stop`. */
  dataDir?: string;
  apiKeys?: string;
  /** Requests per minute for each team. Overrides wrangler.toml. */
  rateLimit?: number;
  /** Receives each line that the Worker logs. */
  onLog?(line: string): void;
  /** Opens a DevTools inspector, which can read everything in the isolate. For measurements only. */
  inspect?: boolean;
}

export interface Server {
  url: string;
  inspectorUrl?: string;
  stop(): Promise<void>;
}

const HOST = '127.0.0.1';

export async function serveBundle(directory: string, options: ServerOptions = {}): Promise<Server> {
  const config: Unstable_RawConfig = JSON.parse(readFileSync(join(directory, 'config.json'), 'utf8'));
  // The first module is the entry point. It imports the others by content hash, so its hash covers them.
  const modules = [...new Set(['index.js', ...readdirSync(directory).filter((file) => file.endsWith('.js'))])].map(
    (file) => ({
      type: 'ESModule' as const,
      path: join(directory, file),
      contents: readFileSync(join(directory, file), 'utf8'),
    }),
  );
  const release = { id: createHash('sha256').update(modules[0].contents).digest('hex') };
  const limiters = (config.ratelimits ?? []).map(({ name, namespace_id, simple }) => [
    name,
    { namespace_id, simple: { ...simple, limit: options.rateLimit ?? simple.limit } },
  ]);
  const dataDir = options.dataDir === undefined ? undefined : await openDataDir(options.dataDir);
  enableWorkerdWatchdog();
  const miniflare = new Miniflare(
    convertV4MiniflareOptions({
      host: HOST,
      port: 0,
      cf: false,
      inspectorPort: options.inspect ? 0 : undefined,
      resourcePersistencePath: options.dataDir,
      handleStructuredLogs: ({ message }) => options.onLog?.(message),
      name: config.name,
      modulesRoot: directory,
      modules,
      compatibilityDate: config.compatibility_date,
      compatibilityFlags: config.compatibility_flags,
      kvNamespaces: config.kv_namespaces?.map(({ binding }) => binding),
      serviceBindings: {
        MAKE_ROOM() {
          dataDir?.releaseReserve();
          return new Response();
        },
      },
      ratelimits: Object.fromEntries(limiters),
      bindings: {
        RELEASE: release,
        ...(options.apiKeys ? { API_KEYS: options.apiKeys } : { OPEN_TO_LOCALHOST: 'true' }),
      },
      // A direct socket to the Worker: miniflare's entry point adds a proxy hop and development routes under /cdn-cgi.
      unsafeDirectSockets: [{ host: HOST, port: options.port ?? 0 }],
    }),
  );
  const stop = () => miniflare.dispose().finally(() => dataDir?.close());
  try {
    const { origin } = await miniflare.unsafeGetDirectURL();
    const inspectorUrl = options.inspect ? `${await miniflare.getInspectorURL()}core:user:${config.name}` : undefined;
    return { url: origin, inspectorUrl, stop };
  } catch (error) {
    await stop().catch(() => {});
    throw error;
  }
}
