// One team's runs. Each run is one key and there is no index, because KV has no atomic update to keep one with.

import { Buffer } from 'node:buffer';
import { Problem } from '../../../core/problem.ts';
import { assertWithinLimit, limits } from '../../../core/resources/limits.ts';
import type { KeyValueStore } from './key-value-store.ts';
import type { RecentChanges } from './recent-changes.ts';
import {
  getExperimentPrefix,
  getTeamPrefix,
  type ListedRun,
  parseRunKey,
  parseStoredRun,
  type Run,
  sortAndMarkReplaced,
} from './run.ts';

/** KV allows 1,000 operations per request: these, plus one read or delete for each run of a page. */
const MAX_LIST_CALLS = 200;
const DELETES_PER_REQUEST = 750;
/** A Worker can have six open connections. */
const PARALLEL_CALLS = 6;
/** KV allows one write per second to a key. */
const REWRITE_DELAY_MS = 1100;
/** Bounds the delay that an unresponsive store adds to a response. */
const TIMEOUT_MS = 5000;

const createStorageError = (detail: string) =>
  new Problem('unavailable', 'storage_unavailable', detail, { retryAfterSeconds: 30 });
const describeFailure = (error: unknown) =>
  /limit exceeded for the day/i.test(String(error)) ? "KV's daily quota is exhausted." : 'KV did not respond.';

/** Where a listing of experiments resumes: in the KV page `page`, after the keys of the experiment `after`. */
export interface ExperimentCursor {
  page?: string;
  after?: string;
}

export async function runConcurrently<Item>(items: Item[], action: (item: Item) => Promise<unknown>): Promise<void> {
  const queue = items.values();
  const runWorker = async () => {
    for (const item of queue) await action(item);
  };
  await Promise.all(Array.from({ length: PARALLEL_CALLS }, runWorker));
}

/** These methods convert every KV failure to a 503 problem. */
export class RunStore {
  readonly #kv: KeyValueStore | undefined;
  readonly #team: string;
  readonly #changes: RecentChanges;

  constructor(kv: KeyValueStore | undefined, team: string, changes: RecentChanges) {
    this.#kv = kv && changes.wrapStore(kv);
    this.#changes = changes;
    this.#team = team;
  }

  async get(experiment: string, id: string): Promise<Run | undefined> {
    const stored = await this.#callKv((kv) => kv.get(this.#buildKey(experiment, id)));
    const run = stored === null ? undefined : parseStoredRun(stored);
    // A cached read can outlive the key.
    return run?.expires_at && Date.parse(run.expires_at) <= Date.now() ? undefined : run;
  }

