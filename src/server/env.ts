import type { Context } from 'hono';
import type { KeyValueStore } from './runs/storage/key-value-store.ts';
import type { RecentChanges } from './runs/storage/recent-changes.ts';

/** The Worker's bindings, from wrangler.toml, its secrets, or the local server. */
export interface Bindings {
  /** `team:key,team:key` */
  API_KEYS?: string;
  /** `true` allows localhost without a key if no keys are set. Only the local server sets it. */
  OPEN_TO_LOCALHOST?: string;
  EXPERIMENTS?: KeyValueStore;
  RATE_LIMITER?: { limit(options: { key: string }): Promise<{ success: boolean }> };
  /** Set by the local server: frees enough space on a full disk for KV to delete. */
  MAKE_ROOM?: { fetch(url: string): Promise<unknown> };
  /** Identifies the deployed code. */
  RELEASE?: { id: string };
}

export interface Env {
  Bindings: Bindings;
  Variables: {
    requestId: string;
    /** Empty on a keyless local server. */
    team: string;
    problemCode?: string;
    changes: RecentChanges;
  };
}

export type HttpContext = Context<Env>;
