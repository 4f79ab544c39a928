// The directory in which the local server persists KV.
import { randomBytes } from 'node:crypto';
import { mkdirSync, rmSync, statfsSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Enough for the journal of one request's deletions. */
const RESERVE_BYTES = 8_000_000;
const REFILL_INTERVAL_MS = 10_000;

/**
 * Two servers would overwrite each other's data. SQLite takes an OS file lock, which is released when the process ends.
 */
async function lockDirectory(directory: string) {
  const { DatabaseSync } = await import('node:sqlite');
  const database = new DatabaseSync(join(directory, 'server.lock'));
  try {
    database.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return database;
  } catch (error) {
    database.close();
    if (!/locked/.test(String(error))) throw error;
    throw new Error(`Another Holdout server is using ${directory}. Stop it, or give this one its own DATA_DIR.`);
  }
}

/** KV needs free disk space even to delete, so a file reserves some and is removed when a deletion needs it. */
export async function openDataDir(directory: string) {
  mkdirSync(directory, { recursive: true });
  const lock = await lockDirectory(directory);
  const reservePath = join(directory, 'spare-room');
  function getFreeBytes() {
    const { bavail, bsize } = statfsSync(directory);
    return bavail * bsize;
  }
  function refillReserve() {
    if (statSync(reservePath, { throwIfNoEntry: false })?.size === RESERVE_BYTES || getFreeBytes() < 2 * RESERVE_BYTES)
      return;
    // Random bytes, since a compressing file system would allocate no space for zeros.
    writeFileSync(reservePath, randomBytes(RESERVE_BYTES));
  }
  refillReserve();
  const timer = setInterval(
    () =>
      Promise.resolve()
        .then(refillReserve)
        .catch(() => {}),
    REFILL_INTERVAL_MS,
  ).unref();
  return {
    releaseReserve() {
      if (getFreeBytes() < RESERVE_BYTES) rmSync(reservePath, { force: true });
    },
    close() {
      clearInterval(timer);
      lock.close();
    },
  };
}
