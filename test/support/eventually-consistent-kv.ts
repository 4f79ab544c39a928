// A KV mock with the consistency, quotas and failures that Cloudflare documents. Miniflare's KV has none of them.

const STALE_MS = 60_000;
const OPERATIONS_PER_REQUEST = 1000;
const countBytes = (text) => Buffer.byteLength(text);

export class EventuallyConsistentKv {
  /** The clock in milliseconds, which tests advance manually. */
  now = 0;
  /** `error` or `hang`, for all operations or those in `affected`. */
  outage = undefined;
  affected = ['get', 'put', 'list', 'delete'];
  writesLeft = Number.POSITIVE_INFINITY;
  pageSize = 1000;
  /** How long a listing still includes a deleted key and omits a new one. */
  listingLag = STALE_MS;
  writes = 0;
  /** The stored entries by key. A deleted key remains as a tombstone, which makes pages short or empty. */
  entries = new Map();
  #cache = new Map();
  #sorted = [];

  /** Advances the clock until every cached read and listing has expired. */
  expireCaches() {
    this.now += STALE_MS + 1;
  }

  listLiveEntries() {
    return [...this.entries].filter(([, entry]) => this.#isLive(entry));
  }

  /** A binding for one request. */
  createBinding() {
    let operations = 0;
    const withFailures =
      (name, action) =>
      async (...args) => {
        await new Promise(setImmediate);
        if (++operations > OPERATIONS_PER_REQUEST)
          throw new Error('Too many API requests by single worker invocation.');
        if (this.outage && this.affected.includes(name)) {
          if (this.outage === 'hang') await new Promise(() => {});
          throw new Error(`KV ${name.toUpperCase()} failed: 503 Service Temporarily Unavailable`);
        }
        return action(...args);
      };
    return {
      get: withFailures('get', (key) => this.#get(key)),
      put: withFailures('put', (key, value, options) => this.#put(key, value, options)),
      delete: withFailures('delete', (key) => this.#write(key, { deleted: true })),
      list: withFailures('list', (options) => this.#list(options)),
    };
  }

  #isLive(entry) {
    return entry !== undefined && !entry.deleted && !(entry.expiresAt <= this.now);
  }

  /** Both hits and misses are cached for a minute, regardless of later writes. */
  #get(key) {
    if (!(this.#cache.get(key)?.until > this.now)) {
      const entry = this.entries.get(key);
      this.#cache.set(key, { value: this.#isLive(entry) ? entry.value : null, until: this.now + STALE_MS });
    }
    return this.#cache.get(key).value;
  }

  #put(key, value, { metadata, expirationTtl }) {
    if (countBytes(key) > 512) throw new Error('KV PUT failed: 414 key too long');
    if (countBytes(JSON.stringify(metadata)) > 1024) throw new Error('KV PUT failed: 413 metadata too large');
    if (expirationTtl < 60) throw new Error('KV PUT failed: 400 Invalid expiration_ttl');
    this.#write(key, { value, metadata, expiresAt: this.now + expirationTtl * 1000 });
  }

  #write(key, entry) {
    if (this.now - this.entries.get(key)?.writtenAt < 1000) throw new Error('KV PUT failed: 429 Too Many Requests');
    if (this.writesLeft-- <= 0) throw new Error('KV put() limit exceeded for the day.');
    this.writes++;
    const before = this.#getListedEntry(key);
    this.entries.set(key, { ...entry, writtenAt: this.now, before: before && { ...before, before: undefined } });
  }

  #getListedEntry(key) {
    const entry = this.entries.get(key);
    return this.now - entry?.writtenAt < this.listingLag ? entry.before : entry;
  }

  #list({ prefix, cursor = '0' }) {
    if (this.#sorted.length !== this.entries.size) {
      this.#sorted = Array.from(this.entries.keys(), (key) => Buffer.from(key))
        .sort(Buffer.compare)
        .map(String);
    }
    const names = this.#sorted.filter((name) => name.startsWith(prefix));
    const end = Number(cursor) + this.pageSize;
    const keys = names
      .slice(Number(cursor), end)
      .filter((name) => this.#isLive(this.#getListedEntry(name)))
      .map((name) => ({ name, metadata: this.#getListedEntry(name).metadata }));
    return end >= names.length ? { keys, list_complete: true } : { keys, list_complete: false, cursor: String(end) };
  }
}
