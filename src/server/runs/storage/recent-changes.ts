// KV is eventually consistent. This log gives an isolate read-your-writes consistency for its own saves and deletes.
import type { KeyValueStore } from './key-value-store.ts';

/** Cloudflare puts the lag at "60 seconds or more". */
const RETENTION_MS = 300_000;
const MAX_ENTRIES = 20_000;

export class RecentChanges {
  /** Oldest first. */
  readonly #changes = new Map<string, { deleted: boolean; time: number }>();

  /** Wraps `kv` so that keys deleted by this isolate disappear immediately. */
  wrapStore(kv: KeyValueStore): KeyValueStore {
    return {
      get: async (key) => (this.#isDeleted(key) ? null : kv.get(key)),
      put: (key, value, options) => kv.put(key, value, options).then(() => this.#record(key, false)),
      delete: (key) => kv.delete(key).then(() => this.#record(key, true)),
      list: async (options) => {
        const page = await kv.list(options);
        return { ...page, keys: page.keys.filter(({ name }) => !this.#isDeleted(name)) };
      },
    };
  }

  /** Recently saved keys, which a KV listing may not include yet. */
  listSavedKeys(prefix: string): string[] {
    return [...this.#changes.keys()].filter((key) => key.startsWith(prefix) && !this.#changes.get(key)?.deleted);
  }

  #isDeleted(key: string): boolean {
    const change = this.#changes.get(key);
    return change?.deleted === true && Date.now() - change.time < RETENTION_MS;
  }

  #record(key: string, deleted: boolean): void {
    this.#changes.delete(key);
    this.#changes.set(key, { deleted, time: Date.now() });
    for (const [oldest, { time }] of this.#changes) {
      if (this.#changes.size <= MAX_ENTRIES && Date.now() - time < RETENTION_MS) break;
      this.#changes.delete(oldest);
    }
  }
}
