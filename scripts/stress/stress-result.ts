export interface StressResult {
  summary: string;
  failures: string[];
  /** For a CSV file in docs/results. */
  records: object[];
}

/** Cloudflare's memory limit per isolate, and half its CPU limit per request, as a margin for slower machines. */
export const MAX_MEMORY_MB = 128;
export const MAX_CPU_SECONDS = 15;