  async put(experiment: string, run: Run): Promise<void> {
    const { id, operation, label, at, created_at, expires_at } = run;
    const value = JSON.stringify(run);
    const bytes = Buffer.byteLength(value);
    assertWithinLimit(limits, 'runBytes', bytes);
    const seconds = expires_at && Math.round((Date.parse(expires_at) - Date.parse(created_at)) / 1000);
    const options = {
      metadata: { operation, label, at, created_at, expires_at, bytes },
      ...(typeof seconds === 'number' && { expirationTtl: seconds }),
    };
    const key = this.#buildKey(experiment, id);
    await this.#callKv(async (kv) => {
      try {
        await kv.put(key, value, options);
      } catch (error) {
        if (!/\b429\b/.test(String(error))) throw error;
        // Most likely the same request has just saved this run, but only a read or a write can confirm it.
        await new Promise((resolve) => setTimeout(resolve, REWRITE_DELAY_MS));
        if ((await kv.get(key)) === null) await kv.put(key, value, options);
      }
    });
  }

  /** Names in the order of their keys. A page can be short, or empty, and still have a `next`. */
  async listExperiments(
    limit: number,
    from: ExperimentCursor = {},
  ): Promise<{ names: string[]; next?: ExperimentCursor }> {
    const names: string[] = [];
    let { page, after } = from;
    const getPrefixBytes = (name: string) => Buffer.from(getExperimentPrefix(this.#team, name));
    for (let calls = 0; calls < MAX_LIST_CALLS; calls++) {
      const listed = await this.#callKv((kv) => kv.list({ prefix: getTeamPrefix(this.#team), cursor: page }));
      for (const key of listed.keys) {
        const name = parseRunKey(key.name).experiment;
        if (name === after || (after !== undefined && getPrefixBytes(name).compare(getPrefixBytes(after)) < 0))
          continue;
        if (names.length === limit) return { names, next: { page, after } };
        names.push(name);
        after = name;
      }
      if (listed.list_complete) return { names };
      page = listed.cursor;
    }
    return { names, next: { page, after } };
  }

  /** All runs, newest first. Keys are ordered by hash, so even the newest few require a full listing. */
  async listRuns(experiment: string): Promise<ListedRun[]> {
    const runs: ListedRun[] = [];
    if (await this.#visitPages(experiment, (page) => runs.push(...page) <= limits.listedRuns.max))
      return sortAndMarkReplaced(runs);
    assertWithinLimit(limits, 'listedRuns', runs.length);
    throw createStorageError('KV is still removing deleted runs.');
  }

  /** Deletes whether or not the run can be read, since a miss may be a stale one. Returns whether it could. */
  async deleteRun(experiment: string, id: string): Promise<boolean> {
    const key = this.#buildKey(experiment, id);
    return this.#callKv(async (kv) => {
      const found = (await kv.get(key)) !== null;
      await kv.delete(key);
      return found;
    });
  }

  /** Deletes runs in the order of their ids, from `after`. Another isolate may still list those before it. */
  async deleteExperiment(
    experiment: string,
    after = '',
  ): Promise<{ deleted: number; complete: boolean; last?: string }> {
    const saved = this.#changes.listSavedKeys(getExperimentPrefix(this.#team, experiment));
    const listed: string[] = [];
    const isListingComplete = await this.#visitPages(experiment, (runs) => {
      listed.push(...runs.map(({ id }) => id).filter((id) => id > after));
      return listed.length <= DELETES_PER_REQUEST;
    });
    const ids = [...new Set([...listed, ...saved.map((key) => parseRunKey(key).id)])];
    let deleted = 0;
    let failure: unknown;
    await runConcurrently(ids.slice(0, DELETES_PER_REQUEST), (id) =>
      this.#callKv((kv) => kv.delete(this.#buildKey(experiment, id))).then(
        () => deleted++,
        (error) => (failure = error),
      ),
    );
    if (failure && deleted === 0) throw failure;
    const complete = isListingComplete && deleted === ids.length;
    return { deleted, complete, last: complete || failure ? undefined : listed.slice(0, deleted).at(-1) };
  }

  /** Visits pages while `visit` returns true, and returns whether it accepted the last one. */
  async #visitPages(experiment: string, visit: (runs: ListedRun[]) => boolean): Promise<boolean> {
    let cursor: string | undefined;
    for (let calls = 0; calls < MAX_LIST_CALLS; calls++) {
      const page = await this.#callKv((kv) => kv.list({ prefix: getExperimentPrefix(this.#team, experiment), cursor }));
      const runs = page.keys.map(({ name, metadata }) => ({ ...(metadata as ListedRun), id: parseRunKey(name).id }));
      if (!visit(runs)) return false;
      if (page.list_complete) return true;
      cursor = page.cursor;
    }
    return false;
  }

  #buildKey(experiment: string, id: string): string {
    return getExperimentPrefix(this.#team, experiment) + id;
  }

  async #callKv<Result>(action: (kv: KeyValueStore) => Promise<Result>): Promise<Result> {
    if (!this.#kv) throw createStorageError('This Worker has no KV namespace bound as EXPERIMENTS.');
    const deadline = Promise.withResolvers<never>();
    const timer = setTimeout(() => deadline.reject(), TIMEOUT_MS);
    try {
      return await Promise.race([action(this.#kv), deadline.promise]);
    } catch (error) {
      throw createStorageError(`${describeFailure(error)} Try again later.`);
    } finally {
      clearTimeout(timer);
    }
  }
}
