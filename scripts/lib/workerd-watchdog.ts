// Miniflare stops workerd from exit handlers, which do not run after SIGKILL or a crash of Node.
import { type ChildProcess, spawn } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { basename } from 'node:path';

/** The watchdog blocks on a pipe from this process. The kernel closes the pipe however this process ends. */
function startWatchdog(workerd: ChildProcess): void {
  const watchdog = spawn('/bin/sh', ['-c', 'read -r line; kill -KILL "$1"', 'workerd-watchdog', String(workerd.pid)], {
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  watchdog.on('error', ({ message }) => console.error(`workerd will outlive this process if it is killed: ${message}`));
  // After workerd exits, its id may be given to another process.
  workerd.once('exit', () => watchdog.kill());
}

/** Miniflare does not expose its child process, but Node publishes each one before it is spawned. */
function watchChildProcess(message: unknown): void {
  const child = (message as { process: ChildProcess }).process;
  child.once('spawn', () => basename(child.spawnfile) === 'workerd' && startWatchdog(child));
}

let isSubscribed = false;

/** Makes every workerd that starts from now on end with this process. On Windows, Node's job object does that already. */
export function enableWorkerdWatchdog(): void {
  if (isSubscribed || process.platform === 'win32') return;
  isSubscribed = true;
  subscribe('child_process', watchChildProcess);
}
